"""One entry as the review page shows it. All wording is settled here, so that the page only lays it out."""

from typing import Any

from qiyao.contracts.contract import Field
from qiyao.contracts.labels import ELEMENTS, PARTY_LABELS, SIDE_NAMES, SIDES, TERMS
from qiyao.contracts.records import Term
from qiyao.exports.cells import label_name
from qiyao.exports.sheets import ITEMS, PAYMENTS, SEVERITIES, Sheet
from qiyao.ledger.entry import COLUMN_PREFIX, EVENT_DATES, STANDINGS, Entry
from qiyao.ledger.review import ACTIONS, CHOICES, key_name, shown
from qiyao.ledger.store import Ledger, setting


def review_sheet(ledger: Ledger, entry: Entry) -> dict[str, Any]:
    groups = {
        "合同": [*(label for label in ELEMENTS if label not in PARTY_LABELS), "buyer"],
        **{SIDE_NAMES[side]: [label for label, own in PARTY_LABELS.items() if own[0] == side] for side in SIDES},
        "其他约定（按规则读取）": list(TERMS),
        "履行": ["standing", "parent", *EVENT_DATES, *(COLUMN_PREFIX + name for name in setting(ledger, "columns"))],
    }
    history = ledger.execute("SELECT * FROM history WHERE contract = ? ORDER BY rowid DESC LIMIT 200", [entry.id])
    return {
        **{name: getattr(entry, name) for name in ("id", "revision", "source", "problems", "text")},
        "title": shown("title", entry, entry.decisions) or entry.source,
        "groups": [{"name": name, "rows": [_row(key, entry) for key in keys]} for name, keys in groups.items()],
        "clauses": [{"name": label_name(c.label), "start": c.start, "end": c.end} for c in entry.clauses],
        "findings": [
            {"severity": f.severity, "level": SEVERITIES[f.severity], "message": f.message, "provision": f.provision}
            | {"places": [_place(entry, *span) for span in f.spans]}
            for f in entry.findings
        ],
        "tables": [_table(sheet, entry) for sheet in (ITEMS, PAYMENTS)],
        "history": [dict(row) | {"name": key_name(row["key"]), "action": ACTIONS[row["action"]]} for row in history],
    }


def _place(entry: Entry, start: int, end: int) -> dict[str, Any]:
    return {"start": start, "end": end, "boxes": entry.document.boxes(start, end) if entry.document else ()}


def _row(key: str, entry: Entry) -> dict[str, Any]:
    """A column of the user's shows what their model read under its name, until someone types over it."""
    is_read_column = key.startswith(COLUMN_PREFIX) and key not in entry.decisions
    fields = entry.answers(key.removeprefix(COLUMN_PREFIX) if is_read_column else key)
    answers: list[Field[Any] | Term] = [*fields, *filter(None, [entry.terms.get(key)])]
    computed = {"standing": STANDINGS[entry.standing], "parent": str(entry.parent or "")}
    return {
        "key": key,
        "name": key_name(key),
        "value": computed.get(key) or shown(key, entry, entry.decisions),
        "doubtful": any(field.doubtful for field in fields),
        "decided": key in entry.decisions,
        "is_read": key in ELEMENTS or key in TERMS or key == "buyer" or bool(fields),
        "choices": list(CHOICES.get(key, {}).values()),
        "places": [_place(entry, answer.start, answer.end) for answer in answers if answer.text],
    }


def _table(sheet: Sheet, entry: Entry) -> dict[str, Any]:
    rows = [
        {"cells": [cell.readable for cell in row.cells[:-1]], "places": [_place(entry, *row.span)] if row.span else []}
        for row in sheet.rows(entry)
    ]
    return {"name": sheet.name, "headers": list(sheet.widths)[:-1], "rows": rows}
