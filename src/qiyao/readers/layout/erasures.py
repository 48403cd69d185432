"""Words that a line strikes through or that paint covers, and where in the text they belong."""

from collections.abc import Iterator

import numpy as np

from qiyao.document.document import CONFIDENCE
from qiyao.readers.layout.lines import Glyphs
from qiyao.readers.layout.sheet import Array, Indexes, Mask, Rectangle, Sheet, as_boxes
from qiyao.readers.layout.tables import Grid

_HIGHEST, _LOWEST = 0.3, 0.7  # of a character's height, from its top: an underline is lower
_OVERSHOOT = 2.0  # ems by which a strike may pass the words; a longer line is a rule that the words have strayed onto
_SHORTEST_SCANNED = 4.8  # ems: in a black and white scan, the top of a seal's rim is nearly straight for less
_LOWEST_ROW = 1.4  # ems
_MOST_STRIKES = 2000


def without_strikes(grid: Grid, glyphs: Glyphs) -> Grid:
    """A line through a whole row meets the table's borders as its rules do, but leaves no room for text beside it."""
    heights, starts, ends = grid.levels.T
    below = np.where((starts[:, None] < ends) & (starts < ends[:, None]), heights - heights[:, None], np.inf)
    room = _LOWEST_ROW * glyphs.em
    is_strike = np.asarray(((below > 0) & (below < room)).any(axis=1) & ((below < 0) & (below > -room)).any(axis=1))
    for index in np.flatnonzero(is_strike).tolist():
        is_strike[index] = (np.abs(glyphs.y[glyphs.visible] - heights[index]) < 0.25 * glyphs.em).any()
    return Grid(grid.uprights, grid.levels[~is_strike])


def find_struck(sheet: Sheet, glyphs: Glyphs, grid: Grid) -> Mask:
    """For each of the sheet's characters, whether a line runs through it."""
    struck = np.zeros(len(sheet.text), bool)
    if not sheet.rules:
        return struck
    left, top, right, bottom = sheet.glyphs[glyphs.visible, :4].T
    x, highest, lowest = (left + right) / 2, top + _HIGHEST * (bottom - top), top + _LOWEST * (bottom - top)
    for start, height, end in _free_lines(as_boxes(sheet.rules), grid, glyphs.em)[:_MOST_STRIKES].tolist():
        crossed = (highest < height) & (height < lowest) & (start < x) & (x < end)
        if not any(sheet.text[index].isalnum() for index in glyphs.visible[crossed].tolist()):
            continue
        if end - start < _SHORTEST_SCANNED * glyphs.em and sheet.glyphs[glyphs.visible[crossed], CONFIDENCE].min() < 1:
            continue
        overshoot = max(left[crossed].min() - start, end - right[crossed].max())
        in_table = ((grid.uprights[:, 1] < height) & (height < grid.uprights[:, 2])).any()
        if overshoot < _OVERSHOOT * glyphs.em or (in_table and crossed.sum() > 3):
            struck[glyphs.visible[crossed]] = True
    return struck


def _free_lines(rules: Array, grid: Grid, em: float) -> Array:
    """The start, height and end of each level line that is not a table's."""
    left, top, right, bottom = rules.T
    lines = np.column_stack([left, (top + bottom) / 2, right])[right - left > np.maximum(2 * (bottom - top), 0.3 * em)]
    starts, heights, ends = lines.T[:, :, None]
    positions, firsts, lasts = grid.levels.T
    is_rule = (np.abs(heights - positions) < 0.35 * em) & (starts < lasts) & (firsts < ends)
    return np.asarray(lines[~is_rule.any(axis=1)])


def neighbours(boxes: list[Rectangle], glyphs: Glyphs, among: Indexes) -> Iterator[tuple[int, bool]]:
    """For each box, the character nearest to its start on the nearest line; and whether the box comes after that."""
    among = among[glyphs.y[among].argsort()]
    heights, reach = glyphs.y[among], glyphs.em / 2
    for left, top, _, bottom in boxes:
        middle = (top + bottom) / 2
        below = int(heights.searchsorted(middle))
        height = min(heights[max(below - 1, 0) : below + 1].tolist(), key=lambda y: abs(y - middle))
        line = among[heights.searchsorted(height - reach) : heights.searchsorted(height + reach, "right")]
        nearest = int(line[np.abs(glyphs.x[line] - left).argmin()])
        yield nearest, bool(glyphs.x[nearest] < left if abs(height - middle) < reach else height < middle)
