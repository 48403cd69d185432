"""The numbers that a contract gives its clauses."""

import re
from itertools import pairwise

from qiyao.document import HAN, View
from qiyao.values import parse_count

_CHINESE = "[一二三四五六七八九十百零〇]{1,5}"
NUMERAL = f"(?:[0-9]{{1,3}}|{_CHINESE})"
_START = r"(?:^|(?<=[。;:\s]))"
_ARTICLE = re.compile(rf"{_START}第\s?({NUMERAL})\s?条(?!、?第|[所的中之和及至]|[约规]定)", re.MULTILINE)
_LESSER_HEADINGS = [
    re.compile(rf"{_START}({_CHINESE})\s?[、.,:\s]", re.MULTILINE),  # 三、
    re.compile(rf"{_START}([0-9]{{1,2}})(?:\s?[、.,](?![0-9])|\s(?=[{HAN}]))", re.MULTILINE),  # 3.
]
_DOTTED = re.compile(rf"{_START}第?([0-9]{{1,2}}(?:\.[0-9]{{1,2}})+)", re.MULTILINE)
_ITEM = re.compile(rf"{_START}\(?({NUMERAL})(?:\)|[、.](?![0-9]))", re.MULTILINE)
_FEWEST_HEADINGS = 3

Numbers = tuple[int, ...]


def numbers_in(label: str) -> Numbers:
    """`5.2` is (5, 2), and `十二` is (12,)."""
    return tuple(parse_count(part) or 0 for part in label.split(".") if part)


class Outline:
    def __init__(self, view: View) -> None:
        text = view.text
        articles, dotted = list(_ARTICLE.finditer(text)), list(_DOTTED.finditer(text))
        styles = [articles, *(list(pattern.finditer(text)) for pattern in _LESSER_HEADINGS)]
        top = next((style for style in styles if len(style) >= _FEWEST_HEADINGS), [])
        # Where there are no articles, 第五条 may mean a heading of any style.
        headings = [*(articles if top is articles else (heading for style in styles for heading in style)), *dotted]
        self.is_numbered = bool(top) or len(dotted) >= _FEWEST_HEADINGS
        self._starts = {view.to_original(*heading.span())[0] for heading in headings}
        numbers = {numbers_in(heading[1]) for heading in headings}
        for heading, end in zip(top, [*(later.start() for _, later in pairwise(top)), len(text)], strict=False):
            items = _ITEM.finditer(text, heading.end(), end)
            numbers |= {numbers_in(heading[1]) + numbers_in(item[1]) for item in items}
        self._numbers = {number[:depth] for number in numbers for depth in range(1, len(number) + 1)}
        self._parents = {number[:-1] for number in self._numbers} | {()}

    def is_heading(self, offset: int) -> bool:
        """Whether one starts at this offset of the original text."""
        return offset in self._starts

    def may_hold(self, numbers: Numbers) -> bool:
        """A clause whose paragraphs have no numbers may hold any."""
        levels = (numbers[:depth] for depth in range(1, len(numbers) + 1))
        return all(level in self._numbers or level[:-1] not in self._parents for level in levels)
