"""One entry as the review page shows it. All wording is settled here, so that the page only lays it out."""

from dataclasses import dataclass, field, replace
from typing import Any

from qiyao.contracts.field import Field
from qiyao.contracts.finding import SEVERITIES, Finding
from qiyao.contracts.labels import chinese_name
from qiyao.contracts.records import RECORD_TYPES, Record
from qiyao.document import Box
from qiyao.exports.cells import cell_of, part_cell, shown_value
from qiyao.ledger.editing import NEW
from qiyao.ledger.entry import Entry
from qiyao.ledger.history import ShownChange, shown_change, shown_record
from qiyao.ledger.ledger import Ledger
from qiyao.schema.specs import SIDE_NAMES, SPECS, Spec
from qiyao.schema.types import Choice


@dataclass(frozen=True)
class TextPlace:
    start: int
    end: int
    boxes: tuple[Box, ...]


@dataclass(frozen=True)
class Row:
    key: str
    name: str
    value: str
    doubtful: bool = False
    decided: bool = False
    is_read: bool = True
    """Else only a person can know it."""
    choices: list[str] = field(default_factory=list)
    example: str = ""
    places: list[TextPlace] = field(default_factory=list)
    is_record: bool = False
    parts: list["Row"] = field(default_factory=list)
    """Of an item or a payment, unless a person has removed it."""


@dataclass(frozen=True)
class Group:
    name: str
    rows: list[Row]


@dataclass(frozen=True)
class ShownClause:
    name: str
    start: int
    end: int


@dataclass(frozen=True)
class ShownFinding:
    key: str
    severity: str
    level: str
    message: str
    provision: str | None
    dismissed: bool
    places: list[TextPlace]


@dataclass(frozen=True)
class ReviewSheet:
    id: int
    revision: int
    source: str
    problems: tuple[str, ...]
    text: str
    title: str
    groups: list[Group]
    clauses: list[ShownClause]
    findings: list[ShownFinding]
    history: list[ShownChange]


def review_sheet(ledger: Ledger, entry: Entry) -> ReviewSheet:
    return ReviewSheet(
        entry.id,
        entry.revision,
        entry.source,
        entry.problems,
        entry.text,
        cell_of(entry.title).readable or entry.source,
        _groups(entry, ledger.settings.own_fields),
        [ShownClause(chinese_name(clause.label), clause.start, clause.end) for clause in entry.clauses],
        [_finding(finding, entry) for finding in entry.findings],
        [shown_change(row) for row in ledger.history(entry.id)],
    )


def _groups(entry: Entry, own_fields: list[Spec]) -> list[Group]:
    def group(name: str, specs: list[Spec]) -> Group:
        return Group(name, [_field_row(spec, entry) for spec in specs])

    def common(*groups: str) -> list[Spec]:
        return [spec for spec in SPECS.values() if spec.group in groups and not spec.side]

    return [
        group("合同", common("document", "element", "role")),
        *(group(name, [spec for spec in SPECS.values() if spec.side == side]) for side, name in SIDE_NAMES.items()),
        *(Group(kind.chinese, _record_rows(kind, entry)) for kind in RECORD_TYPES.values()),
        group("其他约定", common("term", "reference")),
        group("履行", common("performance") + own_fields),
    ]


def _places(entry: Entry, *ranges: tuple[int, int]) -> list[TextPlace]:
    return [TextPlace(start, end, entry.document.boxes(start, end)) for start, end in ranges if start < end]


def _editable(key: str, spec: Spec, fields: list[Field[Any]], entry: Entry) -> Row:
    cell, is_one_choice = cell_of(*fields), isinstance(spec.type, Choice) and not spec.several
    currency = next((field.currency for field in fields if field.currency not in (None, "CNY")), None)
    return Row(
        key,
        spec.chinese,
        f"{currency} {cell.readable}" if currency else cell.readable,
        cell.doubtful,
        choices=[option.chinese for option in spec.type.options]
        if isinstance(spec.type, Choice) and is_one_choice
        else [],
        example=spec.type.example,
        places=_places(entry, *((field.start, field.end) for field in fields)),
    )


def _field_row(spec: Spec, entry: Entry) -> Row:
    fields = entry.answers(spec.key)
    row = _editable(spec.key, spec, fields, entry)
    inferred = {"standing": entry.standing, "parent": entry.parent}.get(spec.key)
    is_read = spec.group not in ("performance", "own") or any(field.origin != "person" for field in fields)
    return replace(
        row, value=row.value or shown_value(spec, inferred), decided=spec.key in entry.decided, is_read=is_read
    )


def _record_rows(kind: type[Record], entry: Entry) -> list[Row]:
    """The records, then those that a person removed, then a row to add one."""
    records = [record for record in entry.records if record.group == kind.group]
    rows = [_record_row(record, number, entry) for number, record in enumerate(records, 1)]
    kept = {record.key for record in records}
    removed = [key for key in entry.decided if key.startswith(f"{kind.group}/") and key not in kept]
    first = next(iter(kind.parts.values()))
    adder = replace(_editable(f"{kind.group}/{NEW}/{first.label}", first, [], entry), name="＋ 添加一行", is_read=False)
    return [*rows, *(Row(key, "已删除的一行", "", decided=True, is_record=True) for key in removed), adder]


def _record_row(record: Record, number: int, entry: Entry) -> Row:
    parts = []
    for label, spec in record.parts.items():
        row = _editable(f"{record.key}/{label}", spec, [record.fields[label]] if label in record.fields else [], entry)
        cell = part_cell(record, label)
        parts.append(replace(row, value=cell.readable, doubtful=cell.doubtful, decided=label in record.decided))
    return Row(
        record.key,
        f"第 {number} 行",
        shown_record(type(record), record.values_to_json()),
        record.doubtful,
        record.key in entry.decided,
        places=_places(entry, (record.start, record.end)),
        is_record=True,
        parts=parts,
    )


def _finding(finding: Finding, entry: Entry) -> ShownFinding:
    return ShownFinding(
        finding.key,
        finding.severity,
        SEVERITIES[finding.severity],
        finding.message,
        finding.provision,
        finding.status == "dismissed",
        _places(entry, *finding.spans),
    )
