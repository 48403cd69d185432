"""What the checks share."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate
from typing import Any

from qiyao.contracts.field import Field, Span
from qiyao.contracts.records import Record

Place = tuple[int, int]
"""A range of the contract's own text."""

SURE = 0.75
"""The lowest score of an element that a check builds on."""


class Places:
    """Ranges of a text, kept so that even among thousands an overlap is found at once."""

    def __init__(self, places: Iterable[Place]) -> None:
        ordered = sorted(places)
        self._starts = [start for start, _ in ordered]
        self._furthest_ends = list(accumulate((end for _, end in ordered), max))

    def overlap(self, place: Place) -> bool:
        starting_before = bisect_left(self._starts, place[1])
        return starting_before > 0 and self._furthest_ends[starting_before - 1] > place[0]


def spans(*parts: Span | Record) -> tuple[Place, ...]:
    """The places of those that have one."""
    return tuple((part.start, part.end) for part in parts if part.start < part.end)


def sure(field: Field[Any] | None) -> Any:
    """A field's value, or None if it is missing or unsure."""
    return field.value if field and field.score >= SURE else None
