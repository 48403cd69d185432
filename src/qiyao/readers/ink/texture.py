"""Tell print from logos, seals, codes, photos and rules by how the ink lies, which costs far less than OCR.

Every picture here has `SCALE` pixels to a point of an A4 page.
"""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from qiyao.readers.layout.sheet import Mask, Picture, runs

SCALE = 2
_TILE = 12 * SCALE  # about one character
_SMALL_PRINT = 4 * SCALE
_CONTRAST = 80  # of 255: a watermark has less
_COLOURED = 70  # between the highest channel and the lowest
_TINGED = 0.03  # of a tile
_EDGES = 0.7 * _TILE  # strokes that the rows of a tile of print cross, in all; and its columns likewise
_PAPER = 0.42  # the least share of a tile of print that is of one shade, which a photo's detail is not
_DENSE = 0.36  # the share of ink in a QR code or a photo's detail, which print does not reach over three lines
_SHORT_LINE, _MANY_TILES = 5, 16  # tiles of print, side by side or in all: an emblem has fewer
_LONG_LINE, _SEVERAL_LINES = 12, 3  # tiles, which is wider than a seal; and rows of them
_BUSY, _PHOTOGRAPHED_LINE = 0.35, 8  # the share of a photo that is not paper; and the tiles of a line in a photo
_SEAL_SIZES, _SEAL_ASPECT = (35 * SCALE, 220 * SCALE), 1.75


def holds_print(picture: Picture) -> bool:
    """For a picture that may have many lines, at any slant. A photo or coloured print must have long lines."""
    lowest, highest = _channel_range(picture)
    is_coloured = highest - lowest > _COLOURED
    any_tiles = _print_tiles(lowest)
    tiles = any_tiles & (_tiled(is_coloured).mean(axis=2) < _TINGED) if is_coloured.any() else any_tiles
    if not any_tiles.any():
        return False
    if (np.abs(lowest[::3, ::3].astype(np.int16) - _commonest(lowest)) > _CONTRAST / 2).mean() > _BUSY:
        return max(_lines(tiles, _PHOTOGRAPHED_LINE), _lines(tiles.T, _PHOTOGRAPHED_LINE)) >= _SEVERAL_LINES
    if tiles.sum() >= _MANY_TILES or _lines(tiles, _SHORT_LINE) or _lines(tiles.T, _SHORT_LINE):
        return True
    return _lines(any_tiles, _LONG_LINE) >= _SEVERAL_LINES or _count_level_lines(picture) >= 2


def _count_level_lines(picture: Picture) -> int:
    """How many bands of ink are long lines of words, no higher than a contract's. Tiles may cut such a line in two."""
    ink = ink_of(picture)
    return sum(
        bool(ink[top:bottom].any(axis=0).sum() > 0.8 * _LONG_LINE * _TILE) and is_word(picture[top:bottom])
        for top, bottom in runs(ink.any(axis=1))
        if bottom - top < 1.5 * _TILE
    )


def _lines(tiles: Mask, length: int) -> int:
    """How many rows have so many tiles of print side by side."""
    return sum(any(end - start >= length for start, end in runs(row)) for row in tiles[tiles.sum(axis=1) >= length])


def is_blank(picture: Picture, contrast: int) -> bool:
    """For a picture at any scale: whether all of it is within that much of one shade."""
    return int(np.ptp(_channel_range(picture)[0])) < contrast


def is_one_line(ink: Mask) -> bool:
    """Whether no blank row parts two bands that are each as high as small print."""
    return sum(end - start > _SMALL_PRINT for start, end in runs(ink.any(axis=1))) <= 1


def is_word(picture: Picture) -> bool:
    """For a picture one line high: whether it has more strokes than a bullet, a check box, a rule or a bar code."""
    ink = ink_of(picture)
    across, down = (_stroke_starts(ink, axis).sum(axis=axis).max(initial=0) for axis in (1, 0))
    return bool(across >= 4 and down >= 3 and ink.any(axis=1).sum() > _SMALL_PRINT)


