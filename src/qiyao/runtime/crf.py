"""The forward-backward algorithm of a linear-chain CRF: the decoder at inference, and the gradient in training."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

_RESCALE_EVERY = 8  # float64 has the range for this many steps, and each rescaling costs as much as a step


def _normalised(weights: Floats) -> Floats:
    """In place. A product with ones is much quicker than a sum over so short an axis."""
    weights /= weights @ np.ones((weights.shape[-1], 1))
    return weights


class Lattice:
    """All tag paths through a batch of `emissions` (window, position, tag), under `transitions` (from, to)."""

    def __init__(self, emissions: Floats, transitions: Floats) -> None:
        emissions = emissions.transpose(1, 0, 2)
        self._peaks = emissions.max(axis=-1, keepdims=True)
        steps = np.empty((len(emissions), 2, *emissions.shape[1:]))
        self._emissions = emissions - self._peaks
        np.exp(np.maximum(self._emissions, -60, out=self._emissions), out=self._emissions)
        steps[:, 0] = steps[::-1, 1] = self._emissions
        self._transitions = np.exp(transitions.astype(np.float64))

        # Both directions advance in one loop. Each keeps what arrives at a position, before its emission.
        moves = np.stack([self._transitions, self._transitions.T])
        arriving = np.empty_like(steps)
        arriving[0] = 1
        for position, (leaving, here, onward) in enumerate(zip(steps, arriving, arriving[1:], strict=False), 1):
            leaving *= here
            np.matmul(leaving if position % _RESCALE_EVERY else _normalised(leaving), moves, out=onward)
        steps[-1] *= arriving[-1]
        self._forward = steps[:, 0]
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
