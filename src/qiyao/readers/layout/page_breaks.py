"""Mend a ruled table that the end of a page has cut."""

import re

import numpy as np

from qiyao.readers.layout.flow import FIGURE, Placed, is_cut_figure, runs_on
from qiyao.readers.layout.sheet import Array
from qiyao.readers.layout.tables import RuledTable, TableRow

_TALL_CELL = 3  # lines
_MOST_PARTY_CELLS = 3
_SUM = re.compile(r"[合总小共] *计")


def continue_table(above: RuledTable, below: RuledTable) -> bool:
    """If the table at the top of a page goes on from the one at the foot of the last, add its rows to that one."""
    upper, lower = above.edges, below.edges
    shift = upper[0] - lower[0]  # facing pages have other margins, and scans lie where they fell
    apart = np.abs(upper[:, None] - (lower + shift))
    is_same_grid = apart[-1, -1] <= above.em and apart.min(axis=int(len(upper) < len(lower))).max() <= above.em
    if not is_same_grid and not _is_cut_row(above, below.rows[0], shift):
        return False
    rows = below.rows
    for heading in above.rows[:-1]:
        if len(rows) < 2 or _texts(rows[0]) != _texts(heading):
            break
        rows = rows[1:]
    if _is_rest_of(above.rows[-1], rows[0]):
        for cell, rest in zip(above.rows[-1].cells, rows[0].cells, strict=True):
            cell += [_moved(placed, shift) for placed in rest]
        rows = rows[1:]
    moved = np.where(apart.min(axis=0) <= above.em, upper[apart.argmin(axis=0)], lower + shift)
    for row in rows:
        row.edges = moved[_nearest(lower, row.edges)].tolist()
        above.rows.append(row)
    return True


def _is_cut_row(above: RuledTable, first: TableRow, shift: float) -> bool:
    """A form's rows each have columns of their own, so only the two halves of the cut row can be compared."""
    last = above.rows[-1]
    return _is_rest_of(last, first) and np.allclose(last.edges, np.add(first.edges, shift), atol=above.em)


def _nearest(edges: Array, positions: list[float]) -> list[int]:
    return [int(np.abs(edges - position).argmin()) for position in positions]


def _moved(placed: Placed, shift: float) -> Placed:
    for piece in placed.line.pieces:
        piece.left, piece.right = piece.left + shift, piece.right + shift
    return Placed(placed.line, placed.edge + shift)


def _text(cell: list[Placed]) -> str:
    return "".join(placed.line.text for placed in cell)


def _texts(row: TableRow) -> list[str]:
    return [_text(cell) for cell in row.cells]


def _is_rest_of(above: TableRow, below: TableRow) -> bool:
    """Whether a page's first row only holds what did not fit in the last row of the page before."""
    if len(above.cells) != len(below.cells):
        return False
    pairs = list(zip(above.cells, below.cells, strict=True))
    tall = sum(len(upper) + len(lower) > _TALL_CELL for upper, lower in pairs)
    if tall >= 2 and len(pairs) <= _MOST_PARTY_CELLS:  # a signature block, with a cell for each party
        return True
    if any(_SUM.match(_text(lower)) for _, lower in pairs):
        return False
    filled = [(upper, lower) for upper, lower in pairs if upper and lower]
    figures = [(upper, lower) for upper, lower in filled if FIGURE.fullmatch(_text(lower))]
    if any(FIGURE.fullmatch(_text(upper)) and not runs_on(upper[-1], lower[0]) for upper, lower in figures):
        return False
    if any(is_cut_figure(_text(upper), _text(lower)) for upper, lower in figures):
        return True
    some_have_ended = any(upper and not lower for upper, lower in pairs)
    some_start = any(lower and not upper for upper, lower in pairs)
    wrapping = [runs_on(upper[-1], lower[0]) for upper, lower in filled]
    between_sentences = [_text(upper).endswith(("。", "；")) for upper, _ in filled]
    all_go_on = all(wraps or pauses for wraps, pauses in zip(wrapping, between_sentences, strict=True))
    return some_have_ended and not some_start and any(wrapping) and all_go_on
