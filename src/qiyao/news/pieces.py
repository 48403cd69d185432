"""An article as pieces of the length that the networks were trained on."""

import re
from collections.abc import Iterator
from itertools import pairwise

from qiyao.runtime.windows import windows

LONGEST = 240
_PACKED = 160  # sentences share a piece up to this length, so that a name reaches into the next sentence
_MARGIN = 40
_LONGEST_LEAD = 30  # a line this short may be only the name that the next line speaks of

_LINE = re.compile(r"\S(?:[^\n\r\v\f\x85\u2028\u2029]*\S)?")
_SENTENCE = re.compile(r"[^。！？!?]+[。！？!?”]*")


def pieces(text: str) -> Iterator[tuple[int, int]]:
    """Each line is read apart, since lines are often separate headlines. A short one is also read with the next."""
    lines = [line.span() for line in _LINE.finditer(text)]
    for start, end in lines:
        yield from _pieces_of_line(text, start, end)
    for (start, end), following in pairwise(lines):
        _, joined_end = next(_pieces_of_line(text, *following), following)
        if end - start <= _LONGEST_LEAD and joined_end - start <= LONGEST:
            yield start, joined_end


def within_one_line(text: str, start: int, end: int) -> tuple[int, int] | None:
    """A range without the white space at its ends, or None where it runs over a line break."""
    lines = [line.span() for line in _LINE.finditer(text, start, end)]
    return lines[0] if len(lines) == 1 else None


def _pieces_of_line(text: str, line_start: int, line_end: int) -> Iterator[tuple[int, int]]:
    if line_end - line_start <= LONGEST:
        yield line_start, line_end
        return
    start = end = line_start
    for sentence in _SENTENCE.finditer(text, line_start, line_end):
        if sentence.end() - start > _PACKED:
            yield from _windows(start, end)
            start = sentence.start()
        end = sentence.end()
    yield from _windows(start, end)


def _windows(start: int, end: int) -> Iterator[tuple[int, int]]:
    if end > start:
        for window in windows(end - start, LONGEST, _MARGIN):
            yield start + window.read.start, start + window.read.stop
