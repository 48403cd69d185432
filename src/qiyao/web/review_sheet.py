"""One entry as the review page shows it. All wording is settled here, so that the page only lays it out."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from qiyao.contracts.contract import Contract
from qiyao.contracts.field import Field, Span
from qiyao.contracts.filing.titles import type_of
from qiyao.contracts.filing.wording import name_for, payment_name
from qiyao.contracts.finding import SEVERITIES, Finding
from qiyao.contracts.labels import chinese_name
from qiyao.contracts.records import NEW, RECORD_TYPES, Item, Payment, Record
from qiyao.document import Box
from qiyao.exports.cells import cell_of, part_cell, shown_value
from qiyao.ledger.entry import Entry
from qiyao.ledger.history import ShownChange, shown_change, shown_record
from qiyao.ledger.ledger import Ledger
from qiyao.schema.specs import KINDS, SIDE_NAMES, SPECS, STANDINGS, Spec
from qiyao.schema.types import LEDGER_ID, Amount, Choice

_HEADINGS = {
    "document": "合同",
    "element": "合同",
    "role": "合同",
    "reference": "引用与变更",
    "performance": "履行",
    "own": "自定义列",
}
_OTHER_HEADING = "其他约定"
_ENTERED_GROUPS = "performance", "own"
_COMMON_RECORDS = Item, Payment
_LONGEST_QUOTE = 60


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
    kind: Literal["field", "record", "removed", "adder"] = "field"
    """A `record` is an item, a payment or the like. An `adder` has the parts of a record that a person may add."""
    called: str = ""
    """What this document calls the value, such as 归还本金 in a loan. An editor still starts with `value`."""
    doubtful: bool = False
    missed: str = ""
    """The words that seem to state it, where nothing was read from them."""
    decided: bool = False
    corrected: bool = False
    is_read: bool = True
    """Else only a person can know it."""
    is_optional: bool = False
    """It says nothing, and is shown only on request."""
    type: str = "text"
    """Chooses the editor: the name of the field's type, or `contract` for another contract of the ledger."""
    choices: list[str] = field(default_factory=list)
    several: bool = False
    currency: str | None = None
    """For an amount that has a currency of its own. `value` is without it."""
    unit: str = ""
    """The contract's currency, for an amount that follows it, unless that is yuan."""
    example: str = ""
    places: list[TextPlace] = field(default_factory=list)
    parts: list["Row"] = field(default_factory=list)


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
    standing: str
    standing_name: str
    parent_title: str
    """Of the contract that it belongs to."""
    is_blank: bool
    """Nothing was read, and nobody has entered anything that a contract says."""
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
        entry.standing,
        name_for(entry.standing, STANDINGS, type_of(entry)),
        _parent_title(ledger, entry),
        not any(field.spec.group == "element" for field in entry.values),
        _groups(entry, ledger.settings.own_fields),
        [ShownClause(chinese_name(clause.label), clause.start, clause.end) for clause in entry.clauses],
        [_finding(finding, entry) for finding in entry.findings],
        [shown_change(row) for row in ledger.history(entry.id)],
    )


def _parent_title(ledger: Ledger, entry: Entry) -> str:
    if not entry.parent:
        return ""
    family = ledger.family(entry.id, limit=0)
    relatives = family.contract, family.framework, *family.supplements
    return next((other.title or other.source for other in relatives if other and other.id == entry.parent), "")


def _groups(entry: Entry, own_fields: list[Spec]) -> list[Group]:
    """Every field and every kind of record has a place, whatever is added to the table of fields."""
    headings = "合同", *SIDE_NAMES.values(), *(kind.chinese for kind in RECORD_TYPES.values()), _OTHER_HEADING
    rows: dict[str, list[Row]] = {heading: [] for heading in headings}
    for spec in *SPECS.values(), *own_fields:
        heading = SIDE_NAMES[spec.side] if spec.side else _HEADINGS.get(spec.group, _OTHER_HEADING)
        rows.setdefault(heading, []).append(_field_row(spec, entry))
    for kind in RECORD_TYPES.values():
        rows[kind.chinese] += _record_rows(kind, entry)
    return [Group(*group) for group in rows.items()]


def text_places(contract: Contract, *ranges: tuple[int, int]) -> list[TextPlace]:
    return [TextPlace(start, end, contract.document.boxes(start, end)) for start, end in ranges if start < end]


