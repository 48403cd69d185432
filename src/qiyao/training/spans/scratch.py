"""Train a new model on any set of labels."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from qiyao.contracts.cues import HINT_SIZES
from qiyao.errors import QiyaoError
from qiyao.training.config import Config
from qiyao.training.corpus.example import Example
from qiyao.training.corpus.samples import MOST_CLASSES, Sample
from qiyao.training.corpus.vocabulary import default_lexicon, read_lexicon
from qiyao.training.networks.pretrained import add_word_classes
from qiyao.training.spans.labelling import Labelling
from qiyao.training.spans.scoring import judge_on
from qiyao.training.spans.targets import to_sample
from qiyao.training.trainer import Trainer, prepare

_REDRAWN = 0.3
_LONGEST_TRANSFORMER_WINDOW = 256  # the runtime reads two at a time, and BERT has 512 positions


def train_spans(train: Sequence[Example], dev: Sequence[Example], config: Config, folder: Path) -> Trainer:
    if config.transformer and config.window > _LONGEST_TRANSFORMER_WINDOW:
        raise QiyaoError(f"用 transformer 时 window 不能超过 {_LONGEST_TRANSFORMER_WINDOW}")
    if config.head != "crf" or config.multi_label:
        raise QiyaoError("head 和 multi_label 是事件模型的设置")
    labelling = Labelling(train)
    config = _suited(config, labelling)

    def sample(example: Example) -> Sample:
        return to_sample(example, config, labelling.doubts(example))

    def draw(random: Random) -> list[Sample]:
        redrawn = (labelling.redrawn(example, random, labelling.labels, _REDRAWN) for example in labelling.examples)
        return list(map(sample, redrawn)) if config.augment else plain

    plain = list(map(sample, labelling.examples))
    lexicon = read_lexicon([Path(config.lexicon) if config.lexicon else default_lexicon()])
    trainer = prepare(plain, [], HINT_SIZES, lexicon, config, {"texts": len(train)})
    if config.word_classes:
        add_word_classes(trainer.network, trainer.manifest.vocabulary.words, lexicon)
    trainer.fit(draw, config.epochs, folder, judge=judge_on(dev))
    return trainer


def _suited(config: Config, labelling: Labelling) -> Config:
    """Without clauses, a multitask model's auxiliary task is the untyped elements."""
    has_clauses, has_elements = bool(labelling.clauses), bool(labelling.labels - labelling.clauses)
    if not (config.clauses and has_clauses) and not (config.elements and has_elements):
        raise QiyaoError("设置关掉了 elements 或 clauses，没有可以学的标签")
    return replace(
        config,
        deal=False,
        clauses=config.clauses and has_clauses,
        elements=config.elements and has_elements,
        entities=config.clauses and config.shared and not has_clauses,
        typed_clauses=config.typed_clauses or len(labelling.clauses or labelling.labels) > MOST_CLASSES,
    )
