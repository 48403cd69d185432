"""The input layer: characters, bigrams, lexicon words and hints, joined into one vector a character."""

from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional

from qiyao.runtime.features import BIGRAM, CHARACTER, FIRST_ID, HINTS, LONGEST_WORD, PAD, UNKNOWN, WORDS
from qiyao.runtime.folder import Manifest
from qiyao.training.config import Config

_HINT_DROPOUT = 0.08  # the rules behind the hints miss at times, so the network must cope without each
_INITIAL_SPREAD = 0.3


def new_table(size: int, width: int) -> nn.Embedding:
    table = nn.Embedding(size, width)
    nn.init.normal_(table.weight, std=_INITIAL_SPREAD)
    return table


class SoftLexicon(nn.Module):
    """For each character, the words that it begins, continues, ends or is, weighted by frequency."""

    counts: Tensor

    def __init__(self, words: int, width: int) -> None:
        super().__init__()
        self.vectors = new_table(FIRST_ID + words, width)
        self.register_buffer("counts", torch.zeros(FIRST_ID + words))

    def forward(self, words: Tensor) -> Tensor:
        """`words` holds the word of each length that starts at each position."""
        counts = self.counts[words].unsqueeze(-1)
        vectors, totals = self._sets(self.vectors(words) * counts), self._sets(counts)
        return vectors * (4 / totals.sum(-1, keepdim=True).clamp(min=1))

    @staticmethod
    def _sets(weighted: Tensor) -> Tensor:
        single, *longer = weighted.unbind(2)
        padded = [functional.pad(word, (0, 0, LONGEST_WORD, 0)) for word in longer]

        def started(length: int, back: int) -> Tensor:
            return padded[length - 2][:, LONGEST_WORD - back : -back]

        lengths = range(2, LONGEST_WORD + 1)
        middles = [started(length, back) for length in lengths for back in range(1, length - 1)]
        ends = [started(length, length - 1) for length in lengths]
        return torch.cat([*(sum(words[1:], words[0]) for words in (longer, middles, ends)), single], -1)


class InputLayer(nn.Module):
    hint_offsets: Tensor

    def __init__(self, manifest: Manifest, config: Config) -> None:
        super().__init__()
        vocabulary, hint_width = manifest.vocabulary, config.hint_width if manifest.hints else 0
        word_width = 0 if config.lattice else config.word_width
        self.width = config.character_width + config.bigram_width + 4 * word_width + hint_width
        self.token_dropout = config.token_dropout
        self.characters = new_table(FIRST_ID + len(vocabulary.characters), config.character_width)
        self.bigrams = (
            new_table(FIRST_ID + len(vocabulary.bigrams), config.bigram_width) if config.bigram_width else None
        )
        self.lexicon = SoftLexicon(len(vocabulary.words), word_width) if word_width else None
        self.hints = new_table(sum(manifest.hints), hint_width) if hint_width else None
        self.register_buffer("hint_offsets", torch.tensor([0, *accumulate(manifest.hints)][:-1]), persistent=False)

    def forward(self, features: Tensor) -> Tensor:
        if self.training:
            features = self._thinned(features)
        parts = [self.characters(features[..., CHARACTER])]
        if self.bigrams:
            parts.append(self.bigrams(features[..., BIGRAM]))
        if self.lexicon:
            parts.append(self.lexicon(features[..., WORDS]))
        if self.hints:
            columns = (features[..., HINTS] + self.hint_offsets).unbind(2)
            parts.append(sum(map(self.hints, columns[1:]), self.hints(columns[0])))
        return torch.cat(parts, -1)

    def _thinned(self, features: Tensor) -> Tensor:
        features = features.clone()
        for column, rate, blank in (CHARACTER, 0.4, UNKNOWN), (BIGRAM, 2, UNKNOWN), (WORDS, 2, PAD):
            ids = features[..., column]
            ids.masked_fill_(torch.rand(ids.shape, device=ids.device) < rate * self.token_dropout, blank)
        hints = features[..., HINTS]
        hints.masked_fill_(torch.rand(hints[:, :1].shape, device=hints.device) < _HINT_DROPOUT, 0)
        return features


class KeywordVector(nn.Module):
    """A 1 for each of the vocabulary's words that a text holds, through a linear layer."""

    def __init__(self, manifest: Manifest, config: Config) -> None:
        super().__init__()
        self.layer = nn.Linear(FIRST_ID + len(manifest.vocabulary.words), config.keyword_width)

    def forward(self, features: Tensor) -> Tensor:
        words = features[..., WORDS].flatten(1)
        held = words.new_zeros(words.shape[0], self.layer.in_features).scatter(1, words, torch.ones_like(words))
        return torch.relu(self.layer(held.float())).unsqueeze(1)
