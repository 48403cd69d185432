"""What a page shows besides the text that the file spells out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import ceil

import numpy as np

from qiyao.readers.layout.sheet import Array, Mask, Picture, Rectangle, point_of, runs


@dataclass(frozen=True)
class Artwork:
    """Boxes are in the coordinates of the page's sheet."""

    draw: Callable[[Rectangle, float, bool], Picture]
    """A box of the page in RGB, at so many pixels to a unit. With the page's text if the last is true, else without."""
    pictures: Array
    """The box of each picture, and of each dark filled shape that may be the outline of a character."""
    unmapped: Array = field(default_factory=lambda: np.zeros((0, 4)))
    """The box of each character whose font does not say which character it is."""


def patches(boxes: Array, width: float, height: float, reach: float) -> list[Rectangle]:
    """Boxes that touch, or stand within `reach` of each other on a line, as one. They are cut to the page."""
    unit = point_of(width, height)
    reach = min(reach, width)
    painted = np.zeros((ceil(height / unit), ceil((width + 2 * reach) / unit) + 1), bool)
    on_page = np.clip(boxes, 0, [width, height, width, height])
    on_page = on_page[(on_page[:, 2:] > on_page[:, :2]).all(axis=1)]
    for left, top, right, bottom in (on_page / unit).tolist():
        painted[int(top) : ceil(bottom), int(left) : ceil(right + reach / unit)] = True
    return [
        (left * unit, top * unit, min(right * unit - reach, width), min(bottom * unit, height))
        for left, top, right, bottom in _islands(painted)
    ]


def _islands(painted: Mask) -> list[tuple[int, int, int, int]]:
    """Cut along blank rows and columns until none is left."""
    islands, uncut = [], [(0, 0, painted.shape[1], painted.shape[0])]
    while uncut:
        left, top, right, bottom = box = uncut.pop()
        parts = [
            (left + start, top + upper, left + end, top + lower)
            for upper, lower in runs(painted[top:bottom, left:right].any(axis=1))
            for start, end in runs(painted[top + upper : top + lower, left:right].any(axis=0))
        ]
        if parts == [box]:
            islands.append(box)
        else:
            uncut += parts
    return sorted(islands, key=lambda box: (box[1], box[0]))
