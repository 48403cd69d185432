"""qiyao's reading of scans beside RapidOCR's at its defaults: time for a page, and field F1.

    python benchmarks/scans.py LABELLED [--sample N]

Both read one file after another in one warm process, with every core. RapidOCR is given the rendered pages, and its
lines, set in rows, go through the same extraction. Its time is of OCR alone; qiyao's includes everything.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pypdfium2
import typer
from rendering import DPI, FORMS
from scoring import Scores
from timing import seconds

import qiyao
from qiyao.onnx import load_onnxruntime
from qiyao.training.formats import read_examples


def text_of(result):
    """Lines that stand side by side share a row."""
    text, row_bottom = "", -1
    for box, line in zip(result.boxes, result.txts, strict=True) if result.txts else ():
        text += ("\t" if box[:, 1].mean() < row_bottom else "\n") + line
        row_bottom = box[:, 1].max()
    return text


def main(labelled: Path, sample: int = 20, baseline: bool = True):
    load_onnxruntime()
    from rapidocr import RapidOCR

    examples, engine = read_examples(labelled), RapidOCR(params={"Global.log_level": "critical"})
    examples = [examples[index * len(examples) // sample] for index in range(sample)]
    scores, times, pages = {"qiyao": Scores(), "RapidOCR": Scores()}, {"qiyao": 0, "RapidOCR": 0}, 0
    with TemporaryDirectory() as folder:
        for example, path in zip(examples, FORMS["scan"]([e.text for e in examples], Path(folder)), strict=True):
            pictures = [np.array(page.render(DPI / 72).to_numpy()) for page in pypdfium2.PdfDocument(path.read_bytes())]
            if not pages:
                qiyao.extract(path), engine(pictures[0])
            pages, found = pages + len(pictures), []
            times["qiyao"] += seconds(lambda: scores["qiyao"].add(example, qiyao.extract(path)))  # noqa: B023
            if baseline:
                times["RapidOCR"] += seconds(lambda: found.extend(map(engine, pictures)))  # noqa: B023
                scores["RapidOCR"].add(example, qiyao.extract_text("".join(map(text_of, found))))
    for name, time in times.items():
        print(f"{name}: {time / pages:.2f} s for each of {pages} pages, field F1 {scores[name].row().get('fields')}")


if __name__ == "__main__":
    typer.run(main)
