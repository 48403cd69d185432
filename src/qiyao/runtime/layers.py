"""Spans from a head that scores each label apart, with one score for a span's start and one for its end."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from qiyao.runtime.crf import Floats

MAYBE = -3.0
"""The log-odds from which a character may lie in a span."""


def layer_spans(inside: Floats, starts: Floats, ends: Floats) -> Iterator[tuple[int, int, float, float]]:
    """Each span of one label, unlikely ones included, with the probabilities of the span and of its edges.

    All three arrays are log-odds, one for each character.
    """
    edges = np.flatnonzero(np.diff(inside > MAYBE, prepend=False, append=False)).tolist()
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        ended = ends[first : last - 1].copy()
        ended[1:] = np.maximum(ended[1:], ended[:-1])  # a comma may stand between two spans
        opens = starts[first + 1 : last]
        cuts = first + 1 + np.flatnonzero((opens + ended > 0) & (opens > -1))
        for left, right in pairwise([first, *cuts.tolist(), last]):
            start, end, certainty = _likeliest(inside[left:right], starts[left:right], ends[left:right])
            mean = float(inside[left + start : left + end].mean())
            yield left + start, left + end, float(1 / (1 + np.exp(-mean))), certainty


def _likeliest(inside: Floats, starts: Floats, ends: Floats) -> tuple[int, int, float]:
    """The best of all spans within a stretch, and its share of their weight."""
    through = np.cumsum(inside, dtype=np.float64)
    opening, closing = starts - through + inside, ends + through
    weights = np.maximum.accumulate(opening) + closing
    last = int(weights.argmax())
    total = np.logaddexp.reduce(np.logaddexp.accumulate(opening) + closing)
    return int(opening[: last + 1].argmax()), last + 1, float(np.exp(weights[last] - total))
