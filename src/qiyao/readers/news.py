"""Files of many texts, streamed: a line each, JSON Lines, or a column of a table."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from qiyao.errors import UnreadableError, explaining_os_errors
from qiyao.readers import limits
from qiyao.readers.text import encoding_of_lines, read_lines, start_of

# In order of preference.
_TEXT_NAMES = [
    "text",
    "content",
    "正文",
    "内容",
    "文本",
    "新闻内容",
    "新闻",
    "body",
    "摘要",
    "title",
    "headline",
    "标题",
    "新闻标题",
]
_TITLE_NAMES = _TEXT_NAMES[-4:]
_ID_NAMES = {"id", "uid", "doc_id", "编号", "序号", "文本id", "新闻id"}
_SAMPLE_ROWS = 50
_UNDECODED = re.compile("[\ud800-\udfff]")

_Cells = tuple[int, list[str] | str]
"""A row's number, and its cells or why it has none."""


class News(NamedTuple):
    number: int
    id: Any
    text: str
    after_text: object = None
    """The rest of the JSON record, or the cells to the right of the text."""


class BadRow(NamedTuple):
    number: int
    problem: str


def read_news(path: Path, column: str | None = None) -> Iterator[News | BadRow]:
    """`column` names the text's column or key, or gives its number from 1. Empty rows are passed over."""
    with explaining_os_errors():
        for row in _read(path, path.suffix.lower(), column):
            if isinstance(row, BadRow):
                yield row
            elif _UNDECODED.search(row.text):
                yield BadRow(row.number, "文字编码已损坏")
            elif len(row.text) > limits.CHARACTERS.most:
                yield BadRow(row.number, limits.CHARACTERS.refusal)
            else:
                yield row


def _read(path: Path, suffix: str, column: str | None) -> Iterator[News | BadRow]:
    sample = start_of(path)
    if sample.startswith(b"PK\3\4"):
        return _from_table(_worksheet_rows(path), column)
    if suffix not in (".txt", ".csv", ".tsv", ".jsonl", ".ndjson", ".json", ""):
        raise UnreadableError("暂不支持这种文件格式。可以读取 txt、csv、tsv、xlsx 和 jsonl")
    lines = read_lines(path, encoding_of_lines(sample))
    if suffix in (".csv", ".tsv"):
        return _from_table(_delimited_rows(lines), column)
    filled = ((number, line.rstrip("\r\n")) for number, line in enumerate(lines, 1) if line.strip())
    if "json" in suffix:
        return (_from_json(number, line, column) for number, line in filled)
    return (News(number, number, line) for number, line in filled)


def _from_json(number: int, line: str, column: str | None) -> News | BadRow:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return BadRow(number, "不是有效的 JSON。每行应是一条完整的记录")
    keyed = {key.lower(): value for key, value in record.items()} if isinstance(record, dict) else {"text": record}
    text = next((keyed[name] for name in ([column.lower()] if column else _TEXT_NAMES) if name in keyed), None)
    if not isinstance(text, str):
        return BadRow(number, f"没有文本字段 {column or 'text'}，可用 --column 指定")
    return News(number, next((keyed[name] for name in keyed if name in _ID_NAMES), number), text, keyed)


def _delimited_rows(lines: Iterator[str]) -> Iterator[_Cells]:
    head = list(islice(lines, _SAMPLE_ROWS))
    delimiter = max("\t,;|", key=lambda sign: _evenness(head, sign))
    csv.field_size_limit(limits.CHARACTERS.most)
    # The contest's TSV quotes nothing, and a text of its may start with a quotation mark.
    is_bare = delimiter == "\t" and not any(re.search(r'"(?:\t|\r?$)', line) for line in head)
    quoting: Any = csv.QUOTE_NONE if is_bare else csv.QUOTE_MINIMAL
    reader = csv.reader(chain(head, lines), delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=True)
    while True:
        number = reader.line_num + 1
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield number, f"引号不配对，到第 {reader.line_num} 行为止无法读取"


