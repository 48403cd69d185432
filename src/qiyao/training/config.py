"""What a training run can switch. The defaults build the shipped contract model."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from typing import Any, Self

from qiyao.errors import QiyaoError
from qiyao.runtime.tags import HeadKind


@dataclass(frozen=True)
class Config:
    # The input layer. A width of 0 leaves the feature out.
    character_width: int = 64
    bigram_width: int = 32
    word_width: int = 0
    hint_width: int = 32
    pretrained_characters: str = "google-bert/bert-base-chinese"
    """The BERT, by name or folder, whose embeddings start the vectors. If empty, the training text's statistics do."""
    vectors: str = ""
    """A word2vec text file, in that BERT's place. Its words join the lexicon."""
    lexicon: str = ""
    """In the place of jieba's dictionary: a word on each line and, if wanted, its count and part of speech."""
    tempered_counts: bool = False
    """Weigh a word by the log of its count outside longer words, so that common characters do not drown it out."""
    word_classes: bool = False
    """Words that the lexicon gives the same part of speech start with vectors that are alike."""
    rarest: int = 3
    """How often an entry of the vocabulary must stand in the training text."""
    most_words: int = 16_000
    """With `rarest` at 1, words that the text lacks fill the vocabulary up to this, in the lexicon's order."""

    keyword_width: int = 0
    """Of the layer over the vector that says which keywords a text holds."""

    # The shared encoder.
    transformer: str = ""
    """A Hugging Face name or a folder. It takes the input layer's place, under the BiLSTM's `layers`."""
    transformer_layers: int = 0
    """Keep only so many of its layers. 0 keeps all."""
    frozen_layers: int = 0
    """So many of its lowest layers do not learn, and above 0 nor do its embeddings. Each costs a third as much."""
    transformer_dropout: bool = True
    join_transformer: bool = False
    """Keep the input layer, and join its vectors to the transformer's states."""
    lattice: bool = False
    """The first layer is a Lattice-LSTM, which reads the lexicon's words in SoftLexicon's place."""
    shared: bool = True
    """If not, each task has a whole network of its own."""
    hidden_width: int = 128
    """Of each direction."""
    layers: int = 2
    branch_width: int = 96
    """Of each direction of one more layer, which only the deal's tasks read."""

    # The tasks.
    head: HeadKind = "crf"
    multi_label: bool = False
    """A span may have several classes, or none."""
    focal_alpha: float = 0.5
    focal_gamma: float = 0.0
    """Above 0, a multi-label classifier has focal loss in place of cross-entropy."""
    elements: bool = True
    clauses: bool = True
    deal: bool = False
    """Items, payments, terms and the document's type, which only the project's own corpus labels."""
    entities: bool = False
    """In the clauses' place, an auxiliary task finds the elements' spans without their labels."""
    attention: bool = True
    feed_clauses: bool = True
    """The element CRF sees the clause task's output."""
    typed_clauses: bool = True
    """The clause CRF tags types itself, and there is no clause classifier."""
    neutral_parties: bool = True
    """The element CRF finds a party's detail, and a span classifier says whose it is."""
    class_loss_weight: float = 4.0

    # The run.
    augment: bool = True
    teacher_epochs: int = 4
    """A first round, after which the model labels the blank forms for the second. 0 leaves them out."""
    epochs: int = 16
    patience: int = 0
    """Stop when the dev F1 has not risen for so many epochs. 0 never stops early."""
    window: int = 320
    batch_size: int = 24
    learning_rate: float = 0.004
    transformer_learning_rate: float = 0.00003
    decay: float = 0.0
    """The share of the learning rate that each epoch takes off. At 0 it warms up, holds, and falls to nothing."""
    averaging: float = 0.0
    """The model is a moving average of the weights, over about so many epochs."""
    weight_decay: float = 0.05
    clip: float = 5.0
    dropout: float = 0.25
    token_dropout: float = 0.05
    adversarial: float = 0.02
    """The size of FGM's push, as a share of the input's. Above 0, a step takes twice as long."""
    quantise: bool = True
    """To int8, whose results depend a little on what else is in a batch."""
    threads: int = 1
    """0 is one for each core."""
    seed: int = 0

    def changed(self, settings: Mapping[str, Any]) -> Self:
        for name, value in settings.items():
            default = vars(self).get(name)
            if type(value) is not type(default) and (type(value), type(default)) != (int, float):
                raise QiyaoError(f"没有 {name} 这项设置" if default is None else f"{name} 的值应像 {default!r} 这样")
            if not _allowed(name, value):
                raise QiyaoError(f"{name} 不能是 {value!r}")
        return replace(self, **settings)

    def changed_by(self, path: Path | None) -> Self:
        return self.changed(read_settings(path))


def _allowed(name: str, value: Any) -> bool:
    if isinstance(value, str | bool):
        return name != "head" or value in ("crf", "pointer", "text")
    least = 1 if name in ("character_width", "hidden_width", "branch_width", "rarest", "epochs", "batch_size") else 0
    return bool((16 if name == "window" else least) <= value < (1 if "dropout" in name or name == "decay" else inf))


def read_settings(path: Path | None) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig")) if path else {}
    except (OSError, ValueError) as error:
        raise QiyaoError(f"无法读取设置 {path}：{error}") from error
