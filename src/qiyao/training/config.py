"""What a training run can switch. The defaults build the shipped contract model."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Config:
    # The input layer. A width of 0 leaves the feature out.
    character_width: int = 64
    bigram_width: int = 32
    word_width: int = 0
    hint_width: int = 32
    pretrained_characters: str = "google-bert/bert-base-chinese"
    """The BERT whose embeddings start the character vectors. Empty for a random start."""

    # The shared BiLSTM.
    hidden_width: int = 128
    """Of each direction."""
    layers: int = 2

    # The tasks.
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
    teacher_epochs: int = 10
    """A first round, after which the model labels the blank forms for the second. 0 leaves them out."""
    epochs: int = 40
    window: int = 320
    batch_size: int = 24
    learning_rate: float = 0.004
    weight_decay: float = 0.05
    clip: float = 5.0
    dropout: float = 0.25
    token_dropout: float = 0.05
    adversarial: float = 0.0
    """The size of FGM's push, as a share of the input's. Above 0, a step takes twice as long."""
    threads: int = 1
    seed: int = 0

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**tomllib.loads(path.read_text("utf-8")))
