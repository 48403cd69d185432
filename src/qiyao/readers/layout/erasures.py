"""Words that a line strikes through or that paint covers, and where in the text they belong."""

import numpy as np

from qiyao.document.document import BOTTOM, LEFT, RIGHT, TOP
from qiyao.readers.layout.lines import Glyphs
from qiyao.readers.layout.sheet import Indexes, Mask, Rectangle, Sheet, as_boxes
from qiyao.readers.layout.tables import Grid

_HIGHEST, _LOWEST = 0.3, 0.7  # of a character's height, from its top: an underline is lower
_OVERSHOOT = 2.0  # ems by which a strike may pass the words; a longer line is a rule that the words have strayed onto
_MOST_STRIKES = 2000


def find_struck(sheet: Sheet, glyphs: Glyphs, grid: Grid) -> Mask:
    """For each of the sheet's characters, whether a line runs through it."""
    struck = np.zeros(len(sheet.text), bool)
    rules = as_boxes(sheet.rules)
    lengths, heights = rules[:, RIGHT] - rules[:, LEFT], (rules[:, TOP] + rules[:, BOTTOM]) / 2
    is_level = lengths > np.maximum(2 * (rules[:, BOTTOM] - rules[:, TOP]), 0.3 * glyphs.em)
    in_table = (np.abs(heights[:, None] - grid.levels[:, 0]) < 0.2 * glyphs.em) & (
        (rules[:, LEFT, None] < grid.levels[:, 2]) & (grid.levels[:, 1] < rules[:, RIGHT, None])
    )
    candidates = np.flatnonzero(is_level & ~in_table.any(axis=1))[:_MOST_STRIKES]
    if not len(candidates):
        return struck
    left, top, right, bottom = sheet.glyphs[glyphs.visible, :4].T
    x, highest, lowest = (left + right) / 2, top + _HIGHEST * (bottom - top), top + _LOWEST * (bottom - top)
    for (start, _, end, _), height in zip(rules[candidates].tolist(), heights[candidates].tolist(), strict=True):
        crossed = (highest < height) & (height < lowest) & (start < x) & (x < end)
        if not crossed.any():
            continue
        overshoot = max(left[crossed].min() - start, end - right[crossed].max())
        has_words = any(sheet.text[index].isalnum() for index in glyphs.visible[crossed].tolist())
        if has_words and overshoot < _OVERSHOOT * glyphs.em:
            struck[glyphs.visible[crossed]] = True
    return struck


def glyph_at(box: Rectangle, glyphs: Glyphs, among: Indexes) -> tuple[int, bool]:
    """The character nearest to the start of a box, by preference on its line; and whether the box comes after it."""
    left, top, _, bottom = box
    x, y = glyphs.x[among], glyphs.y[among]
    lines_away = np.round((y - (top + bottom) / 2) / glyphs.em)
    nearest = int(np.lexsort((np.abs(x - left), np.abs(lines_away)))[0])
    comes_after = x[nearest] < left if lines_away[nearest] == 0 else lines_away[nearest] < 0
    return int(among[nearest]), bool(comes_after)
