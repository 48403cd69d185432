"""Find a table's header, and the columns that hold each row's id, company, title and text."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from statistics import multimode

from qiyao.errors import UnreadableError
from qiyao.readers.news.origin import with_date_and_link
from qiyao.readers.news.rows import BadRow, News, Row

TITLE_NAMES = ["title", "headline", "标题", "新闻标题"]
TEXT_NAMES = ["text", "content", "正文", "内容", "文本", "新闻内容", "新闻", "body", "摘要", *TITLE_NAMES]
"""In order of preference."""
ID_NAMES = {"id", "uid", "doc_id", "编号", "序号", "文本id", "新闻id"}
COMPANY_NAMES = {
    *("company", "company_name", "公司", "企业", "供应商", "客户", "对方", "相关公司"),
    *("公司名称", "公司简称", "企业名称", "单位名称", "供应商名称", "客户名称", "对方名称", "证券简称", "股票简称"),
}
_NO_COMPANY = {"", "-", "无", "nan"}
_SAMPLE_ROWS = 50
_LONGEST_NAME = 6

_Cells = list[str]


class NoChineseError(UnreadableError):
    """No column of a table is named as its text, and none holds Chinese."""


def news_in_table(rows: Iterable[Row | BadRow], column: str | None, id_prefix: str = "") -> Iterator[News | BadRow]:
    """Where no column holds ids, a row's id is its number, after `id_prefix`."""
    filled = (row for row in rows if isinstance(row, BadRow) or "".join(row.cells).strip())
    sample = list(islice(filled, _SAMPLE_ROWS))
    if not sample:
        return
    layout = _Layout([row.cells for row in sample if isinstance(row, Row)], column)
    for row in chain(sample, filled):
        if isinstance(row, BadRow):
            yield row
        elif row.cells not in layout.heading:  # joined files repeat it
            yield layout.news(row, id_prefix)


def under_company(company: str, text: str) -> str:
    """A text that does not name its row's company gets the name as its first line."""
    company = company.strip()
    return text if company.lower() in _NO_COMPANY or company in text else f"{company}\n{text}"


class _Layout:
    """What a table's first rows say about its columns."""

    def __init__(self, rows: list[_Cells], column: str | None) -> None:
        wanted = [column.strip().lower()] if column and not column.isdecimal() else TEXT_NAMES
        header = next((index for index, row in enumerate(rows) if {*wanted, *ID_NAMES} & set(_names(row))), None)
        if header is None and rows and _is_header_with_company(rows[0]):
            header = 0
        self.heading = [] if header is None else rows[: header + 1]
        """The header, and any titles above it."""
        self._names = [] if header is None else _names(rows[header])
        body = rows[len(self.heading) :]
        usual_width = max(multimode(map(len, body)), default=0)
        self._width = max(len(self._names), usual_width)
        self._text = self._text_column(body, column, wanted)
        if not 0 <= self._text < self._width:
            raise UnreadableError(f"没有第 {column} 列")
        self._id = self._first_named(ID_NAMES)
        if not self._names and self._text == 1 and all(row[0].isascii() for row in body):
            self._id = 0  # the contest's files have no header
        self._company = self._first_named(COMPANY_NAMES)
        self._title = None if column else self._first_named(TITLE_NAMES)

    def _text_column(self, body: list[_Cells], column: str | None, wanted: list[str]) -> int:
        if column and column.isdecimal():
            return int(column) - 1
        if name := next((name for name in wanted if name in self._names), None):
            return self._names.index(name)
        if column:
            raise UnreadableError(f"没有名为“{column}”的列")
        companies = {index for index, name in enumerate(self._names) if name in COMPANY_NAMES}
        others = (index for index in range(self._width) if index not in companies)
        wordiest = max(others, key=lambda index: _count_chinese(body, index), default=0)
        if body and not _count_chinese(body, wordiest):
            raise NoChineseError("找不到写着中文的文本列，请用 --column 指定")
        return wordiest

    def _first_named(self, names: Iterable[str]) -> int | None:
        """The first column with one of these names, other than the text's."""
        return next((index for index, name in enumerate(self._names) if name in names and index != self._text), None)

    def news(self, row: Row, id_prefix: str) -> News | BadRow:
        cells = [",".join(row.cells)] if self._width == 1 else row.cells
        if any(cell.strip() for cell in cells[self._width :]):
            problem = f"有 {len(cells)} 列，而其他行是 {self._width} 列：文本里的分隔符可能没有加引号"
            return BadRow(row.number, problem)
        cells = cells + [""] * (self._width - len(cells))
        title = "" if self._title is None else cells[self._title]
        text = "\n".join(filter(None, (title, cells[self._text])))
        if not text.strip():
            return BadRow(row.number, "文本列是空的")
        if self._company is not None:
            text = under_company(cells[self._company], text)
        numbered = f"{id_prefix}{row.number}" if id_prefix else row.number
        id = numbered if self._id is None else cells[self._id].strip()
        named = dict(zip(self._names, cells, strict=False))
        return with_date_and_link(News(row.number, id, text, cells[self._text + 1 :]), named)


def _names(header: _Cells) -> list[str]:
    return [cell.strip().lower() for cell in header]


def _is_header_with_company(row: _Cells) -> bool:
    """A row of news may hold 供应商 too, as a category, but beside a cell that is too long for a column's name."""
    names = _names(row)
    return bool(COMPANY_NAMES & set(names)) and all(
        name in COMPANY_NAMES or len(name) <= _LONGEST_NAME for name in names
    )


def _count_chinese(rows: list[_Cells], column: int) -> int:
    return sum(not character.isascii() for row in rows if column < len(row) for character in row[column])
