"""Paragraphs and tables, written out as glyph numbers with the place of every cell."""

from collections.abc import Iterable
from itertools import accumulate, groupby

import numpy as np

from qiyao.document import Cell, Erasure, Table
from qiyao.readers.layout.flow import Placed, Row, flow
from qiyao.readers.layout.lines import NEWLINE, SPACE, TAB
from qiyao.readers.layout.sheet import Mask
from qiyao.readers.layout.tables import RuledTable

_Content = tuple[list[int], int, int]
"""A cell's glyph numbers, its first column and how many columns it covers."""


class Writer:
    """`characters` and `struck` are indexed by glyph number. What is struck goes into `erasures` and not `order`."""

    def __init__(self, characters: str, struck: Mask) -> None:
        self.order: list[int] = []
        self.tables: list[Table] = []
        self.erasures: list[Erasure] = []
        self._characters = characters
        self._struck = set(np.flatnonzero(struck).tolist())

    def write(self, blocks: Iterable[Placed | RuledTable]) -> None:
        lines: list[Placed] = []
        for block in blocks:
            if isinstance(block, Placed):
                lines.append(block)
            else:
                self._write_lines(lines)
                self._write_ruled(block)
                lines = []
        self._write_lines(lines)

    def _write_lines(self, lines: list[Placed]) -> None:
        for is_table, group in groupby(flow(lines), lambda row: row.in_columns or row.indented):
            rows = list(group)
            if is_table and any(row.in_columns for row in rows):
                widest = max(rows, key=lambda row: len(row.cells))
                self._write_table(_unruled_cells(row, widest) for row in rows)
            else:
                for row in rows:
                    self._write_row([(row.order, 0, 1)])

    def _write_ruled(self, table: RuledTable) -> None:
        edges = table.edges
        if len(edges) <= 2:  # a frame around the text, and no table
            for row in table.rows:
                self._write_lines([line for cell in row.cells for line in cell])
            return
        rows = []
        for row in table.rows:
            nearest = np.abs(np.array(row.edges)[:, None] - edges).argmin(axis=1).tolist()
            columns = list(accumulate(nearest, lambda last, column: max(column, last + 1)))
            spans = zip(row.cells, columns, columns[1:], strict=False)
            rows.append([(_cell_order(cell), first, end - first) for cell, first, end in spans])
        self._write_table(rows)

    def _write_table(self, rows: Iterable[list[_Content]]) -> None:
        if table := tuple(filter(None, map(self._write_row, rows))):
            self.tables.append(table)

    def _write_row(self, contents: list[_Content]) -> tuple[Cell, ...]:
        """A row that is struck out whole leaves no line, and no cells."""
        row_start, erased, cells = len(self.order), len(self.erasures), []
        for order, column, columns in contents:
            start = len(self.order)
            self._write_words(order)
            cells.append(Cell(start, len(self.order), column, columns))
            self.order.append(TAB)
        self.order[-1] = NEWLINE
        if max(self.order[row_start:]) >= 0:
            return tuple(cells)
        del self.order[row_start:]
        self.erasures[erased:] = [erasure._replace(offset=row_start) for erasure in self.erasures[erased:]]
        return ()

    def _write_words(self, order: list[int]) -> None:
        if self._struck.isdisjoint(order):
            self.order += order
            return
        start, words = len(self.order), ""
        for number in [*order, None]:
            if number is not None and (number in self._struck or (words and number == SPACE)):
                words += self._characters[number]
                continue
            if words:
                self.erasures.append(Erasure("struck", words.rstrip(), len(self.order)))
                # The space after the words goes with them, unless that would run two numbers or words together.
                if words[-1] == " " and number is not None and len(self.order) > start:
                    pair = self._characters[self.order[-1]] + self._characters[number]
                    self.order += [SPACE] if pair.isascii() and pair.isalnum() else []
                words = ""
            if number is not None:
                self.order.append(number)


def _cell_order(cell: list[Placed]) -> list[int]:
    return [number for row in flow(cell) for number in (NEWLINE, *row.order)][1:]


def _unruled_cells(row: Row, widest: Row) -> list[_Content]:
    """Each cell is in the column of the widest row's cell that it stands nearest to."""
    if not row.in_columns:
        return [([], 0, 1), (row.order[1:], 1, 1)]
    cells: list[_Content] = [([], 0, 1)] if row.indented else []
    for index, cell in enumerate(row.cells):
        first = cells[-1][1] + 1 if cells else 0
        last = len(widest.cells) + widest.indented - (len(row.cells) - index)
        gaps = [max(other.first.left - cell.first.right, cell.first.left - other.first.right) for other in widest.cells]
        nearest = gaps.index(min(gaps)) + widest.indented
        cells.append((cell.order, max(min(nearest, last), first), 1))
    return cells
