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


def _around(one: Box, other: Box) -> Box:
    left, top = min(one.left, other.left), min(one.top, other.top)
    return Box(one.page, left, top, max(one.right, other.right), max(one.bottom, other.bottom))


def _way_to(glyph: Box, previous: Box, line: Box) -> Literal["across", "down"] | None:
    """How a glyph goes on with a line, if it does: across the page or, where that lies sideways, up or down it."""
    if glyph.page != line.page:
        return None
    middle_x, middle_y = (glyph.left + glyph.right) / 2, (glyph.top + glyph.bottom) / 2
    gap = max(glyph.top - previous.bottom, previous.top - glyph.bottom)
    is_level = previous.top < middle_y < previous.bottom
    if not is_level and previous.left < middle_x < previous.right and gap < glyph.right - glyph.left:
        return "down"
    return "across" if line.top < middle_y < line.bottom else None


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

    def has_erasure(self, start: int, end: int) -> bool:
        """Whether digits were struck out or covered between the range's characters."""
        return any(start < erasure.offset < end and any(map(str.isdigit, erasure.text)) for erasure in self.erasures)

    def boxes(self, start: int, end: int) -> tuple[Box, ...]:
        """One box for each printed line that the range touches."""
        lines: list[Box] = []
        previous, line_way = None, None
        for left, top, right, bottom, _, page in [] if self.glyphs is None else self.glyphs[start:end].tolist():
            if isnan(page):
                continue
            glyph = Box(int(page), left, top, right, bottom)
            way = previous and _way_to(glyph, previous, lines[-1])
            if way and line_way in (None, way):
                lines[-1], line_way = _around(lines[-1], glyph), way
            else:
                lines.append(glyph)
                line_way = None
            previous = glyph
        return tuple(Box(page, *(round(edge, 1) for edge in edges)) for page, *edges in lines)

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
