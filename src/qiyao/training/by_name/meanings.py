"""Vectors in which characters and words that mean much the same lie close together, such as 工程 and 项目."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from qiyao.document import HAN
from qiyao.training.corpus.vectors import Vectors
from qiyao.training.corpus.vocabulary import default_lexicon, read_lexicon

_PAIR = re.compile(f"(?=([{HAN}]{{2}}))")
_MOST_WORDS, _BATCH = 10_000, 256
_WORD_WEIGHT = 15  # a pair that the dictionary knows counts so many times, against one such as 送至


def common_words(texts: Sequence[str]) -> list[str]:
    """Pairs of characters. Longer words are seen as their pairs."""
    dictionary = read_lexicon([default_lexicon()])
    counts = Counter(pair for text in texts for pair in _PAIR.findall(text))
    return sorted(counts, key=lambda pair: -counts[pair] * (_WORD_WEIGHT if pair in dictionary else 1))[:_MOST_WORDS]


def from_sentence_model(name: str, words: Sequence[str]) -> Vectors:
    """Each word as a sentence of its own: the mean of its states."""
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    tables = []
    with torch.inference_mode():
        for start in range(0, len(words), _BATCH):
            batch = tokenizer(list(words[start : start + _BATCH]), padding=True, return_tensors="pt")
            mask = batch["attention_mask"][..., None]
            tables.append((model(**batch).last_hidden_state * mask).sum(1) / mask.sum(1))
    return Vectors({word: row for row, word in enumerate(words)}, torch.cat(tables).numpy())


def unit_table(entries: Sequence[str], vectors: Vectors, size: int, first_row: int) -> Tensor:
    """Unit vectors along the main axes of the given ones. The first rows, and an entry that has none, get zeros."""
    known = [row for row, entry in enumerate(entries) if entry in vectors.rows]
    given = vectors.table[[vectors.rows[entries[row]] for row in known]]
    given = given - given.mean(0)
    axes = np.linalg.eigh(given.T @ given)[1][:, ::-1][:, :size]
    table = torch.zeros(first_row + len(entries), size)
    table[[first_row + row for row in known], : axes.shape[1]] = functional.normalize(
        torch.tensor(given @ axes), dim=-1
    )
    return table.half()  # these tables are most of the model's file
