"""What every reader returns."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import isnan
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiyao.document.view import View

LEFT, TOP, RIGHT, BOTTOM, CONFIDENCE, PAGE = range(6)
"""The columns of `Document.glyphs`."""


class Box(NamedTuple):
    """A rectangle from the top left corner of a page: in points, or in pixels for an image."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


class Cell(NamedTuple):
    """A table's cell: where its text stands, and which of the table's columns it covers."""

    start: int
    end: int
    column: int
    columns: int = 1


Table = tuple[tuple[Cell, ...], ...]
"""Rows of cells."""


class Erasure(NamedTuple):
    """Words that are in the file, and that someone has struck through or covered. They are not in the text."""

    kind: Literal["struck", "covered"]
    text: str
    offset: int
    """Where in the text they would have stood."""


@dataclass(frozen=True, eq=False)
class Document:
    """Text in reading order: a paragraph or table row is a line, and a tab ends a cell."""

    text: str
    glyphs: NDArray[np.float32] | None = None
    """A row for each character, where the format has pages. NaN for the spaces and breaks that the reader added."""
    problems: tuple[str, ...] = ()
    """What could not be read."""
    has_revisions: bool = False
    tables: tuple[Table, ...] | None = None
    """None for plain text, in which cells can only be guessed."""
    erasures: tuple[Erasure, ...] = ()

    @cached_property
    def view(self) -> View:
        """Only plain text is searched for hard wraps. Any other reader knows where a paragraph or a row ends."""
        return View(self.text, may_be_wrapped=self.tables is None and self.glyphs is None)

    def confidence(self, start: int, end: int) -> float:
        """How sure OCR was of the range's least certain character; 1 for typed text."""
        return 1.0 if self.glyphs is None else float(np.fmin.reduce(self.glyphs[start:end, CONFIDENCE], initial=1))

    def boxes(self, start: int, end: int) -> tuple[Box, ...]:
        """One box for each printed line that the range touches."""
        lines: list[list[float]] = []
        for left, top, right, bottom, _, page in [] if self.glyphs is None else self.glyphs[start:end].tolist():
            if isnan(page):
                continue
            if lines and (last := lines[-1])[0] == page and last[2] < (top + bottom) / 2 < last[4]:
                last[1:] = min(left, last[1]), min(top, last[2]), max(right, last[3]), max(bottom, last[4])
            else:
                lines.append([page, left, top, right, bottom])
        return tuple(Box(int(page), *(round(edge, 1) for edge in edges)) for page, *edges in lines)

    def page_start(self, offset: int) -> int | None:
        """The offset of the first character on the same page. None where the format has no pages."""
        if self.glyphs is None or isnan(page := self.glyphs[offset, PAGE]):
            return None
        return int(np.argmax(self.glyphs[: offset + 1, PAGE] == page))

    def cut(self, start: int, end: int) -> "Document":
        """A range of the text, with the tables that lie within it. Page numbers stay those of the file."""

        def shifted(table: Table) -> Table:
            return tuple(tuple(c._replace(start=c.start - start, end=c.end - start) for c in row) for row in table)

        within = [t for t in self.tables or () if all(start <= c.start <= c.end <= end for row in t for c in row)]
        last = end + (end == len(self.text))  # an erasure may stand after the last character
        return replace(
            self,
            text=self.text[start:end],
            glyphs=None if self.glyphs is None else self.glyphs[start:end],
            tables=None if self.tables is None else tuple(map(shifted, within)),
            erasures=tuple(e._replace(offset=e.offset - start) for e in self.erasures if start <= e.offset < last),
        )

    def glyphs_after(self, characters: int) -> NDArray[np.float32] | None:
        """The glyphs, once that many characters without a place are put before the text."""
        return None if self.glyphs is None else np.pad(self.glyphs, ((characters, 0), (0, 0)), constant_values=np.nan)
