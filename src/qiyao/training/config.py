"""What a training run can switch. The defaults build the shipped contract model."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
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
    """The BERT whose embeddings start the character vectors. Empty for a random start."""

    keyword_width: int = 0
    """Of the layer over the vector that says which keywords a text holds."""

    # The shared encoder.
    transformer: str = ""
    """A Hugging Face name or a folder. It takes the input layer's place, under the BiLSTM's `layers`."""
    transformer_layers: int = 0
    """Keep only so many of its layers. 0 keeps all."""
    hidden_width: int = 128
    """Of each direction."""
    layers: int = 2

    # The tasks.
    head: HeadKind = "crf"
    multi_label: bool = False
    """A span may have several classes, or none."""
    focal_alpha: float = 0.5
    focal_gamma: float = 0.0
    """Above 0, a multi-label classifier has focal loss in place of cross-entropy."""
    elements: bool = True
    clauses: bool = True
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
    window: int = 320
    batch_size: int = 24
    learning_rate: float = 0.004
    transformer_learning_rate: float = 0.00003
    weight_decay: float = 0.05
    clip: float = 5.0
    dropout: float = 0.25
    token_dropout: float = 0.05
    adversarial: float = 0.02
    """The size of FGM's push, as a share of the input's. Above 0, a step takes twice as long."""
    quantise: bool = True
    """To int8, whose results depend a little on what else is in a batch."""
    threads: int = 1
    seed: int = 0

    def changed(self, settings: Mapping[str, Any]) -> Self:
        for name, value in settings.items():
            default = vars(self).get(name)
            if type(value) is not type(default) and (type(value), type(default)) != (int, float):
                raise QiyaoError(f"没有 {name} 这项设置" if default is None else f"{name} 的值应像 {default!r} 这样")
        return replace(self, **settings)

    def changed_by(self, path: Path | None) -> Self:
        return self.changed(read_settings(path))


def read_settings(path: Path | None) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig")) if path else {}
    except (OSError, ValueError) as error:
        raise QiyaoError(f"无法读取设置 {path}：{error}") from error
