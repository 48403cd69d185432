"""The numbers of clauses and rows. Dropping one clause renumbers the rest, and that is no change."""

import re
from collections.abc import Iterator

from qiyao.contracts.comparison.lines import Line

_SMALL = "(?:[0-9]{1,3}|[一二三四五六七八九十百零〇]{1,5})"
_CLAUSE_NUMBER = re.compile(
    rf"""\s* (?:
        第{_SMALL}[条章节] (?![所的中第之和及至]|[约规]定)  # 第三条, and not the reference 第三条所述
      | \(? {_SMALL} \) (?=.*\w)                           # (三) or 3), which alone may be a chosen option
      | [一二三四五六七八九十]{{1,3}} [、.]                 # 三、
      | [0-9]{{1,3}} [、.] (?![0-9]) (?=.*\w)               # 3.
    )""",
    re.VERBOSE,
)
_CHINESE_PARENT = r"[一二三四五六七八九十]{1,3}\."  # Word counts 三.1, 三.2 under 第三条
_DOTTED = re.compile(
    rf"""\s* ( (?:{_CHINESE_PARENT}|[0-9]{{1,2}}\.) (?:[0-9]{{1,2}}\.)* )
    ([0-9]{{1,2}}) (?![0-9%‰万亿元倍吨米天])  # 3.2, and not 3.2万""",
    re.VERBOSE,
)
_ROW_NUMBER = re.compile(r"[0-9]{1,4}(?=\t)")


def numbering_ends(text: str, lines: list[Line]) -> Iterator[int]:
    """For each line, where its number ends: at its start, if it has none."""
    dotted = [_DOTTED.match(text, line.start, line.end) for line in lines]
    outline = {(number[1], int(number[2])) for number in dotted if number}
    rows_are_numbered = False
    for line, number in zip(lines, dotted, strict=True):
        if "\t" in text[line.start : line.end] and not _ROW_NUMBER.match(text, line.start):
            rows_are_numbered = line.wording.startswith("序号")
        if number and not (_is_in_outline(number[1], int(number[2]), outline) and _stands_apart(number)):
            number = None
        number = number or _CLAUSE_NUMBER.match(text, line.start, line.end)
        if not number and rows_are_numbered:
            number = _ROW_NUMBER.match(text, line.start, line.end)
        yield number.end() if number else line.start


def _stands_apart(number: re.Match[str]) -> bool:
    """In 三.1年内交货 the 1 belongs to the sentence."""
    return number[1][0].isdigit() or number.string[number.end() : number.end() + 1].isspace()


def _is_in_outline(parent: str, last: int, outline: set[tuple[str, int]]) -> bool:
    """3.2 is a clause's number if there is a 3.1, and may otherwise be a figure."""
    return last > 0 and all((parent, earlier) in outline for earlier in {1, last - 1} - {0})
