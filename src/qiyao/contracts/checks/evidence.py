"""What the checks share."""

from typing import Any, Protocol

from qiyao.contracts.contract import Field

SURE = 0.75
"""The lowest score that a check builds on."""


class Located(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def spans(*parts: Located) -> tuple[tuple[int, int], ...]:
    return tuple((part.start, part.end) for part in parts)


def sure(field: Field[Any] | None) -> Any:
    """A field's value, or None if it is missing or unsure."""
    return field.value if field and field.score >= SURE else None
