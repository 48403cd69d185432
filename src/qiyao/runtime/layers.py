"""Spans from a head that scores each label apart, with one score for a span's start and one for its end."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from qiyao.runtime.crf import Floats

_MAYBE = -2.0  # log-odds from which a character may lie in a span


def layer_spans(inside: Floats, starts: Floats, ends: Floats) -> Iterator[tuple[int, int, float]]:
    """Each span of one label, with its probability. All three arrays are log-odds, one for each character."""
    edges = np.flatnonzero(np.diff(inside > _MAYBE, prepend=False, append=False)).tolist()
    for first, last in zip(edges[::2], edges[1::2], strict=True):
        cuts = first + 1 + np.flatnonzero(starts[first + 1 : last] + ends[first : last - 1] > 0)
        for left, right in pairwise([first, *cuts.tolist(), last]):
            start = left + int(np.argmax(starts[left:right]))
            end = start + 1 + int(np.argmax(ends[start:right]))
            if (mean := float(inside[start:end].mean())) > 0:
                yield start, end, float(1 / (1 + np.exp(-mean)))
