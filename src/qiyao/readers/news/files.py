"""Choose how a file of news is read, and pass on only the texts that are whole."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from qiyao.errors import UnreadableError, explaining_os_errors
from qiyao.readers import limits
from qiyao.readers.news.columns import COMPANY_NAMES, ID_NAMES, TEXT_NAMES, TITLE_NAMES, news_in_table, under_company
from qiyao.readers.news.delimited import delimited_rows
from qiyao.readers.news.origin import with_date_and_link
from qiyao.readers.news.rows import BadRow, News
from qiyao.readers.text import encoding_of, read_lines, read_text, start_of

_TABLE_SUFFIXES = {".csv", ".tsv"}
_JSON_SUFFIXES = {".jsonl", ".ndjson", ".json"}
_UNDECODED = re.compile("[\ud800-\udfff]")


def read_news(path: Path, column: str | None = None) -> Iterator[News | BadRow]:
    """`column` names the text's column or key, or gives its number from 1. Empty rows are passed over."""
    with explaining_os_errors():
        for row in _read(path, column):
            if isinstance(row, BadRow):
                yield row
            elif _UNDECODED.search(row.text):
                yield BadRow(row.number, "文字编码已损坏", row.sheet)
            elif len(row.text) > limits.CHARACTERS.most:
                yield BadRow(row.number, limits.CHARACTERS.refusal, row.sheet)
            else:
                yield row


def _read(path: Path, column: str | None) -> Iterator[News | BadRow]:
    start, suffix = start_of(path), path.suffix.lower()
    if not start:
        raise UnreadableError("文件是空的（0 字节）")
    if start.startswith(b"PK\3\4"):
        from qiyao.readers.news.workbook import news_in_workbook

        return news_in_workbook(path, column)
    if suffix not in {".txt", "", *_TABLE_SUFFIXES, *_JSON_SUFFIXES}:
        raise UnreadableError("暂不支持这种文件格式。可以读取 txt、csv、tsv、xlsx 和 jsonl")
    encoding = encoding_of(start)
    lines = read_lines(path, encoding)
    if suffix in _TABLE_SUFFIXES:
        return news_in_table(delimited_rows(lines), column)
    filled = ((number, line.rstrip("\r\n")) for number, line in enumerate(lines, 1) if line.strip())
    if suffix not in _JSON_SUFFIXES:
        return (News(number, number, line) for number, line in filled)
    if start.decode(encoding, "replace").lstrip("\ufeff \t\r\n").startswith("["):
        return _news_in_array(path, column)
    return (_news_in_line(number, line, column) for number, line in filled)


def _news_in_array(path: Path, column: str | None) -> Iterator[News | BadRow]:
    try:
        records = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise UnreadableError("不是有效的 JSON：应是一个完整的数组，或每行一条记录") from error
    return (_news_in_record(number, record, column) for number, record in enumerate(records, 1))


def _news_in_line(number: int, line: str, column: str | None) -> News | BadRow:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return BadRow(number, "不是有效的 JSON。每行应是一条完整的记录")
    return _news_in_record(number, record, column)


def _news_in_record(number: int, record: object, column: str | None) -> News | BadRow:
    fields = {key.lower(): value for key, value in record.items()} if isinstance(record, dict) else {"text": record}
    text_names = [column.lower()] if column else TEXT_NAMES
    text = next((fields[name] for name in text_names if name in fields), None)
    if not isinstance(text, str):
        return BadRow(number, f"字段 {column or 'text'} 不存在或不是文本，可用 --column 指定")
    title = None if column else next((fields[name] for name in TITLE_NAMES if name in fields), None)
    if isinstance(title, str) and title not in text:
        text = f"{title}\n{text}"
    id = next((value for name, value in fields.items() if name in ID_NAMES), number)
    company = next((value for name, value in fields.items() if name in COMPANY_NAMES and isinstance(value, str)), "")
    return with_date_and_link(News(number, id, under_company(company, text), fields), fields)
