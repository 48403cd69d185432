"""Add each field of corpus/fields to the shipped model from its 20 contracts, as a user would.

    python benchmarks/new_field.py DEV [--field NAME] [--test]

DEV is the labelled dev set. With --test the scores are on corpus/sealed, which takes no part in training.
"""

import json
import subprocess
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from timing import QIYAO

from qiyao.contracts.extractor import Extractor
from qiyao.training.contracts.recipe import DRAFTED
from qiyao.training.corpus.example import Mark
from qiyao.training.formats import read_examples
from qiyao.training.formats.writing import write_examples
from qiyao.training.spans.scoring import outcomes
from qiyao.training.tally import Tally

CORPUS = Path(__file__).parents[1] / "corpus"
DEV_CONTRACTS = 20


def only_field(examples, labels, split):
    """The contracts with no marks but the new field's. Of the training pool, only those that were labelled."""
    records = map(json.loads, labels.read_text("utf-8").splitlines())
    spans = {record["id"]: record["spans"] for record in records if record["split"] == split}
    return [
        replace(example, marks=tuple(Mark(labels.stem, *span) for span in spans.get(example.name, [])))
        for example in examples
        if split != "train" or example.name in spans
    ]


def f1(examples, model, ignored=()):
    found = list(outcomes(examples, Extractor.load(model)))
    return Tally.of(found, ignored).figures()["f1"]


def main(dev: Path, field: str = "*", test: bool = False, config: Path | None = None):
    sets = {"train": read_examples(DRAFTED), "dev": read_examples(dev), "test": read_examples(CORPUS / "sealed")}
    split = "test" if test else "dev"
    print("| Field | Spans learnt from | Minutes | Its F1 | Old labels' F1 before | After |\n|---|---|---|---|---|---|")
    for labels in sorted((CORPUS / "fields").glob(f"{field}.jsonl")):
        marked = {name: only_field(examples, labels, name) for name, examples in sets.items()}
        with TemporaryDirectory() as scratch:
            train = write_examples(marked["train"], "doccano", Path(scratch, "train.jsonl"))
            held_out = write_examples(marked["dev"][-DEV_CONTRACTS:], "doccano", Path(scratch, "dev.jsonl"))
            model, started = Path(scratch, "model"), time.perf_counter()
            command = [QIYAO, "train", train, "--dev", held_out, "-o", model, *(["--config", config] if config else [])]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            minutes = (time.perf_counter() - started) / 60
            scores = f1(marked[split], model), f1(sets[split], None), f1(sets[split], model, [labels.stem])
        spans = sum(len(example.marks) for example in marked["train"])
        print(
            f"| `{labels.stem}` | {spans} | {minutes:.1f} |",
            " | ".join(f"{score:.1f}" for score in scores),
            "|",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
