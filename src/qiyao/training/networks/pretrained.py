"""Starting vectors from a BERT's embeddings."""

from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from torch import nn

from qiyao.runtime.features import FIRST_ID, Vocabulary
from qiyao.training.networks.embedding import InputLayer

_SPREAD = 0.4


def start_from_bert(layer: InputLayer, vocabulary: Vocabulary, name: str) -> None:
    """A character gets the main components of its BERT vector, and a bigram or word the mean of its characters'."""
    tokens = Path(hf_hub_download(name, "vocab.txt")).read_text("utf-8").split("\n")
    with safe_open(hf_hub_download(name, "model.safetensors"), "pt") as weights:
        table = weights.get_tensor("bert.embeddings.word_embeddings.weight")
    rows = {token: row for row, token in enumerate(tokens)}
    known = [character for character in vocabulary.characters if character.lower() in rows]
    vectors = table[[rows[character.lower()] for character in known]]
    components = torch.linalg.svd(vectors - vectors.mean(0), full_matrices=False).U
    by_character = dict(zip(known, components / components.std() * _SPREAD, strict=True))

    def fill(embedding: nn.Embedding | None, entries: list[str]) -> None:
        for row, entry in enumerate(entries, FIRST_ID):
            if embedding and by_character.keys() >= set(entry):
                parts = [by_character[character][: embedding.embedding_dim] for character in entry]
                embedding.weight.data[row] = torch.stack(parts).mean(0)

    fill(layer.characters, list(vocabulary.characters))
    fill(layer.bigrams, list(vocabulary.bigrams))
    fill(layer.lexicon.vectors if layer.lexicon else None, list(vocabulary.words))
