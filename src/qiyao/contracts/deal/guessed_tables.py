"""The tables of goods in a text whose cells no reader saw, whether tabs, spaces or line breaks part their cells."""

import re
from collections.abc import Callable, Iterator

from qiyao.contracts.deal.columns import FIGURES, Columns, role_of
from qiyao.contracts.deal.rows import FIGURE, MOST_CELLS, SUMMARY, Cell, GoodsTable, Row, aligned, cell_at, has_figures
from qiyao.document import GAP

_CUE = re.compile("数量|单价|金额|[总合]价|小计|QTY")
_MAYBE_HEADER = re.compile(
    rf"^(?=[^\n。]{{0,120}}?[\t {GAP}])[^\n。]{{0,160}}?(?:[价量额计费]|QTY)[^\n。]{{0,160}}$", re.MULTILINE
)
_HEADING_LINES = re.compile(r"(?P<more>(?:\n[^\t\n0-9][^\n0-9]*){0,8})(?:\n\t[^\n0-9]*)?\n(?P<row>.*[0-9].*)")
_WORD = re.compile(rf"[^\s{GAP}]+(?: \([^()]{{1,8}}\))?")
_CELL = re.compile(r"(?:^|(?<=\t))[^\t]*")
_REACH = 200  # characters on each side of a cue in which its header lies


def guess_tables(text: str) -> list[GoodsTable]:
    """Those in which a line is a row."""
    return list(_tables(text, _MAYBE_HEADER, _header_line, _rows))


def guess_run_on_tables(text: str) -> list[GoodsTable]:
    """Those in which each cell is a line, or that have no lines at all."""
    return list(_tables(text, _CUE, _header_words, _run_on_rows))


def _tables(
    text: str,
    cue: re.Pattern[str],
    header_at: Callable[[re.Match[str]], Row],
    rows_after: Callable[[str, Row, Columns], Iterator[Row]],
) -> Iterator[GoodsTable]:
    position = 0
    while found := cue.search(text, position):
        header = header_at(found)
        columns = Columns.read([cell.text for cell in header]) if 1 < len(header) <= MOST_CELLS else None
        rows = list(rows_after(text, header, columns)) if columns else []
        if columns and rows:
            yield GoodsTable(columns, rows)
        position = max([found.end(), *(cell.end for row in [header, *rows[-1:]] for cell in row)])


def _line_end(text: str, start: int, reach: int) -> int:
    end = text.find("\n", start, start + reach)
    return end if end >= 0 else min(start + reach, len(text))


def _cells(text: str, start: int, end: int) -> Row:
    return [cell_at(text, start + cell.start(), start + cell.end()) for cell in _CELL.finditer(text[start:end])]


def _words(text: str, start: int, end: int) -> Row:
    return [Cell(*word.span(), word[0]) for word in _WORD.finditer(text, start, end)]


def _header_line(line: re.Match[str]) -> Row:
    if "\t" in line[0]:
        return _cells(line.string, *_whole_header(line))
    words = _words(line.string, *line.span())
    return words if len(words) > 2 else []


def _whole_header(line: re.Match[str]) -> tuple[int, int]:
    """Headings may hold line breaks: the lines around this one that have as many cells as the first row."""
    text = line.string
    if below := _HEADING_LINES.match(text, line.end()):
        width, end = below["row"].count("\t"), below.end("more")
        start = line.start()
        while text.count("\t", start, end) < width and line.start() - start < _REACH and start:
            start = text.rfind("\n", 0, start - 1) + 1
        if line[0].count("\t") < width <= text.count("\t", start, end) <= width + 2:  # a row's last cells may be empty
            return start, end
    return line.span()


def _header_words(found: re.Match[str]) -> Row:
    """The run of short words around a cue, where each cell is a line or the text has no lines."""
    cue = found.start()
    words = _words(found.string, max(cue - _REACH, found.pos), cue + _REACH)
    centre = next(index for index, word in enumerate(words) if word.end > cue)

    def is_heading(index: int) -> bool:
        return 0 <= index < len(words) and not re.search(r"[0-9]{2}|^[0-9]|[,。;:、]|^第.+条|.{14}", words[index].text)

    if not is_heading(centre):
        return []
    first = last = centre
    while is_heading(first - 1):
        first -= 1
    while is_heading(last + 1):
        last += 1
    run = words[first : last + 1]
    known = [index for index, word in enumerate(run) if role_of(word.text)[0] != "other" or word.text[-1] in "号注码"]
    return run[known[0] : known[-1] + 1] if len(known) > 2 else []


def _rows(text: str, header: Row, columns: Columns) -> Iterator[Row]:
    position, spread, misses = _line_end(text, header[-1].end, 2), text[header[0].start : header[-1].end], 0
    while position < len(text) and misses < 3:
        start, position = position + 1, _line_end(text, position + 1, 2000)
        while "\t" in spread and (more := _rest_of_row(text, start, position, len(header))):
            position = more
        cells = _cells(text, start, position) if "\t" in spread else _words(text, start, position)
        if Columns.read([cell.text for cell in cells]) and [cell.text for cell in cells] != columns.headings:
            return
        could_be = max(len(header) / 2, 2) <= len(cells) <= MOST_CELLS and any(FIGURE.fullmatch(c.text) for c in cells)
        row = aligned(cells, columns) if could_be else None
        if row and has_figures(row, columns):
            misses = 0
            yield row
        else:
            misses += 1 + (len(cells) < 2 and position - start > 16)


def _rest_of_row(text: str, start: int, end: int, width: int) -> int | None:
    """A cell may hold line breaks: where the lines that would fill a short row end."""
    tabs = text.count("\t", start, end)
    if not 0 < tabs < width - 1 or SUMMARY.match(text, start):
        return None
    for _ in range(12):
        end = _line_end(text, end + 1, 2000)
        if (found := text.count("\t", start, end)) > tabs:
            return end if found < width else None
    return None


def _run_on_rows(text: str, header: Row, columns: Columns) -> Iterator[Row]:
    """Rows that no line break parts. Each is as many words as the header, give or take two."""
    position, width = header[-1].end, len(header)
    while words := _words(text, position, position + _REACH + 20 * width)[: width + 2]:
        sizes = sorted(range(max(width - 2, 2), len(words) + 1), key=lambda size: abs(size - width))
        rows = (aligned(words[:size], columns) for size in sizes)
        wanted = [columns.places[role] for role in FIGURES if role in columns.places]
        row = next((row for row in rows if all(FIGURE.fullmatch(row[place].text) for place in wanted)), None)
        if not row or any(SUMMARY.match(cell.text) for cell in row):
            return
        position = max(cell.end for cell in row)
        yield row
