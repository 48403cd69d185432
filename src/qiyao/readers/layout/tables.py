"""The cells that drawn rules enclose."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from qiyao.readers.layout.flow import Placed
from qiyao.readers.layout.lines import Glyphs
from qiyao.readers.layout.sheet import Array, Indexes, Mask, Rectangle

_TOUCH = 0.35  # ems
_MOST_RULES = 400  # of each direction; more are a drawing, not a table
_PADDING = 0.5  # ems between a cell's rule and its text


@dataclass
class TableRow:
    middle: float
    edges: list[float]
    """Where each column starts."""
    cells: list[list[Placed]]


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


def _grid(rules: Sequence[Rectangle], em: float) -> tuple[Array, Array]:
    """The upright and level rules of tables. An underline, which meets no upright rule, is left out."""
    left, top, right, bottom = np.array(rules).reshape(-1, 4).T
    upright = bottom - top > right - left
    touch = _TOUCH * em
    uprights = _merged(np.stack([(left + right) / 2, top, bottom], axis=1)[upright], touch)
    levels = _merged(np.stack([(top + bottom) / 2, left, right], axis=1)[~upright], touch)
    uprights, levels = (strokes[strokes[:, 2] - strokes[:, 1] > 1.1 * em] for strokes in (uprights, levels))
    if max(len(uprights), len(levels)) > _MOST_RULES:
        return uprights[:0], levels[:0]
    meets = _spans(levels, uprights[:, 0], touch) & _spans(uprights, levels[:, 0], touch).T
    return uprights[meets.sum(axis=1) >= 2], levels[meets.sum(axis=0) >= 2]


def _spans(strokes: Array, positions: Array, touch: float = 0) -> Mask:
    """For each position and each stroke, whether the stroke runs past it."""
    spans: Mask = (strokes[:, 1] - touch <= positions[:, None]) & (positions[:, None] <= strokes[:, 2] + touch)
    return spans


def _enclosing(strokes: Array, across: Array, along: Array) -> tuple[Array, Array]:
    """The nearest stroke on each side of each point."""
    passing, before = _spans(strokes, along), strokes[:, 0] < across[:, None]
    low = np.where(passing & before, strokes[:, 0], -np.inf).max(axis=1, initial=-np.inf)
    return low, np.where(passing & ~before, strokes[:, 0], np.inf).min(axis=1, initial=np.inf)


def find_tables(glyphs: Glyphs, rules: Sequence[Rectangle]) -> tuple[list[TableRow], Indexes]:
    """The rows of ruled tables, and the characters outside them. A merged cell stands once, in its first row."""
    uprights, levels = _grid(rules, glyphs.em)
    x, y = glyphs.x[glyphs.visible], glyphs.y[glyphs.visible]
    walls = np.stack([*_enclosing(levels, y, x), *_enclosing(uprights, x, y)], axis=1)
    inside = np.isfinite(walls).all(axis=1)
    members = defaultdict(list)
    for wall, glyph in zip(walls[inside].tolist(), glyphs.visible[inside].tolist(), strict=True):
        members[tuple(wall)].append(glyph)
    rows: dict[float, TableRow] = {}
    for (top, _, left, right), chosen in sorted(members.items()):
        if top not in rows:
            crossing = _spans(uprights, np.array([top + glyphs.em / 2]))[0]
            edges = sorted(uprights[crossing, 0].tolist())[:-1] or [left]
            rows[top] = TableRow(top + glyphs.em / 2, edges, [[] for _ in edges])
        column = int(np.abs(np.array(rows[top].edges) - left).argmin())
        rows[top].cells[column] += [Placed(line, right - _PADDING * line.em) for line in glyphs.lines(np.array(chosen))]
    return list(rows.values()), glyphs.visible[~inside]
