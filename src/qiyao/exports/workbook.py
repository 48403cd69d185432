"""The xlsx ledger: a sheet with a row for each contract, and the sheets that go into detail."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from functools import cache
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from qiyao.contracts.contract import Contract
from qiyao.exports.cells import TOTAL, Cell, Table
from qiyao.exports.columns import Column, file_cell
from qiyao.exports.sheets import Sheet
from qiyao.schema.types import Percent
from qiyao.values import YearMonth

_MOST_ROWS, _MOST_CHARACTERS = 1_048_576, 32_767
_SHADE = "#FFF2CC"
_CUT = "……（超出单元格长度，其余见原文件）"
_LEGEND = "黄色的单元格把握不大，请对照原文核对。每个值的出处见“出处”表。"
_WRAPPED = "内容", "说明", "合同名称", "对方", "其他当事人", "金额说明"
_A4, _LINE_POINTS, _HIGHEST_ROW = 9, 15, 409


def write_workbook(
    contracts: Iterable[Contract], columns: Sequence[Column], sheets: Sequence[Sheet], totals: Table | None, path: Path
) -> None:
    with _book(path) as book:
        ledger = _Table(book, "合同台账", {column.header: column.width for column in columns}, _LEGEND)
        ledger.code_columns = {column.header for column in columns if column.holds_codes}
        ledger.printed = max(
            (number for number, column in enumerate(columns, 1) if column.is_printed), default=len(columns)
        )
        details = [_Table(book, sheet.name, {"文件": 30} | sheet.widths, sheet.note) for sheet in sheets]
        for contract in contracts:
            ledger.add([column.cell(contract) for column in columns])
            for sheet, table in zip(sheets, details, strict=True):
                for row in sheet.rows(contract):
                    table.add([file_cell(contract), *row.cells])
        for table in ledger, *details:
            table.finish()
        if totals:
            _add_sheet(book, totals)


def write_sheets(tables: Iterable[Table], path: Path) -> None:
    with _book(path) as book:
        for table in tables:
            _add_sheet(book, table)


def _add_sheet(book: Any, table: Table) -> None:
    sheet = _Table(book, table.name, table.widths, title=table.title)
    for row in table.rows:
        sheet.add(row)
    sheet.finish()


@contextmanager
def _book(path: Path) -> Iterator[Any]:
    with TemporaryDirectory(prefix="qiyao-") as scratch:
        book = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        try:
            yield book
        finally:
            try:
                book.close()
            except FileCreateError as error:
                raise error.args[0] from error


class _Table:
    """A sheet with a header, continued on another if it outgrows Excel's rows."""

    def __init__(self, book: Any, name: str, widths: dict[str, int], note: str = "", title: str = "") -> None:
        self._book, self._name, self._widths, self._note = book, name, widths, note
        self._format = cache(self._new_format)
        self._title, self._header_row, self._sheets = title, 1 if title else 0, 0
        self.printed = len(widths)
        """How many of its columns."""
        self.code_columns: set[str] = set()
        self._start_sheet()

    def add(self, cells: Sequence[Cell]) -> None:
        if self._row == _MOST_ROWS - 1:
            self.finish()
            self._start_sheet()
        self._row += 1
        self._fit_height(cells)
        is_total = cells[0].value == TOTAL
        for column, (header, cell) in enumerate(zip(self._widths, cells, strict=True)):
            value, style = cell.value, self._format(_number_format(cell), cell.doubtful, header in _WRAPPED, is_total)
            if isinstance(value, str):  # never `write`, which would turn `=…` into a formula
                self.sheet.write_string(self._row, column, _fitted(value), style)
            elif isinstance(value, YearMonth | date):
                self.sheet.write_datetime(
                    self._row, column, date(value.year, value.month, getattr(value, "day", 1)), style
                )
            elif value is not None:
                self.sheet.write_number(self._row, column, value, style)
            elif header in self.code_columns:
                self.sheet.write_blank(self._row, column, None, self._format("@", cell.doubtful, False))
            elif cell.doubtful:
                self.sheet.write_blank(self._row, column, None, style)

    def _fit_height(self, cells: Sequence[Cell]) -> None:
        """Not every program fits a row to its wrapped text by itself. A Chinese character is two units wide."""
        wrapped = [
            (cell, self._widths[header]) for header, cell in zip(self._widths, cells, strict=True) if header in _WRAPPED
        ]
        lines = max((ceil(len(str(cell).encode("gb18030", "replace")) / width) for cell, width in wrapped), default=1)
        if lines > 1:
            self.sheet.set_row(self._row, min(lines * _LINE_POINTS, _HIGHEST_ROW))

    def finish(self) -> None:
        self.sheet.autofilter(self._header_row, 0, self._row, len(self._widths) - 1)
        self.sheet.print_area(0, 0, self._row, self.printed - 1)

    def _start_sheet(self) -> None:
        self._sheets += 1
        self._row = self._header_row
        self.sheet = self._book.add_worksheet(self._name + (str(self._sheets) if self._sheets > 1 else ""))
        self.sheet.freeze_panes(self._row + 1, 1)
        self._set_up_printing()
        if self._title:
            self.sheet.set_row(0, 2 * _LINE_POINTS)
            self.sheet.write_string(0, 0, self._title, self._book.add_format({"bold": True, "font_size": 14}))
        style = self._book.add_format({"bold": True, "bg_color": "#DDEBF7", "bottom": 1})
        for column, (header, width) in enumerate(self._widths.items()):
            self.sheet.set_column(column, column, width)
            self.sheet.write_string(self._row, column, header, style)
        if self._note:
            self.sheet.write_comment(self._row, 0, self._note)

    def _set_up_printing(self) -> None:
        self.sheet.set_landscape()
        self.sheet.set_paper(_A4)
        self.sheet.set_margins(left=0.4, right=0.4, top=0.7, bottom=0.7)
        self.sheet.fit_to_pages(1, 0)
        self.sheet.repeat_rows(0, self._header_row)
        self.sheet.hide_gridlines(0)
        self.sheet.set_header("&C&A")
        self.sheet.set_footer("&L打印于 &D&R第 &P 页，共 &N 页")

    def _new_format(self, number_format: str, shaded: bool, wrapped: bool, bold: bool = False) -> Any:
        style = {"num_format": "General" if wrapped else number_format, "valign": "top", "text_wrap": wrapped}
        return self._book.add_format(style | {"bold": bold} | ({"bg_color": _SHADE} if shaded else {}))


def _number_format(cell: Cell) -> str:
    if isinstance(cell.value, Percent):
        return "0%" if cell.value * 100 % 1 == 0 else "0.0#%"
    formats = {str: "@", Decimal: "#,##0.00", date: "yyyy-mm-dd", YearMonth: "yyyy-mm", float: "0.00"}
    return formats.get(type(cell.value), "General")


def _fitted(text: str) -> str:
    if text.startswith("<r>"):  # XlsxWriter would take it for its own rich-text XML
        text = " " + text
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * _MOST_CHARACTERS:
        return text
    return units[: 2 * (_MOST_CHARACTERS - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
