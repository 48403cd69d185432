"""Read lines down their columns where the other version does.

One format gives side-by-side signature blocks line by line, and another gives one party after the other. A table
without rules gives the first line of every wrapped cell before the second. A cell never leaves its column, so values
that changed places still differ.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from qiyao.contracts.comparison.lines import Line, Lines
from qiyao.document import GAP, HAN

_CELL_BREAK = re.compile(rf"\t|(?<!:){GAP}")  # a gap after a colon is a blank to fill in
_FIRST_KEY = re.compile(rf"\s*([{HAN}][{HAN}()/]{{1,11}})[:\t]")
_PARTY_SIGN = re.compile("[甲乙丙丁供需买卖出承发]")  # all that differs in 甲方(需方) and 乙方(供方)
_CONTEXT, _FEWEST = 8, 4  # characters: the most on each side of a seam, and the fewest that prove one


class _Cell(NamedTuple):
    line: Line
    left: float
    right: float


@dataclass
class _Column:
    left: float
    right: float
    lines: list[Line]


class _Seams:
    """Tells which texts follow each other in the other version."""

    def __init__(self, own: Lines, other: Lines) -> None:
        self._own, self._other = (_letters("".join(line.wording for line in side.all)) for side in (own, other))
        self._other_cells = "".join(
            "\t".join(_letters(other.wording(start, end)) for start, end in _between_breaks(other.text, line))
            for line in other.all
        )
        self._fragments = {self._other[start : start + _FEWEST] for start in range(len(self._other))}

    def joins(self, above: str, below: str) -> bool:
        """More often than this version does, and not as neighbouring cells, which would make another table."""
        end, start = _seam(above, below)
        if not self._may_hold(end + start):
            return False
        return self._other.count(end + start) - self._other_cells.count(f"{end}\t{start}") > self._own.count(
            end + start
        )

    def keeps_together(self, row: list[_Cell]) -> bool:
        """Whether some of the cells stand side by side in the other version too."""
        seams = (_seam(left.line.wording, right.line.wording) for left, right in pairwise(row))
        return any(self._may_hold(end + start) and f"{end}\t{start}" in self._other_cells for end, start in seams)

    def _may_hold(self, seam: str) -> bool:
        """A quick test that spares most searches."""
        starts = range(len(seam) - _FEWEST + 1)
        return bool(starts) and all(seam[start : start + _FEWEST] in self._fragments for start in starts)


def _seam(first: str, second: str) -> tuple[str, str]:
    return _letters(first)[-_CONTEXT:], _letters(second)[:_CONTEXT]


def _letters(wording: str) -> str:
    """Without the signs that count only beside a digit, which may be in the cell's next line."""
    return wording.replace(".", "").replace("-", "")


def in_order_of(own: Lines, other: Lines) -> Iterator[Line]:
    """The lines of `own`. Those that `other` reads down their columns come as cells, column by column."""
    seams = _Seams(own, other)
    rows = [_cells(own, line) for line in own.all]
    first = 0
    while first < len(rows):
        columns: list[_Column] = []
        _add_row(columns, rows[first])
        end = first + 1
        while end < len(rows) and _continues(columns, rows[end], seams):
            _add_row(columns, rows[end])
            end += 1
        if end == first + 1:
            yield own.all[first]
        else:
            yield from (line for column in sorted(columns, key=lambda column: column.left) for line in column.lines)
        first = end


def _continues(columns: list[_Column], row: list[_Cell], seams: _Seams) -> bool:
    """One column is proof enough, since another may hold a change."""
    if len(columns) == len(row) == 1:
        return False
    for cell in row:
        if column := _column_over(columns, cell):
            above = "".join(line.wording for line in column.lines[-_CONTEXT:])
            if seams.joins(above, cell.line.wording):
                return not seams.keeps_together(row)
    return False


def _column_over(columns: list[_Column], cell: _Cell) -> _Column | None:
    return next((column for column in columns if column.left < cell.right and cell.left < column.right), None)


def _add_row(columns: list[_Column], row: list[_Cell]) -> None:
    for cell, column in [(cell, _column_over(columns, cell)) for cell in row]:
        if column:
            column.lines.append(cell.line)
        else:
            columns.append(_Column(cell.left, cell.right, [cell.line]))


def _cells(own: Lines, line: Line) -> list[_Cell]:
    """The filled cells, with their edges on the page or, without an upright page, their numbers in the row."""
    by_number, on_page = [], []
    for index, (start, end) in enumerate(_between_twin_keys(own.text, line) or _between_breaks(own.text, line)):
        if text := own.wording(start, end):
            by_number.append(_Cell(Line(start, end, text), index, index + 1))
            if boxes := own.document.boxes(*own.document.view.to_original(start, end)):
                left, right = min(box.left for box in boxes), max(box.right for box in boxes)
                on_page.append(_Cell(Line(start, end, text), left, right))
    is_upright = all(first.right <= second.left for first, second in pairwise(on_page))
    return on_page if is_upright and len(on_page) == len(by_number) else by_number


def _between_breaks(text: str, line: Line) -> list[tuple[int, int]]:
    breaks = [found.start() for found in _CELL_BREAK.finditer(text, line.start, line.end)]
    return [(before + 1, after) for before, after in pairwise([line.start - 1, *breaks, line.end])]


def _between_twin_keys(text: str, line: Line) -> list[tuple[int, int]]:
    """`电话:1 电话:2` has two cells, whatever parts them. Empty for a line whose first key does not come again."""
    row = _PARTY_SIGN.sub("某", text[line.start : line.end])
    if not (key := _FIRST_KEY.match(row)):
        return []
    starts = [line.start + twin.start() for twin in re.finditer(rf"{re.escape(key[1])}[:\t]", row)]
    return list(pairwise([*starts, line.end])) if len(starts) > 1 else []
