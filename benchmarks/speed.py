"""Time extraction and events through each interface, and the baselines in the same run."""

import json
import os
import subprocess
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from importlib import import_module
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import pypdfium2
import typer
from rendering import FORMS
from timing import QIYAO, seconds, serving

import qiyao
from qiyao.batch.processes import core_count
from qiyao.document import View
from qiyao.onnx import THREADS_VARIABLE
from qiyao.training.formats import read_examples

COPIES = 10

app = typer.Typer()


def command_seconds(paths, runs=1):
    command = [QIYAO, "extract", "--format", "jsonl", *paths]
    return seconds(lambda: subprocess.run(command, capture_output=True, check=True), runs)


@cache
def baseline(system, folder):
    os.environ[THREADS_VARIABLE] = "1"
    return import_module(f"baseline_{system}").load(folder)


def tag(system, folder, text):
    return len(list(baseline(system, folder)(text)))


def baseline_seconds(system, folder, texts):
    """A process on each core. Loading, reading files, choosing fields and writing are left out, in its favour."""
    job, views = partial(tag, system, folder), [View(text).text for text in texts]
    with ProcessPoolExecutor(core_count(), initializer=job, initargs=("合同",)) as pool:
        list(pool.map(job, views[: 2 * core_count()]))
        return seconds(lambda: list(pool.map(job, sorted(views, key=len, reverse=True))))


@app.command()
def contracts(
    labelled: Annotated[Path, typer.Argument(exists=True, help="JSON Lines, or a folder of marked-up texts.")],
    bert: Annotated[Path | None, typer.Option(help="A folder from baselines.py.")] = None,
    spacy: Annotated[Path | None, typer.Option(help="A folder from baselines.py.")] = None,
):
    texts = [example.text for example in read_examples(labelled)]
    one, characters = min(texts, key=lambda text: abs(len(text) - 5000)), sum(map(len, texts))
    for system, folder in {"bert": bert, "spacy": spacy}.items():
        if folder:
            print(f"{system}: {characters / baseline_seconds(system, folder, texts):,.0f} characters a second")
    with TemporaryDirectory() as name:
        folder = Path(name)
        for form in "text", "docx", "pdf":
            rate = COPIES * characters / command_seconds(FORMS[form](texts, folder) * COPIES)
            print(f"{COPIES * len(texts)} {form} files: {rate:,.0f} characters a second")
        print(f"{len(one)} characters, cold command: {command_seconds(FORMS['text']([one], folder), 5):.2f} s")
        print(f"warm Python: {1000 * seconds(lambda: qiyao.extract_text(one), 21):.0f} ms")
        with serving(folder / "ledger") as client:
            median = seconds(lambda: client.post("api/extract?name=a.txt", content=one).raise_for_status(), 21)
            print(f"warm HTTP: {1000 * median:.0f} ms")
        scans = FORMS["scan"](texts[:8], folder)
        pages = sum(len(pypdfium2.PdfDocument(scan.read_bytes())) for scan in scans)
        print(f"{pages} scanned pages: {command_seconds(scans) / pages:.1f} s a page")


@app.command()
def news(labelled: list[Path]):
    """The files' texts, repeated. It needs Linux."""
    texts = [json.loads(line)["text"].replace("\n", " ") for path in labelled for line in path.open("rb")]
    print(f"a mean text has {sum(map(len, texts)) / len(texts):.0f} characters")
    with TemporaryDirectory() as name:
        path = Path(name, "news.txt")
        for count in 1, 30_000, 300_000:
            with path.open("w", encoding="utf-8") as file:
                file.writelines(text + "\n" for text in islice(cycle(texts), count))
            started = time.perf_counter()
            run = subprocess.Popen([QIYAO, "events", path, "-o", Path(name, "events.jsonl")])
            usage = os.wait4(run.pid, 0)[2]
            print(f"{count:,} texts: {time.perf_counter() - started:.1f} s, {usage.ru_maxrss / 1024:.0f} MB")
        print(f"one text, warm Python: {1000 * seconds(lambda: qiyao.events(texts[0]), 21):.1f} ms")
        with serving(Path(name, "ledger")) as client:
            median = seconds(lambda: client.post("api/events", json={"texts": texts[:1]}).raise_for_status(), 21)
            print(f"one text, warm HTTP: {1000 * median:.1f} ms")


if __name__ == "__main__":
    app()
