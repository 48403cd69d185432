"""Go on training the contract model on a user's own contracts, with its labels or with new ones."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from random import Random
from typing import Any

from safetensors.torch import load_file

from qiyao.contracts.extractor import Extractor
from qiyao.contracts.labels import CLAUSES, ELEMENTS, kind_of
from qiyao.contracts.model import DEFAULT_MODEL
from qiyao.document import bare
from qiyao.runtime.folder import WEIGHTS
from qiyao.training.config import Config
from qiyao.training.contracts.damage import join_wrapped_clauses
from qiyao.training.contracts.recipe import DRAFTED, LAYOUT_CHANGES, varied
from qiyao.training.corpus.example import Example, Mark
from qiyao.training.corpus.samples import Sample, define_task
from qiyao.training.formats import read_examples
from qiyao.training.networks.growth import grown, inherit
from qiyao.training.spans.labelling import Labelling
from qiyao.training.spans.scoring import judge_on
from qiyao.training.spans.targets import to_sample
from qiyao.training.trainer import Trainer

log = logging.getLogger(__name__)

_CORRECTING = {
    "learning_rate": 0.0005,
    "epochs": 10,
    "batch_size": 8,
    "patience": 5,
    "dropout": 0.25,
    "adversarial": 0.02,
}
_ADDING = _CORRECTING | {"learning_rate": 0.001, "epochs": 12, "patience": 0}
_LEAST_REPLAYED = 30  # contracts in each epoch
_REPLAY_DOUBT = 0.6  # nobody marked the new labels in them, yet they should count a little against false finds
_REDRAWN = 0.6
_EXCERPTS, _EXCERPT_REACH = 400, 40  # in each epoch; characters on each side of a new label's span


def tune(train: Sequence[Example], dev: Sequence[Example], settings: dict[str, Any], folder: Path) -> None:
    """The project's own contracts are replayed among the user's, so that the old labels are not forgotten.

    The tuned model leaves out the deal's tasks. The shipped one goes on reading those, so they cannot be forgotten.
    """
    teacher, labelling = Extractor.load(), Labelling(train)
    shipped, new = teacher.tagger.manifest, labelling.labels - {*ELEMENTS, *CLAUSES}
    config = Config().changed(shipped.provenance["config"] | (_ADDING if new else _CORRECTING)).changed(settings)
    config = replace(config, deal=False)
    own = [replace(e, marks=tuple(_completed(e, labelling.labels, teacher))) for e in labelling.examples]
    drafted = [replace(join_wrapped_clauses(e), own_clauses=own[0].own_clauses) for e in read_examples(DRAFTED)]
    new_marks = [(example, mark) for example in own for mark in example.marked(new)]

    def own_sample(example: Example) -> Sample:
        return to_sample(example, config, {k: chance for k, chance in labelling.doubts(example).items() if k in new})

    def draw(random: Random) -> list[Sample]:
        excerpts = (_excerpt(*random.choice(new_marks), random) for _ in range(_EXCERPTS if new else 0))
        mine = [*own, *(labelling.redrawn(excerpt, random, new, _REDRAWN) for excerpt in excerpts)]
        replayed = random.sample(drafted, min(max(len(own), _LEAST_REPLAYED), len(drafted)))
        return [own_sample(varied(example, LAYOUT_CHANGES, random)) for example in mine] + [
            to_sample(varied(example, LAYOUT_CHANGES, random), config, dict.fromkeys(new, _REPLAY_DOUBT))
            for example in replayed
        ]

    plain = list(map(own_sample, own))
    tasks = [grown(define_task(name, plain, config), shipped.tasks) for name in ("clauses", "elements")]
    sources = {"tuned_on": len(train), "from": shipped.provenance["sources"]}
    provenance = {"config": asdict(config), "sources": sources, "labels": sorted(labelling.labels)}
    trainer = Trainer(replace(shipped, tasks=tasks, provenance=provenance), config)
    inherit(trainer.network, tasks, load_file(DEFAULT_MODEL / WEIGHTS), shipped.tasks)
    judge = judge_on(dev)
    log.info("自带模型在验证集上的 F1 是 %.2f", judge(trainer.tagger(trainer.network)))
    trainer.fit(draw, config.epochs, folder, judge=judge)


def _excerpt(example: Example, mark: Mark, random: Random) -> Example:
    """Whole lines around a mark."""
    before, after = (random.randrange(_EXCERPT_REACH) for _ in range(2))
    start = example.text.rfind("\n", max(mark.start - 4 * _EXCERPT_REACH, 0), max(mark.start - before, 0)) + 1
    end = example.text.find("\n", mark.end + after, mark.end + 4 * _EXCERPT_REACH) + 1
    return example.cut(start or max(mark.start - before, 0), end or mark.end + after)


def _completed(example: Example, used: set[str], teacher: Extractor) -> Iterator[Mark]:
    """Where nobody decided, the shipped model's own spans stand in. Nobody decided a label that no text has `used`."""
    yield from example.marks
    known = used if example.known is None else example.known
    values = example.marked(ELEMENTS) if example.known is not None else []
    decided = {(kind_of(mark.label), bare(example.text_of(mark))): mark.label for mark in values}
    for span in teacher.spans(example.text):
        label = decided.get((kind_of(span.label), bare(span.text))) if kind_of(span.label) != "copies" else None
        rivals = example.marked(CLAUSES if span.label in CLAUSES else ELEMENTS)
        overlaps = any(mark.start < span.end and span.start < mark.end for mark in rivals)
        if not overlaps and (label or span.label not in known):
            yield Mark(label or span.label, span.start, span.end)
