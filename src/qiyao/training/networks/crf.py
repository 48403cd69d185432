"""The loss of a linear-chain CRF."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from qiyao.runtime.crf import Lattice

_UNLIKELY = -6.0


class _LogPartition(torch.autograd.Function):
    """The gradient is the expected counts, which is several times quicker than autograd through each step."""

    @staticmethod
    def forward(context: Any, emissions: Tensor, transitions: Tensor) -> Tensor:
        context.lattice = Lattice(emissions.numpy(force=True), transitions.numpy(force=True))
        return emissions.new_tensor(context.lattice.log_partition())

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor]:
        (gradient,), lattice = gradients, context.lattice
        emissions, transitions = map(torch.from_numpy, (lattice.marginals(), lattice.transition_counts()))
        return gradient * emissions.to(gradient), gradient * transitions.to(gradient)


def _may_follow(earlier: str, later: str) -> bool:
    return all(mark[2:] in {mark[2:] for mark in earlier.split()} for mark in later.split() if mark[0] == "I")


class CRF(nn.Module):
    def __init__(self, tags: Sequence[str]) -> None:
        super().__init__()
        allowed = torch.tensor([[_may_follow(earlier, later) for later in tags] for earlier in tags])
        self.transitions = nn.Parameter(~allowed * _UNLIKELY)

    def forward(self, emissions: Tensor, tags: Tensor) -> Tensor:
        """The negative log-likelihood of the tags, added up over the batch."""
        pairs = (tags[:, :-1] * len(self.transitions) + tags[:, 1:]).flatten()
        counts = pairs.bincount(minlength=self.transitions.numel()).view_as(self.transitions)
        gold = emissions.gather(-1, tags.unsqueeze(-1)).sum() + (counts * self.transitions).sum()
        partition: Tensor = _LogPartition.apply(emissions, self.transitions)  # type: ignore[no-untyped-call]
        return partition - gold
