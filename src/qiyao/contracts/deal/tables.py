"""The tables of goods in a document: from the cells that its reader saw, and guessed where it saw none."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from qiyao import document
from qiyao.contracts.deal.columns import Columns
from qiyao.contracts.deal.guessed_tables import guess_run_on_tables, guess_tables
from qiyao.contracts.deal.rows import FIGURE, MOST_CELLS, Cell, GoodsTable, Row, aligned, cell_at, has_figures, joined
from qiyao.document import View

_LONGEST_INTERRUPTION = 40  # characters between two parts of one table, such as a running header
_MOST_MISSES = 3  # rows without figures, after which a table of goods has ended


class _Placed(NamedTuple):
    cell: Cell
    columns: range


@dataclass
class _Known:
    """A table of goods whose rows are being gathered."""

    header: list[_Placed]
    columns: Columns
    rows: list[Row] = field(default_factory=list)
    misses: int = 0

    def offer(self, row: Row) -> None:
        if has_figures(row, self.columns):
            self.rows.append(row)
            self.misses = 0
        else:
            self.misses += 1


def find_tables(view: View, seen: Sequence[document.Table] | None) -> list[GoodsTable]:
    """Each row has a cell, perhaps an empty one, for each column."""
    known = [table for table in _known_tables(view, seen or ()) if table.rows]
    rest = list(view.text) if known else []
    for table in known:
        start, end = table.header[0].cell.start, max(cell.end for cell in table.rows[-1])
        rest[start:end] = "\n" * (end - start)
    text = "".join(rest) or view.text
    tables = [GoodsTable(table.columns, table.rows) for table in known] + guess_tables(text)
    return sorted(tables, key=lambda table: table.rows[0][0].start) or guess_run_on_tables(text)


def _known_tables(view: View, seen: Sequence[document.Table]) -> list[_Known]:
    """A table that starts with figures may go on from the one before."""
    found: list[_Known] = []
    current: _Known | None = None
    end = 0
    for table in seen:
        rows = [[_placed(view, cell) for cell in row] for row in table]
        if current and 0 <= rows[0][0].cell.start - end <= _LONGEST_INTERRUPTION:
            current.misses = _MOST_MISSES - 1
        else:
            current = None
        end, shares_grid = rows[-1][-1].cell.end, False
        for row in rows:
            if current and not current.rows and (finer := _with_subheadings(current.header, row)):
                current.header, current.columns = finer, _columns(finer) or current.columns
            elif columns := _columns(row):
                if not current or columns.headings != current.columns.headings:  # else repeated on a new page
                    found.append(current := _Known(row, columns))
                current.misses, shares_grid = 0, True
            elif current and any(placed.cell.text for placed in row):
                current.offer(_fitted(row, current.header, current.columns, shares_grid))
                current = current if current.misses < _MOST_MISSES else None
    return found


def _placed(view: View, cell: document.Cell) -> _Placed:
    start, end = view.from_original(cell.start, cell.end)
    return _Placed(cell_at(view.text, start, end), range(cell.column, cell.column + cell.columns))


def _columns(row: list[_Placed]) -> Columns | None:
    return Columns.read([placed.cell.text for placed in row]) if 1 < len(row) <= MOST_CELLS else None


def _with_subheadings(header: list[_Placed], below: list[_Placed]) -> list[_Placed] | None:
    """A header of two rows as one, where 价格 above 单价 and 金额 is two columns. None if `below` is no such row."""
    if len(below) <= len(header) or any(FIGURE.fullmatch(placed.cell.text) for placed in below):
        return None
    finer = []
    for heading in header:
        parts = [placed for placed in below if placed.columns.start in heading.columns and placed.cell.text]
        finer += parts if len(parts) > 1 else [heading]
    return finer if len(finer) > len(header) and _columns(finer) else None


def _fitted(row: list[_Placed], header: list[_Placed], columns: Columns, shares_grid: bool) -> Row:
    """A cell for each heading."""
    cells = [placed.cell for placed in row]
    if len(row) == len(header):
        return cells
    if not shares_grid:
        return aligned(cells[:MOST_CELLS], columns)
    groups: list[Row] = [[] for _ in header]
    for cell, own in row:
        overlaps = [min(own.stop, heading.columns.stop) - max(own.start, heading.columns.start) for heading in header]
        if cell.text and max(overlaps) > 0:
            groups[overlaps.index(max(overlaps))].append(cell)
    return [joined(group, cells[0].start) for group in groups]
