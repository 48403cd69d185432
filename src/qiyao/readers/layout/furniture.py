"""Page numbers and running headers and footers, which would otherwise interrupt a sentence or a table."""

import re
from collections import Counter
from typing import NamedTuple

from qiyao.readers.layout.lines import Line

_MARGIN = 0.12  # of the page's height
_OUTERMOST = 2
_PAGE_NUMBER = re.compile(
    r"""
      第(?P<page>\d{1,4})[页頁] [,，/]? (?:[（(]?共(?P<total>\d{1,4})[页頁][）)]?)?    # 第2页 共5页
    | 共(?P<total_first>\d{1,4})[页頁] [,，/]? 第(?P<page_last>\d{1,4})[页頁]        # 共5页，第2页
    | page(?P<page_english>\d{1,4}) (?:(?:of|/)(?P<total_english>\d{1,4}))?        # Page 2 of 5
    | ^[-—–·]* (?P<page_bare>\d{1,3}) (?:/(?P<total_bare>\d{1,3}))? [-—–·]*$       # - 2 -, or 2/5
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SENTENCE = re.compile("[。；]|[见在至的]第")  # as in 详见第5页
_HEAD_LINES = 5
_OPENING = re.compile(r"(?:(?:合同|协议|订单)?编号|合同号|[甲买供需]方(?:[（(][^章签]{1,8}[）)])?)[:：]")


class PageNumber(NamedTuple):
    page: int
    total: int | None


def printed_number(line: Line) -> PageNumber | None:
    text = line.text.replace(" ", "")
    found = None if _SENTENCE.search(text) else _PAGE_NUMBER.search(text)
    if not found:
        return None
    numbers = {name.partition("_")[0]: int(digits) for name, digits in found.groupdict().items() if digits}
    return PageNumber(numbers["page"], numbers.get("total"))


def page_number(lines: list[Line], height: float) -> PageNumber | None:
    """The number in a page's footer or, failing that, in its header."""
    numbers = (printed_number(lines[index]) for index in reversed(_in_margins(lines, height)))
    return next(filter(None, numbers), None)


def _in_margins(lines: list[Line], height: float) -> list[int]:
    return [
        index
        for index, line in enumerate(lines)
        if (index < _OUTERMOST and line.middle < _MARGIN * height)
        or (index >= len(lines) - _OUTERMOST and line.middle > (1 - _MARGIN) * height)
    ]


def _starts_a_contract(lines: list[Line], running: set[int]) -> bool:
    """In a file of several contracts the same title may head every page, and is no running header."""
    head = (line for index, line in enumerate(lines[:_HEAD_LINES]) if index not in running)
    return any(_OPENING.match(line.text.replace(" ", "")) for line in head)


def without_furniture(pages: list[list[Line]], heights: list[float]) -> list[list[Line]]:
    """A running line stays on the first page that has it, since it may hold the contract's number."""
    margins = [
        {
            index: (_PAGE_NUMBER.sub("", lines[index].text.replace(" ", "")), round(lines[index].middle / height * 25))
            for index in _in_margins(lines, height)
        }
        for lines, height in zip(pages, heights, strict=True)
    ]
    counts = Counter(key for margin in margins for key in set(margin.values()))
    seen: set[tuple[str, int]] = set()
    kept = []
    for lines, margin in zip(pages, margins, strict=True):
        running = {index for index, key in margin.items() if counts[key] > max(len(pages) // 3, 1)}
        if _starts_a_contract(lines, running):
            running -= set(range(_OUTERMOST))
        dropped = {index for index, key in margin.items() if not key[0] or (index in running and key in seen)}
        seen.update(margin.values())
        for index in running - dropped:
            lines[index].middle = -1  # a running footer goes to the head of its page, out of the text's way
        kept.append([line for index, line in enumerate(lines) if index not in dropped])
    return kept
