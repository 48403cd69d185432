"""The cells that drawn rules enclose."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from qiyao.readers.layout.flow import FIGURE, Placed
from qiyao.readers.layout.lines import Glyphs, Line
from qiyao.readers.layout.sheet import Array, Indexes, Mask, Rectangle, as_boxes

_TOUCH = 0.35  # ems
_MOST_RULES = 400  # of each direction; more are a drawing, not a table
_PADDING = 0.5  # ems between a cell's rule and its text
_FEWEST_OPEN_ENDS = 3


class Grid(NamedTuple):
    """The rules of a page's tables. Each is its position, its start and its end."""

    uprights: Array
    levels: Array


@dataclass
class TableRow:
    top: float
    edges: list[float]
    """Where each cell starts, and where the last one ends."""
    cells: list[list[Placed]]


@dataclass
class RuledTable:
    rows: list[TableRow]
    bottom: float
    em: float

    @property
    def middle(self) -> float:
        """Of its first line, to sort it among the lines of the page."""
        return self.rows[0].top + self.em / 2

    @property
    def lines(self) -> list[Line]:
        return [placed.line for row in self.rows for cell in row.cells for placed in cell]

    @property
    def edges(self) -> Array:
        """Where each column starts, and where the last one ends."""
        edges = np.sort([edge for row in self.rows for edge in row.edges])
        return edges[np.diff(edges, prepend=-np.inf) > self.em / 2]


def find_grid(rules: Sequence[Rectangle], em: float) -> Grid:
    """An underline, which meets no upright rule, is left out."""
    if not rules:
        return Grid(np.zeros((0, 3)), np.zeros((0, 3)))
    left, top, right, bottom = as_boxes(rules).T
    upright = bottom - top > right - left
    touch = _TOUCH * em
    uprights = _merged(np.stack([(left + right) / 2, top, bottom], axis=1)[upright], touch)
    levels = _merged(np.stack([(top + bottom) / 2, left, right], axis=1)[~upright], touch)
    uprights, levels = (strokes[strokes[:, 2] - strokes[:, 1] > 1.1 * em] for strokes in (uprights, levels))
    if max(len(uprights), len(levels)) > _MOST_RULES:
        return Grid(uprights[:0], levels[:0])
    meets = _meetings(uprights, levels, touch)
    uprights, levels = uprights[meets.any(axis=1)], levels[meets.any(axis=0)]
    uprights, levels = _closed(uprights, levels, em), _closed(levels, uprights, em)
    meets = _meetings(uprights, levels, touch)
    return Grid(uprights[meets.sum(axis=1) >= 2], levels[meets.sum(axis=0) >= 2])


def _merged(strokes: Array, touch: float) -> Array:
    """Strokes (position, start, end) that continue each other, as one."""
    strokes = strokes[np.argsort(strokes[:, 0])]
    merged: list[list[float]] = []
    for track in np.split(strokes, np.flatnonzero(np.diff(strokes[:, 0]) > touch) + 1):
        first = len(merged)
        for _, start, end in track[np.argsort(track[:, 1])].tolist():
            if len(merged) > first and start <= merged[-1][2] + touch:
                merged[-1][2] = max(merged[-1][2], end)
            else:
                merged.append([track[0, 0], start, end])
    return np.array(merged).reshape(-1, 3)


def _closed(strokes: Array, crossing: Array, em: float) -> Array:
    """The strokes, and one more wherever crossing strokes end side by side in the open.

    That is a table without outer borders, or a row that the end of the page has cut.
    """
    ends, positions = crossing[:, 1:].ravel(), crossing[:, 0].repeat(2)
    is_open = ~(np.abs(ends[:, None] - strokes[:, 0]) < em).any(axis=1)
    added = []
    while is_open.any():
        end = ends[is_open][0]
        together = is_open & (np.abs(ends - end) < em / 2)
        low, high = positions[together].min(), positions[together].max()
        beside = strokes[(strokes[:, 1] < high) & (low < strokes[:, 2]), 0]
        is_outermost = (beside < end).all() or (beside > end).all()
        if together.sum() >= _FEWEST_OPEN_ENDS and is_outermost:
            added.append([np.median(ends[together]), low, high])
        is_open &= ~together
    return np.vstack([strokes, *added])


