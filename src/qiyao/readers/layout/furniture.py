"""Page numbers and running headers and footers, which would otherwise interrupt a sentence or a table."""

import re
from collections import Counter

from qiyao.readers.layout.lines import Line

_MARGIN = 0.12  # of the page's height
_OUTERMOST = 2
_PAGE_NUMBER = re.compile(
    r"(?:第\d+[页頁])[,，/]?(?:共\d+[页頁])?|共\d+[页頁][,，/]?第\d+[页頁]|page\d+(?:of\d+)?|^[-—–·]*\d{1,3}(?:/\d{1,3})?[-—–·]*$",
    re.IGNORECASE,
)


def without_furniture(pages: list[list[Line]], heights: list[float]) -> list[list[Line]]:
    """A running line stays on the first page that has it, since it may hold the contract's number."""
    margins = [
        {
            index: (_PAGE_NUMBER.sub("", line.text.replace(" ", "")), round(line.middle / height * 25))
            for index, line in enumerate(lines)
            if (index < _OUTERMOST and line.middle < _MARGIN * height)
            or (index >= len(lines) - _OUTERMOST and line.middle > (1 - _MARGIN) * height)
        }
        for lines, height in zip(pages, heights, strict=True)
    ]
    counts = Counter(key for margin in margins for key in set(margin.values()))
    seen: set[tuple[str, int]] = set()
    kept = []
    for lines, margin in zip(pages, margins, strict=True):
        running = {index for index, key in margin.items() if counts[key] > max(len(pages) // 3, 1)}
        dropped = {index for index, key in margin.items() if not key[0] or (index in running and key in seen)}
        seen.update(margin.values())
        for index in running - dropped:
            lines[index].middle = -1  # a running footer goes to the head of its page, out of the text's way
        kept.append([line for index, line in enumerate(lines) if index not in dropped])
    return kept
