"""qiyao's reading of scans beside RapidOCR's at its defaults, on sealed scans that are made of labelled contracts.

    python benchmarks/scans.py speed LABELLED [--sample N]
    python benchmarks/scans.py accuracy LABELLED [--sample N] [--form scan] [--baseline]

qiyao is timed as the whole command, from PDF files to JSON Lines, start-up included. RapidOCR has every core in one
warm process and is given the rendered pages, so its time is of OCR alone. Its lines go through the same extraction.
"""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pypdfium2
import typer
from rapidfuzz.distance import Levenshtein
from rendering import DPI, FORMS
from scoring import Scores, comparable
from timing import command, seconds

import qiyao
from qiyao.onnx import load_onnxruntime
from qiyao.training.formats import read_examples

COPIES = 4  # of each file for the command, which then runs about as long as RapidOCR does
FIGURE = re.compile(r"[0-9]+(?:[,.][0-9]+)*|[零壹贰叁肆伍陆柒捌玖拾佰仟万亿]{2,}")
AMOUNT = re.compile(
    r"(?<=[¥￥])[0-9][0-9,.]*[0-9]|[0-9][0-9,.]*(?=万?元)|[零壹贰叁肆伍陆柒捌玖拾佰仟万亿]{2,}(?=[元圆])"
)

app = typer.Typer()


def sampled(labelled, count):
    examples = read_examples(labelled)
    return [examples[index * len(examples) // count] for index in range(count)]


def pictures_of(path):
    return [np.array(page.render(DPI / 72).to_numpy()) for page in pypdfium2.PdfDocument(path.read_bytes())]


@cache
def rapidocr():
    load_onnxruntime()
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "critical"})


def text_of(result):
    """Lines that stand side by side share a row."""
    text, row_bottom = "", -1
    for box, line in zip(result.boxes, result.txts, strict=True) if result.txts else ():
        text += ("\t" if box[:, 1].mean() < row_bottom else "\n") + line
        row_bottom = box[:, 1].max()
    return text


def wrong_digits(wanted, text):
    """The fewest digits that must change for the text to hold that figure."""
    figures = FIGURE.findall(text)
    wrapped = [first + second for first, second in pairwise(figures)]
    return min(
        (Levenshtein.distance(wanted, figure.replace(",", "")) for figure in figures + wrapped), default=len(wanted)
    )


def count_digits(example, text):
    """Of each different account and amount in the contract, wherever the extraction then puts it."""
    accounts = [example.text_of(mark) for mark in example.marked(["party_a_account_number", "party_b_account_number"])]
    figures = {
        "accounts": {figure for account in accounts for figure in FIGURE.findall(comparable(account))},
        "amounts": set(AMOUNT.findall(comparable(example.text))),
    }
    text, counts = "\n".join(map(comparable, re.split(r"[\t\n]", text))), Counter()
    for kind, wanted in figures.items():
        for figure in (figure.replace(",", "") for figure in wanted):
            counts.update({kind: len(figure), f"wrong in {kind}": wrong_digits(figure, text)})
    return counts


def report(name, examples, contracts):
    scores, digits = Scores(), Counter()
    for example, contract in zip(examples, contracts, strict=True):
        scores.add(example, contract)
        digits.update(count_digits(example, contract.text))
    wrong = ", ".join(f"{digits[f'wrong in {kind}']} of {digits[kind]} in {kind}" for kind in ("accounts", "amounts"))
    print(f"{name}: field F1 {scores.row()['fields']}; wrong digits: {wrong}")


@app.command()
def accuracy(labelled: Path, sample: int = 24, form: str = "sealed", baseline: bool = False):
    examples = sampled(labelled, sample)
    with TemporaryDirectory() as folder:
        paths = FORMS[form]([example.text for example in examples], Path(folder))
        report("qiyao", examples, map(qiyao.extract, paths))
        if baseline:
            texts = ("".join(text_of(rapidocr()(picture)) for picture in pictures_of(path)) for path in paths)
            report("RapidOCR", examples, map(qiyao.extract_text, texts))


@app.command()
def speed(labelled: Path, sample: int = 6):
    with TemporaryDirectory() as folder:
        paths = FORMS["sealed"]([example.text for example in sampled(labelled, sample)], Path(folder))
        run = command("extract", "--format", "jsonl", *paths * COPIES)
        pictures = [picture for path in paths for picture in pictures_of(path)]
    rapidocr()(pictures[0])
    theirs = seconds(lambda: [text_of(rapidocr()(picture)) for picture in pictures]) / len(pictures)
    ours = run.seconds / COPIES / len(pictures)
    print(f"RapidOCR: {theirs:.2f} s for each of {len(pictures)} pages")
    print(f"qiyao: {ours:.2f} s a page, {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    app()