def is_coloured(picture: Picture) -> bool:
    lowest, highest = _channel_range(picture)
    ink = ink_of(picture)
    return bool(ink.any() and ((highest - lowest)[ink] > _COLOURED / 2).mean() > 0.7)


def is_seal(picture: Picture) -> bool:
    """Of a seal's size and shape, and either coloured or round."""
    ink = ink_of(picture)
    rows, columns = np.nonzero(ink)
    if not len(rows):
        return False
    height, width = np.ptp(rows) + 1, np.ptp(columns) + 1
    shorter, longer = sorted((height, width))
    if shorter < _SEAL_SIZES[0] or longer > min(_SEAL_SIZES[1], _SEAL_ASPECT * shorter):
        return False
    from_middle = np.hypot((rows - rows.min()) / height - 0.5, (columns - columns.min()) / width - 0.5)
    return bool((from_middle > 0.54).mean() < 0.01) or is_coloured(picture)


def ink_of(picture: Picture) -> Mask:
    """What stands out from the commonest shade, which is the paper's."""
    lowest, _ = _channel_range(picture)
    ink: Mask = np.abs(lowest.astype(np.int16) - _commonest(lowest)) > _CONTRAST
    return ink


def _commonest(grey: Picture) -> int:
    return int(np.bincount(grey[::2, ::2].ravel(), minlength=1).argmax())


def _channel_range(picture: Picture) -> tuple[Picture, Picture]:
    red, green, blue = picture.transpose(2, 0, 1)
    return np.minimum(np.minimum(red, green), blue), np.maximum(np.maximum(red, green), blue)


def _stroke_starts(ink: Mask, axis: int) -> Mask:
    starts: Mask = np.diff(ink, axis=axis, prepend=False) & ink
    return starts


def _tiled(plane: NDArray[Any]) -> NDArray[Any]:
    """By row of tiles, column of tiles and pixel."""
    padded = np.pad(plane, [(0, -side % _TILE) for side in plane.shape], mode="edge")
    rows, columns = padded.shape[0] // _TILE, padded.shape[1] // _TILE
    return padded.reshape(rows, _TILE, columns, _TILE).transpose(0, 2, 1, 3).reshape(rows, columns, -1)


def _print_tiles(grey: Picture) -> Mask:
    """Print crosses many strokes both ways. Each tile has its own paper, as light is uneven in a photo of a page."""
    tiles = _tiled(grey)
    darkest, lightest = tiles.min(axis=2), tiles.max(axis=2)
    marked = lightest - darkest > _CONTRAST
    shades, low, high = tiles[marked], darkest[marked][:, None], lightest[marked][:, None]
    fifth = (high - low) // 5
    paper = np.maximum((shades >= high - fifth).mean(axis=1), (shades <= low + fifth).mean(axis=1))
    ink = (shades < low // 2 + high // 2).reshape(-1, _TILE, _TILE)
    ink ^= ink.mean(axis=(1, 2), keepdims=True) > 0.5  # white print on black
    share = np.zeros(marked.shape)
    share[marked] = ink.mean(axis=(1, 2))
    ink &= ~ink.all(axis=1, keepdims=True) & ~ink.all(axis=2, keepdims=True)  # where rules cross is no print
    across = (ink[:, :, 1:] != ink[:, :, :-1]).sum(axis=(1, 2)) / 2
    down = (ink[:, 1:] != ink[:, :-1]).sum(axis=(1, 2)) / 2
    is_print = np.zeros(marked.shape, bool)
    is_print[marked] = (np.minimum(across, down) >= _EDGES) & (paper > _PAPER)
    is_dense = sliding_window_view(np.pad(share, 1), (3, 3)).mean(axis=(2, 3)) > _DENSE
    is_print[sliding_window_view(np.pad(is_dense, 2), (5, 5)).any(axis=(2, 3))] = False
    return is_print
