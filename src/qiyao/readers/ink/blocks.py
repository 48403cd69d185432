"""Pictures of many lines. OCR straightens and reads them, and they are set among the typed text."""

from dataclasses import replace

import numpy as np

from qiyao.readers.ink.artwork import Artwork
from qiyao.readers.layout.sheet import (
    Array,
    Mask,
    Picture,
    Rectangle,
    Sheet,
    around,
    as_boxes,
    composed,
    inverted,
    mapped,
    mapped_boxes,
    middles,
    within,
)
from qiyao.readers.scans import LONGEST_SIDE, recognise

_FINEST = 3.0  # pixels to a point
_SMALLEST_PAPER, _MARGIN = 1500, 40  # pixels
_ASKEW = np.cos(np.radians(20))  # more than this is sideways or upside down


def read_blocks(typed: Sheet, artwork: Artwork, blocks: list[Rectangle]) -> Sheet | str:
    """The sheet with the blocks' text added, or why they were not read."""
    left, top, right, bottom = around(as_boxes(blocks))
    scale = min(LONGEST_SIDE / max(right - left, bottom - top), _FINEST / typed.point)
    if max(right - left, bottom - top) * scale < _SMALLEST_PAPER:  # OCR finds lines best at the size of a page's
        left, top = left - _MARGIN / scale, top - _MARGIN / scale
        right, bottom = (edge + (_SMALLEST_PAPER + 2 * _MARGIN) / scale for edge in (left, top))
    box = left, top, right, bottom
    read = recognise(lambda: _only(blocks, artwork.draw(box, scale, False), box, scale), scale, typed.point)
    if isinstance(read, str):
        return read
    if not read.text:
        return typed
    from_box = np.array([[1, 0, left], [0, 1, top]], float)
    to_sheet, glyphs = composed(read.to_page, from_box), read.shown_glyphs()
    shown = np.column_stack([mapped_boxes(glyphs, composed(from_box, typed.to_page)), glyphs[:, -1]])
    read = replace(read, to_page=composed(to_sheet, typed.to_page), shown=shown)
    if not typed.text.strip():
        return replace(read, covered=typed.covered, problems=(*typed.problems, *read.problems))
    typed = replace(typed, problems=(*typed.problems, *read.problems))
    size = float(np.hypot(*to_sheet[:, 0]))
    straight = _straight(to_sheet, size, middles(as_boxes([around(as_boxes(blocks))]))[0])
    if to_sheet[0, 0] / size > _ASKEW:
        return _straightened_with(typed, blocks, composed(inverted(to_sheet), straight)).plus(read, straight)
    blank = replace(typed.only(np.zeros(len(typed.text), bool)), rules=(), width=read.width * size)
    turned = replace(blank, height=read.height * size).plus(read, np.eye(2, 3) * size)
    is_the_page = blocks == [(0, 0, typed.width, typed.height)]  # and what was typed is a stamp or a footer
    return turned.followed_by(typed) if is_the_page else typed.followed_by(turned)


def _only(blocks: list[Rectangle], picture: Picture, box: Rectangle, scale: float) -> Picture:
    """The picture of a box, white outside the blocks."""
    kept = np.full_like(picture, 255)
    for left, top, right, bottom in np.round((as_boxes(blocks) - box[:2] * 2) * scale).astype(int).tolist():
        kept[top:bottom, left:right] = picture[top:bottom, left:right]
    return kept


def _straight(to_sheet: Array, size: float, middle: Array) -> Array:
    """A map that agrees with `to_sheet` at the middle and in size, and does not turn."""
    return np.column_stack([np.eye(2) * size, middle - size * mapped(middle, inverted(to_sheet))])


def _straightened_with(typed: Sheet, blocks: list[Rectangle], straightening: Array) -> Sheet:
    """What was typed onto a skewed scan moves with the scan's lines. OCR finds the rules there again."""

    def in_blocks(points: Array) -> Mask:
        return np.asarray(np.any([within(points, block) for block in blocks], axis=0))

    points = middles(typed.glyphs)
    moves = (mapped(points, straightening) - points) * in_blocks(points)[:, None]
    rules = as_boxes(typed.rules)
    outside = rules[~(in_blocks(rules[:, :2]) & in_blocks(rules[:, 2:]))]
    glyphs = typed.glyphs + np.column_stack([moves, moves, np.zeros(len(moves))])
    return replace(typed, glyphs=glyphs, rules=list(map(tuple, outside.tolist())), shown=typed.shown_glyphs())
