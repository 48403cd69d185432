"""Cut a text into overlapping windows of one length, so that a batch needs no padding."""

from collections.abc import Callable
from itertools import pairwise
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Window(NamedTuple):
    read: slice
    """What the network reads of the text."""
    kept: slice
    """The part of the window whose result is kept. The kept parts tile the text."""


def windows(length: int, longest: int, margin: int) -> list[Window]:
    """Every kept position has `margin` characters of context on each side, as far as the text has them."""
    count = max(1, ceil((length - 2 * margin) / (longest - 2 * margin)))
    size = ceil((length + 2 * margin * (count - 1)) / count)
    starts = [(length - size) * index // max(count - 1, 1) for index in range(count)]
    seams = [0, *((before + size + after) // 2 for before, after in pairwise(starts)), length]
    return [
        Window(slice(start, start + size), slice(left - start, right - start))
        for start, (left, right) in zip(starts, pairwise(seams), strict=True)
    ]


def by_windows(
    compute: Callable[[NDArray[Any]], NDArray[Any]], rows: NDArray[Any], longest: int, margin: int, batch_size: int
) -> NDArray[np.float32]:
    """Run `compute` on batches of windows over `rows`, and stitch its results into a row for each."""
    cuts, kept = windows(len(rows), longest, margin), []
    for first in range(0, len(cuts), batch_size):
        batch = cuts[first : first + batch_size]
        results = compute(np.stack([rows[window.read] for window in batch]))
        kept += [result[window.kept].astype(np.float32) for window, result in zip(batch, results, strict=True)]
    return np.concatenate(kept)
