"""Sheets into one document."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np

from qiyao.document import Document, Erasure
from qiyao.readers import limits
from qiyao.readers.layout.erasures import find_struck, glyph_at, without_strikes
from qiyao.readers.layout.flow import Placed
from qiyao.readers.layout.furniture import PageNumber, page_number, without_furniture
from qiyao.readers.layout.lines import Glyphs, Line
from qiyao.readers.layout.missing import missing_pages
from qiyao.readers.layout.page_breaks import continue_table
from qiyao.readers.layout.sheet import Sheet
from qiyao.readers.layout.spreads import pages_on
from qiyao.readers.layout.tables import RuledTable, find_grid, find_tables
from qiyao.readers.layout.writing import Writer
from qiyao.readers.symbols import SYMBOLS

_ADDED = " \t\n"  # what SPACE, TAB and NEWLINE index from the end


class _Page:
    """A printed page, taken apart into tables and lines. Its glyphs are numbered from `first`."""

    def __init__(self, number: int, sheet: Sheet, first: int) -> None:
        self.number, self.sheet = number, sheet
        self.glyphs = Glyphs(sheet.text, sheet.glyphs, first)
        grid = without_strikes(find_grid(sheet.rules, self.glyphs.em), self.glyphs)
        self.struck = find_struck(sheet, self.glyphs, grid)
        self.tables, outside = find_tables(self.glyphs, grid)
        self.lines = self.glyphs.lines(outside)
        self.printed_number = page_number(self.lines, sheet.height)


def lay_out(sheets: Iterable[Sheet | str]) -> Document:
    """Each page of the file is a sheet, or the reason why it could not be read."""
    pages: list[_Page] = []
    unread: dict[str, list[int]] = defaultdict(list)
    printed_numbers: list[PageNumber | None] = []
    length = 0
    for number, sheet in enumerate(sheets, 1):
        if isinstance(sheet, str):
            unread[sheet].append(number)
            printed_numbers.append(None)
            continue
        limits.CHARACTERS.check(length + len(sheet.text))
        for problem in dict.fromkeys(sheet.problems):
            unread[problem].append(number)
        for part in pages_on(sheet):
            pages.append(_Page(number, part, length))
            printed_numbers.append(pages[-1].printed_number)
            length += len(part.text)
    problems = [f"第 {_listed(numbers)} 页{reason}" for reason, numbers in unread.items()]
    if missing := missing_pages(printed_numbers):
        problems.append(f"按页面上印的页码，缺少第 {_listed(missing)} 页，请核对文件是否完整")
    return _document(pages, tuple(problems))


def _listed(numbers: list[int]) -> str:
    """As in 2、5–7."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return "、".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _document(pages: Sequence[_Page], problems: tuple[str, ...]) -> Document:
    characters = "".join(page.sheet.text for page in pages).translate(SYMBOLS) + _ADDED
    writer = Writer(characters, np.concatenate([*(page.struck for page in pages), [False]]))
    writer.write(_blocks(pages))
    glyphs = [np.insert(page.sheet.shown_glyphs(), 5, page.number, axis=1) for page in pages]
    erasures = sorted([*writer.erasures, *_covered(pages, writer.order)], key=lambda erasure: erasure.offset)
    return Document(
        "".join([characters[number] for number in writer.order]),
        np.vstack([*glyphs, np.full((len(_ADDED), 6), np.nan)], dtype=np.float32)[writer.order],
        problems,
        tables=tuple(writer.tables),
        erasures=tuple(erasures),
    )


def _blocks(pages: Sequence[_Page]) -> list[Placed | RuledTable]:
    """The lines and tables of all the pages, in reading order."""
    blocks: list[Placed | RuledTable] = []
    bodies = without_furniture([page.lines for page in pages], [page.sheet.height for page in pages])
    for page, lines in zip(pages, bodies, strict=True):
        edge = _right_edge(lines, page.sheet.width)
        parts: list[Line | RuledTable] = [*page.tables, *lines]
        parts.sort(key=lambda part: part.middle)
        above, below = blocks[-1] if blocks else None, parts[0] if parts else None
        if isinstance(above, RuledTable) and isinstance(below, RuledTable) and continue_table(above, below):
            parts.pop(0)
        blocks += [Placed(part, edge) if isinstance(part, Line) else part for part in parts]
    return blocks


def _right_edge(lines: list[Line], width: float) -> float:
    """Where lines wrap: where several end or, on a page with few full lines, the mirror of the left margin."""
    ends = sorted((line.right for line in lines), reverse=True)
    for longest, third in zip(ends[:3], ends[2:], strict=False):
        if longest - third < lines[0].em and longest > 0.6 * width:
            return longest
    return max([width - min((line.left for line in lines), default=0), *ends[:1]])


def _covered(pages: Sequence[_Page], order: list[int]) -> Iterator[Erasure]:
    """Each stands beside the nearest character that is in the text, or else where the page before it ends."""
    if not any(page.sheet.covered for page in pages):
        return
    numbers = np.array(order, int)
    offsets = np.full(sum(len(page.sheet.text) for page in pages), -1)
    offsets[numbers[numbers >= 0]] = np.flatnonzero(numbers >= 0)
    end = 0
    for page in pages:
        own = offsets[page.glyphs.first : page.glyphs.first + len(page.sheet.text)]
        written = np.flatnonzero(own >= 0)
        for words in page.sheet.covered:
            offset = end
            if len(written):
                nearest, comes_after = glyph_at(words.box, page.glyphs, written)
                offset = int(own[nearest]) + comes_after
            yield Erasure("covered", words.text, offset)
        end = max(end, int(own.max(initial=-1)) + 1)
