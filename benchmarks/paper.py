"""Fill the LA-DMLM paper's tables on our contracts, Resume and Weibo, beside its own figures.

    python benchmarks/paper.py DATA [--runs FOLDER] [--jobs N] [--only PATTERN]

A finished run is kept in FOLDER, and a killed one goes on. Each run picks its epoch on dev, and is scored once on test.
PATTERN limits the runs, as `resume.*` or `*.la-dmlm.0` do.
"""

import json
import os
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from fnmatch import fnmatch
from pathlib import Path
from statistics import mean, stdev
from typing import NamedTuple

import typer

from qiyao.contracts.extractor import Extractor
from qiyao.contracts.labels import CLAUSES, ELEMENTS
from qiyao.training.config import Config
from qiyao.training.contracts.recipe import DRAFTED
from qiyao.training.formats import read_examples
from qiyao.training.spans.presets import PRESETS
from qiyao.training.spans.scoring import outcomes
from qiyao.training.tally import Tally

SEALED = Path(__file__).parents[1] / "corpus" / "sealed"
AS_PUBLISHED = {"tempered_counts": False, "word_classes": False, "adversarial": 0.0}
"""The presets' additions to the paper are off, except in the row `defaults`, which is `la-dmlm` as a user gets it."""
BUDGET = {"contracts": {"epochs": 10, "patience": 0}}
PLAIN_BERT = {"layers": 0, "join_transformer": False, "attention": False, "dropout": 0.1, "adversarial": 0.05}
BEST = {"resume": PLAIN_BERT, "weibo": PLAIN_BERT | {"epochs": 10}}
"""Changes to `la-dmlm-bert`, chosen on each dev set."""
SEEDS = {"single-task": 3, "la-dmlm": 3}
SAME_AS = {"la-dmlm-no-knowledge": "a-dmlm"}

# The paper's F1. On contracts (tables 6 to 9): elements and clauses. On the others (table 10): Resume and Weibo.
ON_CONTRACTS = {
    "bilstm-crf": (78.52, 73.73),
    "multi-sep-tag": (83.43, 80.21),
    "pmlm": (81.08, 79.63),
    "a-dmlm": (82.97, 81.51),
    "single-task": (82.90, 81.92),
    "la-dmlm": (83.76, 82.75),
    "la-dmlm-no-attention": (83.21, 80.91),
    "la-dmlm-no-knowledge": (81.84, 81.51),
    "la-dmlm-no-lexicon": (81.93, 82.47),
    "la-dmlm-no-bmes": (83.40, 81.93),
}
ON_OTHERS = {
    "bilstm-crf": (90.61, 50.62),
    "lattice-lstm": (94.46, 57.43),
    "softlexicon": (94.53, 58.64),
    "single-task": (None, None),
    "la-dmlm": (96.15, 69.90),
    "defaults": (None, None),
    "bert-softlexicon": (95.80, 69.85),
    "la-dmlm-bert": (None, None),
    "best": (None, None),
}
ON_WEIBO = {"PER.NAM": 75.40, "PER.NOM": 71.18, "LOC.NAM": 47.18, "LOC.NOM": 40.38, "GPE.NAM": 86.21}
ON_WEIBO |= {"ORG.NAM": 50.10, "ORG.NOM": 57.83}  # table 12


class Run(NamedTuple):
    corpus: str
    preset: str
    seed: int

    def __str__(self):
        return ".".join(map(str, self))

    @property
    def config(self):
        if self.preset == "defaults":
            settings = PRESETS["la-dmlm"]
        elif self.preset == "best":
            settings = PRESETS["la-dmlm-bert"] | AS_PUBLISHED | BEST[self.corpus]
        else:
            settings = PRESETS[self.preset] | AS_PUBLISHED
        return Config().changed(settings | BUDGET.get(self.corpus, {}) | {"seed": self.seed, "threads": 1})


def runs_of(corpus, preset):
    return [Run(corpus, SAME_AS.get(preset, preset), seed) for seed in range(SEEDS.get(preset, 1))]


