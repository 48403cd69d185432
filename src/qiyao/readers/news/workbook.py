"""News in an Excel workbook: every sheet that is not hidden, each with its own header."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from warnings import catch_warnings

from openpyxl import load_workbook

from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.news.columns import NoChineseError, news_in_table
from qiyao.readers.news.rows import BadRow, News, Row
from qiyao.readers.package import Package


def news_in_workbook(path: Path, column: str | None) -> Iterator[News | BadRow]:
    """A sheet that cannot be read costs only itself."""
    limits.FILE_BYTES.check(path.stat().st_size)
    if "xl/workbook.xml" not in Package(path.read_bytes()):
        raise UnreadableError("不是 xlsx 工作簿")
    with path.open("rb") as file:
        with _explaining_damage(), catch_warnings(action="ignore"):  # openpyxl warns of styles that it lacks
            workbook = load_workbook(file, read_only=True, data_only=True)
        yield from _news_in_sheets([sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"], column)


def _news_in_sheets(sheets: list[Any], column: str | None) -> Iterator[News | BadRow]:
    has_news = False
    without_chinese: list[BadRow] = []
    for sheet in sheets:
        # Row numbers stand in for missing ids, and must not repeat from sheet to sheet.
        id_prefix = f"{sheet.title}!" if has_news else ""
        try:
            for row in news_in_table(_filled_rows(sheet), column, id_prefix):
                has_news = has_news or isinstance(row, News)
                yield row._replace(sheet=sheet.title)
        except NoChineseError as error:
            without_chinese.append(BadRow(None, str(error), sheet.title))
        except UnreadableError as error:
            yield BadRow(None, str(error), sheet.title)
    if not has_news:  # beside sheets of news, one of figures is no fault
        yield from without_chinese


def _filled_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs write a size that is too small
    with _explaining_damage():
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if any(values):
                yield Row(number, ["" if value is None else str(value) for value in values])


@contextmanager
def _explaining_damage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl's errors share no narrower base
        raise UnreadableError("工作簿已损坏，请用 Excel 打开后另存") from error
