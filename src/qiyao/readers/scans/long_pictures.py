"""A screenshot that is many pages long. Shrunk to a page's size it could not be read, so it is read in slices."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from qiyao.readers import limits
from qiyao.readers.layout import Sheet
from qiyao.readers.layout.sheet import Picture
from qiyao.readers.progress import Progress
from qiyao.readers.scans import recognise

_LONG = 2.5  # times as high as wide: more than any camera's frame
_SHORTEST = 1500  # pixels
_EDGE = 24  # grey levels between neighbouring pixels
_CLEARANCE = 9  # rows that should be blank around a cut


def is_long(width: int, height: int) -> bool:
    return height > max(_LONG * width, _SHORTEST)


def recognise_long(picture: Picture, scale: float, progress: Progress) -> Sheet | str:
    """One sheet, with each slice under the last. The picture has `scale` pixels to each of the file's."""
    cuts = _cuts(picture)
    limits.PAGES.check(len(cuts) - 1)
    whole = Sheet("", np.zeros((0, 5)), picture.shape[1], 0)
    for top, bottom in pairwise(cuts):
        progress()
        part = recognise(picture[top:bottom].copy, scale)
        if isinstance(part, str):
            whole = replace(whole, problems=(*whole.problems, part))
            continue
        shift = top / scale
        part = replace(part, shown=part.shown_glyphs() + np.array([0, shift, 0, shift, 0]))
        whole = replace(whole.followed_by(part), height=whole.height + part.height)
    return whole.problems[0] if whole.problems and not whole.text else whole


def _cuts(picture: Picture) -> list[int]:
    """The rows that part the slices: about a page apart, where the least ink is."""
    height, width = picture.shape[:2]
    tallest = max(round(1.4 * width), 1000)
    cuts = [0]
    while height - cuts[-1] > tallest:
        first, last = cuts[-1] + tallest // 2, min(cuts[-1] + tallest, height - tallest // 4)
        green = picture[first:last, :, 1].astype(np.int16)
        edges = (np.abs(np.diff(green, axis=0)) > _EDGE).sum(axis=1)  # a table's upright rules make none
        inked = np.convolve(edges, np.ones(_CLEARANCE, int), "valid")
        cuts.append(first + len(inked) - 1 - int(inked[::-1].argmin()) + _CLEARANCE // 2)
    return [*cuts, height]
