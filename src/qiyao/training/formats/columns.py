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
_ENDS_IN_TAG = re.compile(r"[\t ,;](?:O|[BIMESLU](?:[-_][^\t,]+)?)\s*$", re.IGNORECASE)
_WITH_POSITION = re.compile(r"([0-9]|[^0-9]+)[0-9]+")  # Weibo's: a character, and its place in its word
_HEADERS = {"tag", "tags", "label", "labels", "标签"}
_ESCAPES = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}
_UNESCAPED = {written: character for character, written in _ESCAPES.items()}


class _Row(NamedTuple):
    line: int
    token: str
    tag: str


def _first_lines(text: str) -> list[str]:
    return [line for line in text[:20_000].splitlines() if line.strip(" \t,;")]


def holds_tags(text: str) -> bool:
    lines = _first_lines(text)
    return 2 * sum(bool(_ENDS_IN_TAG.search(line)) for line in lines) > len(lines)


def read(text: str) -> Iterator[Example | Remark]:
    if text.strip() and not holds_tags(text):
        yield Remark(1, "认不出标注格式：应是每行一个字和它的标签，或是 JSON")
        return
    rows = list(_rows(text))
    if rows and rows[0].tag.lower() in _HEADERS:
        del rows[0]
    if all(_WITH_POSITION.fullmatch(row.token) for row in rows if row.token):
        rows = [row._replace(token=_WITH_POSITION.sub(r"\1", row.token)) for row in rows]
    for is_text, group in groupby(rows, lambda row: bool(row.token) and row.token != "-DOCSTART-"):
        yield from _example(list(group)) if is_text else ()


def _rows(text: str) -> Iterator[_Row]:
    first = _first_lines(text)
    separator = max("\t ,;", key=lambda sign: sum(sign in line.rstrip() for line in first))
    for number, line in enumerate(re.split("\r\n|\r|\n", text), 1):
        if not (line := line.rstrip()).strip(separator):
            yield _Row(number, "", "")
            continue
        if separator in ",;":
            cells = next(csv.reader([line], delimiter=separator))
        else:
            cells = line.split("\t" if "\t" in line else " ")
        token = '"' if cells[0] == '""""' else _UNESCAPED.get(cells[0], cells[0])
        yield _Row(number, token or " ", cells[-1].strip() if cells[1:] else "")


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
