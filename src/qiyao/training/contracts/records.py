"""The corpus's records, which `corpus/records/README.md` defines, as marks on its texts and as the network's targets.

A mark's label holds its classes too, so that they follow it through edits: `pay.text kind:advance trigger:signing`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha1
from pathlib import Path
from typing import Any

from qiyao.contracts.deal.labels import (
    DOCUMENT,
    OPENING,
    PARTS,
    PRICE,
    SINGLE_VALUES,
    TELLS_PRICE_BASIS,
    TERMS,
    TIMED,
    WORDING,
    WORDINGS,
)
from qiyao.document import View
from qiyao.training.corpus.example import Example, Mark
from qiyao.training.corpus.lines import read_records
from qiyao.training.corpus.samples import Target

OUTSIDER = "party"
"""The record of a party beyond A and B."""
_GROUPS = {"pay": ("kind", "trigger"), "penalty": ("owed_by", "cause"), "clause": ("attribute", "favours")}
FLAGS = "before", "month_end", "cumulative"


def with_records(examples: Sequence[Example], folder: Path) -> list[Example]:
    """A text that no file under the folder labels stays as it is, and teaches nothing about the deal."""
    labelled = {document["digest"]: document for document in read_records(*sorted(folder.rglob("*.jsonl")))}
    documents = (labelled.get(sha1(example.text.encode()).hexdigest()[:10]) for example in examples)
    return [_labelled(e, document) if document else e for e, document in zip(examples, documents, strict=True)]


def _labelled(example: Example, document: dict[str, Any]) -> Example:
    records = [record for record in document["records"] if record["record"] != "field"]
    marks = [
        Mark(" ".join([f"{record['record']}.{part}", *_classes(record, part)]), start, end)
        for record in records
        for part, start, end in record["parts"]
    ]
    facts = [f"{key}:{document[key]}" for key in ("type", "kind", "price_basis")]
    facts += [f"role_{side}:{role}" for side, role in document["roles"].items()]
    return replace(example, marks=(*example.marks, *dict.fromkeys(marks), *_item_rows(records)), facts=tuple(facts))


def _classes(record: dict[str, Any], part: str) -> list[str]:
    name, classes = record["record"], record.get("classes", [])
    if part == WORDING:
        flags = [f"{flag}:{'yes' if flag in classes else 'no'}" for flag in FLAGS if name == "pay"]
        return [f"{group}:{value}" for group, value in zip(_GROUPS[name], classes, strict=False)] + flags
    if name == "term" and part in TIMED:
        return [f"runs_from:{classes[0] if classes else 'none'}"]
    if part == "forum":
        return [f"seat:{classes[0] if classes else 'none'}"]
    return [f"period:{classes[0]}"] if name == "rate" else []


def _item_rows(records: list[dict[str, Any]]) -> Iterator[Mark]:
    """An item's wording reaches over its own parts. A merged cell, which several items share, is left out."""
    items = [[(start, end) for _, start, end in record["parts"]] for record in records if record["record"] == "item"]
    uses = Counter(place for places in items for place in places)
    for places in items:
        if own := sorted(place for place in places if uses[place] == 1):
            yield Mark(f"item.{WORDING}", own[0][0], own[-1][1])


def part_of(mark: Mark) -> str:
    """The label without its classes."""
    return mark.label.partition(" ")[0]


def marked_parts(example: Example, *parts: str) -> list[Mark]:
    return [mark for mark in example.marks if part_of(mark) in parts]


def deal_targets(example: Example, view: View) -> dict[str, list[Target]]:
    """For each of the deal's tasks, at the view's offsets."""
    facts = example.facts or ()
    basis = [fact for fact in facts if fact.startswith("price_basis:")]
    targets = {WORDINGS: [], PARTS: [], TERMS: [], DOCUMENT: [Target(OPENING, 0, 1, facts)] if facts else []}
    totals = [mark._replace(label=PRICE) for mark in example.marked({"total_in_figures", "total_in_words"})]
    for mark in [*totals, *filter(example.is_of_record, example.marks)]:
        label, *classes = mark.label.split()
        record, part = label.split(".")
        start, end = view.trimmed(*view.from_original(mark.start, mark.end))
        if start < end and record != OUTSIDER:
            task = WORDINGS if part == WORDING else TERMS if record in SINGLE_VALUES else PARTS
            targets[task].append(Target(label, start, end, (*classes, *(basis if label in TELLS_PRICE_BASIS else ()))))
    return targets
