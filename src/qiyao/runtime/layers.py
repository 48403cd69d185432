"""Spans from a head that scores each label apart, with one score for a span's start and one for its end."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from math import exp

import numpy as np
from numpy.typing import NDArray

from qiyao.runtime.crf import Floats

MAYBE = -3.0
"""The log-odds from which a character may lie in a span."""


def layer_spans(inside: Floats, starts: Floats, ends: Floats) -> Iterator[tuple[int, int, int, float, float]]:
    """Each span, unlikely ones included: its label, start and end, and the probabilities of it and of its edges.

    All three arrays are log-odds, with a row for each character. `inside` has a column for each label.
    """
    ended = ends.copy()
    ended[1:] = np.maximum(ends[1:], ends[:-1])  # a comma may stand between two spans
    may_open = (starts[1:] > -1) & (starts[1:] + ended[:-1] > 0)
    seams = (np.flatnonzero(may_open) + 1).tolist()
    for label, first, last in _stretches(inside > MAYBE):
        cuts = seams[bisect_right(seams, first) : bisect_left(seams, last)]
        if cuts[:1] == [first + 1] and starts[first + 1] + ends[first] <= 0:
            del cuts[0]  # what ended lies before the stretch
        for left, right in pairwise([first, *cuts, last]):
            own = inside[left:right, label]
            start, end, certainty = _likeliest(own, starts[left:right], ends[left:right])
            mean = float(own[start:end].sum()) / (end - start)
            yield label, left + start, left + end, 1 / (1 + exp(-mean)), certainty


def _stretches(holds: NDArray[np.bool_]) -> Iterator[tuple[int, int, int]]:
    """The column, first row and end of each run of true values."""
    rows, columns = holds.shape
    padded = np.zeros((columns, rows + 2), bool)
    padded[:, 1:-1] = holds.T
    edges = np.flatnonzero(padded[:, 1:] != padded[:, :-1]).tolist()
    for opening, closing in zip(edges[::2], edges[1::2], strict=True):
        column, first = divmod(opening, rows + 1)
        yield column, first, first + closing - opening


def _likeliest(inside: Floats, starts: Floats, ends: Floats) -> tuple[int, int, float]:
    """The best of all spans within a stretch, and its share of their weight."""
    through = inside.cumsum(dtype=np.float64)
    opening, closing = starts - through + inside, ends + through
    weights = np.maximum.accumulate(opening) + closing
    last = int(weights.argmax())
    total = np.logaddexp.reduce(np.logaddexp.accumulate(opening) + closing)
    return int(opening[: last + 1].argmax()), last + 1, exp(weights[last] - total)
