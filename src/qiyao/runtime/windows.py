"""Cut a text into overlapping windows of one length, so that a batch needs no padding."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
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


def batches(rows: NDArray[Any], cuts: Sequence[Window], most: int) -> Iterator[NDArray[Any]]:
    """The windows' rows, in batches of like size."""
    stacked = np.stack([rows[window.read] for window in cuts])
    yield from np.array_split(stacked, ceil(len(cuts) / most))


def stitched(results: Iterable[NDArray[Any]], cuts: Sequence[Window]) -> NDArray[np.float32]:
    """The results of all batches, with one row for each of the text's."""
    kept = [result[window.kept] for result, window in zip(chain.from_iterable(results), cuts, strict=True)]
    return np.concatenate(kept, dtype=np.float32)
