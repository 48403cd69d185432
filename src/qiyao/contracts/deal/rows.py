"""The rows of a table of goods, in the text of a view."""

import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from qiyao.contracts.deal.columns import FIGURES, Columns
from qiyao.values import NUMBER

FIGURE = re.compile(rf"(?:约|[¥$€£]|[A-Z]{{3}} ?)?({NUMBER}) ?([^\d.,*×X%~-][^\d]{{0,7}}|M[23])?")
SUMMARY = re.compile(
    r"(?:.{0,6}(?:[合总小共] ?计(?![算量划数])|总价|总额|总金额|[大小]写)|TOTAL|税[额金]|增值税|.{0,4}(?:优惠"
    r"|折扣|让利)|不?含税[金价合总]|实[收付]金额|合同价|备注)"
)
_INSIDE_A_CELL = re.compile(r"\n|(?<=[0-9]) (?=[0-9]{3}(?: [0-9]{3})*(?:\.[0-9]+)?$)")  # as in 2 680 000
MOST_CELLS = 30


class Cell(NamedTuple):
    start: int
    end: int
    text: str


Row = list[Cell]


class GoodsTable(NamedTuple):
    columns: Columns
    rows: list[Row]


def cell_at(text: str, start: int, end: int) -> Cell:
    return Cell(start, end, _INSIDE_A_CELL.sub("", text[start:end].strip()))


def joined(cells: Row, otherwise: int) -> Cell:
    """As one cell. Without any, an empty cell at that offset."""
    if not cells:
        return Cell(otherwise, otherwise, "")
    return Cell(cells[0].start, cells[-1].end, " ".join(cell.text for cell in cells))


def has_figures(row: Row, columns: Columns) -> bool:
    return any(FIGURE.fullmatch(row[columns.places[role]].text) for role in FIGURES if role in columns.places)


def aligned(cells: Row, columns: Columns) -> Row:
    """Give each column the cells that suit it best: none where one is missing, several where a value holds spaces."""
    if len(cells) == len(columns.headings):
        return cells

    roles = [columns.role_at(place) for place in range(len(columns.headings))]
    figures = {cell for cell in cells if FIGURE.fullmatch(cell.text)}

    def fit(place: int, taken: Row) -> float:
        role, is_figure = roles[place], len(taken) == 1 and taken[0] in figures
        if not taken:
            return {"name": -4, "amount": -1, "other": 0.2}.get(role, 0)
        if role in FIGURES:
            return 2 if is_figure else -3
        is_serial = place == 0 and role == "other" and taken[0].text.isdigit()
        fits = is_serial or (not is_figure and (role != "unit" or len(taken[0].text) < 4))
        return (1 if fits else -0.5) - (0.3 if role in ("model", "other") else 0.5) * (len(taken) - 1)

    spare = min(max(len(cells) - len(roles), 0) + 2, 5)

    @cache
    def best(place: int, first: int) -> tuple[float, tuple[int, ...]]:
        if place == len(columns.headings):
            return 0 if first == len(cells) else -99, ()
        options = ((last, *best(place + 1, last)) for last in range(first, min(first + spare, len(cells)) + 1))
        return max((fit(place, cells[first:last]) + score, (last, *cuts)) for last, score, cuts in options)

    cuts = (0, *best(0, 0)[1])
    return [joined(cells[first:last], cells[0].start) for first, last in pairwise(cuts)]
