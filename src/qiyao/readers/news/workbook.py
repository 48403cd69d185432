"""News in an Excel workbook: every sheet that is not hidden, each with its own header."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO
from warnings import catch_warnings

from openpyxl import load_workbook

from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.news.columns import NoChineseError, news_in_table
from qiyao.readers.news.rows import BadRow, News, Row
from qiyao.readers.package import Package

_MOST_CELLS_NAMED = 5


def news_in_workbook(path: Path, column: str | None) -> Iterator[News | BadRow]:
    """A sheet that cannot be read costs only itself."""
    limits.FILE_BYTES.check(path.stat().st_size)
    if "xl/workbook.xml" not in Package(path.read_bytes()):
        raise UnreadableError("不是 xlsx 工作簿")
    with path.open("rb") as file:
        with_results = cache(lambda: _opened(file, data_only=True))  # few workbooks of news have formulas
        shown = [sheet for sheet in _opened(file, data_only=False).worksheets if sheet.sheet_state == "visible"]
        yield from _news_in_sheets([_Sheet(sheet, with_results) for sheet in shown], column)


def _opened(file: BinaryIO, *, data_only: bool) -> Any:
    with _explaining_damage(), catch_warnings(action="ignore"):  # openpyxl warns of styles that it lacks
        return load_workbook(file, read_only=True, data_only=data_only)


class _Sheet:
    """openpyxl gives a cell's formula or its result, never both. So the results come from a second workbook."""

    def __init__(self, sheet: Any, with_results: Callable[[], Any]) -> None:
        self._sheet, self._with_results = sheet, with_results
        self.title: str = sheet.title
        self.uncomputed: list[str] = []
        """The cells so far whose formulas have no result in the file, such as B3."""

    def filled_rows(self) -> Iterator[Row]:
        results = self._result_rows()
        with _explaining_damage():
            for number, cells in _numbered_rows(self._sheet):
                if formulas := [cell for cell in cells if cell.data_type == "f"]:
                    cells = next(row for at, row in results if at == number)
                    self.uncomputed += [cell.coordinate for cell in formulas if _lacks_result(cells[cell.column - 1])]
                if any(cell.value for cell in cells):
                    yield Row(number, ["" if cell.value is None else str(cell.value) for cell in cells])

    def _result_rows(self) -> Iterator[tuple[int, Any]]:
        yield from _numbered_rows(self._with_results()[self.title])


def _numbered_rows(sheet: Any) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # some programs write a size that is too small
    return enumerate(sheet.iter_rows(), 1)


def _lacks_result(cell: Any) -> bool:
    """A result that is the empty text has the type `str`."""
    return cell.value is None and cell.data_type != "str"


def _news_in_sheets(sheets: list[_Sheet], column: str | None) -> Iterator[News | BadRow]:
    has_news = False
    without_chinese: list[BadRow] = []
    for sheet in sheets:
        # Row numbers stand in for missing ids, and must not repeat from sheet to sheet.
        id_prefix = f"{sheet.title}!" if has_news else ""
        try:
            for row in news_in_table(sheet.filled_rows(), column, id_prefix):
                has_news = has_news or isinstance(row, News)
                yield row._replace(sheet=sheet.title)
        except NoChineseError as error:
            without_chinese.append(BadRow(None, str(error), sheet.title))
        except UnreadableError as error:
            yield BadRow(None, str(error), sheet.title)
        if cells := sheet.uncomputed:
            named = "、".join(cells[:_MOST_CELLS_NAMED]) + (
                f" 等 {len(cells)} 格" if cells[_MOST_CELLS_NAMED:] else " "
            )
            yield BadRow(None, f"{named}的公式还没有计算结果，没有读取。请用 Excel 打开后保存", sheet.title)
    if not has_news:  # beside sheets of news, one of figures is no fault
        yield from without_chinese


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl's errors share no narrower base
        raise UnreadableError("工作簿已损坏，请用 Excel 打开后另存") from error