def splits(corpus, data):
    if corpus == "contracts":
        train, dev = (read_examples(data / f"contracts/{split}.jsonl") for split in ("train", "dev"))
        return train + read_examples(DRAFTED), dev, read_examples(SEALED)
    name = {"resume": "resume/{}.char.bmes", "weibo": "weibo/weiboNER_2nd_conll.{}"}[corpus]
    return [read_examples(data / "ner" / name.format(split)) for split in ("train", "dev", "test")]


def perform(run, data, folder):
    import torch

    from qiyao.training.checkpoint import resumable
    from qiyao.training.spans.scratch import train_spans

    (train, dev, test), model, started = splits(run.corpus, data), folder / str(run), time.perf_counter()
    with resumable(model, repr(run.config).encode()):
        trainer = train_spans(train, dev, run.config, model)
    result = {"minutes": (time.perf_counter() - started) / 60, "cuda": torch.cuda.is_available()}
    extractor = Extractor.load(model)
    result["dev"] = Tally.of(list(outcomes(dev, extractor))).figures()
    found = list(outcomes(test, extractor))
    result["as_torch"] = found == list(outcomes(test, Extractor(trainer.tagger(trainer.network))))
    for part, ignored in ("elements", CLAUSES), ("clauses", ELEMENTS):
        result[part] = Tally.of(found, ignored).figures()
    (folder / f"{run}.json").write_text(json.dumps(result | {"labels": Tally.of(found).each_label()}), "utf-8")
    shutil.rmtree(model)


def results_of(corpus, preset, folder):
    files = (folder / f"{run}.json" for run in runs_of(corpus, preset))
    return [json.loads(file.read_bytes()) for file in files if file.exists()]


def cells(figures, published):
    """Precision, recall, F1 with its standard deviation over seeds, and the paper's F1."""
    shown = [f"{mean(one[name] for one in figures):.2f}" if figures else "" for name in ("precision", "recall", "f1")]
    shown[-1] += f" ± {stdev(one['f1'] for one in figures):.2f}" if len(figures) > 1 else ""
    return [*shown, f"{published:.2f}" if published else ""]


def print_table(names, rows):
    headers = ["", *(header for name in names for header in (f"{name} P", "R", "F1", "Paper"))]
    for row in headers, ["---"] * len(headers), *([f"`{name}`", *row] for name, row in rows.items()):
        print("|", " | ".join(row), "|")
    print()


def print_tables(folder):
    def row(preset, columns, published):
        figures = ([result[part] for result in results_of(corpus, preset, folder)] for corpus, part in columns)
        return [cell for pair in zip(figures, published, strict=True) for cell in cells(*pair)]

    for names, columns, table in (
        (["Elements", "Clauses"], [("contracts", "elements"), ("contracts", "clauses")], ON_CONTRACTS),
        (["Resume", "Weibo"], [("resume", "elements"), ("weibo", "elements")], ON_OTHERS),
    ):
        print_table(names, {preset: row(preset, columns, published) for preset, published in table.items()})
    best = results_of("weibo", "best", folder)
    print_table(
        ["Weibo, `best`"], {name: cells([r["labels"][name] for r in best], f1) for name, f1 in ON_WEIBO.items()}
    )


def main(data: Path, runs: Path = Path("runs/paper"), jobs: int = 2, only: str = "*"):
    planned = [("contracts", preset) for preset in ON_CONTRACTS]
    planned += [(corpus, preset) for preset in ON_OTHERS for corpus in BEST]
    waiting = {run for pair in planned for run in runs_of(*pair) if fnmatch(str(run), only)}
    waiting = [run for run in waiting if not (runs / f"{run}.json").exists()]
    waiting.sort(key=lambda run: (not run.config.transformer, run.corpus, run.config.shared, run))  # the longest first
    os.environ.update(QIYAO_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with ProcessPoolExecutor(jobs, max_tasks_per_child=1) as pool:
        for run, future in [(run, pool.submit(perform, run, data, runs)) for run in waiting]:
            future.result()
            typer.echo(f"finished {run}", err=True)
    print_tables(runs)


if __name__ == "__main__":
    typer.run(main)
