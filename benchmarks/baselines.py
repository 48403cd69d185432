"""Train spaCy or BERT-base on the contracts that qiyao trains on, and score it. Needs the extra `bench`.

Both get the same redrawn values and damaged layouts, and qiyao's own rules turn their spans into fields.
"""

import time
from collections import defaultdict
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Annotated, Literal

import typer
from scoring import Scores

from qiyao import Contract, Span
from qiyao.contracts.elements.choosing import choose_fields
from qiyao.contracts.labels import CLAUSES, ELEMENTS
from qiyao.document import Document, View
from qiyao.training.config import Config
from qiyao.training.contracts.recipe import DRAFTED, Recipe
from qiyao.training.formats import read_examples

TASKS = {"elements": ELEMENTS, "clauses": CLAUSES}
PIECE = 254
System = Literal["spacy", "bert"]

app = typer.Typer()


def flat_spans(example, view, labels):
    """Neither system nests spans: coinciding labels are joined by `+`, and the outer of two spans wins."""
    places = defaultdict(set)
    for label, start, end in example.marked(labels):
        places[view.trimmed(*view.from_original(start, end))].add(label)
    reached = 0
    for start, end in sorted(places, key=lambda place: (place[0], -place[1])):
        if reached <= start < end:
            reached = end
            yield start, end, "+".join(sorted(places[start, end]))


def pieces(example):
    """Stretches of text that end outside every span where they can, each with its spans by task."""
    view = View(example.text)
    spans = {task: list(flat_spans(example, view, labels)) for task, labels in TASKS.items()}
    first = 0
    while first < len(view.text):
        last = min(first + PIECE, len(view.text))
        last = min((s for found in spans.values() for s, e, _ in found if first < s < last < e), default=last)
        inside = {
            task: [
                (max(s, first) - first, min(e, last) - first, label) for s, e, label in found if s < last and e > first
            ]
            for task, found in spans.items()
        }
        yield view.text[first:last], inside
        first = last


def draw(recipe, examples, random):
    drawn = [piece for example in examples for piece in pieces(recipe.vary(example, random))]
    random.shuffle(drawn)
    return drawn


def load(system: System, folder: Path):
    """A function from a text to a contract."""
    tag = import_module(f"baseline_{system}").load(folder)

    def extract(text):
        view = View(text)
        spans = [
            Span(label, text[slice(*place)], *place, 1)
            for start, end, labels in tag(view.text)
            for place in [view.to_original(start, end)]
            for label in labels.split("+")
        ]
        elements, clauses = ([span for span in spans if span.label in labels] for labels in TASKS.values())
        fields = tuple(choose_fields(elements, view))
        return Contract("", "ok", (), Document(text), None, fields, (), tuple(elements), tuple(clauses))

    return extract


@app.command()
def train(
    system: System,
    folder: Path,
    data: Annotated[Path, typer.Option(exists=True)],
    minutes: Annotated[float, typer.Option(help="Of processor time, on one core.")],
    corpus: Path = DRAFTED,
):
    examples, random = read_examples(data / "contracts/train.jsonl") + read_examples(corpus), Random(0)
    recipe = Recipe(examples, data / "values", Path(__file__).parents[1] / "corpus" / "phrases", Config())
    drawn = draw(recipe, examples, random)
    labels = {task: sorted({label for _, spans in drawn for *_, label in spans[task]}) for task in TASKS}

    def batches(size):
        """Each with the share of the time that is spent."""
        started, waiting, seen = time.process_time(), drawn, 0
        while (spent := (time.process_time() - started) / 60 / minutes) < 1:
            waiting = waiting or draw(recipe, examples, random)
            batch, waiting = waiting[:size], waiting[size:]
            seen += sum(len(text) for text, _ in batch)
            yield batch, spent
        print(f"trained on {seen:,} characters", flush=True)

    folder.mkdir(parents=True, exist_ok=True)
    import_module(f"baseline_{system}").train(labels, batches, folder)


@app.command()
def score(system: System, folder: Path, labelled: Path):
    extract, scores = load(system, folder), Scores()
    for example in read_examples(labelled):
        scores.add(example, extract(example.text))
    row = scores.row()
    print(", ".join(f"{name} {row[name]}" for name in ("fields", "key fields", "elements", "clauses")))


if __name__ == "__main__":
    app()
