"""Start a network's tables from given vectors."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from qiyao.runtime.features import FIRST_ID, Vocabulary
from qiyao.training.corpus.vectors import Vectors
from qiyao.training.networks.embedding import InputLayer, SoftLexicon
from qiyao.training.networks.lattice import LatticeLSTM

_SPREAD, _CLASS_SPREAD = 0.4, 0.3


def start_tables(network: nn.Module, vocabulary: Vocabulary, vectors: Vectors) -> None:
    """An entry gets the main components of its vector or, where it has none, the mean of its characters'."""
    tables: list[tuple[nn.Embedding, Sequence[str]]] = []
    for module in network.modules():
        if isinstance(module, InputLayer):
            tables.append((module.characters, vocabulary.characters))
            tables += [(module.bigrams, vocabulary.bigrams)] if module.bigrams else []
        elif isinstance(module, SoftLexicon | LatticeLSTM):
            tables.append((module.vectors, vocabulary.words))
    known = sorted({entry for _, entries in tables for entry in entries} & vectors.rows.keys())
    if len(known) < 2:
        return
    widest = max(table.embedding_dim for table, _ in tables)
    components = _components(torch.from_numpy(vectors.table[[vectors.rows[entry] for entry in known]]), widest)
    by_entry = dict(zip(known, components, strict=True))
    for table, entries in tables:
        width = min(table.embedding_dim, components.shape[1])
        for row, entry in enumerate(entries, FIRST_ID):
            if by_entry.keys() >= set(parts := [entry] if entry in by_entry else list(entry)):
                table.weight.data[row, :width] = torch.stack([by_entry[part] for part in parts]).mean(0)[:width]


def add_word_classes(network: nn.Module, words: Sequence[str], classes: Mapping[str, str]) -> None:
    numbers = {name: number for number, name in enumerate(sorted({"", *classes.values()}))}
    for module in network.modules():
        if isinstance(module, SoftLexicon | LatticeLSTM):
            shared = _CLASS_SPREAD * torch.randn(len(numbers), module.vectors.embedding_dim)
            module.vectors.weight.data[FIRST_ID:] += shared[[numbers[classes.get(word, "")] for word in words]]


def _components(vectors: Tensor, count: int) -> Tensor:
    components, _, _ = torch.pca_lowrank(vectors, min(2 * count, *vectors.shape), niter=6)
    return components[:, :count] / components.std() * _SPREAD
