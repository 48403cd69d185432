"""What one task adds to the shared encoder: its attention, its CRF and its span classifier."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from qiyao.runtime.tags import Task
from qiyao.training.config import Config
from qiyao.training.corpus.samples import CLASS, SPAN, TAG
from qiyao.training.networks.crf import CRF

_ATTENTION_WIDTH = 32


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

    def __init__(self, task: Task, width: int, fed: Task | None, config: Config) -> None:
        super().__init__()
        self.sizes = [len(task.tags), len(task.classes)]
        self.class_loss_weight = config.class_loss_weight
        outputs = sum(self.sizes)
        self.from_states = nn.Linear(width, outputs)
        self.from_attention = (
            nn.Sequential(Attention(width), nn.Linear(width, outputs, bias=False)) if config.attention else None
        )
        self.from_fed = nn.Linear(len(fed.tags) + len(fed.classes), outputs, bias=False) if fed else None
        self.crf = CRF(task.tags)

    def forward(self, states: Tensor, fed: Tensor | None) -> Tensor:
        scores: Tensor = self.from_states(states)
        if self.from_attention:
            scores = scores + self.from_attention(states)
        if self.from_fed:
            scores = scores + self.from_fed(fed)
        return scores

    def probabilities(self, scores: Tensor) -> Tensor:
        tags, classes = self.sizes
        parts = [scores[..., :tags], scores[..., tags:]] if classes else [scores]
        return torch.cat([part.softmax(-1) for part in parts], -1)

    def loss(self, scores: Tensor, targets: Tensor) -> Tensor:
        emissions, class_scores = torch.split(scores.float(), self.sizes, -1)
        loss: Tensor = self.crf(emissions, targets[..., TAG])
        windows, positions = targets[..., SPAN].nonzero(as_tuple=True)
        if not len(windows):
            return loss
        marked = targets[windows, positions]
        keys = marked[:, SPAN] * len(targets) + windows
        _, spans, lengths = torch.unique(keys, return_inverse=True, return_counts=True)
        sums = class_scores.new_zeros(len(lengths), self.sizes[1]).index_add(0, spans, class_scores[windows, positions])
        classes = torch.zeros_like(lengths).scatter(0, spans, marked[:, CLASS])
        pooled = sums / lengths.unsqueeze(-1)
        return loss + self.class_loss_weight * functional.cross_entropy(pooled, classes, reduction="sum")
