"""What was bought: the rows of the tables of goods or, where there is none, what sentences say."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from qiyao.contracts.deal.columns import UNIT, Columns
from qiyao.contracts.deal.found import FoundItem
from qiyao.contracts.deal.prose_items import items_in_prose
from qiyao.contracts.deal.reading import Reading
from qiyao.contracts.deal.rows import FIGURE, SUMMARY, Row
from qiyao.contracts.deal.sums import confirmed, items_by_arithmetic, multiplies
from qiyao.contracts.deal.tables import find_tables
from qiyao.document import View
from qiyao.values import myriads, parse_amount, parse_number, parse_rate

_NOTHING = re.compile(r"[-—/\\无略]*|同上|〃")
_HEADED_UNIT = re.compile(rf"[(/]({UNIT})\)?$|({UNIT})数?$")
_SCALED_TABLE = re.compile(r"(?:单位[:为 ]*(?:人民币)?万元|\(万元\))[^\n]{0,12}\n[^\n]*\n[^\n]*$")


def find_items(reading: Reading) -> tuple[FoundItem, ...]:
    found = find_tables(reading.view, reading.document.tables)
    tables = [list(_items(columns, rows, reading)) for columns, rows in found]
    tables = [table for table in tables if _holds_goods(table, reading)]
    if any(item.unit_price or item.amount for table in tables for item in table):
        # Beside a priced table, one without prices is a list of parts or a delivery plan.
        tables = [table for table in tables if any(item.unit_price or item.amount for item in table)]
    items: list[FoundItem] = []
    earlier: set[object] = set()  # an annex may repeat the table
    for table in tables:
        items += [item for item in table if (item.name, item.quantity, item.amount) not in earlier]
        earlier |= {(item.name, item.quantity, item.amount) for item in table}
    if items and all(multiplies(item.quantity, item.unit_price, item.amount) for item in items):
        return tuple(items)
    multiplied = list(items_by_arithmetic(reading))
    return tuple([_mended(item, multiplied) for item in items] or multiplied or items_in_prose(reading))


def _holds_goods(table: list[FoundItem], reading: Reading) -> bool:
    """A flat's furniture or a list of drawings has quantities too, but no prices, and the network names none of it."""
    if any(item.unit_price or (item.amount and item.amount > 99) for item in table):
        return True
    return bool(table and reading.subjects_between(*reading.view.from_original(table[0].start, table[-1].end)))


def _mended(item: FoundItem, multiplied: list[FoundItem]) -> FoundItem:
    """A header of two rows, or one that lacks a column, misplaces figures. Three that multiply out are right."""
    index = bisect_left(multiplied, item.start, key=lambda other: other.start)
    if (
        multiplies(item.quantity, item.unit_price, item.amount)
        or index == len(multiplied)
        or multiplied[index].start >= item.end
    ):
        return item
    better = multiplied[index]
    ratio = item.amount / better.amount if item.amount and better.amount else 0
    is_scaled = ratio == 10_000 or (1 < ratio < 1.18 and item.unit_price == better.unit_price)  # in 万元, or with tax
    return (
        item
        if is_scaled
        else replace(item, quantity=better.quantity, unit_price=better.unit_price, amount=better.amount)
    )


def _with_found_names(columns: Columns, rows: list[Row], reading: Reading) -> Columns:
    """The names stand in the headed column, unless the network found them all in another."""
    subjects = reading.subjects_between(rows[0][0].start, max(cell.end for cell in rows[-1]))
    counts = [sum(cell.text in subjects for cell in column) for column in zip(*rows, strict=True)]
    if counts[columns.places["name"]] or 2 * max(counts) <= len(rows):
        return columns
    place = counts.index(max(counts))
    return Columns(columns.headings, {r: p for r, p in columns.places.items() if p != place} | {"name": place})


def _items(columns: Columns, rows: list[Row], reading: Reading) -> Iterator[FoundItem]:
    view = reading.view
    numbers = [[parse_number(f[1]) if (f := FIGURE.fullmatch(cell.text)) else None for cell in row] for row in rows[:8]]
    columns = confirmed(_with_found_names(columns, rows, reading), numbers)
    above = view.text[max(rows[0][0].start - 300, 0) : rows[0][0].start]
    name = None
    for row in rows:
        if not any(SUMMARY.match(cell.text) for cell in row[: columns.places["name"] + 1]):
            cells = _Cells(columns, row, view, scaled=bool(_SCALED_TABLE.search(above)))
            # A merged cell names several rows.
            if name := cells.quote("name") or (name if cells.figure("quantity") else None):
                yield cells.item(name)


class _Cells:
    def __init__(self, columns: Columns, row: Row, view: View, scaled: bool) -> None:
        self._columns, self._row, self._view, self._scaled = columns, row, view, scaled

    def item(self, name: str) -> FoundItem:
        filled = [cell for cell in self._row if cell.text]
        start, end = self._view.to_original(*self._view.trimmed(filled[0].start, filled[-1].end))
        quantity, amount = self.figure("quantity"), self._money("amount")
        count = parse_number(quantity[1]) if quantity else None
        return FoundItem(
            name=name,
            model=self.quote("model"),
            unit=self.quote("unit") or self._unit(),
            quantity=myriads(count) if count and quantity and (quantity[2] or "").startswith("万") else count,
            unit_price=self._money("unit_price"),
            amount=None if amount is None else parse_amount(f"{amount:f}"),
            tax_rate=parse_rate(self._text("tax_rate") + "%" * self._text("tax_rate").isdigit()),
            start=start,
            end=end,
        )

    def _text(self, role: str) -> str:
        return self._row[self._columns.places[role]].text if role in self._columns.places else ""

    def quote(self, role: str) -> str | None:
        if _NOTHING.fullmatch(self._text(role)):
            return None
        return self._view.quote(*self._row[self._columns.places[role]][:2])

    def figure(self, role: str) -> re.Match[str] | None:
        return FIGURE.fullmatch(self._text(role))

    def _money(self, role: str) -> Decimal | None:
        if not (figure := self.figure(role)) or (number := parse_number(figure[1])) is None:
            return None
        stated = figure[2] or self._columns.heading(role)
        in_myriads = "万元" in stated or stated == "万" or (self._scaled and "元" not in stated)
        return myriads(number) if in_myriads else number

    def _unit(self) -> str | None:
        if (quantity := self.figure("quantity")) and (unit := (quantity[2] or "").removeprefix("万")):
            end = self._row[self._columns.places["quantity"]].end
            return self._view.quote(end - len(unit), end)
        headed = _HEADED_UNIT.search(self._columns.heading("quantity"))
        return headed[1] or headed[2] if headed else None
