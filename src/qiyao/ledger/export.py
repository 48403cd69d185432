"""The ledger as a file: for a clerk, or as training data."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from qiyao.contracts.labels import ELEMENTS
from qiyao.exports.cells import COLUMNS, Cell, Column, cell_of
from qiyao.exports.files import export, write_records
from qiyao.ledger.entry import DIRECTIONS, EVENT_DATES, STANDINGS, Entry, all_entries, load_entry
from qiyao.ledger.store import Ledger, setting, snapshot
from qiyao.values import parse_amount

_LEADING = [
    Column("台账号", 8, lambda entry: Cell(entry.id)),
    Column("合同状态", 12, lambda entry: Cell(STANDINGS[entry.standing])),
    Column("关联合同", 10, lambda entry: Cell(entry.parent)),
    Column("我方", 32, lambda e: cell_of((e.party_a if e.our_side == "A" else e.party_b).name if e.our_side else None)),
    Column("对方", 32, lambda entry: cell_of(entry.counterparty and entry.counterparty.name)),
    Column("收付", 8, lambda entry: Cell(DIRECTIONS.get(entry.direction))),
    Column("计入金额", 18, lambda entry: cell_of(entry.total if entry.standing == "active" else None)),
]


def _own_column(name: str) -> Column:
    def cell(entry: Entry) -> Cell:
        if name not in entry.columns:
            return cell_of(*entry.answers(name))
        text = entry.columns[name]
        amount = parse_amount(text) if text and name == "已付" else None
        return Cell(text if amount is None else amount)

    return Column(name, 16, cell)


def _event_date(key: str) -> Column:
    return Column(
        EVENT_DATES[key], 13, lambda e: Cell(date.fromisoformat(day) if (day := e.decisions.get(key)) else None)
    )


def export_ledger(ledger: Ledger, path: Path) -> Path:
    own = [*map(_own_column, setting(ledger, "columns")), *map(_event_date, EVENT_DATES)]
    with snapshot(ledger):
        return export(all_entries(ledger), path, [COLUMNS[0], *_LEADING, *COLUMNS[1:], *own])


def export_training(ledger: Ledger, path: Path) -> Path:
    with snapshot(ledger):
        return write_records(training_records(ledger), path)


def training_records(ledger: Ledger) -> Iterator[dict[str, Any]]:
    """`known` names the labels that a person decided. Of any other label, a record says nothing."""
    for (id,) in ledger.execute("SELECT DISTINCT contract FROM decisions ORDER BY contract").fetchall():
        entry = load_entry(ledger, id)
        known = [label for label in entry.decisions if label in ELEMENTS and all(f.text for f in entry.answers(label))]
        fields = [field for label in known for field in entry.answers(label)]
        elements = [{"label": field.label, "start": field.start, "end": field.end} for field in fields]
        if known:
            record = {"id": str(id), "text": entry.text, "buyer": entry.decisions.get("buyer")}
            yield record | {"elements": elements, "clauses": [], "known": known}
