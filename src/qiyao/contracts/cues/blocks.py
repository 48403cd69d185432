"""Whose block of details each stretch of text lies in, two-column signature blocks included."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from qiyao.contracts.cues.roles import Mention
from qiyao.document import GAP, HAN

_HEADING_SPREAD = 70  # the most characters between two headings that stand over two columns
_MOST_LINES, _LONGEST_LINE, _LONGEST_CELL = 24, 160, 60
_MOST_MENTIONS = 24  # between a value and the headings of its columns
_NEAR = 250
_HOLDER_KEY = re.compile("户名|账户全称|收款(?:人|单位)")
_LAST_KEY = re.compile(rf"([{HAN}]{{2}}):[ {GAP}]?$")
_NEXT_KEY = re.compile(rf"[ \t{GAP}]*[{HAN}]{{0,6}}([{HAN}]{{2}}):")
_FIRST_KEY = re.compile(rf"([{HAN}]{{2,}}?)(?=\1)|[{HAN}]{{2,}}")


class Block(NamedTuple):
    start: int
    party: str
    is_column: bool


def blocks(text: str, mentions: list[Mention]) -> Iterator[Block]:
    """Each block runs up to the next."""
    headings = [mention for mention in mentions if mention.is_heading and not _is_a_cell(text, mention)]
    row: list[Mention] = []  # the first heading of each party on one line
    for last, heading, following in zip([None, *headings], headings, [*headings[1:], None], strict=False):
        if last is None or heading.start - last.end > _HEADING_SPREAD or "\n" in text[last.end : heading.start]:
            row = [heading]
        elif last.party != heading.party:
            row = [*row[-2:], heading]
        yield Block(heading.start, heading.party, len(row) > 1)
        if len(row) > 1:
            end = following.start if following else len(text)
            yield from _columns(text, heading.end, min(end, heading.end + 1500), row)


def _is_a_cell(text: str, mention: Mention) -> bool:
    """A party's name as the holder of an account, in a line that another holder's key shares, opens no block."""
    line = text[max(mention.start - _LONGEST_LINE, 0) : mention.start].rpartition("\n")[2]
    line += text[mention.start : mention.end + _LONGEST_LINE].partition("\n")[0]
    return mention.is_name and len(_HOLDER_KEY.findall(line)) == 2


def block_at(text: str, found: list[Block], offset: int) -> Block | None:
    """The column that holds a place, or the block whose heading is shortly before it, if any."""
    index = bisect_right(found, offset, key=lambda block: block.start) - 1
    if index < 0 or offset - (block := found[index]).start > _NEAR or "。" in text[block.start : offset]:
        return None
    neighbours = found[max(index - 1, 0) : index + 2]
    on_its_line = [other for other in neighbours if "\n" not in text[slice(*sorted((other.start, offset)))]]
    return block if not block.is_column or len(on_its_line) > 1 else None


def column_by_key(text: str, mentions: list[Mention], start: int, end: int) -> Block | None:
    """`账号:1 账号:2`: a key that stands twice tells a value's column, even where the lines are lost or broken."""
    before = text[max(start - _LONGEST_CELL, 0) : start].rpartition("\n")[2]
    if not (key := _LAST_KEY.search(before)):
        return None
    following = _NEXT_KEY.match(text, end, end + _LONGEST_CELL)
    is_left = following is not None and following[1] == key[1]
    is_right = before[: key.start()].rpartition(":")[0].endswith(key[1])
    if is_left == is_right:
        return None
    index = bisect_right(mentions, start, key=lambda mention: mention.start)
    headings = [mention for mention in mentions[max(index - _MOST_MENTIONS, 0) : index] if mention.is_heading]
    others = [heading for heading in headings if heading.party != headings[-1].party]
    if not others:
        return None
    left, right = others[-1], headings[-1]
    over_columns = right.start - left.end <= _HEADING_SPREAD and "。" not in text[left.end : start]
    return Block(start, (left if is_left else right).party, True) if over_columns else None


def _columns(text: str, start: int, end: int, row: list[Mention]) -> Iterator[Block]:
    first, *lines = text[start:end].split("\n")
    head_start = text.rfind("\n", max(row[0].start - _LONGEST_LINE, 0), row[0].start) + 1 or row[0].start
    tabs_in_head = text.count("\t", head_start, start + len(first))
    cells = [text.count("\t", head_start, heading.start) for heading in row]
    start += len(first) + 1
    for line in lines[:_MOST_LINES]:
        if len(line) > _LONGEST_LINE or "。" in line:
            break
        cell_starts = [0, *(tab.end() for tab in re.finditer("\t", line))]
        if len(cell_starts) == tabs_in_head + 1 and len(set(cells)) == len(row):
            edges = [cell_starts[cell] for cell in cells[1:]]
        elif len(row) > 2:
            own, keys = divmod(len(cell_starts), len(row))  # a key for the row, or a key for each party
            edges = cell_starts[keys + own :: own] if own and keys < 2 else []
        else:
            edges = [] if (middle := _middle(line)) is None else [middle]
        yield from (Block(start + edge, heading.party, True) for edge, heading in zip([0, *edges], row, strict=False))
        start += len(line) + 1
    if start < end:
        yield Block(start, row[-1].party, False)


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
