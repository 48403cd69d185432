"""The cells of an xlsx or CSV file, as text."""

from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple
from warnings import catch_warnings

from qiyao.errors import UnreadableError, explaining_os_errors
from qiyao.readers import limits
from qiyao.readers.news.delimited import delimited_rows
from qiyao.readers.news.rows import BadRow, Row
from qiyao.readers.package import Package
from qiyao.readers.text import decode

_CELLS = limits.Limit(5_000_000, "表格超过 500 万个单元格的上限，请拆分后再试")
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


class Sheet(NamedTuple):
    name: str
    """Empty for a CSV file."""
    rows: list[Row]
    """Those that are not empty."""
    problems: list[BadRow]


def read_sheets(path: Path) -> list[Sheet]:
    with explaining_os_errors():
        limits.FILE_BYTES.check(path.stat().st_size)
        data = path.read_bytes()
    if data.startswith(_OLD_EXCEL):
        raise UnreadableError("这是旧版的 xls，或者加了密码。请用 Excel 另存为不带密码的 xlsx")
    if data.startswith(b"PK\3\4"):
        if "xl/workbook.xml" not in Package(data):
            raise UnreadableError("不是 xlsx 工作簿。可以导入 xlsx 和 csv")
        return _workbook_sheets(path)
    lines = decode(data).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").split("\n")
    found = list(delimited_rows(f"{line}\n" for line in lines))
    rows = [Row(row.number, [cell.strip() for cell in row.cells]) for row in found if isinstance(row, Row)]
    return [Sheet("", [row for row in rows if any(row.cells)], [row for row in found if isinstance(row, BadRow)])]


def _workbook_sheets(path: Path) -> list[Sheet]:
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file, catch_warnings(action="ignore"):  # openpyxl warns of styles that it lacks
            values, formulas = (load_workbook(file, data_only=cached) for cached in (True, False))
    except Exception as error:  # openpyxl's errors share no narrower base
        raise UnreadableError("工作簿已损坏，请用 Excel 打开后另存") from error
    visible = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
    return [Sheet(sheet.title, _rows(sheet, formulas[sheet.title]), []) for sheet in visible]


def _rows(sheet: Any, formulas: Any) -> list[Row]:
    """Text that is merged down several rows belongs to each. A number stays in the first, or it would count twice."""
    _CELLS.check(sheet.max_row * sheet.max_column)
    grid = [list(row) for row in sheet.iter_rows(min_row=1, min_col=1, values_only=True)]
    for row in formulas.iter_rows():
        for cell in row:
            result = sheet.cell(cell.row, cell.column)
            if cell.data_type == "f" and result.value is None and result.data_type == "n":
                grid[cell.row - 1][cell.column - 1] = "（公式没有算出结果，请用 Excel 打开后保存）"
    for merged in sheet.merged_cells.ranges:
        if isinstance(value := grid[merged.min_row - 1][merged.min_col - 1], str | datetime):
            for cells in grid[merged.min_row : merged.max_row]:
                cells[merged.min_col - 1] = value
    rows = (Row(number, list(map(_text, cells))) for number, cells in enumerate(grid, 1))
    return [row for row in rows if any(row.cells)]


def _text(value: object) -> str:
    if isinstance(value, date):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, float):  # Excel keeps 15 digits, and the rest is noise
        return f"{round(Decimal(f'{value:.15g}'), 6).normalize():f}" if abs(value) < 1e15 else str(value)
    return "" if value is None else str(value).strip()