def _meetings(uprights: Array, levels: Array, touch: float) -> Mask:
    return _spans(levels, uprights[:, 0], touch) & _spans(uprights, levels[:, 0], touch).T


def _spans(strokes: Array, positions: Array, touch: float = 0) -> Mask:
    """For each position and each stroke, whether the stroke runs past it."""
    spans: Mask = (strokes[:, 1] - touch <= positions[:, None]) & (positions[:, None] <= strokes[:, 2] + touch)
    return spans


def _enclosing(strokes: Array, across: Array, along: Array) -> tuple[Array, Array]:
    """The nearest stroke on each side of each point."""
    passing, before = _spans(strokes, along), strokes[:, 0] < across[:, None]
    low = np.where(passing & before, strokes[:, 0], -np.inf).max(axis=1, initial=-np.inf)
    return low, np.where(passing & ~before, strokes[:, 0], np.inf).min(axis=1, initial=np.inf)


def find_tables(glyphs: Glyphs, grid: Grid) -> tuple[list[RuledTable], Indexes]:
    """The ruled tables, and the characters outside them. A merged cell stands once, in its first row."""
    if not len(grid.uprights):
        return [], glyphs.visible
    x, y = glyphs.x[glyphs.visible], glyphs.y[glyphs.visible]
    walls = np.stack([*_enclosing(grid.levels, y, x), *_enclosing(grid.uprights, x, y)], axis=1)
    inside = np.isfinite(walls).all(axis=1)
    members = defaultdict(list)
    for wall, glyph in zip(walls[inside].tolist(), glyphs.visible[inside].tolist(), strict=True):
        members[tuple(wall)].append(glyph)
    tables: list[RuledTable] = []
    for (top, _, left, right), chosen in sorted(members.items()):
        if not tables or tables[-1].rows[-1].top != top:
            _start_row(tables, top, grid.uprights, glyphs.em)
        row = tables[-1].rows[-1]
        column = min(range(len(row.cells)), key=lambda column: abs(row.edges[column] - left))
        row.cells[column] += [_in_cell(line, left, right) for line in glyphs.lines(np.array(chosen))]
    outside = glyphs.visible[~inside]
    beside = np.sort(glyphs.y[outside])
    boxes = [table for table in tables if _is_in_line(table, beside)]
    boxed = [
        number - glyphs.first for table in boxes for line in table.lines for p in line.pieces for number in p.order
    ]
    kept = [table for table in tables if all(table is not box for box in boxes)]
    return kept, np.append(outside, np.array([index for index in boxed if index >= 0], np.intp))


def _is_in_line(table: RuledTable, beside: Array) -> bool:
    """Boxes around words of a sentence, such as form fields, are no table. `beside` has the heights of other text."""
    if any(len(cell) > 1 for row in table.rows for cell in row.cells):
        return False
    reach = _TOUCH * table.em
    return all(np.ptp(beside.searchsorted([line.middle - reach, line.middle + reach])) for line in table.lines)


def _start_row(tables: list[RuledTable], top: float, uprights: Array, em: float) -> None:
    """In the last table if that one's upright rules reach down to the row, and else in a new one."""
    crossing = uprights[_spans(uprights, np.array([top + em / 2]))[0]]
    if len(crossing) < 2:
        crossing = uprights[[uprights[:, 0].argmin(), uprights[:, 0].argmax()]]
    if not tables or top > tables[-1].bottom + em / 2:
        tables.append(RuledTable([], top, em))
    tables[-1].rows.append(TableRow(top, sorted(crossing[:, 0].tolist()), [[] for _ in crossing[1:]]))
    tables[-1].bottom = max(tables[-1].bottom, crossing[:, 2].max())


def _in_cell(line: Line, left: float, right: float) -> Placed:
    """A figure may be set to the right or centred, so the room that it leaves counts on both sides."""
    padding = _PADDING * line.em
    room_before = max(line.left - left - padding, 0) if FIGURE.fullmatch(line.text) else 0
    return Placed(line, right - padding + room_before)
