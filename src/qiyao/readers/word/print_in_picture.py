"""How much print a picture seems to hold, judged quickly and without OCR."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

_LONGEST_SIDE = 1400
_STRIP = 128  # pixels: narrow enough that the lines of a skewed page do not run into each other
_SHORTEST_LINE = 5


class Print(NamedTuple):
    lines: int
    characters: float
    """Their width, in units of the height of their line."""
    is_plain: bool
    """Whether nearly all of the picture is one background, unlike a photograph."""
    is_grey: bool
    """Whether its marks are without colour, unlike those of a seal or of most logos."""


def measure_print(picture: Image.Image) -> Print:
    """The picture is RGB. Print is rows of thin strokes with blank rows between, running across or down."""
    small = picture.reduce(-(-max(picture.size) // _LONGEST_SIDE))
    red = small.getchannel("R")  # in which a red seal is white
    sample = np.asarray(small)[::2, ::2].reshape(-1, 3).astype(np.int16)
    paper = np.median(sample, axis=0)
    marks = sample[np.abs(sample - paper).max(axis=1) > 40]
    is_plain = len(marks) < 0.3 * len(sample)
    is_grey = bool(np.count_nonzero(np.ptp(marks, axis=1) > 70) < 0.2 * len(marks))
    ink = _ink(red.point(lambda level: 255 - level) if is_plain and paper[0] < 100 else red)
    characters, lines = max(_count(ink), _count(ink.T))
    return Print(lines, characters, is_plain, is_grey)


def _ink(grey: Image.Image) -> NDArray[np.bool_]:
    """What is clearly darker than the paper around it, however that is lit."""
    around = grey.reduce(8).filter(ImageFilter.MaxFilter(5)).resize(grey.size, Image.Resampling.BILINEAR)
    paper = np.asarray(around, np.int16)
    return (paper > 110) & (np.asarray(grey) < 0.8 * paper)


def _count(ink: NDArray[np.bool_]) -> tuple[float, int]:
    """The characters in all strips, and the lines in the strip that has most."""
    characters, lines = 0.0, 0
    for left in range(0, ink.shape[1], _STRIP):
        strip = ink[:, left : left + _STRIP]
        is_busy = _strokes(strip.T) >= 2  # a rule crosses a row once at most
        edges = np.flatnonzero(np.diff(is_busy, prepend=False, append=False)).reshape(-1, 2)
        found = [count for top, bottom in edges if (count := _characters(strip[top:bottom]))]
        characters, lines = characters + sum(found), max(lines, len(found))
    return characters, lines


def _strokes(ink: NDArray[np.bool_]) -> NDArray[np.intp]:
    """How many strokes each column crosses."""
    return np.asarray(np.count_nonzero(ink[1:] & ~ink[:-1], axis=0) + ink[0])


def _characters(band: NDArray[np.bool_]) -> float:
    """Zero unless the band has the height and the grain of a line of print, which fins, bar codes and boxes lack."""
    height = len(band)
    if not _SHORTEST_LINE <= height <= _STRIP * 0.8:
        return 0
    strokes = _strokes(band)
    inked = strokes[strokes > 0]
    is_print = 1.15 <= inked.mean() <= 4 and 0.12 <= band.sum() / (height * len(inked)) <= 0.8
    framed = band[:2].any(axis=0) & band[-2:].any(axis=0) & (strokes <= 2)
    return len(inked) / height if is_print and framed.sum() < 0.75 * len(inked) else 0
