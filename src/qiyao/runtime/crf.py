"""The forward-backward algorithm of a linear-chain CRF: the decoder at inference, and the gradient in training."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

_RESCALE_EVERY = 8  # float64 has the range for this many steps, and each rescaling costs as much as a step
_FLOAT32_RANGE = 60  # the logarithm of how far weights may shrink between rescalings
_STRETCH, _RUN_IN = 96, 64  # positions: a stretch, and how much of its start is done again


def _normalised(weights: Floats) -> Floats:
    """In place. A product with ones is much quicker than a sum over so short an axis."""
    weights /= weights @ np.ones((weights.shape[-1], 1), weights.dtype)
    return weights


def _weights(scores: Floats, least: float) -> Floats:
    """In place, from scores that are at most 0. None is so small that a path through it would be lost."""
    weights: Floats = np.exp(np.maximum(scores, least, out=scores), out=scores)
    return weights


def _advance(arriving: Floats, emitted: Floats, transitions: Floats, rescale_every: int) -> None:
    """Fill in the weight that arrives at each position, from that at the first.

    The axes are position, direction, sequence and tag: the backward pass is a forward pass over the reversed text.
    """
    moves, leaving = np.stack([transitions, transitions.T]), np.empty_like(arriving[0])
    for position, (weights, here, onward) in enumerate(zip(emitted, arriving, arriving[1:], strict=False), 1):
        np.multiply(here, weights, out=leaving)
        np.matmul(leaving if position % rescale_every else _normalised(leaving), moves, out=onward)


def text_marginals(emissions: Floats, transitions: Floats) -> Floats:
    """The probability of each tag at each position of one text, of any length.

    Each step costs a turn of a Python loop, so the text is cut into stretches that advance together. A chain soon
    forgets how it began: only the start of a stretch is done again, from where the stretch before it ended.
    """
    weights = _weights(emissions - emissions.max(axis=1, keepdims=True), -40)
    stretches, places = np.divmod(np.arange(len(weights)), _STRETCH)
    positions = np.arange(_STRETCH)[:, None] + _STRETCH * np.arange(stretches[-1] + 1)
    emitted = weights.take(np.stack([positions, len(weights) - 1 - positions], axis=1), axis=0, mode="clip")

    moves = np.exp(transitions - transitions.max(), dtype=np.float32)
    rescale_every = max(int(_FLOAT32_RANGE / (np.ptp(transitions) + 1)), 1)
    arriving = np.empty((_STRETCH + 1, *emitted.shape[1:]), np.float32)
    arriving[0] = 1
    _advance(arriving, emitted, moves, rescale_every)
    arriving[0, :, 1:] = _normalised(arriving[-1, :, :-1])
    _advance(arriving, emitted[:_RUN_IN], moves, rescale_every)

    weights *= _normalised(arriving[places, 0, stretches])
    weights *= _normalised(arriving[places[::-1], 1, stretches[::-1]])
    return _normalised(weights)


class Lattice:
    """All tag paths through a batch of `emissions` (window, position, tag), under `transitions` (from, to)."""

    def __init__(self, emissions: Floats, transitions: Floats) -> None:
        emissions = emissions.transpose(1, 0, 2)
        self._peaks = emissions.max(axis=-1, keepdims=True)
        self._emissions = _weights(emissions - self._peaks, -60)
        self._transitions = np.exp(transitions.astype(np.float64))
        emitted = np.stack([self._emissions, self._emissions[::-1]], axis=1, dtype=np.float64)
        arriving = np.ones(emitted.shape)
        _advance(arriving, emitted, self._transitions, _RESCALE_EVERY)
        self._forward = arriving[:, 0] * self._emissions
        self._backward = arriving[::-1, 1]

    def marginals(self) -> Floats:
        """The probability of each tag at each position."""
        return _normalised(self._forward * self._backward).transpose(1, 0, 2)

    def log_partition(self) -> float:
        """The log of the summed weight of all paths, added up over the batch."""
        growth = (self._predicted * self._emissions[1:]).sum(axis=-1)
        return float(np.log(self._emissions[0].sum(axis=-1)).sum() + np.log(growth).sum() + self._peaks.sum())

    def transition_counts(self) -> Floats:
        """How often each transition is expected, added up over the batch."""
        onward = self._emissions[1:] * self._backward[1:]
        onward /= (self._predicted * onward).sum(axis=-1, keepdims=True)
        counts: Floats = np.tensordot(self._filtered, onward, axes=([0, 1], [0, 1])) * self._transitions
        return counts

    @cached_property
    def _filtered(self) -> Floats:
        return _normalised(self._forward[:-1].copy())

    @cached_property
    def _predicted(self) -> Floats:
        return self._filtered @ self._transitions
