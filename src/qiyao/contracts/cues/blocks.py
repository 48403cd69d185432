"""Whose block of details each stretch of text lies in, two-column signature blocks included."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from qiyao.contracts.cues.roles import Mention
from qiyao.document import GAP, HAN

_HEADING_SPREAD = 70  # the most characters between two headings that stand over two columns
_MOST_LINES, _LONGEST_LINE = 24, 160
_FIRST_KEY = re.compile(rf"[{HAN}]{{2,}}")


class Block(NamedTuple):
    start: int
    party: str
    is_column: bool


def blocks(text: str, mentions: list[Mention]) -> Iterator[Block]:
    """Each block runs up to the next."""
    headings = [mention for mention in mentions if mention.is_heading]
    left: Mention | None = None
    for last, heading, following in zip([None, *headings], headings, [*headings[1:], None], strict=False):
        if last is None or heading.start - last.end > _HEADING_SPREAD or "\n" in text[last.end : heading.start]:
            left = None
        elif last.party != heading.party:
            left = last
        yield Block(heading.start, heading.party, left is not None)
        if left:
            end = following.start if following else len(text)
            yield from _columns(text, heading.end, min(end, heading.end + 1500), left.party, heading.party)


def _columns(text: str, start: int, end: int, left: str, right: str) -> Iterator[Block]:
    first, *lines = text[start:end].split("\n")
    start += len(first) + 1
    for line in lines[:_MOST_LINES]:
        if len(line) > _LONGEST_LINE or "。" in line:
            break
        yield Block(start, left, True)
        if (middle := _middle(line)) is not None:
            yield Block(start + middle, right, True)
        start += len(line) + 1
    if start < end:
        yield Block(start, right, False)


def _middle(line: str) -> int | None:
    """Where the right column starts: at the first key's repeat, at the middle tab, or at a lone gap."""
    if line[:1] in ("\t", GAP) and line.count("\t") < 3:
        return 0
    if (key := _FIRST_KEY.search(line, 0, 16)) and (repeat := line.find(key[0], key.end())) > 0:
        return repeat
    tabs = [index for index, character in enumerate(line) if character == "\t"]
    if tabs:
        return tabs[len(tabs) // 2]
    gaps = [gap.start() for gap in re.finditer(f"(?<!:){GAP}|{GAP}(?=[{HAN}]{{2,6}}:)", line)]
    return gaps[len(gaps) // 2] if gaps else None
