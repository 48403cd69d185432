"""One input layer and encoder, shared by a head for each task. With the contract tasks, this is LA-DMLM."""

from collections.abc import Mapping
from dataclasses import replace

import torch
from torch import Tensor, nn

from qiyao.runtime.features import WORDS
from qiyao.runtime.folder import Manifest
from qiyao.training.config import Config
from qiyao.training.networks.embedding import InputLayer, KeywordVector
from qiyao.training.networks.head import Head
from qiyao.training.networks.lattice import LatticeLSTM
from qiyao.training.networks.opening import Opening
from qiyao.training.networks.transformer import Transformer


class Network(nn.Module):
    """Tasks run in the manifest's order. The first sees the keywords, and with `feed_clauses` each sees the last.

    The deal's tasks come after the others. They read a branch: one more layer, over the sum of the encoder's layers.
    The document's classes come last, from a head that reads the characters itself and is trained apart.
    """

    def __init__(self, manifest: Manifest, config: Config) -> None:
        super().__init__()
        self.config = config
        self.input = Transformer(manifest, config) if config.transformer else InputLayer(manifest, config)
        self.beside = InputLayer(manifest, config) if config.transformer and config.join_transformer else None
        widths = [self.input.width + (self.beside.width if self.beside else 0)]
        widths += [2 * config.hidden_width] * config.layers
        self.encoder = nn.ModuleList(
            LatticeLSTM(width, len(manifest.vocabulary.words), config)
            if config.lattice and not depth
            else nn.LSTM(width, config.hidden_width, batch_first=True, bidirectional=True)
            for depth, width in enumerate(widths[:-1])
        )
        self.keywords = KeywordVector(manifest, config) if config.keyword_width else None
        fed_widths = [config.keyword_width, *(sum(task.sizes) * config.feed_clauses for task in manifest.tasks)]
        self.heads = [
            Head(task, 2 * config.branch_width, 0, config) if task.is_branch else Head(task, widths[-1], fed, config)
            for task, fed in zip(manifest.tasks, fed_widths, strict=False)
            if task.head != "opening"
        ]
        if any(task.is_branch for task in manifest.tasks):
            self.branch = nn.LSTM(widths[-1], config.branch_width, batch_first=True, bidirectional=True)
        for head in self.heads:
            self.add_module(head.task.name, head)
        last = manifest.tasks[-1]
        self.opening = Opening(last, manifest, config.character_width) if last.head == "opening" else None

    def forward(self, features: Tensor) -> tuple[Tensor, ...]:
        """Each task's scores and then its transitions, as the runtime expects them."""
        outputs = self._decode(features, self.input(features))
        if self.opening:  # only a text's first window holds its opening
            outputs += self.opening(features[:1]).unsqueeze(1).expand(-1, features.shape[1], -1), torch.zeros(1, 1)
        return outputs

    def loss(self, features: Tensor, vectors: Tensor, wanted: Mapping[str, tuple[Tensor, Tensor]]) -> Tensor:
        """The sum of the tasks' losses, for a mean window. `vectors` come from the input layer."""
        parts = zip(self.heads, self._decode(features, vectors)[::2], strict=True)
        return torch.stack([head.loss(scores, *wanted[head.task.name]) for head, scores in parts]).sum() / len(vectors)

    def _decode(self, features: Tensor, vectors: Tensor) -> tuple[Tensor, ...]:
        states = self.input.encode(vectors) if isinstance(self.input, Transformer) else vectors
        states = self._dropped(torch.cat([states, self.beside(features)], -1) if self.beside else states)
        layers = []
        for layer in self.encoder:
            is_lattice = isinstance(layer, LatticeLSTM)
            states = self._dropped(layer(states, features[..., WORDS]) if is_lattice else layer(states)[0])
            layers.append(states)
        outputs: list[Tensor] = []
        fed = self.keywords(features) if self.keywords else None
        trunk_heads = [head for head in self.heads if not head.task.is_branch]
        for head in trunk_heads:
            outputs += head(states, fed), head.crf.transitions
            fed = head.probabilities(outputs[-2]) if head is not trunk_heads[-1] else None
        if branch_heads := self.heads[len(trunk_heads) :]:
            states = self._dropped(self.branch(sum(layers[1:], layers[0]))[0])
            outputs += (output for head in branch_heads for output in (head(states, None), head.crf.transitions))
        return tuple(outputs)

    def _dropped(self, states: Tensor) -> Tensor:
        """One mask for a whole window: drawing one for each character takes a fifth of a step on a CPU."""
        if not self.training:
            return states
        return states * nn.functional.dropout(torch.ones_like(states[:, :1]), self.config.dropout)


class Separate(nn.ModuleList):
    """A network for each task, which share nothing but their folder."""

    def __init__(self, manifest: Manifest, config: Config) -> None:
        super().__init__(Network(replace(manifest, tasks=[task]), config) for task in manifest.tasks)

    def forward(self, features: Tensor) -> tuple[Tensor, ...]:
        return tuple(output for network in self for output in network(features))
