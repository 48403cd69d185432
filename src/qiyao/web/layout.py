"""How the page sets a contract's text and its pages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from qiyao.document import Box, Cell, Document
from qiyao.document.document import BOTTOM, LEFT, PAGE, RIGHT, TOP, Table
from qiyao.errors import InvalidValueError

# Words before several empty cells cover them, as 合计 does.
_TABBED_CELL = re.compile(r"(?P<words>[^\t]*)(?P<tabs>\t{4,}|\t)")


@dataclass(frozen=True)
class PageLayout:
    width: float
    height: float
    turn: int
    """By how many degrees clockwise it must be turned to be read."""


@dataclass(frozen=True)
class TableCell:
    start: int
    end: int
    column: int
    columns: int


@dataclass(frozen=True)
class Layout:
    text: str
    tables: list[list[list[TableCell]]]
    """In the order of the text, each as rows of cells. They hide none of its words."""
    pages: list[PageLayout]
    photos: int
    """How many photos the contract can be split into."""


@dataclass(frozen=True)
class FramedWords:
    start: int
    end: int
    text: str


def words_within(document: Document, frame: Box) -> FramedWords:
    """From the first to the last character whose middle lies in a frame that a person drew on a page."""
    if (glyphs := document.glyphs) is not None:
        x, y = (glyphs[:, LEFT] + glyphs[:, RIGHT]) / 2, (glyphs[:, TOP] + glyphs[:, BOTTOM]) / 2
        is_within = (frame.left <= x) & (x <= frame.right) & (frame.top <= y) & (y <= frame.bottom)
        if offsets := np.flatnonzero(is_within & (glyphs[:, PAGE] == frame.page)).tolist():
            start, end = offsets[0], offsets[-1] + 1
            return FramedWords(start, end, document.text[start:end])
    raise InvalidValueError("框里没有读到文字")


def layout_of(document: Document, sizes: list[tuple[float, float]], photos: int) -> Layout:
    turns = _turns(document)
    pages = [PageLayout(width, height, turns.get(number, 0)) for number, (width, height) in enumerate(sizes, 1)]
    return Layout(document.text, _tables(document), pages, photos)


def _tables(document: Document) -> list[list[list[TableCell]]]:
    tables, end = [], 0
    known = _tabbed_tables(document.text) if document.tables is None else document.tables
    filled = [rows for table in known if (rows := tuple(row for row in table if row))]
    for table in sorted(filled, key=lambda table: table[0][0].start):
        if table[0][0].start >= end and _holds_all_its_words(table, document.text):
            tables.append([[TableCell(*cell) for cell in row] for row in table])
            end = table[-1][-1].end
    return tables


def _tabbed_tables(text: str) -> Iterator[Table]:
    """In plain text, neighbouring lines with the same number of tabs between their words."""
    rows = [tuple(_cells(line)) for line in re.finditer("[^\r\n]+", text)]
    for width, alike in groupby(rows, lambda row: sum(cell.columns for cell in row)):
        if len(table := tuple(alike)) > 1 and width > 1:
            yield table


def _cells(line: re.Match[str]) -> Iterator[Cell]:
    if "\t" not in line[0].strip():  # an indent makes no table
        return
    column = 0
    for cell in _TABBED_CELL.finditer(line[0] + "\t"):
        yield Cell(line.start() + cell.start(), line.start() + cell.end("words"), column, len(cell["tabs"]))
        column += len(cell["tabs"])


def _holds_all_its_words(table: Table, text: str) -> bool:
    cells = [cell for row in table for cell in row]
    return all(one.end <= other.start and not text[one.end : other.start].strip() for one, other in pairwise(cells))


def _turns(document: Document) -> dict[int, int]:
    """By page, from the way in which most characters follow one another."""
    if document.glyphs is None:
        return {}
    glyphs = document.glyphs[~np.isnan(document.glyphs[:, PAGE])]
    rightward, downward = np.diff(glyphs[:, LEFT] + glyphs[:, RIGHT]), np.diff(glyphs[:, TOP] + glyphs[:, BOTTOM])
    quarters = np.round(np.arctan2(-downward, rightward) / (np.pi / 2)).astype(int) % 4
    pages = glyphs[1:, PAGE].astype(int)
    votes = np.zeros((pages.max(initial=0) + 1, 4), int)
    np.add.at(votes, (pages, quarters), 1)
    return {page: 90 * int(quarter) for page, quarter in enumerate(votes.argmax(axis=1))}
