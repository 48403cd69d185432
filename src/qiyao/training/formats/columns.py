"""A token and its tag on each line, in BIO, BIOES or BMES, and an empty line after each text.

Where spans overlap, a token's tags are joined by `|`.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from qiyao.runtime.tags import unspelt
from qiyao.training.corpus.example import Example, Mark
from qiyao.training.corpus.samples import Target, stretches
from qiyao.training.formats.remarks import Remark

UNTYPED = "span"
"""The label of a bare `B` or `I`."""

_TAG = re.compile(r"([BIMESLU])(?:[-_](\S.*))?", re.IGNORECASE)
_ANY_TAG = re.compile(rf"O|{_TAG.pattern}", re.IGNORECASE)
_WITH_POSITION = re.compile(r"([0-9]|[^0-9]+)[0-9]+")  # Weibo's: a character, and its place in its word
_HEADERS = {"tag", "tags", "label", "labels", "标签"}
_TITLE_LINES = 6
_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}
_UNESCAPED = {written: character for character, written in _ESCAPES.items()} | {'""""': '"'}  # the last is Excel's


class _Row(NamedTuple):
    line: int
    token: str
    tag: str


class _Layout(NamedTuple):
    separator: str
    is_quoted: bool
    tag_column: int
    """From the end, so that a token may be a space."""

    def cells(self, line: str) -> list[str]:
        if self.is_quoted:
            return next(csv.reader([line[: csv.field_size_limit()]], delimiter=self.separator), [])
        return line.rstrip(" " if self.separator == " " else "").split(self.separator)

    def tag(self, cells: list[str]) -> str:
        return cells[self.tag_column].strip() if len(cells) > -self.tag_column else ""

    def fits(self, lines: list[str]) -> int:
        return sum(bool(_ANY_TAG.fullmatch(self.tag(self.cells(line)))) for line in lines)


_LAYOUTS = [
    _Layout(separator, is_quoted, -column)
    for column in (1, 2, 3)
    for separator, is_quoted in [("\t", False), (" ", False), (",", True), (";", True), ("\t", True)]
]


def _layout(text: str) -> _Layout | None:
    """The one under which most of the first lines have a tag."""
    lines = [line for line in text[:10_000].splitlines() if line.strip(' \t,;"')]
    best = max(_LAYOUTS, key=lambda layout: layout.fits(lines))
    return best if 2 * best.fits(lines) > len(lines) else None


def holds_tags(text: str) -> bool:
    return _layout(text) is not None


def read(text: str) -> Iterator[Example | Remark]:
    if not (layout := _layout(text)):
        yield Remark(1, "认不出标注格式：应是每行先写一个字、再写它的标签，或是 JSON" if text.strip() else "文件是空的")
        return
    rows = list(_rows(text, layout))
    del rows[: max((row.line for row in rows[:_TITLE_LINES] if row.tag.lower() in _HEADERS), default=0)]
    if all(_WITH_POSITION.fullmatch(row.token) for row in rows if row.token):
        rows = [row._replace(token=_WITH_POSITION.sub(r"\1", row.token)) for row in rows]
    for is_text, group in groupby(rows, lambda row: bool(row.token) and row.token != "-DOCSTART-"):
        yield from _example(list(group)) if is_text else ()


def _rows(text: str, layout: _Layout) -> Iterator[_Row]:
    """An empty line has no token."""
    for number, line in enumerate(re.split("\r\n|\r|\n", text), 1):
        if not "".join(cells := layout.cells(line)).strip():
            yield _Row(number, "", "")
            continue
        token = cells[0].strip(" ") or " "
        yield _Row(number, _UNESCAPED.get(token, token), layout.tag(cells))


def _example(rows: list[_Row]) -> Iterator[Example | Remark]:
    marks: list[Mark] = []
    opened: dict[str, int] = {}
    position = 0
    for line, token, tag in rows:
        before, opened, end = opened, {}, position + len(token)
        for part in () if tag.upper() == "O" else tag.split("|"):
            if not (match := _TAG.fullmatch(part)):
                yield Remark(line, f"标签“{tag[:40]}”应是 O，或 B-、I-、M-、E-、S- 加类型" if tag else "缺少标签")
                continue
            place, label = match[1].upper(), match[2] or UNTYPED
            if place in "IMEL" and label in before:
                index = before[label]
                marks[index] = marks[index]._replace(end=end)
            else:
                if place in "IMEL":
                    yield Remark(line, f"{part} 前面没有 B，当作一个新片段的开头", is_fault=False)
                index = len(marks)
                marks.append(Mark(unspelt(label), position, end))
            if place in "BIM":
                opened[label] = index
        position = end
    yield Example("".join(row.token for row in rows), tuple(marks), str(rows[0].line))


def lines(examples: Iterable[Example]) -> Iterator[str]:
    for example in examples:
        tags = ["O"] * len(example.text)
        for start, end, marks in stretches(Target(*mark) for mark in example.marks):
            tags[start:end] = ["|".join(marks)] * (end - start)
        for character, tag in zip(example.text, tags, strict=True):
            yield f"{_ESCAPES.get(character, character)}\t{tag}\n"
        yield "\n"
