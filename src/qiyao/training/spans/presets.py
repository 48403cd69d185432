"""Every model of the LA-DMLM paper, as settings of one network."""

from typing import Any

from qiyao.errors import QiyaoError
from qiyao.training.config import Config

SHIPPED = "shipped"
"""Not a model of its own: it goes on from the shipped one."""

_LA_DMLM: dict[str, Any] = {
    # The paper's table 4.
    "window": 350,
    "character_width": 50,
    "bigram_width": 50,
    "word_width": 50,
    "hidden_width": 150,
    "layers": 1,
    "batch_size": 16,
    "learning_rate": 0.0015,
    "decay": 0.05,
    "clip": 5.0,
    "dropout": 0.5,
    "weight_decay": 0.0,
    # Its tasks, without the shipped model's additions.
    "typed_clauses": False,
    "class_loss_weight": 1.0,
    "neutral_parties": False,
    "hint_width": 0,
    "augment": False,
    # Where it is silent.
    "rarest": 1,
    "most_words": 60_000,
    "epochs": 40,
    "patience": 12,
    "averaging": 3.0,
    "quantise": False,
    # What it lacks, and what gained on Resume's dev set.
    "tempered_counts": True,
    "word_classes": True,
    "adversarial": 0.05,
}
_NO_KNOWLEDGE = {"bigram_width": 0, "word_width": 0}
_PLAIN_TAGGERS = {"attention": False, "typed_clauses": True, "shared": False}
_BERT = {
    "transformer": "google-bert/bert-base-chinese",
    "join_transformer": True,
    "window": 250,
    "epochs": 6,
    "averaging": 0.5,
    "decay": 0.0,
    "adversarial": 0.0,
    "threads": 0,
}

_CHANGES: dict[str, dict[str, Any]] = {
    "bilstm-crf": _PLAIN_TAGGERS | _NO_KNOWLEDGE,
    "lattice-lstm": _PLAIN_TAGGERS | {"bigram_width": 0, "lattice": True},
    "softlexicon": _PLAIN_TAGGERS,
    "bert-softlexicon": _PLAIN_TAGGERS | _BERT,
    "multi-sep-tag": _PLAIN_TAGGERS | _NO_KNOWLEDGE | {"shared": True},
    "single-task": {"shared": False},
    "pmlm": _NO_KNOWLEDGE | {"attention": False, "feed_clauses": False},
    "a-dmlm": _NO_KNOWLEDGE,
    "la-dmlm": {},
    "la-dmlm-no-attention": {"attention": False},
    "la-dmlm-no-knowledge": _NO_KNOWLEDGE,
    "la-dmlm-no-lexicon": {"bigram_width": 0},
    "la-dmlm-no-bmes": {"word_width": 0},
    "la-dmlm-bert": _BERT,
}
PRESETS = {name: _LA_DMLM | changes for name, changes in _CHANGES.items()}


def preset_config(name: str) -> Config:
    if name not in PRESETS:
        raise QiyaoError(f"没有 {name} 这个预设。可用的有 {'、'.join([SHIPPED, *PRESETS])}")
    return Config().changed(PRESETS[name])
