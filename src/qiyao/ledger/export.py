"""The ledger as a file: for a clerk, or as training data."""

from collections.abc import Iterable, Iterator
from typing import Any

from qiyao.contracts.contract import Party
from qiyao.contracts.labels import ELEMENTS
from qiyao.exports.cells import Cell, cell_of
from qiyao.exports.columns import COLUMNS, FURTHER_PARTIES, Column, field_column
from qiyao.ledger.entry import Entry
from qiyao.ledger.overview import DIRECTIONS
from qiyao.ledger.storage.settings import Settings
from qiyao.schema.specs import EVENT_DATES, STANDINGS, Spec


def _name(party: Party | None) -> Cell:
    return cell_of(party.name if party else None)


def _direction(entry: Entry) -> Cell:
    return Cell(DIRECTIONS.get(entry.direction), bool(entry.direction) and cell_of(entry.answer("buyer")).doubtful)


_LEADING = [
    Column("台账号", 8, lambda entry: Cell(entry.id)),
    Column("合同状态", 12, lambda entry: Cell(STANDINGS[entry.standing])),
    Column("关联合同", 10, lambda entry: Cell(entry.parent)),
    Column("我方", 32, lambda entry: _name(entry.our_party)),
    Column("对方", 32, lambda entry: _name(entry.counterparty)),
    Column("收付", 8, _direction),
    Column("计入金额", 18, lambda entry: cell_of(entry.total if entry.standing == "active" else None)),
]


def ledger_columns(settings: Settings) -> list[Column]:
    own = map(field_column, [*settings.own_fields, *EVENT_DATES.values()])
    return [COLUMNS[0], *_LEADING, *COLUMNS[1:], *own, FURTHER_PARTIES]


def training_records(entries: Iterable[Entry], own_fields: list[Spec]) -> Iterator[dict[str, Any]]:
    """`known` names the labels that a person decided. Of any other label, a record says nothing.

    A value that was typed has no place in the text, and so teaches nothing.
    """
    learnable = [*ELEMENTS.values(), *(spec for spec in own_fields if spec.label not in ELEMENTS)]
    for entry in entries:
        decided = [spec for spec in learnable if spec.key in entry.decided]
        known = [spec for spec in decided if all(field.text for field in entry.answers(spec.key))]
        fields = [field for spec in known for field in entry.answers(spec.key)]
        if known:
            yield {
                "id": str(entry.id),
                "text": entry.text,
                "buyer": entry.buyer if "buyer" in entry.decided else None,
                "elements": [{"label": field.label, "start": field.start, "end": field.end} for field in fields],
                "clauses": [],
                "known": [spec.label for spec in known],
            }
