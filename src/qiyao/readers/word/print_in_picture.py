"""How much print a picture seems to hold, judged quickly and without OCR.

Print is rows of thin strokes with blank rows between. The picture is cut into upright strips, so that the lines of a
skewed page do not run into each other; bands of print are found in each, and joined into lines from strip to strip.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

Ink = NDArray[np.bool_]

_LONGEST_SIDE, _STRIP = 1400, 128  # pixels
_LOWEST_LINE, _HIGHEST_LINE = 5, 100
_FEWEST_IN_A_LINE = 4
_MARK = 40  # of 255: how far a mark's colour is from the background's


class Print(NamedTuple):
    characters: float
    """Their width, in units of the height of their line."""
    lines: int
    spread: float
    """The share of the picture's width that the longest line takes."""
    share: float
    """Of all marks in the picture, the share in lines of print. An emblem or a product beside them makes it small."""
    is_plain: bool
    """Whether most of the picture is one background, unlike a photograph."""
    is_red: bool = False


class _Line(NamedTuple):
    """`top` and `bottom` are those of its last band."""

    top: int
    bottom: int
    characters: float
    width: int
    pixels: int


def measure_print(picture: Image.Image) -> Print:
    """The picture is RGB. Its lines may run across or down."""
    small = picture.reduce(-(-max(picture.size) // _LONGEST_SIDE))
    # In the red channel a seal over the print is white. Only the green one shows print that is red itself.
    found = _measure(small.getchannel("R"))
    return found if found.lines else _measure(small.getchannel("G"))._replace(is_red=True)


def _measure(grey: Image.Image) -> Print:
    counts = np.array(grey.histogram())
    background = int(np.searchsorted(counts.cumsum(), counts.sum() / 2))
    marks = int(counts[np.abs(np.arange(256) - background) > _MARK].sum())
    is_plain = marks < 0.3 * counts.sum()
    ink = _ink(grey.point(lambda level: 255 - level) if is_plain and background < 100 else grey)
    readings = []
    for turned in ink, ink.T:
        width = turned.shape[1]
        lines = [line for line in _lines(turned) if line.characters >= _FEWEST_IN_A_LINE or line.width > width / 2]
        characters, pixels = sum(line.characters for line in lines), sum(line.pixels for line in lines)
        spread = max((line.width for line in lines), default=0) / width
        readings.append(Print(characters, len(lines), spread, pixels / max(marks, 1), bool(is_plain)))
    across, down = readings
    return down if down.characters > 1.5 * across.characters else across  # characters also line up in columns


def _ink(grey: Image.Image) -> Ink:
    """What is clearly darker than the paper around it, however that is lit."""
    around = grey.reduce(8).filter(ImageFilter.MaxFilter(5)).resize(grey.size, Image.Resampling.BILINEAR)
    paper = np.asarray(around, np.float32)
    return (paper > 90) & (np.asarray(grey) < 0.8 * paper)


def _lines(ink: Ink) -> list[_Line]:
    ended: list[_Line] = []
    running: list[_Line] = []
    for left in range(0, ink.shape[1], _STRIP):
        before, running = running, []
        for band in _bands(ink[:, left : left + _STRIP]):
            if start := next((line for line in before if _goes_on(line, band)), None):
                before.remove(start)
                band = _Line(*band[:2], start.characters + band.characters, *np.add(start[3:], band[3:]).tolist())
            running.append(band)
        ended += before
    return ended + running


def _goes_on(line: _Line, band: _Line) -> bool:
    shared = min(line.bottom, band.bottom) - max(line.top, band.top)
    return shared > 0.55 * max(line.bottom - line.top, band.bottom - band.top)


def _bands(strip: Ink) -> Iterator[_Line]:
    """Those with the height and the grain of print, which fins, bar codes and empty boxes lack."""
    is_busy = _strokes(strip.T) >= 2  # a rule crosses a row once at most
    is_busy[1:-1] |= is_busy[:-2] & is_busy[2:]
    for top, bottom in np.flatnonzero(np.diff(is_busy, prepend=False, append=False)).reshape(-1, 2).tolist():
        if not _LOWEST_LINE <= (height := bottom - top) <= _HIGHEST_LINE:
            continue
        band = strip[top:bottom]
        strokes, pixels = _strokes(band), int(band.sum())
        width = int(np.count_nonzero(strokes))
        framed = np.count_nonzero(band[:2].any(axis=0) & band[-2:].any(axis=0) & (strokes <= 2))
        if 1.15 <= strokes.sum() / width <= 4 and 0.12 <= pixels / (height * width) <= 0.8 and framed < 0.75 * width:
            yield _Line(top, bottom, width / height, width, pixels)


def _strokes(ink: Ink) -> NDArray[np.intp]:
    """How many strokes each column crosses."""
    return np.asarray(np.count_nonzero(ink[1:] & ~ink[:-1], axis=0) + ink[0])
