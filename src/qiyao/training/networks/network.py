"""LA-DMLM: one input layer and BiLSTM, shared by a head for each task."""

import torch
from torch import Tensor, nn

from qiyao.runtime.folder import Manifest
from qiyao.training.config import Config
from qiyao.training.networks.embedding import InputLayer
from qiyao.training.networks.head import Head


class Network(nn.Module):
    """Tasks run in the manifest's order, and with `feed_clauses` each sees the output of the one before."""

    def __init__(self, manifest: Manifest, config: Config) -> None:
        super().__init__()
        self.dropout = config.dropout
        self.input = InputLayer(manifest, config)
        width = 2 * config.hidden_width
        self.encoder = nn.ModuleList(
            nn.LSTM(width if layer else self.input.width, config.hidden_width, batch_first=True, bidirectional=True)
            for layer in range(config.layers)
        )
        self.heads = [
            Head(task, width, earlier if config.feed_clauses else None, config)
            for earlier, task in zip([None, *manifest.tasks], manifest.tasks, strict=False)
        ]
        for task, head in zip(manifest.tasks, self.heads, strict=True):
            self.add_module(task.name, head)

    def forward(self, features: Tensor) -> tuple[Tensor, ...]:
        """Each task's scores and then its transitions, as the runtime expects them."""
        return self._decode(self.input(features))

    def loss(self, vectors: Tensor, targets: Tensor) -> Tensor:
        """The sum of the tasks' losses, for a mean window. `vectors` come from the input layer."""
        parts = zip(self.heads, self._decode(vectors)[::2], targets.unbind(2), strict=True)
        return torch.stack([head.loss(scores, wanted) for head, scores, wanted in parts]).sum() / len(vectors)

    def _decode(self, vectors: Tensor) -> tuple[Tensor, ...]:
        states = self._dropped(vectors)
        for layer in self.encoder:
            states = self._dropped(layer(states)[0])
        outputs: list[Tensor] = []
        for earlier, head in zip([None, *self.heads], self.heads, strict=False):
            fed = earlier.probabilities(outputs[-2]) if earlier and head.from_fed else None
            outputs += head(states, fed), head.crf.transitions
        return tuple(outputs)

    def _dropped(self, states: Tensor) -> Tensor:
        """One mask for a whole window: drawing one for each character takes a fifth of a step on a CPU."""
        if not self.training:
            return states
        return states * nn.functional.dropout(torch.ones_like(states[:, :1]), self.dropout)
