"""What the checks share."""

from typing import Any

from qiyao.contracts.field import Field, Span
from qiyao.contracts.records import Record

SURE = 0.75
"""The lowest score of an element that a check builds on."""


def spans(*parts: Span | Record) -> tuple[tuple[int, int], ...]:
    """The places of those that have one."""
    return tuple((part.start, part.end) for part in parts if part.start < part.end)


def sure(field: Field[Any] | None) -> Any:
    """A field's value, or None if it is missing or unsure."""
    return field.value if field and field.score >= SURE else None