def _editable(key: str, spec: Spec, fields: list[Field[Any]], entry: Entry) -> Row:
    cell = cell_of(*fields)
    currencies = [field.currency for field in (*fields, entry.total) if field and field.currency]
    currency = next(iter(currencies), entry.currency or "CNY")
    is_money = isinstance(spec.type, Amount) and not spec.has_currency and spec.group != "own"
    return Row(
        key,
        spec.chinese,
        cell.readable,
        doubtful=cell.doubtful,
        type="contract" if spec.type is LEDGER_ID else spec.type.name,
        choices=[option.chinese for option in spec.type.options] if isinstance(spec.type, Choice) else [],
        several=spec.several,
        currency=currency if spec.has_currency else None,
        unit=currency if is_money and currency != "CNY" else "",
        example=spec.type.example,
        places=text_places(entry, *((field.start, field.end) for field in fields)),
    )


def _field_row(spec: Spec, entry: Entry) -> Row:
    fields = entry.answers(spec.key)
    row = _editable(spec.key, spec, fields, entry)
    inferred = {"standing": entry.standing, "parent": entry.parent}.get(spec.key)
    is_read = spec.group not in _ENTERED_GROUPS or any(field.origin != "person" or field.doubtful for field in fields)
    is_decided = spec.key in entry.decided
    row = replace(
        row,
        value=row.value or shown_value(spec, inferred),
        called=_called(spec, entry),
        decided=is_decided,
        corrected=spec.key in entry.corrected,
        is_read=is_read,
        is_optional=is_read and not fields and not is_decided,
    )
    return _with_misses(row, entry.missed(spec.key), entry)


def _called(spec: Spec, entry: Entry) -> str:
    if spec.key == "standing":
        return name_for(entry.value("standing") or entry.standing, STANDINGS, type_of(entry))
    return name_for(kind, KINDS, type_of(entry)) if spec.key == "kind" and (kind := entry.value("kind")) else ""


def _with_misses(row: Row, misses: list[Span], entry: Entry) -> Row:
    if not misses:
        return row
    quoted = " ".join(misses[0].text.split())[:_LONGEST_QUOTE]
    more = f" 等 {len(misses)} 处" if len(misses) > 1 else ""
    places = text_places(entry, *((miss.start, miss.end) for miss in misses))
    missed = f"“{quoted}”{more}"
    return replace(row, doubtful=True, missed=missed, is_read=True, is_optional=False, places=places)


def _record_rows(kind: type[Record], entry: Entry) -> list[Row]:
    """The records, then those that a person removed, then a row to add one."""
    records = [record for record in entry.records if record.group == kind.group]
    rows = [_record_row(record, number, entry) for number, record in enumerate(records, 1)]
    adder_key = f"{kind.group}/{NEW}"
    kept = {adder_key, *(record.key for record in records)}
    removed = [key for key in entry.decided if key.startswith(f"{kind.group}/") and key not in kept]
    adder = Row(
        adder_key,
        f"添加{kind.chinese}",
        "",
        "adder",
        decided=adder_key in entry.decided,
        is_read=False,
        is_optional=not records and kind not in _COMMON_RECORDS,
        parts=[_editable(f"{adder_key}/{label}", spec, [], entry) for label, spec in kind.parts.items()],
    )
    adder = _with_misses(adder, entry.missed(kind.group), entry)
    return [*rows, *(Row(key, kind.chinese, "已删除的一行", "removed", decided=True) for key in removed), adder]


def _record_row(record: Record, number: int, entry: Entry) -> Row:
    parts = []
    for label, spec in record.parts.items():
        fields = [record.fields[label]] if label in record.fields else []
        row = _editable(f"{record.key}/{label}", spec, fields, entry)
        called = payment_name(entry, record) if isinstance(record, Payment) and label == "kind" else ""
        value = part_cell(record, label).readable
        parts.append(replace(row, value=value, called=called, decided=label in record.decided))
    return Row(
        record.key,
        f"{record.chinese} {number}",
        shown_record(type(record), record.values_to_json()),
        "record",
        doubtful=record.doubtful,
        decided=record.key in entry.decided,
        places=text_places(entry, (record.start, record.end)),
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
        text_places(entry, *finding.spans),
    )
