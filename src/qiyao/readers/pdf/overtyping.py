"""Visible text on top of other text. Read from left to right, the two would be shuffled into one."""

import re
from typing import NamedTuple

import numpy as np

from qiyao.readers.layout.sheet import Array, Indexes, Mask, Rectangle, around
from qiyao.readers.pdf.characters import Characters

_SAME_LINE = 0.4  # of a character's height
_OVERLAP = 0.55  # of the narrower character: squeezed punctuation overlaps by half
_FAINT, _DARK = 150, 100  # of 255
_MOST_OBJECTS = 500
_STRIKE_SIGNS = re.compile(r"([-—–─=×xX/█■])\1{2,}")


class Overtyping(NamedTuple):
    left_out: Mask
    """A faint watermark that runs through the text, and the signs that are typed over words to strike them out."""
    strikes: list[Rectangle]
    """A rule in the place of each row of those signs."""
    jumbled: Mask
    """The letters and digits that still stand on each other."""


def find_overtyping(characters: Characters, boxes: Array, shown: Mask) -> Overtyping:
    left_out, jumbled = np.zeros(len(shown), bool), np.zeros(len(shown), bool)
    strikes: list[Rectangle] = []
    pairs = _collisions(characters, boxes, np.flatnonzero(shown))
    if not len(pairs):
        return Overtyping(left_out, strikes, jumbled)
    darker, lighter = np.sort(characters.lightness[pairs], axis=1).T
    is_watermark = (darker < _DARK) & (lighter > _FAINT) & (lighter < 255)
    left_out |= shown & np.isin(characters.lightness, lighter[is_watermark])
    for owner in np.unique(characters.owners[pairs[~is_watermark]])[:_MOST_OBJECTS].tolist():
        own = shown & (characters.owners == owner)
        if _STRIKE_SIGNS.fullmatch(characters.text(own)):
            left, top, right, bottom = around(boxes[own])
            strikes.append((left, (top + bottom) / 2, right, (top + bottom) / 2))
            left_out[own] = True
    for pair in pairs[~left_out[pairs].any(axis=1)]:
        jumbled[pair] |= characters.text(pair).isalnum()
    return Overtyping(left_out, strikes, jumbled)


def _collisions(characters: Characters, boxes: Array, chosen: Indexes) -> Indexes:
    """Pairs of different characters, of different objects, that stand in one place."""
    if len(chosen) < 2:
        return np.zeros((0, 2), np.intp)
    left, top, right, bottom = boxes.T
    x, y = (left + right) / 2, (top + bottom) / 2
    chosen = chosen[y[chosen].argsort()]
    lines = np.cumsum(np.diff(y[chosen], prepend=y[chosen[0]]) > _SAME_LINE * (bottom - top)[chosen])
    order = np.lexsort((x[chosen], lines))
    first, second = chosen[order[:-1]], chosen[order[1:]]
    collide = (characters.owners[first] != characters.owners[second]) & (np.diff(lines[order]) == 0)
    collide &= characters.codes[first] != characters.codes[second]
    for starts, ends in (left, right), (top, bottom):
        overlaps = np.minimum(ends[first], ends[second]) - np.maximum(starts[first], starts[second])
        sizes = ends - starts
        collide &= overlaps > _OVERLAP * np.minimum(sizes[first], sizes[second])
    return np.column_stack([first[collide], second[collide]])
