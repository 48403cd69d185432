"""Train a span model on a user's own labels."""

import logging
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from qiyao.contracts.calibration import Calibration
from qiyao.contracts.labels import CLAUSES, ELEMENTS
from qiyao.contracts.model import DEFAULT_MODEL
from qiyao.training.calibrating import calibrate
from qiyao.training.config import read_settings
from qiyao.training.contracts.tuning import tune
from qiyao.training.corpus.example import Example
from qiyao.training.spans.presets import SHIPPED, preset_config
from qiyao.training.spans.scratch import train_spans

log = logging.getLogger(__name__)

_SHORTEST_CONTRACT = 200


def default_preset(train: Sequence[Example]) -> str:
    """Contracts have some of our labels or, if all their labels are new, at least the length."""
    is_ours = any(example.known or example.marked(ELEMENTS | CLAUSES) for example in train)
    return SHIPPED if is_ours or median(len(example.text) for example in train) >= _SHORTEST_CONTRACT else "la-dmlm"


def train_preset(
    train: Sequence[Example], dev: Sequence[Example], preset: str, changes: Path | None, folder: Path
) -> None:
    _review(train, dev, preset)
    if preset == SHIPPED:
        tune(train, dev, read_settings(changes), folder)
    else:
        train_spans(train, dev, preset_config(preset).changed_by(changes), folder)
    calibrate(folder, dev, before=Calibration.load(DEFAULT_MODEL) if preset == SHIPPED else None)


def _review(train: Sequence[Example], dev: Sequence[Example], preset: str) -> None:
    """Say what is about to be learnt, and what would make the dev score mislead."""
    learnt, scored = ({mark.label for example in examples for mark in example.marks} for examples in (train, dev))
    spans = sum(len(example.marks) for example in train)
    log.info("预设 %s：%d 条文本，%d 种标签，%d 个片段", preset, len(train), len(learnt), spans)
    if strangers := scored - learnt - ({*ELEMENTS, *CLAUSES} if preset == SHIPPED else set()):
        log.warning("验证集里的这些标签在训练数据里没有：%s", "、".join(sorted(strangers)))
    if repeated := {example.text for example in train} & {example.text for example in dev}:
        log.warning("验证集里有 %d 条文本也在训练数据里，成绩会偏高", len(repeated))
