"""A table's rows as values, and each row as the reading of a contract that has no file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from qiyao.contracts.contract import Contract
from qiyao.contracts.decisions import in_table_order
from qiyao.contracts.field import Field, nowhere
from qiyao.document import bare
from qiyao.errors import InvalidValueError
from qiyao.ledger.importing import cells
from qiyao.ledger.importing.columns import IGNORED, OWN, Column, Layout, decision_key
from qiyao.ledger.importing.table import Sheet
from qiyao.ledger.names import Names
from qiyao.ledger.storage.settings import Settings
from qiyao.ledger.typed_values import check_fits
from qiyao.schema.specs import SPECS
from qiyao.schema.types import Date

_IS_SUM = re.compile(
    "(?:本[页月年]|[0-9]+[年月]度?)?(?:[合小总累共]计|总额|汇总)(?:金额|[0-9]+[份项笔])?|(?:SUB|GRAND)?TOTAL"
)
_IS_FOOTNOTE = re.compile(r"\s*(?:制表|填表|审核|复核|注|备注|说明|[导打][出印]).{0,3}[:：]")
_AMOUNTS = "total_in_figures", "paid", "amount", "received"
_IDENTIFYING = "contract_number", "title", "party_a_name", "party_b_name", "counterparty", "supplier", "customer"


@dataclass
class TableRow:
    sheet: str
    number: int
    written: str
    """Each header with its cell, a line for each."""
    values: dict[str, Any] = field(default_factory=dict)
    """By the target of each column, or by the key of an own column."""
    problems: list[str] = field(default_factory=list)

    @property
    def is_identified(self) -> bool:
        return any(key in self.values for key in _IDENTIFYING)


def read_rows(sheet: Sheet, layout: Layout) -> Iterator[TableRow]:
    """Without sums, footnotes and repeats of the header."""
    width, headers = len(layout.columns), [bare(column.header) for column in layout.columns]
    body = [row for row in sheet.rows if row.number > layout.header.number]
    orders = [cells.day_order(row.cells[index] for row in body if index < len(row.cells)) for index in range(width)]
    for number, written in body:
        filled = [cell for cell in written if cell]
        is_sum = any(_IS_SUM.fullmatch(bare(cell)) for cell in filled[:2])
        if is_sum or _IS_FOOTNOTE.match(filled[0]) or list(map(bare, written[:width])) == headers[: len(written)]:
            continue
        pairs = [
            (column, cell) for column, cell in zip(layout.columns, written, strict=False) if not cells.is_blank(cell)
        ]
        row = TableRow(
            sheet.name,
            number,
            "".join(f"{column.header}：{cell}\n" for column, cell in pairs if column.target != IGNORED),
        )
        if any(written[width:]) and not sheet.name:
            row.problems.append("比表头多出几列：单元格里的逗号可能没有加引号")
            pairs = []
        elif len(filled) == 1:
            row.problems.append(f"只有一格“{filled[0][:40]}”，像是小标题或附注")
            pairs = []
        for column, cell in pairs:
            try:
                _read_cell(row.values, column, cell, orders[column.number - 1])
            except InvalidValueError as error:
                row.problems.append(f"“{column.header}”列的“{cell[:40]}”{error}")
        if row.values or row.problems:
            yield row


def _read_cell(values: dict[str, Any], column: Column, cell: str, order: cells.DayOrder | None) -> None:
    target = column.target
    readers = {"contract_number": cells.read_number, "direction": cells.read_direction, "currency": cells.read_currency}
    if target in _AMOUNTS:
        values[target], currency = cells.read_amount(cell, column)
        if currency:
            values.setdefault("currency", currency)
    elif target == "term":
        values["start_date"], values["end_date"] = cells.read_term(cell, order)
    elif target in readers:
        values[target] = readers[target](cell)
    elif target == "date" or (target in SPECS and isinstance(SPECS[target].type, Date)):
        day = cells.read_date(cell, order)
        if not isinstance(day, date) and target not in ("signing_date", "start_date", "end_date"):
            raise InvalidValueError("没有写明是哪一天")
        values[target] = day
    elif target in SPECS:
        values[target] = check_fits(SPECS[target], cell)
    elif target == "note":
        values[target] = f"{values.get(target, '')} {cell}".strip()
    elif target != IGNORED:
        values[decision_key(column)] = cell if target == OWN else " ".join(cell.split())


class RowReader:
    """Turns rows into readings. It writes out the short names that people keep, where just one company fits."""

    def __init__(self, file_name: str, settings: Settings, spellings: dict[str, str]) -> None:
        self._file_name, self._settings = file_name, settings
        self._spellings = {bare(name): name for name in settings.our_names} | spellings
        self._our_name = max(settings.our_names, key=lambda name: bare(name) in spellings, default=None)
        self._names = Names(self._spellings, settings.aliases)

    def reading(self, row: TableRow) -> Contract:
        values = {key: value for key, value in row.values.items() if key in SPECS and SPECS[key].group == "element"}
        values |= self._parties(row.values)
        fields = [
            Field.of(SPECS[key], value, nowhere(1.0), "person") for key, value in values.items() if value is not None
        ]
        currency = row.values.get("currency", "CNY")
        fields = [replace(field, currency=currency) if field.spec.has_currency else field for field in fields]
        source = " ".join(filter(None, (self._file_name, row.sheet, f"第 {row.number} 行")))
        return Contract(source, "ok", values=in_table_order(fields))

    def _parties(self, values: dict[str, Any]) -> dict[str, Any]:
        """Unless the table names 甲方 and 乙方, we are 甲方."""
        first, second = (self._full_name(values.get(key)) for key in ("party_a_name", "party_b_name"))
        supplier, customer = self._full_name(values.get("supplier")), self._full_name(values.get("customer"))
        if supplier and customer and not (first or second):
            return {"party_a_name": customer, "party_b_name": supplier, "buyer": "A"}
        if not (first and second):
            other = self._full_name(values.get("counterparty")) or supplier or customer or second or first
            ours = self._full_name(values.get("our_name")) or self._our_name
            first, second = other and ours, other
        direction = values.get("direction") or ("payable" if supplier else "receivable" if customer else None)
        is_first_ours = bare(second or "") not in self._settings.our_keys
        buyer = direction and ("A" if (direction == "payable") == is_first_ours else "B")
        return {"party_a_name": first, "party_b_name": second, "buyer": buyer}

    def _full_name(self, name: str | None) -> str | None:
        return name and self._spellings.get(self._names.match(name) or "", name)
