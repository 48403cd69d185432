"""Time the command from a cold start, and the Python API warm. Run it when nothing else is running."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import pypdfium2
import typer
from rendering import FORMS

import qiyao
from qiyao.training.corpus.files import read_examples

COMMAND = [Path(sys.executable).with_name("qiyao"), "extract", "--format", "jsonl"]


def seconds(job, runs=1):
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        job()
        times.append(time.perf_counter() - started)
    return median(times)


def command_seconds(paths, runs=1):
    return seconds(lambda: subprocess.run([*COMMAND, *paths], capture_output=True, check=True), runs)


def main(labelled: Annotated[Path, typer.Argument(exists=True, help="JSON Lines, or a folder of marked-up texts.")]):
    texts = [example.text for example in read_examples(labelled)]
    one = min(texts, key=lambda text: abs(len(text) - 5000))
    with TemporaryDirectory() as name:
        folder = Path(name)
        print(f"{len(one)} characters, cold command: {command_seconds(FORMS['text']([one], folder), 5):.2f} s")
        print(f"{len(one)} characters, warm Python: {1000 * seconds(lambda: qiyao.extract_text(one), 21):.0f} ms")
        for form in "text", "docx", "pdf":
            rate = 10 * sum(map(len, texts)) / command_seconds(FORMS[form](texts, folder) * 10)
            print(f"{10 * len(texts)} {form} files: {rate:,.0f} characters a second")
        scans = FORMS["scan"](texts[:8], folder)
        pages = sum(len(pypdfium2.PdfDocument(scan.read_bytes())) for scan in scans)
        print(f"{pages} scanned pages: {command_seconds(scans) / pages:.1f} s a page")


if __name__ == "__main__":
    typer.run(main)