def _evenness(lines: list[str], delimiter: str) -> int:
    """How many rows have the commonest number of cells, if that is more than one."""
    widths = Counter(len(row) for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True) if row)
    return max((count for width, count in widths.items() if width > 1), default=0)


def _worksheet_rows(path: Path) -> Iterator[_Cells]:
    """Of the first sheet that holds anything."""
    from openpyxl import load_workbook

    from qiyao.readers.package import Package

    limits.FILE_BYTES.check(path.stat().st_size)
    if "xl/workbook.xml" not in Package(path.read_bytes()):
        raise UnreadableError("不是 xlsx 工作簿")
    with path.open("rb") as file:
        try:
            for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                rows = enumerate(sheet.iter_rows(values_only=True), 1)
                filled = ((n, ["" if cell is None else str(cell) for cell in row]) for n, row in rows if any(row))
                if first := next(filled, None):
                    yield from chain([first], filled)
                    return
        except Exception as error:  # openpyxl's errors share no narrower base
            raise UnreadableError("工作簿已损坏，请用 Excel 打开后另存") from error


def _from_table(rows: Iterable[_Cells], column: str | None) -> Iterator[News | BadRow]:
    filled = (row for row in rows if "".join(row[1]).strip())
    head = list(islice(filled, _SAMPLE_ROWS))
    layout = _Layout([cells for _, cells in head if isinstance(cells, list)], column)
    for number, cells in chain(head, filled):
        if isinstance(cells, str):
            yield BadRow(number, cells)
        elif cells not in layout.above:
            yield layout.news(number, cells)


class _Layout:
    """Which rows are titles or the header, and which columns hold the id and the text."""

    def __init__(self, rows: list[list[str]], column: str | None) -> None:
        wanted = [column.strip().lower()] if column and not column.isdecimal() else _TEXT_NAMES
        named = [[cell.strip().lower() for cell in row] for row in rows]
        header = next((i for i, row in enumerate(named) if set(row) & {*wanted, *_ID_NAMES}), None)
        names = [] if header is None else named[header]
        self.above = [] if header is None else rows[: header + 1]
        body = rows[len(self.above) :]
        self._width = max(len(names), *(width for width, _ in Counter(map(len, body)).most_common(1)), 0)
        if column and column.isdecimal():
            self._text = int(column) - 1
        elif name := next((name for name in wanted if name in names), None):
            self._text = names.index(name)
        elif column:
            raise UnreadableError(f"没有名为“{column}”的列")
        else:
            self._text = max(range(self._width), key=lambda i: _wordiness(body, i), default=0)
            if body and not _wordiness(body, self._text):
                raise UnreadableError("找不到写着中文的文本列，请用 --column 指定")
        if rows and not 0 <= self._text < self._width:
            raise UnreadableError(f"没有第 {column} 列")
        ids = [index for index, name in enumerate(names) if name in _ID_NAMES]
        is_contest_file = not names and self._text == 1 and all(row[0].isascii() for row in body)
        self._id = ids[0] if ids else 0 if is_contest_file else None
        titles = [index for index, name in enumerate(names) if name in _TITLE_NAMES and index != self._text]
        self._title = titles[0] if titles and not column else None

    def news(self, number: int, cells: list[str]) -> News | BadRow:
        if self._width == 1:
            cells = [",".join(cells)]
        if any(cell.strip() for cell in cells[self._width :]):
            return BadRow(number, f"有 {len(cells)} 列，而其他行是 {self._width} 列：文本里的分隔符可能没有加引号")
        cells = cells + [""] * (self._width - len(cells))
        text = "\n".join(cells[place] for place in (self._title, self._text) if place is not None and cells[place])
        if not text.strip():
            return BadRow(number, "文本列是空的")
        return News(number, number if self._id is None else cells[self._id].strip(), text, cells[self._text + 1 :])


def _wordiness(rows: list[list[str]], column: int) -> int:
    return sum(not character.isascii() for row in rows for cell in row[column : column + 1] for character in cell)
