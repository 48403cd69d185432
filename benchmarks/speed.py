"""qiyao, spaCy and BERT-base on the same contracts and cores, in one run.

    python benchmarks/speed.py DATA [--runs FOLDER] [--rounds N]

A baseline that FOLDER lacks is first trained for a moment: its speed does not depend on how well it has learnt.
"""

import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import typer
from rendering import FORMS
from timing import command, seconds

from qiyao.batch.processes import core_count
from qiyao.document import View
from qiyao.onnx import THREADS_VARIABLE
from qiyao.training.formats import read_examples

COPIES = 15


@cache
def baseline(system, folder):
    """BERT's network alone; spaCy's two pipelines."""
    os.environ[THREADS_VARIABLE] = "1"
    module = import_module(f"baseline_{system}")
    return module.load_network(folder) if system == "bert" else module.load(folder)


def tag(system, folder, text):
    return sum(1 for _ in baseline(system, folder)(text))


def baseline_rate(system, folder, texts):
    """A process on each core. Loading, reading files, choosing fields and writing are left out, in its favour."""
    job, views = partial(tag, system, folder), [View(text).text for text in texts]
    with ProcessPoolExecutor(core_count(), initializer=job, initargs=("合同",)) as pool:
        list(pool.map(job, views[: 2 * core_count()]))
        return sum(map(len, texts)) / seconds(lambda: list(pool.map(job, sorted(views, key=len, reverse=True))))


def qiyao_rate(paths, texts):
    return COPIES * sum(map(len, texts)) / command("extract", "--format", "jsonl", *paths * COPIES).seconds


def main(data: Path, runs: Path = Path("runs"), rounds: int = 3):
    texts = [example.text for example in read_examples(data / "contracts/dev.jsonl")]
    for system in (system for system in ("bert", "spacy") if not (runs / system).exists()):
        training = ["train", system, runs / system, "--data", data, "--minutes", "0.5"]
        subprocess.run([sys.executable, Path(__file__).with_name("baselines.py"), *training], check=True)
    with TemporaryDirectory() as folder:
        jobs = {form: partial(qiyao_rate, FORMS[form](texts, Path(folder)), texts) for form in ("text", "docx", "pdf")}
        jobs |= {system: partial(baseline_rate, system, runs / system, texts) for system in ("spacy", "bert")}
        measured = [{name: job() for name, job in jobs.items()} for _ in range(rounds)]
    rates = {name: median(one[name] for one in measured) for name in jobs}
    for name, rate in rates.items():
        print(f"{name}: {rate:,.0f} characters a second; qiyao on text is {rates['text'] / rate:.2f} times that")


if __name__ == "__main__":
    typer.run(main)
