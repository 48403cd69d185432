"""Go on training the contract model on a user's own contracts, which may be labelled only in part."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from safetensors.torch import load_file

from qiyao.contracts.extractor import DEFAULT_MODEL, Extractor
from qiyao.contracts.labels import CLAUSES, ELEMENTS, kind_of
from qiyao.document import Document, bare
from qiyao.errors import QiyaoError
from qiyao.runtime.folder import WEIGHTS, Manifest
from qiyao.training.config import Config
from qiyao.training.contracts.recipe import LAYOUT_CHANGES, to_sample, varied
from qiyao.training.corpus.example import Example, Mark
from qiyao.training.corpus.samples import Sample
from qiyao.training.trainer import Trainer

_GENTLY = {"learning_rate": 0.0005, "epochs": 10, "batch_size": 8, "pretrained_characters": ""}


def tune(examples: Sequence[Example], changes: Path | None, folder: Path) -> None:
    if strangers := {mark.label for example in examples for mark in example.marks} - {*ELEMENTS, *CLAUSES}:
        raise QiyaoError(f"合同模型没有这些标签：{'、'.join(sorted(strangers))}")
    manifest, teacher = Manifest.load(DEFAULT_MODEL), Extractor()
    config = Config().changed(manifest.provenance["config"] | _GENTLY).changed_by(changes)
    whole = [replace(example, marks=tuple(_completed(example, teacher))) for example in examples]

    def draw(random: Random) -> list[Sample]:
        return [to_sample(varied(example, LAYOUT_CHANGES, random), config) for example in whole]

    provenance = {
        "config": vars(config),
        "sources": {"tuned_on": len(examples), "from": manifest.provenance["sources"]},
    }
    trainer = Trainer(replace(manifest, provenance=provenance), [], config)
    try:
        trainer.network.load_state_dict(load_file(DEFAULT_MODEL / WEIGHTS))
    except RuntimeError as error:
        raise QiyaoError("在自带模型上继续训练时，不能改动网络的结构") from error
    trainer.fit(draw, config.epochs, folder)


def _completed(example: Example, teacher: Extractor) -> Iterator[Mark]:
    """Where nobody decided, the shipped model's own spans stand in, so that it goes on finding them."""
    yield from example.marks
    if example.known is None:
        return
    contract = teacher.extract(Document(example.text), "")
    decided = {(kind_of(mark.label), bare(example.text_of(mark))): mark.label for mark in example.marks}
    for span in (*contract.elements, *contract.clauses):
        label = decided.get((kind_of(span.label), bare(span.text))) if kind_of(span.label) != "copies" else None
        overlaps = any(mark.start < span.end and span.start < mark.end for mark in example.marked(ELEMENTS))
        if (span.label in CLAUSES or not overlaps) and (label or span.label not in example.known):
            yield Mark(label or span.label, span.start, span.end)
