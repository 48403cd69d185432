"""Print that is so blurred that it has no strokes left. It still shows as soft, uneven bands as high as a line."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from qiyao.readers.layout.sheet import Array, Picture, runs

# Lengths are in points, and shades of 255.
_STRIP = 24  # wide: narrow enough for the lines of a skewed picture to stay apart
_LONGEST = 1700  # a side of the picture, whatever size its file claims for it
_LOWEST, _HIGHEST = 4, 24  # a band
_DARKEST_PAPER, _FAINTEST = 150, 22  # print that shows through from the back of a page is fainter
_SHARP = 0.62  # of a band's darkness, from one point to the next
_EVEN = 0.06  # of its darkness: a bar or a shadow varies less along its length
_FEWEST_BANDS, _FEWEST_IN_ONE_LINE = 5, 2
_WELL_READ = 100  # characters: a picture in which OCR has read more is not worth a look


class _Band(NamedTuple):
    left: int
    top: int
    bottom: int


def is_blurred_print(picture: Picture, scale: float, read: Array | None = None) -> bool:
    """Whether an RGB picture with `scale` pixels to a point holds blurred print that is not among what was `read`.

    `read` has a box in the picture for each character that OCR gave.
    """
    scale = max(scale, max(picture.shape) / _LONGEST)
    boxes = np.zeros((0, 4)) if read is None else read[:, :4] / scale
    if len(boxes) > _WELL_READ:
        return False
    size = [max(round(side / scale), 1) for side in picture.shape[1::-1]]
    red = Image.fromarray(picture[:, :, 0])  # in which a seal is white
    shades = np.asarray(red.resize((size[0], size[1]), Image.Resampling.BOX), np.float32)
    paper = float(np.percentile(shades, 90))
    if paper < _DARKEST_PAPER or np.median(shades) < 0.7 * paper:
        return False
    darkness = np.maximum(paper - shades, 0)
    level, sideways = _count_bands(darkness, boxes), _count_bands(darkness.T, boxes[:, [1, 0, 3, 2]])
    is_one_line = (darkness > _FAINTEST).any(axis=1).sum() <= _HIGHEST
    return level >= _FEWEST_IN_ONE_LINE if is_one_line else max(level, sideways) >= _FEWEST_BANDS


def _count_bands(darkness: NDArray[np.float32], read: Array) -> int:
    """The blurred ones that go on in the next strip. None if most are sharp or even, as in a logo or a bar."""
    bands = [
        band
        for band in _bands(darkness)
        if not ((read[:, :2] < (band.left + _STRIP, band.bottom)) & (read[:, 2:] > (band.left, band.top))).all(1).any()
    ]
    blurred = [band for band in bands if _is_blurred(darkness, band)]
    covered = np.zeros((len(darkness), darkness.shape[1] // _STRIP + 3), bool)
    for band in blurred:
        covered[band.top : band.bottom, band.left // _STRIP + 1] = True
    in_lines = sum(
        covered[(top + bottom) // 2, [left // _STRIP, left // _STRIP + 2]].any() for left, top, bottom in blurred
    )
    return int(in_lines) if 2 * in_lines > len(bands) else 0


def _bands(darkness: NDArray[np.float32]) -> Iterator[_Band]:
    """In each upright strip, the rows that are darker than those around them, and higher than a rule."""
    for left in range(0, darkness.shape[1] - _STRIP // 2, _STRIP):
        rows = darkness[:, left : left + _STRIP].mean(axis=1)
        around = np.convolve(np.pad(rows, _HIGHEST // 2), np.ones(_HIGHEST + 1) / (_HIGHEST + 1), "valid")
        for top, bottom in runs(rows > 1.05 * around + 1):
            if _LOWEST <= bottom - top <= _HIGHEST and rows[top:bottom].max() >= _FAINTEST:
                yield _Band(left, top, bottom)


def _is_blurred(darkness: NDArray[np.float32], band: _Band) -> bool:
    left, top, bottom = band
    part = darkness[max(top - 1, 0) : bottom + 1, max(left - _STRIP // 2, 0) : left + 3 * _STRIP // 2]
    steepest = max(np.abs(np.diff(part, axis=axis)).max() for axis in (0, 1))
    return bool(steepest < _SHARP * part.max() and part.mean(axis=0).std() > _EVEN * part.mean())
