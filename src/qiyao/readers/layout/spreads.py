"""Two pages that were printed or scanned side by side on one sheet."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from qiyao.document.document import LEFT, RIGHT
from qiyao.readers.layout.furniture import printed_number
from qiyao.readers.layout.lines import Glyphs, Line
from qiyao.readers.layout.sheet import Rectangle, Sheet

_WIDE = 1.15  # times as wide as high
_MARGIN = 0.07  # of the height: a line stamped across the sheet's head or foot says nothing of its pages
_OFF_CENTRE = 0.05  # of the width
_NARROWEST_GUTTER = 2.0  # ems
_PROSE = 0.55  # of a page's width: no cell of a table without rules is as long


class _Spread(NamedTuple):
    pages: list[Sheet]
    is_sure: bool


def pages_on(sheets: Sequence[Sheet]) -> list[list[Sheet]]:
    """The left page and the right of each sheet, or else the sheet itself.

    A cover or a form says too little to tell, so it is parted if most of the file's wide sheets are.
    """
    spreads = [_spread(sheet) for sheet in sheets]
    wide = sum(sheet.width >= _WIDE * sheet.height for sheet in sheets)
    is_usual = 2 * sum(spread.is_sure for spread in spreads if spread) >= wide
    return [
        spread.pages if spread and (spread.is_sure or is_usual) else [sheet]
        for sheet, spread in zip(sheets, spreads, strict=True)
    ]


def _spread(sheet: Sheet) -> _Spread | None:
    if sheet.width < _WIDE * sheet.height:
        return None
    glyphs = Glyphs(sheet.text, sheet.glyphs, 0)
    fold = _fold(sheet, glyphs)
    if fold is None or not len(glyphs.visible):
        return None
    on_left = glyphs.x[glyphs.visible] < fold
    halves = glyphs.lines(glyphs.visible[on_left]), glyphs.lines(glyphs.visible[~on_left])
    parts = _part(sheet, glyphs, 0, fold), _part(sheet, glyphs, fold, sheet.width)
    pages = [part for part, lines in zip(parts, halves, strict=True) if lines]
    return _Spread(pages, _are_pages(*halves, sheet.width / 2))


def _fold(sheet: Sheet, glyphs: Glyphs) -> float | None:
    """The middle of the sheet, as near as a blank strip that no text and no rule crosses allows."""
    in_body = np.abs(glyphs.y[glyphs.visible] / sheet.height - 0.5) < 0.5 - _MARGIN
    spans = sheet.glyphs[glyphs.visible[in_body]][:, [LEFT, RIGHT]].tolist()
    for left, top, right, _ in sheet.rules:
        if right - left > 2 * glyphs.em and abs(top / sheet.height - 0.5) < 0.5 - _MARGIN:
            spans.append([left, right])
    starts, ends = np.array([(0, 0), *sorted(map(tuple, spans)), (sheet.width, sheet.width)]).T
    lows, highs = np.maximum.accumulate(ends)[:-1], starts[1:]
    folds = np.clip(sheet.width / 2, lows + glyphs.em, highs - glyphs.em)
    fits = (highs - lows > _NARROWEST_GUTTER * glyphs.em) & (np.abs(folds / sheet.width - 0.5) < _OFF_CENTRE)
    return float(folds[fits][(highs - lows)[fits].argmax()]) if fits.any() else None


def _are_pages(left: list[Line], right: list[Line], width: float) -> bool:
    """Tell two pages from a wide table whose columns happen to part at the middle."""
    prose = [
        any(piece.right - piece.left > _PROSE * width for line in lines for piece in line.pieces)
        for lines in (left, right)
    ]
    if not left or not right:  # an odd page out, beside a blank one
        return any(prose) or any(printed_number(lines[-1]) for lines in (left, right) if lines)
    if printed_number(left[-1]) and printed_number(right[-1]):
        return True
    level = np.abs(np.array([[line.middle] for line in left]) - [line.middle for line in right]) < 0.15 * left[0].em
    share_rows = level.any(axis=0).mean() > 0.8
    same_margin = abs(min(line.left for line in right) - width - min(line.left for line in left)) < 0.1 * width
    return all(prose) or (any(prose) and (same_margin or not share_rows)) or (same_margin and not share_rows)


def _part(sheet: Sheet, glyphs: Glyphs, start: float, end: float) -> Sheet:
    """The strip between two upright lines, as a sheet of its own."""

    def moved(box: Rectangle) -> Rectangle:
        return box[0] - start, box[1], box[2] - start, box[3]

    part = sheet.only(glyphs.x >= start if start else glyphs.x < end)
    return replace(
        part,
        glyphs=part.glyphs - [start, 0, start, 0, 0],
        width=end - start,
        rules=[moved(rule) for rule in sheet.rules if start <= rule[0] < end],
        covered=[words._replace(box=moved(words.box)) for words in sheet.covered if start <= words.box[0] < end],
        shown=part.shown_glyphs(),
    )
