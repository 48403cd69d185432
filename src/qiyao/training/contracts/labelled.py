"""What a labelled contract should be read as, and which of a reading's values agree with that."""

import json
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any, NamedTuple

from qiyao.contracts.calibration import Calibration, curve_of
from qiyao.contracts.contract import Contract
from qiyao.contracts.deal import read_deal
from qiyao.contracts.elements.choosing import choose_fields
from qiyao.contracts.field import Span
from qiyao.contracts.labels import CLAUSES, ELEMENTS
from qiyao.contracts.records import RECORD_TYPES
from qiyao.document import Document, fold
from qiyao.runtime import Prediction
from qiyao.schema.specs import SPECS, party_label
from qiyao.training.contracts.records import deal_targets
from qiyao.training.corpus.example import Example
from qiyao.training.corpus.lines import read_records

Json = dict[str, Any]

_WHOLE = {
    "items": ("name", "quantity", "unit_price", "amount"),
    "payments": ("kind", "trigger", "days", "date", "share", "amount"),
    "rates": ("amount", "months", "from_date", "from_month"),
    "penalties": ("owed_by", "cause", "share", "amount", "per"),
}
"""What must all be right for a record to count. In any other group, every part must."""
_WITHOUT_VALUES = "renewal_period", "security_deposit", "performance_bond", "interest_rate"
"""The terms that `corpus/deals` does not label."""


class Comparison(NamedTuple):
    """Of one document, for one kind of reading."""

    curve: str
    wanted: int
    found: list[tuple[float, bool]]
    """Each one's score, and whether it is right."""


def as_labelled(example: Example) -> Contract:
    """The contract that follows if the network finds just the example's marks."""
    document = Document(example.text)
    marks = sorted(example.marks, key=lambda mark: mark.start)
    spans = [Span.within(document, *mark, 1.0) for mark in marks]
    elements, clauses = (tuple(span for span in spans if span.label in labels) for labels in (ELEMENTS, CLAUSES))
    values = tuple(choose_fields(list(elements), document.view))
    found = {
        task: [Prediction(*target[:3], 1.0, dict.fromkeys(target.classes, 1.0)) for target in targets]
        for task, targets in deal_targets(example, document.view).items()
    }
    return read_deal(Contract("", "ok", (), document, None, values, (), elements, clauses), found, Calibration())


def read_values(folder: Path) -> dict[str, Json]:
    """The labels of `corpus/deals`, by the name of each contract."""
    return {values["id"]: values for values in read_records(*sorted(folder.glob("*.jsonl")))}


def compare_deals(example: Example, values: Json, contract: Contract) -> Iterator[Comparison]:
    """Against the labelled `values` and, for what they leave out, against the example's records if it has any."""
    labelled = as_labelled(example) if example.facts else None
    expected: Json = {**(labelled.to_json() if labelled else {}), "items": [], "payments": [], **values}
    read = contract.to_json()
    for group, kind in RECORD_TYPES.items():
        if group in expected and not any(record.get("unsure") for record in expected[group]):
            keys = _WHOLE.get(group, tuple(kind.parts))
            wanted, found = (
                [tuple(_plain(r.get(key)) for key in keys) for r in side[group]] for side in (expected, read)
            )
            yield _compared(group, wanted, list(zip(found, (record["score"] for record in read[group]), strict=True)))
    yield from _compare_fields(example, values, labelled, contract)


def _compare_fields(
    example: Example, values: Json, labelled: Contract | None, contract: Contract
) -> Iterator[Comparison]:
    wanted, known = dict(values["terms"]), {key for key, spec in SPECS.items() if spec.group == "term"}
    known -= {"price_basis", *_WITHOUT_VALUES}
    if labelled:
        further = {
            "document_type",
            *_WITHOUT_VALUES,
            *(key for key, spec in SPECS.items() if spec.group == "reference"),
        }
        wanted |= {field.label: field.to_json()["value"] for field in labelled.values if field.label in further}
        roles = dict(fact.split(":") for fact in example.facts or () if fact.startswith("role_"))
        stated = {party_label(party.side, "role"): roles.get(f"role_{party.side}") for party in contract.parties}
        wanted |= {key: role for key, role in stated.items() if contract.answer(key)}
        known |= {"price_basis", *further, *stated}
    known -= {"derived_end_date", *values.get("unsure_terms", ())}
    for curve in sorted({curve_of(SPECS[key]) for key in known}):
        keys = {key for key in known if curve_of(SPECS[key]) == curve}
        found = [((f.label, _plain(f.to_json()["value"])), f.score) for f in contract.values if f.spec.key in keys]
        yield _compared(curve, [(key, _plain(value)) for key, value in wanted.items() if key in keys], found)


def _compared(curve: str, wanted: list[Any], found: list[tuple[Any, float]]) -> Comparison:
    unmatched, judged = Counter(wanted), []
    for key, score in sorted(found, key=lambda pair: -pair[1]):
        judged.append((score, unmatched[key] > 0))
        unmatched[key] -= 1
    return Comparison(curve, len(wanted), judged)


def _plain(value: Any) -> Any:
    """What two spellings of a JSON value share."""
    if not isinstance(value, str):
        return json.dumps(value, sort_keys=True)
    try:
        return Decimal(value)
    except InvalidOperation:
        return "".join(fold(value).split())
