"""Score a model on labelled contracts. It prints totals only, so it is safe to run on the sealed set."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from rendering import FORMS
from scoring import Scores

import qiyao
from qiyao.batch.pool import core_count
from qiyao.training.corpus.files import read_examples


def main(
    labelled: Annotated[Path, typer.Argument(exists=True, help="JSON Lines, or a folder of marked-up texts.")],
    forms: Annotated[str, typer.Option(help=f"Some of {','.join(FORMS)}.")] = "text",
    sample: Annotated[int, typer.Option(help="Use only this many contracts, evenly spaced.")] = 0,
    model: Path | None = None,
):
    examples = read_examples(labelled)
    examples = [examples[index * len(examples) // sample] for index in range(sample)] or examples
    for form in forms.split(","):
        scores = Scores()
        with TemporaryDirectory() as folder:
            paths = FORMS[form]([example.text for example in examples], Path(folder))
            for example, contract in zip(
                examples, qiyao.extract_many(paths, model=model, jobs=core_count()), strict=True
            ):
                scores.add(example, contract)
        print(f"{form}:", ", ".join(f"{name} {figure}" for name, figure in scores.row().items()), flush=True)


if __name__ == "__main__":
    typer.run(main)
