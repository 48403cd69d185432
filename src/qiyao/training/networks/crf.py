"""The loss of a linear-chain CRF."""

from typing import Any

import torch
from torch import Tensor, nn

from qiyao.runtime.crf import Lattice
from qiyao.runtime.tags import Task
from qiyao.training.corpus.samples import IMPOSSIBLE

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
    marks: Tensor

    def __init__(self, task: Task) -> None:
        super().__init__()
        tags = [""] if task.is_branch else task.tags  # a branch has no use for transitions
        allowed = torch.tensor([[_may_follow(earlier, later) for later in tags] for earlier in tags])
        self.transitions = nn.Parameter(~allowed * _UNLIKELY)
        self.register_buffer("marks", torch.tensor(task.marks).reshape(-1, len(task.tags)).T, persistent=False)

    def forward(self, emissions: Tensor, tags: Tensor, doubts: Tensor) -> Tensor:
        """The negative log-likelihood of the tags or, under `doubts`, of all paths that agree with them."""
        if (doubts > IMPOSSIBLE).any():
            return self._summed(emissions) - self._summed(emissions + self._agreement(tags, doubts))
        pairs = (tags[:, :-1] * len(self.transitions) + tags[:, 1:]).flatten()
        counts = pairs.bincount(minlength=self.transitions.numel()).view_as(self.transitions)
        gold = emissions.gather(-1, tags.unsqueeze(-1)).sum() + (counts * self.transitions).sum()
        return self._summed(emissions) - gold

    def _summed(self, emissions: Tensor) -> Tensor:
        partition: Tensor = _LogPartition.apply(emissions, self.transitions)  # type: ignore[no-untyped-call]
        return partition

    def _agreement(self, tags: Tensor, doubts: Tensor) -> Tensor:
        """Each tag's log-weight: it keeps the marks given, adds only doubted ones, and lengthens no span."""
        given = self.marks[tags]
        inside = given.reshape(*tags.shape, 2, -1).sum(-2).roll(1, 1)
        inside[:, 0] = 0
        lengthens = torch.cat([torch.zeros_like(inside), inside], -1)
        added = (1 - given) * (doubts[:, None, : given.shape[-1]] + IMPOSSIBLE * lengthens)
        with torch.autocast("cpu", enabled=False):
            return added @ self.marks.T + IMPOSSIBLE * given @ (1 - self.marks.T)
