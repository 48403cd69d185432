"""What one task adds to the shared encoder: its attention, its CRF or pointers, and its classifier."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from qiyao.runtime.tags import Task
from qiyao.training.config import Config
from qiyao.training.corpus.samples import CLASSES, IMPOSSIBLE, SPAN, TAG, UNKNOWN_CLASSES, UNLABELLED
from qiyao.training.networks.crf import CRF

_ATTENTION_WIDTH = 32
_RARELY = -4.0  # log-odds: of many classes, few hold
_SELDOM_INSIDE = -7.0  # log-odds that a character has a given label
_BRANCH_WEIGHT = 0.5  # its loss is paid at every character of a span, and a CRF's once


def grouped_loss(scores: Tensor, wanted: Tensor, task: Task) -> Tensor:
    """Cross-entropy within each group of classes that has a wanted one."""
    others = IMPOSSIBLE * (1 - torch.tensor(task.rivals, device=scores.device))
    return (wanted * ((scores.unsqueeze(1) + others).logsumexp(-1) - scores)).sum()


class Attention(nn.Module):
    """One vector for a window: its states, weighted by their likeness to a learnt query."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.relevance = nn.Sequential(
            nn.Linear(width, _ATTENTION_WIDTH), nn.Tanh(), nn.Linear(_ATTENTION_WIDTH, 1, bias=False)
        )

    def forward(self, states: Tensor) -> Tensor:
        weights: Tensor = self.relevance(states).transpose(1, 2).softmax(-1)
        return weights @ states


class Head(nn.Module):
    """Gives each character a score for each tag, then for each class.

    A linear layer over joined inputs is a sum of linear layers, and a linear classifier over pooled states is the
    pool of its scores. Written so, nothing is copied for each character, and the runtime can pool any span.
    """

    def __init__(self, task: Task, width: int, fed_width: int, config: Config) -> None:
        super().__init__()
        self.task, self.config = task, config
        outputs = sum(task.sizes)
        self.from_states = nn.Linear(width, outputs)
        self.from_attention = (
            nn.Sequential(Attention(width), nn.Linear(width, outputs, bias=False)) if config.attention else None
        )
        self.from_fed = nn.Linear(fed_width, outputs, bias=False) if fed_width else None
        self.crf = CRF(task)
        if task.threshold is not None:
            self.from_states.bias.data[task.sizes[0] :] = _RARELY
        if task.head == "layers":
            self.from_states.bias.data[: task.sizes[0]] = _SELDOM_INSIDE

    def forward(self, states: Tensor, fed: Tensor | None) -> Tensor:
        summary = states
        if self.task.head == "text":
            summary = states[:, :1] if self.config.transformer else states.amax(1, keepdim=True)
        scores: Tensor = self.from_states(summary).expand(-1, states.shape[1], -1)
        if self.from_attention:
            scores = scores + self.from_attention(states)
        if self.from_fed:
            scores = scores + self.from_fed(fed)
        return scores

    def probabilities(self, scores: Tensor) -> Tensor:
        tags, classes = self.task.sizes
        parts = [scores[..., :tags], scores[..., tags:]] if classes else [scores]
        return torch.cat([part.softmax(-1) for part in parts], -1)

    def loss(self, scores: Tensor, targets: Tensor, doubts: Tensor) -> Tensor:
        emissions, class_scores = torch.split(scores.float(), self.task.sizes, -1)
        labelled = targets[:, 0, TAG] != UNLABELLED
        if not labelled.any():
            return 0 * emissions.sum()
        finding = self._finding_loss(emissions[labelled], targets[labelled][..., TAG], doubts[labelled])
        windows, positions = targets[..., SPAN].nonzero(as_tuple=True)
        if not len(windows):
            return finding
        marked = targets[windows, positions]
        keys = marked[:, SPAN] * len(targets) + windows
        _, spans, lengths = torch.unique(keys, return_inverse=True, return_counts=True)
        sums = class_scores.new_zeros(len(lengths), len(self.task.classes))
        pooled = sums.index_add(0, spans, class_scores[windows, positions]) / lengths.unsqueeze(-1)
        places = torch.arange(len(self.task.classes), device=scores.device)
        wanted, unknown = (
            (torch.zeros_like(lengths).scatter(0, spans, marked[:, column]).unsqueeze(-1) >> places & 1).float()
            for column in (CLASSES, UNKNOWN_CLASSES)
        )
        return finding + self.config.class_loss_weight * self._class_loss(pooled, wanted, 1 - unknown)

    def _finding_loss(self, emissions: Tensor, tags: Tensor, doubts: Tensor) -> Tensor:
        if self.task.head == "crf":
            loss: Tensor = self.crf(emissions, tags, doubts)
            return loss
        if self.task.head == "text":
            return emissions.sum()
        if self.task.head == "layers":
            wanted = tags.unsqueeze(-1) >> torch.arange(emissions.shape[-1], device=tags.device) & 1
            loss = functional.binary_cross_entropy_with_logits(emissions, wanted.float(), reduction="sum")
            return _BRANCH_WEIGHT * loss
        begins, continues = (tags == self.task.tags.index(f"{place}-{self.task.labels[0]}") for place in "BI")
        edges = torch.stack([begins, (begins | continues) & ~continues.roll(-1, 1)], -1)
        return functional.binary_cross_entropy_with_logits(emissions, edges.float(), reduction="sum")

    def _class_loss(self, scores: Tensor, wanted: Tensor, known: Tensor) -> Tensor:
        if self.task.is_branch:
            return _BRANCH_WEIGHT * grouped_loss(scores, wanted, self.task)
        if self.task.threshold is None:
            return functional.cross_entropy(scores, wanted, reduction="sum")
        losses = functional.binary_cross_entropy_with_logits(scores, wanted, reduction="none")
        if self.config.focal_gamma:
            balance = wanted * self.config.focal_alpha + (1 - wanted) * (1 - self.config.focal_alpha)
            losses = balance * (1 - torch.exp(-losses)) ** self.config.focal_gamma * losses
        return (losses * known).sum()
