"""Rows of a table of items or of payments from which no record was read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from qiyao.contracts.checks.evidence import Place, Places, spans
from qiyao.contracts.prose import Reading
from qiyao.contracts.records import Item, Payment
from qiyao.document import GAP, HAN

_PRICE_HEADER = re.compile(r"价|金额|费[用(]|年费|小计|元/")
_QUANTITY_HEADER = re.compile("数量|实[发收]")
_PAYMENT_HEADER = re.compile("付[款费]|支付|期[次数]|款项")
_OF_OTHER_DEALS = re.compile("签[订约]|业绩|合同(?:编?号|名称|金额|额)")  # a bidder's list of references
_FIGURE = re.compile(
    r"[¥$]?(?=[0.,]*[1-9])[0-9][0-9,]*(?:\.[0-9]+)?(?![0-9,.、年月日天/-]).{0,4}"
)  # 1,200.00元, not 10月
_NO_RECORD = re.compile(
    "[合小总共]计|总[价金额]|大写|[实应]付|TOTAL"  # sums
    "|税[额金率]|原价|优惠|折扣|让利|抹零"  # what leads up to a sum
    "|备注|账号|邮编|电话|传真|[。:]"  # what follows the rows in the same grid
)
_MOST_ROWS_BETWEEN = 3  # such as a header's second line, or a heading over some rows


class _Table(NamedTuple):
    group: str
    width: int
    figure_columns: list[int]


def unread_rows(reading: Reading) -> Iterator[tuple[str, Place]]:
    """Each with its group of records. A table is known by its header, or by a row of it that was read as an item."""
    view, contract = reading.view, reading.contract
    read, items = Places(spans(*contract.records)), Places(spans(*contract.items))
    table, rows_between = None, 0
    for line in re.finditer(r"[^\n]*\S[^\n]*", view.text):
        cells = [cell.strip() for cell in re.split("\t" if "\t" in line[0] else f"[ {GAP}]", line[0])]
        place = view.to_original(*view.trimmed(*line.span()))
        if _is_header(cells):
            table, rows_between = _headed_by(cells), 0
        elif ("\t" in line[0] or len(cells) > 3) and items.overlap(place):
            table, rows_between = table or _Table(Item.group, len(cells), _figure_columns(cells)), 0
        elif table and _is_filled_row(cells, table):
            rows_between = 0
            if not read.overlap(place):
                yield table.group, place
        else:
            rows_between += 1
            if rows_between > _MOST_ROWS_BETWEEN or "。" in line[0] or "合计" in cells[0]:
                table = None


def _is_header(cells: list[str]) -> bool:
    row = "\t".join(cells)
    return len(cells) > 2 and bool(_PRICE_HEADER.search(row)) and not re.search("[0-9]{2}|[:。,]", row)


def _headed_by(cells: list[str]) -> _Table | None:
    row = "\t".join(cells)
    if _OF_OTHER_DEALS.search(row) and not _QUANTITY_HEADER.search(row):
        return None
    is_of_payments = _PAYMENT_HEADER.search(row) and not re.search("单价|数量", row)
    headers = [_PRICE_HEADER, re.compile("比例") if is_of_payments else _QUANTITY_HEADER]
    columns = [column for column, cell in enumerate(cells) if any(header.search(cell) for header in headers)]
    return _Table(Payment.group if is_of_payments else Item.group, len(cells), columns)


def _figure_columns(cells: list[str]) -> list[int]:
    """The first may only number the row."""
    return [column for column, cell in enumerate(cells) if column and _FIGURE.fullmatch(cell)]


def _is_filled_row(cells: list[str], table: _Table) -> bool:
    """It names something, and has a figure where the table wants one. Where cells were merged or lost, two figures."""
    if _NO_RECORD.search("\t".join(cells[:2])) or not any(re.search(f"[{HAN}A-Z]", cell) for cell in cells):
        return False
    figures = _figure_columns(cells)
    if len(cells) != table.width and len(figures) > 1:
        return 2 * len(cells) > table.width
    return abs(len(cells) - table.width) < 3 and bool(set(figures) & set(table.figure_columns))
