"""Sheets into one document."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, repeat

import numpy as np

from qiyao.document import Document, Erasure, fold
from qiyao.readers import limits
from qiyao.readers.layout.erasures import find_struck, neighbours, without_strikes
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
    read: dict[int, Sheet] = {}
    unread: dict[str, list[int]] = defaultdict(list)
    number = length = 0
    for number, sheet in enumerate(sheets, 1):
        for problem in [sheet] if isinstance(sheet, str) else dict.fromkeys(sheet.problems):
            unread[problem].append(number)
        if isinstance(sheet, Sheet):
            read[number] = sheet
            limits.CHARACTERS.check(length := length + len(sheet.text))
    pages = _pages(read)
    problems = [f"第 {_listed(numbers)} 页{reason}" for reason, numbers in unread.items()]
    if missing := missing_pages(_printed_numbers(pages, set(range(1, number + 1)) - set(read))):
        problems.append(f"按页面上印的页码，缺少第 {_listed(missing)} 页，请核对文件是否完整")
    return _document(pages, tuple(problems))


def _pages(sheets: dict[int, Sheet]) -> list[_Page]:
    pages: list[_Page] = []
    first = 0
    for number, parts in zip(sheets, pages_on(list(sheets.values())), strict=True):
        for part in parts:
            pages.append(_Page(number, part, first))
            first += len(part.text)
    return pages


def _printed_numbers(pages: Sequence[_Page], unread: set[int]) -> list[PageNumber | None]:
    """In reading order, with None for a page that has none or was not read."""
    if not unread:
        return [page.printed_number for page in _in_reading_order(pages)]
    numbers = [*((page.number, page.printed_number) for page in pages), *((number, None) for number in unread)]
    return [printed for _, printed in sorted(numbers, key=lambda pair: pair[0])]


def _in_reading_order(pages: Sequence[_Page]) -> Sequence[_Page]:
    """A folded booklet has pages 4 and 1 on one sheet, and 2 and 3 on the next. Its printed numbers sort it."""
    by_number = {page.printed_number.page: page for page in pages if page.printed_number}
    has_spreads = len({page.number for page in pages}) < len(pages)
    return (
        [by_number[number] for number in sorted(by_number)] if has_spreads and len(by_number) == len(pages) else pages
    )


def _listed(numbers: list[int]) -> str:
    """As in 2、5–7."""
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return "、".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _document(pages: Sequence[_Page], problems: tuple[str, ...]) -> Document:
    characters = "".join(page.sheet.text for page in pages).translate(SYMBOLS) + _ADDED
    writer = Writer(characters, np.concatenate([*(page.struck for page in pages), [False]]))
    writer.write(_blocks(_in_reading_order(pages)))
    glyphs = [np.insert(page.sheet.shown_glyphs(), 5, page.number, axis=1) for page in pages]
    text = "".join([characters[number] for number in writer.order])
    covered = [erasure for erasure in _covered(pages, writer.order) if not _is_redrawn(erasure, text)]
    erasures = sorted([*writer.erasures, *covered], key=lambda erasure: erasure.offset)
    return Document(
        text,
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


def _is_redrawn(erasure: Erasure, text: str) -> bool:
    """Editors cover a line to type it again, and scanners lay a picture of words over those words."""
    words = "".join(fold(erasure.text).split())
    nearby = text[max(erasure.offset - 2, 0) : erasure.offset + 2 * len(words)]
    return "".join(fold(nearby).split()).find(words) in (0, 1, 2)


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
        beside = neighbours([words.box for words in page.sheet.covered], page.glyphs, written)
        places = (int(own[nearest]) + comes_after for nearest, comes_after in beside) if len(written) else repeat(end)
        for words, offset in zip(page.sheet.covered, places, strict=False):
            yield Erasure("covered", words.text, offset)
        end = max(end, int(own.max(initial=-1)) + 1)
