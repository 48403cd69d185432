"""Readings and decisions as the JSON that the ledger stores, and back."""

import json
import zlib
from decimal import Decimal
from typing import Any

import numpy as np

from qiyao.contracts.contract import Contract
from qiyao.contracts.field import Field, Span
from qiyao.contracts.records import RECORD_TYPES, Record
from qiyao.document import Cell, Document, Erasure
from qiyao.schema.specs import Spec, spec_for
from qiyao.schema.types import json_value

Json = dict[str, Any]

_FLOATS, _GLYPH_COLUMNS = "<f4", 6
_MOST_FEN = 2**63 - 1
_OPTIONAL = ("currency", "derived", "runs_from")


def storable(text: str) -> str:
    """A lone surrogate, which SQLite refuses, becomes `?`. Offsets hold."""
    return text.encode(errors="replace").decode()


def in_fen(amount: Decimal) -> int:
    """Cut to what an integer of SQLite holds, which only a misreading could exceed."""
    return max(min(int(amount * 100), _MOST_FEN), -_MOST_FEN)


def from_fen(fen: float) -> Decimal:
    return Decimal(round(fen)).scaleb(-2)


def to_text(content: Any) -> str:
    return storable(json.dumps(content, ensure_ascii=False, separators=(",", ":")))


def encode_reading(contract: Contract) -> tuple[str, str, bytes | None]:
    """The text, the JSON and the glyphs."""
    document = contract.document
    content = {
        "source": contract.source,
        "part": contract.part,
        "status": contract.status,
        "problems": contract.problems,
        "values": [[value.spec.key, _encode_field(value)] for value in contract.values],
        "records": [[record.group, _encode_record(record)] for record in contract.records],
        "elements": [[span.label, span.start, span.end, span.score] for span in contract.elements],
        "clauses": [[span.label, span.start, span.end, span.score] for span in contract.clauses],
        "misses": [[span.label, span.start, span.end, span.score] for span in contract.misses],
        "has_revisions": document.has_revisions,
        "tables": document.tables,
        "erasures": document.erasures,
    }
    glyphs = None if document.glyphs is None else zlib.compress(document.glyphs.astype(_FLOATS).tobytes())
    return storable(document.text), to_text(content), glyphs


def decode_reading(text: str, stored: str, glyphs: bytes | None) -> Contract:
    content = json.loads(stored)
    tables = content["tables"]
    document = Document(
        text,
        None if glyphs is None else np.frombuffer(zlib.decompress(glyphs), _FLOATS).reshape(-1, _GLYPH_COLUMNS),
        tuple(content["problems"]),
        content["has_revisions"],
        None if tables is None else tuple(tuple(tuple(Cell(*c) for c in row) for row in table) for table in tables),
        tuple(Erasure(*erasure) for erasure in content["erasures"]),
    )
    return Contract(
        content["source"],
        content["status"],
        document.problems,
        document,
        content["part"],
        tuple(_decode_field(spec_for(key), value, document) for key, value in content["values"]),
        tuple(_decode_record(group, record, document) for group, record in content["records"]),
        tuple(Span.within(document, *span) for span in content["elements"]),
        tuple(Span.within(document, *span) for span in content["clauses"]),
        tuple(Span.within(document, *span) for span in content.get("misses", ())),
    )


def encode_decided_fields(fields: list[Field[Any]]) -> list[Json]:
    """A decision keeps its words, so that they can be found in a later reading's text."""
    return [_encode_field(field) | {"text": field.text} for field in fields]


def decode_decided_fields(key: str, stored: list[Json], document: Document) -> list[Field[Any]]:
    return [_decode_field(spec_for(key), field | _place_now(field, document), document) for field in stored]


def encode_decided_record(record: Record, document: Document) -> Json:
    fields = dict(zip(record.fields, encode_decided_fields(list(record.fields.values())), strict=True))
    return _encode_record(record) | {"text": document.text[record.start : record.end], "fields": fields}


def decode_decided_record(group: str, stored: Json, document: Document) -> Record:
    fields = {label: field | _place_now(field, document) for label, field in stored["fields"].items()}
    return _decode_record(group, stored | _place_now(stored, document) | {"fields": fields}, document)


def _place_now(stored: Json, document: Document) -> Json:
    """A newer reader may give another text. The words are then looked for, and have no place unless they stand once."""
    words, start = stored["text"], stored["start"]
    if not document.text.startswith(words, start):
        start = document.text.find(words) if document.text.count(words) == 1 else -1
    return {"start": start, "end": start + len(words)} if words and start >= 0 else {"start": 0, "end": 0}


def _encode_field(field: Field[Any]) -> Json:
    stored = {"value": json_value(field.value), "start": field.start, "end": field.end}
    optional = {name: getattr(field, name) for name in _OPTIONAL if getattr(field, name)}
    return stored | {"score": field.score, "origin": field.origin} | optional


def _decode_field(spec: Spec, stored: Json, document: Document) -> Field[Any]:
    value = None if stored["value"] is None else spec.type.from_json(stored["value"])
    evidence = Span.within(document, spec.label, stored["start"], stored["end"], stored["score"])
    return Field.of(
        spec, value, evidence, stored["origin"], **{name: stored[name] for name in _OPTIONAL if name in stored}
    )


def _encode_record(record: Record) -> Json:
    fields = {label: _encode_field(field) for label, field in record.fields.items()}
    return {"id": record.id, "start": record.start, "end": record.end, "fields": fields}


def _decode_record(group: str, stored: Json, document: Document) -> Record:
    kind = RECORD_TYPES[group]
    fields = {label: _decode_field(kind.parts[label], field, document) for label, field in stored["fields"].items()}
    return kind(stored["id"], fields, stored["start"], stored["end"])
