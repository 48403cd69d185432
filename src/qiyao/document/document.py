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


Glyph = list[float]
"""A row of `Document.glyphs`."""


def _printed_lines(glyphs: list[Glyph]) -> list[list[Glyph]]:
    """Glyphs in reading order, by line. A line runs across the page or, where that lies sideways, up or down it."""
    lines: list[list[Glyph]] = []
    line_way, line_top, line_bottom = None, 0.0, 0.0
    for glyph in glyphs:
        way = _way_to(glyph, lines[-1][-1], line_top, line_bottom) if lines else None
        if way and line_way in (None, way):
            lines[-1].append(glyph)
            line_way, line_top, line_bottom = way, min(line_top, glyph[TOP]), max(line_bottom, glyph[BOTTOM])
        else:
            lines.append([glyph])
            line_way, line_top, line_bottom = None, glyph[TOP], glyph[BOTTOM]
    return lines


def _way_to(glyph: Glyph, previous: Glyph, line_top: float, line_bottom: float) -> Literal["across", "down"] | None:
    """How a glyph goes on with the line of the previous one, if it does."""
    left, top, right, bottom, _, page = glyph
    if page != previous[PAGE]:
        return None
    middle = (top + bottom) / 2
    if not previous[TOP] < middle < previous[BOTTOM]:
        gap = max(top - previous[BOTTOM], previous[TOP] - bottom)
        if previous[LEFT] < (left + right) / 2 < previous[RIGHT] and gap < right - left:
            return "down"
    return "across" if line_top < middle < line_bottom else None


def _around(line: list[Glyph]) -> Box:
    lefts, tops, rights, bottoms, _, pages = zip(*line, strict=True)
    edges = min(lefts), min(tops), max(rights), max(bottoms)
    return Box(int(pages[0]), *[round(edge, 1) for edge in edges])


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
        if self.glyphs is None:
            return ()
        printed = [glyph for glyph in self.glyphs[start:end].tolist() if not isnan(glyph[PAGE])]
        return tuple(map(_around, _printed_lines(printed)))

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
