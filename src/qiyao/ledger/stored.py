"""A contract as the ledger keeps it, and back. Rules run again on the way back, so they see people's corrections."""

import json
import zlib
from decimal import Decimal
from typing import Any

import numpy as np

from qiyao.contracts.contract import Contract, Field, Span
from qiyao.contracts.deal import Reading
from qiyao.contracts.labels import ELEMENTS, TERMS
from qiyao.contracts.records import Term, json_value
from qiyao.contracts.understanding import understood
from qiyao.document import Document, View
from qiyao.ledger.store import to_text
from qiyao.values import Duration, parse_date

Decisions = dict[str, Any]
"""By key. For a field or a term, the list of its answers as `answer_of` gives them."""

_FLOATS, _GLYPH_COLUMNS = "<f4", 6


def answer_of(found: Field[Any] | Term) -> dict[str, Any]:
    """A typed answer has no place in the text: its `text` is empty."""
    currency = {"currency": found.currency} if isinstance(found, Field) and found.currency else {}
    return {"value": json_value(found.value), "text": found.text, "start": found.start, "end": found.end, **currency}


def pack(contract: Contract) -> tuple[str, bytes | None]:
    document = contract.document or Document(contract.text)
    record = {name: getattr(contract, name) for name in ("source", "status", "problems", "text", "buyer")}
    record["has_revisions"] = document.has_revisions
    record["fields"] = [{"label": field.label, "score": field.score, **answer_of(field)} for field in contract.fields]
    for name in "elements", "clauses":
        record[name] = [[span.label, span.start, span.end, span.score] for span in getattr(contract, name)]
    return to_text(record), None if document.glyphs is None else zlib.compress(
        document.glyphs.astype(_FLOATS).tobytes()
    )


def unpack(packed: str, glyphs: bytes | None, decisions: Decisions) -> Contract:
    record = json.loads(packed)
    placed = None if glyphs is None else np.frombuffer(zlib.decompress(glyphs), _FLOATS).reshape(-1, _GLYPH_COLUMNS)
    document = Document(record["text"], placed, tuple(record["problems"]), record["has_revisions"])
    decided = {
        key: [_still_placed(a, document) for a in answers]
        for key, answers in decisions.items()
        if key in ELEMENTS | TERMS
    }
    overruled = decided.keys() & ELEMENTS
    answers = [field for field in record["fields"] if field["label"] not in overruled]
    answers += [{"label": label, "score": 1.0, **answer} for label in ELEMENTS for answer in decided.get(label, ())]
    order = {label: place for place, label in enumerate(ELEMENTS)}
    contract = Contract(
        record["source"],
        record["status"],
        document.problems,
        document.text,
        decisions.get("buyer", record["buyer"]),
        tuple(_field(answer, document) for answer in sorted(answers, key=lambda a: order.get(a["label"], len(order)))),
        tuple(Span.within(document, *span) for span in record["elements"]),
        tuple(Span.within(document, *span) for span in record["clauses"]),
        document=document,
    )
    terms = {label: _term(label, next(iter(decided[label]), None)) for label in TERMS if label in decided}
    return understood(Reading(contract, document, View(document.text)), terms)


def _still_placed(answer: dict[str, Any], document: Document) -> dict[str, Any]:
    """A newer reader may give another text. The value that a person decided stays, without its place."""
    is_there = document.text[answer["start"] : answer["end"]] == answer["text"]
    return answer if is_there else answer | {"text": "", "start": 0, "end": 0}


def _field(answer: dict[str, Any], document: Document) -> Field[Any]:
    span = Span.within(document, answer["label"], answer["start"], answer["end"], answer["score"])
    value = typed(span.label, answer["value"]) if span.label in ELEMENTS else answer["value"]
    return Field(**vars(span), value=value, currency=answer.get("currency"))


def _term(label: str, answer: dict[str, Any] | None) -> Term | None:
    return Term(typed(label, answer["value"]), answer["text"], answer["start"], answer["end"]) if answer else None


def typed(label: str, value: Any) -> Any:
    if isinstance(value, dict):
        return Duration(**value)
    if isinstance(value, str) and label.endswith(("_date", "_deadline")):
        return parse_date(value)
    return (
        Decimal(value)
        if isinstance(value, str) and label.startswith(("total", "tax_rate", "tax_amount", "net"))
        else value
    )
