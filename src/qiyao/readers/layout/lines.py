"""Characters into printed lines, and lines into the pieces that wide gaps part."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median

import numpy as np

from qiyao.document.document import BOTTOM, LEFT, RIGHT, TOP
from qiyao.readers.layout.sheet import Array, Indexes, Mask

# Text is built as a list of glyph numbers, in which these stand for what the layout adds.
NEWLINE, TAB, SPACE = -1, -2, -3

_BLANK = re.compile(r"[_＿.·…]{4,}")  # in a form

# Distances, in ems.
_SAME_LINE, _OVERPRINT, _NARROW_SPACE, _WORD_GAP, _VISIBLE_GAP, _PIECE_GAP = 0.4, 0.15, 0.18, 0.22, 0.45, 0.9


@dataclass
class Piece:
    order: list[int]
    text: str
    left: float
    right: float


@dataclass
class Line:
    pieces: list[Piece]
    middle: float
    em: float

    @property
    def left(self) -> float:
        return self.pieces[0].left

    @property
    def right(self) -> float:
        return self.pieces[-1].right

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)


class Glyphs:
    """A page's characters, numbered from `first` so that the numbers are unique in the document."""

    def __init__(self, text: str, boxes: Array, first: int) -> None:
        self.first = first
        self._codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
        self._left, self._right = boxes[:, LEFT], boxes[:, RIGHT]
        self.x, self.y = (self._left + self._right) / 2, (boxes[:, TOP] + boxes[:, BOTTOM]) / 2
        self._height = boxes[:, BOTTOM] - boxes[:, TOP]
        is_space = (self._codes <= 32) | (self._codes == 0xA0) | (self._codes == 0x3000) | (self._codes == 0xFFFE)
        self._after_space = np.roll(is_space, 1)
        self._blanks = np.zeros(len(text), np.intp)  # which blank each character is part of, from 1
        for number, found in enumerate(_BLANK.finditer(text), 1):
            self._blanks[found.start() : found.end()] = number
        self._has_blanks = bool(self._blanks.any())
        self.visible = np.flatnonzero(~is_space & (self._height > 0))
        wide = self.visible[(self._codes[self.visible] >= 0x4E00) & (self._codes[self.visible] <= 0x9FFF)]
        sizes = (self._right - self._left)[wide] if len(wide) else self._height[self.visible]
        self.em = max(float(np.median(sizes)), 1e-3) if len(sizes) else 1.0

    def lines(self, chosen: Indexes) -> list[Line]:
        """The lines of some of the characters, from the top down."""
        if not len(chosen):
            return []
        order, bounds = self._in_reading_order(chosen)
        left, right, y = self._left[order], self._right[order], self.y[order]
        widths = (right - left).tolist()
        ems = [max(self.em, median(widths[start:end])) for start, end in pairwise(bounds)]
        gaps = (left[1:] - right[:-1]) / np.repeat(ems, np.diff(bounds))[1:]
        word_starts = (self._are_spaced(order, gaps, bounds).nonzero()[0] + 1).tolist()

        text, numbers = self._codes[order].tobytes().decode("utf-32-le", "replace"), (order + self.first).tolist()
        lines: list[Line] = []
        for start, end in pairwise(sorted({*bounds, *word_starts})):
            if starts_line := start == bounds[len(lines)]:
                heights = y[start : bounds[len(lines) + 1]]
                lines.append(Line([], float(heights.sum()) / len(heights), ems[len(lines)]))
            pieces = lines[-1].pieces
            if starts_line or gaps[start - 1] > _PIECE_GAP:
                pieces.append(Piece(numbers[start:end], text[start:end], float(left[start]), 0))
            else:
                pieces[-1].order += [SPACE, *numbers[start:end]]
                pieces[-1].text += " " + text[start:end]
            pieces[-1].right = float(right[end - 1])
        return lines

    def _in_reading_order(self, chosen: Indexes) -> tuple[Indexes, list[int]]:
        """The characters, less those printed twice; and where among them each line starts and the last one ends."""
        chosen = chosen[self.y[chosen].argsort(kind="stable")]
        y = self.y[chosen]
        cuts = (y[1:] - y[:-1] > _SAME_LINE * self.em).nonzero()[0] + 1
        rows = [chosen[start:end] for start, end in pairwise([0, *cuts.tolist(), len(chosen)])]
        rows = [row[self.x[row].argsort(kind="stable")] for row in rows]
        if self._has_blanks:
            rows = [self._without_filled_blanks(row) for row in rows]
        order = np.concatenate(rows)
        starts_line = np.zeros(len(order), bool)
        starts_line[[0, *accumulate(map(len, rows[:-1]))]] = True

        codes, x = self._codes[order], self.x[order]
        kept = starts_line.copy()
        kept[1:] |= (codes[1:] != codes[:-1]) | (x[1:] - x[:-1] >= _OVERPRINT * self.em)
        order = order[kept]
        return order, [*starts_line[kept].nonzero()[0].tolist(), len(order)]

    def _are_spaced(self, order: Indexes, gaps: Array, bounds: list[int]) -> Mask:
        """For each gap within a line, in ems, whether it shows as a space."""
        codes, typed = self._codes[order], self._after_space[order[1:]]
        latin = (codes[1:] < 128) & (codes[:-1] < 128)
        spaced: Mask = (gaps > _VISIBLE_GAP) | (latin & (gaps > 0.05) & (typed | (gaps > _WORD_GAP)))
        between_han = typed & (codes[1:] >= 0x4E00) & (codes[:-1] >= 0x4E00)
        for line in {bisect_right(bounds, index) - 1 for index in between_han.nonzero()[0].tolist()}:
            own = slice(bounds[line], bounds[line + 1] - 1)
            usual = median(gaps[own].tolist() or [0])  # a justified line widens every gap
            spaced[own] |= between_han[own] & (gaps[own] - usual > _NARROW_SPACE)
        return spaced

    def _without_filled_blanks(self, row: Indexes) -> Indexes:
        """The underscores or dots that a value is typed onto only underline it."""
        blanks = self._blanks[row]
        others = row[blanks == 0]
        if not len(others) or len(others) == len(row):
            return row
        after = self.x[others].searchsorted(self.x[row])
        filled = np.zeros(len(row))
        for neighbour in others[np.maximum(after - 1, 0)], others[np.minimum(after, len(others) - 1)]:
            start = np.maximum(self._left[row], self._left[neighbour])
            filled += np.maximum(np.minimum(self._right[row], self._right[neighbour]) - start, 0)
        kept: Indexes = row[~np.isin(blanks, blanks[(blanks > 0) & (filled > _OVERPRINT * self.em)])]
        return kept
