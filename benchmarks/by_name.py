"""Score the reading of fields by their names.

    python benchmarks/by_name.py DATA [--model FOLDER]

With the folder that the recipe's --held-out wrote, the five names are ones that training never asked for.
"""

import json
from pathlib import Path

import typer

from qiyao.contracts.by_name.features import Page
from qiyao.contracts.by_name.reader import SHIPPED, NameReader
from qiyao.contracts.calibration import OWN
from qiyao.contracts.field import DOUBTFUL_BELOW
from qiyao.document import View
from qiyao.training.by_name.facts import Fact, Labelled
from qiyao.training.by_name.held_out import HELD_OUT, is_not_held_out
from qiyao.training.by_name.scoring import ask, dev_texts, figures
from qiyao.training.formats import read_examples

CORPUS = Path(__file__).parents[1] / "corpus"
PLACE = "交货地点"


def sealed_texts():
    records = map(json.loads, (CORPUS / "fields" / "delivery_place.jsonl").read_text("utf-8").splitlines())
    spans = {record["id"]: record["spans"] for record in records if record["split"] == "test"}
    for example in read_examples(CORPUS / "sealed"):
        view = View(example.text)
        facts = [Fact(PLACE, view.from_original(*span), None, "record") for span in spans.get(example.name, [])]
        yield Labelled(example.name, Page(view.text), facts)


def main(data: Path, model: Path = SHIPPED):
    reader = NameReader.load(model)
    dev = list(ask(reader, dev_texts(data, CORPUS), HELD_OUT))
    five = [outcome for outcome in dev if outcome.name in HELD_OUT]
    others = [outcome for outcome in dev if is_not_held_out(outcome.name)]
    rows = {name: [outcome for outcome in five if outcome.name == name] for name in HELD_OUT}
    rows["The five"] = five
    rows["The five, where a key announces the value"] = [outcome for outcome in five if outcome.has_key]
    rows["Other names, where labelled"] = others
    rows["Other names, where a key announces the value"] = [outcome for outcome in others if outcome.has_key]
    rows[f"{PLACE}, sealed set"] = list(ask(reader, list(sealed_texts()), [PLACE]))
    print("| Asked for | Values | Precision | Recall | F1 | F1, other ends allowed | Unshaded | Of those, right |")
    print("|---" * 8 + "|")
    for title, outcomes in rows.items():
        sure = [o for o in outcomes if o.found and reader.calibration(o.score, OWN) >= DOUBTFUL_BELOW]
        scores = (f"{score:.0f}" for score in (*figures(outcomes), figures(outcomes, near_counts=True)[2]))
        cells = title, sum(bool(o.labelled) for o in outcomes), *scores, len(sure), sum(o.is_right for o in sure)
        print("|", " | ".join(map(str, cells)), "|")


if __name__ == "__main__":
    typer.run(main)
