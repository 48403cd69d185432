"""A version's lines, and which of them belong to its pages and not to its wording."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from qiyao.contracts.comparison.wording import spell, wording
from qiyao.document import Document

_LINE = re.compile(r"[^\n]+")
_PAGE_NUMBER = re.compile(r"第[0-9]+页/?(?:共[0-9]+页)?|共[0-9]+页/?第[0-9]+页")
_DASHED_PAGE_NUMBER = re.compile(r"\s*[-—] *[0-9]{1,3} *[-—]\s*")  # - 3 -
_KEY_AND_VALUE = re.compile(r"[^\t:]+:[^\t:]+")
_MARGIN_LINES = 4  # a header, a footer, the title and the number may come in any order


class Line(NamedTuple):
    """A range of the document's view."""

    start: int
    end: int
    wording: str
    at_page_break: bool = False


class Lines:
    """The lines that say something. Page numbers are left out."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.text = document.view.text
        self.spelling = spell(self.text)
        self.all = list(self._find())
        self.counts = Counter(line.wording for line in self.all)
        self.opening = {line.wording for line in self.all[:_MARGIN_LINES]}
        self.closing = {line.wording for line in self.all[-_MARGIN_LINES:]}

    def _find(self) -> Iterator[Line]:
        lines = [Line(*found.span(), self.wording(*found.span())) for found in _LINE.finditer(self.text)]
        lines = [line for line in lines if line.wording]
        after_breaks = {index for index in range(1, len(lines)) if self._turns_page(lines[index - 1], lines[index])}
        for index, line in enumerate(lines):
            if not self._is_page_number(line):
                yield line._replace(at_page_break=not after_breaks.isdisjoint((index - 1, index, index + 1)))

    def wording(self, start: int, end: int) -> str:
        return wording(self.spelling[start:end])

    def respell(self, order: list[Line]) -> None:
        """Spell the lines as they follow each other in this order: a point before `00` counts if `200` precedes it."""
        spelt = spell("\n".join(self.text[line.start : line.end] for line in order))
        spelling, position = list(self.spelling), 0
        for line in order:
            end = position + line.end - line.start
            spelling[line.start : line.end] = spelt[position:end]
            position = end + 1
        self.spelling = "".join(spelling)

    def _is_page_number(self, line: Line) -> bool:
        text = self.text[line.start : line.end]
        return bool(_PAGE_NUMBER.fullmatch(line.wording) or _DASHED_PAGE_NUMBER.fullmatch(text))

    def _turns_page(self, above: Line, below: Line) -> bool:
        start, end = self.document.view.to_original(above.end - 1, below.start + 1)
        pages = {box.page for box in self.document.boxes(start - 1, end + 1)}
        return len(pages) > 1 or "\f" in self.document.text[start:end] or self._is_page_number(above)


def running_lines(own: Lines, other: Lines) -> set[Line]:
    """Headers and footers that the other version may hold less often or elsewhere, though it must hold them."""
    repeated = {text for text in own.opening & other.opening if own.counts[text] != other.counts[text]}
    # A footer stands at the head of a text with pages, and at the end of a Word file's.
    paged, flowing = (own, other) if other.document.glyphs is None else (other, own)
    footers = set[str]()
    if paged.document.glyphs is not None and flowing.document.glyphs is None:
        footers = (paged.opening - paged.closing) & (flowing.closing - flowing.opening)
    running = {line for line in own.all[:_MARGIN_LINES] if line.wording in repeated}
    # 合同编号:… may be a header in one version, and stand under the title in the other.
    first_lines = {version.all[0].wording for version in (own, other) if version.all} & other.opening
    for line in own.all[:_MARGIN_LINES]:
        if line.wording in first_lines and _KEY_AND_VALUE.fullmatch(own.text, line.start, line.end):
            running.add(line)
    for line in own.all:
        repeats_here = line.at_page_break and (line.wording in repeated or _repeats_table_head(line, own, other))
        if repeats_here or line.wording in footers:
            running.add(line)
    return {line for line in running if "。" not in own.text[line.start : line.end]}


def _repeats_table_head(line: Line, own: Lines, other: Lines) -> bool:
    is_head = "\t" in own.text[line.start : line.end] and not re.search("[0-9]", line.wording)
    return is_head and own.counts[line.wording] > other.counts[line.wording] > 0
