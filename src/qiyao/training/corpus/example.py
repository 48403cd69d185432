"""A labelled text that can be edited without losing its labels."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from qiyao.contracts.labels import CLAUSES


class Mark(NamedTuple):
    label: str
    start: int
    end: int


class Edit(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Example:
    text: str
    marks: tuple[Mark, ...]
    name: str = ""
    buyer: str | None = None
    known: frozenset[str] | None = None
    """Where the text is labelled only in part: the labels that someone decided."""
    own_clauses: frozenset[str] = frozenset()
    """Labels of the user's own that are clauses, and not elements."""
    facts: tuple[str, ...] | None = None
    """Where its records are labelled: the document's classes, such as `type:order`."""
    only_records: bool = False
    """Its elements and clauses are not marked."""

    def is_of_record(self, mark: Mark) -> bool:
        return self.facts is not None and "." in mark.label

    def is_clause(self, label: str) -> bool:
        return label in CLAUSES or label in self.own_clauses

    def text_of(self, mark: Mark) -> str:
        return self.text[mark.start : mark.end]

    def marked(self, labels: Container[str]) -> list[Mark]:
        return [mark for mark in self.marks if mark.label in labels]

    def without(self, marks: Container[Mark]) -> Self:
        return replace(self, marks=tuple(mark for mark in self.marks if mark not in marks))

    def cut(self, start: int, end: int) -> Self:
        inside = (mark for mark in self.marks if mark.start < end and start < mark.end)
        marks = tuple(Mark(label, max(left, start) - start, min(right, end) - start) for label, left, right in inside)
        return replace(self, text=self.text[start:end], marks=marks)

    def inserted(self, position: int, other: "Example") -> Self:
        grown = self.edited([Edit(position, position, other.text)])
        added = (Mark(label, start + position, end + position) for label, start, end in other.marks)
        return replace(grown, marks=(*grown.marks, *added))

    def edited(self, edits: Iterable[Edit]) -> Self:
        """Apply edits. One that straddles a mark's edge or an earlier edit is skipped.

        Text inserted at a mark's edge stays outside it, and a mark whose text is gone is dropped.
        """
        edges = sorted({edge for mark in self.marks for edge in mark[1:]})
        pieces: list[str] = []
        applied: list[tuple[int, int]] = []
        shifts, position = [0], 0
        for start, end, text in sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start, -edit.end)):
            if start >= position and bisect_right(edges, start) >= bisect_left(edges, end):
                pieces += self.text[position:start], text
                applied.append((end, start))
                shifts.append(shifts[-1] + len(text) - (end - start))
                position = end
        moved = (
            Mark(
                label,
                start + shifts[bisect_right(applied, (start, start))],
                end + shifts[bisect_left(applied, (end, end))],
            )
            for label, start, end in self.marks
        )
        marks = tuple(mark for mark in moved if mark.start < mark.end)
        return replace(self, text="".join(pieces) + self.text[position:], marks=marks)
