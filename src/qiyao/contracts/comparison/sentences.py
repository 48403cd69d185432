"""A version as the units that are compared: sentences, headings and table rows."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from qiyao.contracts.comparison.columns import in_order_of
from qiyao.contracts.comparison.lines import Line, Lines, running_lines
from qiyao.contracts.comparison.numbering import numbering_ends
from qiyao.contracts.comparison.wording import LOOSE, say_the_same, wording

_SENTENCE_END = re.compile("[。;]")
_LONGEST_ROW = 200  # a longer one is prose that was laid out in a table
_SHORTEST_FULL_LINE = 20


class Sentence(NamedTuple):
    """A range of the document's view. Its spelling and wording start at `body`, after any clause number."""

    start: int
    body: int
    end: int
    number: str
    spelling: str
    wording: str
    filled_cells: tuple[bool, ...]
    """Empty unless this is a table's row."""
    is_running: bool
    """A header or footer, which the other version need not have here."""


def are_the_same(old: Sequence[Sentence], new: Sequence[Sentence]) -> bool:
    """Whether two runs of sentences say the same, however they are cut."""
    if _changed_cell(old, new):
        return False
    if say_the_same(*(LOOSE.join(sentence.spelling.lstrip() for sentence in side) for side in (old, new))):
        return True
    # What looks like a clause's number at the start of a line may stand within a line of the other version.
    return say_the_same(*(LOOSE.join(s.number + s.spelling for s in side) for side in (old, new)))


def _changed_cell(old: Sequence[Sentence], new: Sequence[Sentence]) -> bool:
    """Whether a value changed places with an empty cell, in rows of the same widths."""
    before, after = ([sentence.filled_cells for sentence in side] for side in (old, new))
    if list(map(len, before)) != list(map(len, after)):
        return False
    return before != after and sum(map(sum, before)) == sum(map(sum, after))


def find_sentences(own: Lines, other: Lines) -> list[Sentence]:
    lines = list(in_order_of(own, other))
    own.respell(lines)
    running = running_lines(own, other)
    full_width = _full_width(own)
    bodies = dict(zip(lines, numbering_ends(own.text, lines), strict=True))
    paragraphs = [(line, line) for line in lines[:1]]  # the first and last line of each
    for above, line in pairwise(lines):
        # A number that a space follows starts a clause, but 第三条 and (1) may be where a line happened to break.
        starts_clause = bodies[line] > line.start and own.text[bodies[line] : bodies[line] + 1].isspace()
        if running.isdisjoint((above, line)) and not starts_clause and _runs_on(own, above, line, full_width):
            paragraphs[-1] = paragraphs[-1][0], line
        else:
            paragraphs.append((line, line))
    return [
        sentence
        for first, last in paragraphs
        for sentence in _sentences(own, first.start, bodies[first], last.end, first in running)
        if sentence.wording or sentence.number
    ]


def _full_width(own: Lines) -> float:
    """The characters in a line that reaches the margin."""
    widths = sorted(line.end - line.start for line in own.all)
    return max(0.8 * widths[len(widths) * 9 // 10], _SHORTEST_FULL_LINE) if widths else 0


def _runs_on(own: Lines, above: Line, below: Line, full_width: float) -> bool:
    """Whether a line broke only because it was full. In a Word file none does."""
    is_word_file = own.document.glyphs is None and own.document.tables is not None
    if is_word_file or below.start != above.end + 1 or "\t" in own.text[above.start : below.end]:
        return False
    return above.end - above.start >= full_width and own.text[above.end - 1] not in "。;:"


def _sentences(own: Lines, start: int, body: int, end: int, is_running: bool) -> Iterator[Sentence]:
    is_row = "\t" in own.text[body + 1 : end] and end - start <= _LONGEST_ROW
    stops = [] if is_row else [stop.end() for stop in _SENTENCE_END.finditer(own.text, body, end - 1)]
    filled_cells = () if stops else _filled_cells(own, start, end)
    for stop in [*stops, end]:
        spelling = own.spelling[body:stop]
        yield Sentence(
            start, body, stop, own.spelling[start:body], spelling, wording(spelling), filled_cells, is_running
        )
        start = body = stop


def _filled_cells(own: Lines, start: int, end: int) -> tuple[bool, ...]:
    """From the original line, because the view drops the empty cells at a row's end."""
    text = own.document.text
    start, end = own.document.view.to_original(*own.document.view.trimmed(start, end))
    before = text[max(start - _LONGEST_ROW, 0) : start].rpartition("\n")[2]
    row = before + text[start:end] + text[end : end + _LONGEST_ROW].partition("\n")[0]
    cells = row.split("\t") if "\t" in row else row.strip().removeprefix("|").removesuffix("|").split("|")
    return tuple(bool(cell.strip()) for cell in cells) if len(cells) > 1 else ()
