"""The forward-backward algorithm of a linear-chain CRF: the decoder at inference, and the gradient in training."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

_RESCALE_EVERY = 8  # float64 has the range for this many steps, and each rescaling costs as much as a step


def _normalised(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares


class Lattice:
    """All tag paths through a batch of `emissions` (window, position, tag), under `transitions` (from, to)."""

    def __init__(self, emissions: Floats, transitions: Floats) -> None:
        emissions = emissions.transpose(1, 0, 2)
        self._peaks = emissions.max(axis=-1, keepdims=True)
        steps = np.empty((len(emissions), 2, *emissions.shape[1:]))
        self._emissions = steps[:, 0]
        self._emissions[:] = steps[::-1, 1] = np.exp(np.maximum(emissions - self._peaks, -60))
        self._transitions = np.exp(transitions.astype(np.float64))

        # Both directions advance in one loop. Each keeps what arrives at a position, before its emission.
        moves = np.stack([self._transitions, self._transitions.T])
        arriving = np.empty_like(steps)
        arriving[0] = 1
        for position in range(1, len(steps)):
            leaving = arriving[position - 1] * steps[position - 1]
            if position % _RESCALE_EVERY == 0:
                leaving = _normalised(leaving)
            np.matmul(leaving, moves, out=arriving[position])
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
        return _normalised(self._forward[:-1])

    @cached_property
    def _predicted(self) -> Floats:
        return self._filtered @ self._transitions
