"""The rows of a CSV or TSV file. A stray quotation mark is reported, and takes no other row with it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from qiyao.readers import limits
from qiyao.readers.news.rows import BadRow, Row

_DELIMITERS = "\t,;|"
_SAMPLE_LINES = 50
_QUOTE_ENDS_CELL = re.compile(r'"(?:\t|\r?$)')
_ID = re.compile(r"[A-Za-z_-]*[0-9][0-9A-Za-z_/: -]*")  # 17, N-0042 or 2024/1/5
_STRAY_QUOTE = "引号不配对，已当作普通字符读取，请核对这一行"


def delimited_rows(lines: Iterator[str]) -> Iterator[Row | BadRow]:
    csv.field_size_limit(2 * limits.CHARACTERS.most)  # so that a text past the limit is refused as that
    sample = list(islice(lines, _SAMPLE_LINES))
    delimiter = max(_DELIMITERS, key=lambda sign: _evenness(sample, sign))
    lines = chain(sample, lines)
    # The contest's TSV quotes nothing, and its texts may start with a quotation mark.
    if delimiter == "\t" and not any(map(_QUOTE_ENDS_CELL.search, sample)):
        return (Row(number, line.rstrip("\r\n").split("\t")) for number, line in enumerate(lines, 1))
    return _quoted_rows(lines, delimiter)


def _evenness(lines: list[str], delimiter: str) -> float:
    """The share of rows that have the commonest number of cells, if that is more than one."""
    widths = Counter(len(row.cells) for row in _quoted_rows(iter(lines), delimiter) if isinstance(row, Row))
    return max((count / widths.total() for width, count in widths.items() if width > 1), default=0)


def _quoted_rows(lines: Iterator[str], delimiter: str) -> Iterator[Row | BadRow]:
    number = 1
    line = next(lines, None)
    while line is not None:
        taken = [line]
        cells = _parse_row(chain([line], _noting(lines, taken)), delimiter)
        line = None
        if cells is not None and not _are_separate_rows(taken, delimiter):
            yield Row(number, cells)
        else:
            if cells is None and len(taken) > 1:
                line = taken.pop()  # the quotation mark that did not fit may open a good cell of several lines
            for offset, alone in enumerate(taken):
                yield from _row_of_one_line(number + offset, alone, delimiter)
        number += len(taken)
        line = line or next(lines, None)


def _noting(lines: Iterator[str], taken: list[str]) -> Iterator[str]:
    """The lines, each added to `taken` when it is asked for."""
    for line in lines:
        taken.append(line)
        yield line


def _parse_row(lines: Iterable[str], delimiter: str) -> list[str] | None:
    """The first row's cells, or None where its quotation marks do not pair."""
    try:
        return next(csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True))
    except csv.Error:
        return None


def _are_separate_rows(lines: list[str], delimiter: str) -> bool:
    """Two stray quotation marks make one cell of the rows between them. Those have like widths, and start with ids."""
    if len(lines) == 1:
        return False
    rows = [_parse_row([line], delimiter) or line.split(delimiter) for line in lines if line.strip()]
    return len({len(cells) for cells in rows}) == 1 and all(_ID.fullmatch(cells[0]) for cells in rows)


def _row_of_one_line(number: int, line: str, delimiter: str) -> Iterator[Row | BadRow]:
    cells = _parse_row([line], delimiter)
    if cells is None:
        cells = [_unquoted(cell) for cell in line.rstrip("\r\n").split(delimiter)]
        if '"' in line:  # or else a cell is past the limit
            yield BadRow(number, _STRAY_QUOTE)
    yield Row(number, cells)


def _unquoted(cell: str) -> str:
    return cell[1:-1] if cell.startswith('"') and cell.endswith('"') else cell
