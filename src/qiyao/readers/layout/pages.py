"""Sheets into one document."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from qiyao.document import Document
from qiyao.readers import limits
from qiyao.readers.layout.flow import Placed, flow
from qiyao.readers.layout.furniture import without_furniture
from qiyao.readers.layout.lines import NEWLINE, TAB, Glyphs, Line
from qiyao.readers.layout.sheet import Sheet
from qiyao.readers.layout.tables import TableRow, find_tables
from qiyao.readers.symbols import SYMBOLS

_ADDED = " \t\n"  # what SPACE, TAB and NEWLINE index from the end
_TALL_CELL = 3  # lines


def lay_out(pages: Iterable[Sheet | str]) -> Document:
    """Each page is a sheet, or the reason why it could not be read."""
    sheets, unread = {}, {}
    length = 0
    for number, page in enumerate(pages, 1):
        if isinstance(page, str):
            unread[number] = page
        else:
            sheets[number] = page
            limits.CHARACTERS.check(length := length + len(page.text))
    order = _order(list(sheets.values()))
    characters = "".join(sheet.text for sheet in sheets.values()) + _ADDED
    glyphs = [np.insert(sheet.shown_glyphs(), 5, number, axis=1) for number, sheet in sheets.items()]
    placed = np.vstack([*glyphs, np.full((len(_ADDED), 6), np.nan)], dtype=np.float32)[order]
    return Document("".join([characters[index] for index in order]).translate(SYMBOLS), placed, _problems(unread))


def _problems(unread: dict[int, str]) -> tuple[str, ...]:
    problems = []
    for reason in dict.fromkeys(unread.values()):
        numbers = [number for number in unread if unread[number] == reason]
        runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
        problems.append(f"第 {'、'.join(str(run[0]) + f'–{run[-1]}' * (len(run) > 1) for run in runs)} 页{reason}")
    return tuple(problems)


def _order(sheets: Sequence[Sheet]) -> list[int]:
    tables, prose, first = [], [], 0
    for sheet in sheets:
        glyphs = Glyphs(sheet.text, sheet.glyphs, first)
        rows, outside = find_tables(glyphs, sheet.rules)
        tables.append(rows)
        prose.append(glyphs.lines(outside))
        first += len(sheet.text)
    blocks: list[Placed | TableRow] = []
    for sheet, rows, lines in zip(sheets, tables, without_furniture(prose, [s.height for s in sheets]), strict=True):
        edge = _right_edge(lines, sheet.width)
        page: list[Line | TableRow] = [*rows, *lines]
        page.sort(key=lambda block: block.middle)
        if page and blocks and _continue_row(blocks[-1], page[0]):
            page.pop(0)
        blocks += [Placed(block, edge) if isinstance(block, Line) else block for block in page]
    return _read_blocks(blocks)


def _read_blocks(blocks: list[Placed | TableRow]) -> list[int]:
    order: list[int] = []
    lines: list[Placed] = []
    for block in [*blocks, None]:
        if isinstance(block, Placed):
            lines.append(block)
            continue
        order += [*flow(lines), NEWLINE] if lines else []
        lines = []
        if block:
            order += [*[number for cell in block.cells for number in (TAB, *flow(cell))][1:], NEWLINE]
    return order


def _right_edge(lines: list[Line], width: float) -> float:
    """Where lines wrap: where several end or, on a page with few full lines, the mirror of the left margin."""
    ends = sorted((line.right for line in lines), reverse=True)
    for longest, third in zip(ends[:3], ends[2:], strict=False):
        if longest - third < lines[0].em and longest > 0.6 * width:
            return longest
    return max([width - min((line.left for line in lines), default=0), *ends[:1]])


def _continue_row(above: Placed | TableRow, below: Line | TableRow) -> bool:
    """Mend a row of tall cells that a page break has cut, so that each party's cell stays in one piece."""
    if not isinstance(above, TableRow) or not isinstance(below, TableRow) or len(above.edges) != len(below.edges):
        return False
    tall = sum(len(upper) + len(lower) > _TALL_CELL for upper, lower in zip(above.cells, below.cells, strict=True))
    if tall < 2 or len(above.edges) > 3:
        return False
    for upper, lower in zip(above.cells, below.cells, strict=True):
        upper += lower
    return True
