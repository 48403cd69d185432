"""Score a model on labelled contracts. It prints totals only, so it is safe to run on the sealed set."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from deal_scoring import DealScores
from rendering import FORMS
from scoring import Scores

import qiyao
from qiyao.batch.processes import core_count
from qiyao.training.contracts.labelled import read_values
from qiyao.training.contracts.records import with_records
from qiyao.training.formats import read_examples

RECORDS = Path(__file__).parents[1] / "corpus" / "records"


def main(
    labelled: Annotated[list[Path], typer.Argument(exists=True, help="JSON Lines, or folders of marked-up texts.")],
    forms: Annotated[str, typer.Option(help=f"Some of {','.join(FORMS)}.")] = "text",
    sample: Annotated[int, typer.Option(help="Use only this many contracts, evenly spaced.")] = 0,
    model: Path | None = None,
    deals: Annotated[Path | None, typer.Option(help="Labels of items, payments and terms: score those.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print each form's figures as a line of JSON.")] = False,
):
    examples = [example for path in labelled for example in read_examples(path)]
    labels = read_values(deals) if deals else {}
    examples = with_records(examples, RECORDS) if deals else examples
    examples = [example for example in examples if not deals or example.name in labels]
    examples = [examples[index * len(examples) // sample] for index in range(sample)] or examples
    for form in forms.split(","):
        scores = DealScores(labels) if deals else Scores()
        with TemporaryDirectory() as folder:
            paths = FORMS[form]([example.text for example in examples], Path(folder))
            contracts = qiyao.extract_many(paths, model=model, jobs=core_count())
            firsts = (contract for contract in contracts if contract.part in (None, 1))
            for example, contract in zip(examples, firsts, strict=True):
                scores.add(example, contract)
        figures = ", ".join(f"{name} {figure}" for name, figure in scores.row().items())
        print(json.dumps(scores.row()) if as_json else f"{form}: {figures}", flush=True)


if __name__ == "__main__":
    typer.run(main)
