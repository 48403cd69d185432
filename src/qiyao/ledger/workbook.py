"""The xlsx ledger: a sheet of contracts, one of clauses, and one that shows where each value came from."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from qiyao.contracts.contract import DOUBTFUL_BELOW, Contract
from qiyao.ledger.cells import COLUMNS, Cell, Rate, cell_of, label_name
from qiyao.values import YearMonth

_MOST_ROWS, _MOST_CHARACTERS = 1_048_576, 32_767
_SHADE = "#FFF2CC"
_CUT = "……（超出单元格长度，其余见原文件）"
_CONTEXT = 16


def write_workbook(contracts: Iterable[Contract], path: Path) -> None:
    with TemporaryDirectory(prefix="qiyao-") as scratch:
        book = Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        try:
            _fill(book, contracts)
        finally:
            try:
                book.close()
            except FileCreateError as error:
                raise error.args[0] from error


def _fill(book: Any, contracts: Iterable[Contract]) -> None:
    ledger = _Table(book, "合同台账", {column.header: column.width for column in COLUMNS})
    ledger.sheet.write_comment(0, 0, "黄色的单元格把握不大，请对照原文核对。每个值的出处见“出处”表。")
    clauses = _Table(book, "条款", {"文件": 30, "条款类型": 12, "内容": 100, "页码": 8}, wrapped="内容")
    origins = _Table(book, "出处", {"文件": 30, "项目": 22, "取值": 34, "原文": 80, "页码": 8, "把握": 8})
    for contract in contracts:
        source, text = Cell(contract.source), contract.text
        ledger.add([column.cell(contract) for column in COLUMNS])
        for clause in contract.clauses:
            name = label_name(clause.label)
            clauses.add([source, Cell(name, clause.score < DOUBTFUL_BELOW), Cell(clause.text), Cell(clause.page)])
        for field in contract.fields:
            before, after = text[max(field.start - _CONTEXT, 0) : field.start], text[field.end : field.end + _CONTEXT]
            quote = Cell(" ".join(f"{before}【{field.text}】{after}".split()))
            origins.add(
                [source, Cell(label_name(field.label)), cell_of(field), quote, Cell(field.page), Cell(field.score)]
            )
    for table in ledger, clauses, origins:
        table.finish()


class _Table:
    """A sheet with a header, continued on another if it outgrows Excel's rows."""

    def __init__(self, book: Any, name: str, widths: dict[str, int], wrapped: str = "") -> None:
        self._book, self._name, self._widths, self._wrapped = book, name, widths, wrapped
        self._format = cache(self._new_format)
        self._sheets = 0
        self._start_sheet()

    def add(self, cells: Sequence[Cell]) -> None:
        if self._row == _MOST_ROWS - 1:
            self.finish()
            self._start_sheet()
        self._row += 1
        for column, (header, cell) in enumerate(zip(self._widths, cells, strict=True)):
            value, style = cell.value, self._format(_number_format(cell), cell.doubtful, header == self._wrapped)
            if isinstance(value, str):  # never `write`, which would turn `=…` into a formula
                self.sheet.write_string(self._row, column, _fitted(value), style)
            elif isinstance(value, YearMonth | date):
                self.sheet.write_datetime(
                    self._row, column, date(value.year, value.month, getattr(value, "day", 1)), style
                )
            elif value is not None:
                self.sheet.write_number(self._row, column, value, style)
            elif header.endswith(
                ("账号", "代码", "电话", "传真", "编码", "编号")
            ):  # what a clerk types there stays text
                self.sheet.write_blank(self._row, column, None, self._format("@", False, False))

    def finish(self) -> None:
        self.sheet.autofilter(0, 0, self._row, len(self._widths) - 1)

    def _start_sheet(self) -> None:
        self._sheets += 1
        self._row = 0
        self.sheet = self._book.add_worksheet(self._name + (str(self._sheets) if self._sheets > 1 else ""))
        self.sheet.freeze_panes(1, 1)
        style = self._book.add_format({"bold": True, "bg_color": "#DDEBF7", "bottom": 1})
        for column, (header, width) in enumerate(self._widths.items()):
            self.sheet.set_column(column, column, width)
            self.sheet.write_string(0, column, header, style)

    def _new_format(self, number_format: str, shaded: bool, wrapped: bool) -> Any:
        style = {"num_format": "General" if wrapped else number_format, "valign": "top", "text_wrap": wrapped}
        return self._book.add_format(style | ({"bg_color": _SHADE} if shaded else {}))


def _number_format(cell: Cell) -> str:
    if isinstance(cell.value, Rate):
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
