"""The same records with other numbers, days, names and table layouts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from random import Random

from qiyao.training.contracts.inventor import Inventor
from qiyao.training.contracts.records import marked_parts, part_of
from qiyao.training.corpus.example import Edit, Example, Mark

_ALIKE = [
    "item.name",
    "item.model",
    "item.unit",
    "pay.delay",
    "pay.share pay.share_of_work",
    "pay.day",
    "pay.rest",
    "penalty.share",
    "penalty.base",
    "term.warranty_period term.duration term.renewal_period change.extension free.duration",
    "term.renewal_notice",
    "term.interest_rate rise.share",
    "cites.title",
    "cites.number",
    "rate.name",
]
"""The parts of one line can stand in for each other."""
_POOLS = {part: line for line in _ALIKE for part in line.split()}
_REDRAWN = 0.4


class PartBank:
    def __init__(self, examples: Sequence[Example], inventor: Inventor) -> None:
        self._texts = defaultdict(list)
        for example in examples:
            for mark in example.marks:
                if pool := _pool(example, mark):
                    self._texts[pool].append(example.text_of(mark))
        self._texts["item.name"] += [inventor.invent("subject") for _ in range(2 * len(self._texts["item.name"]))]

    def redraw(self, example: Example, random: Random) -> Example:
        """Some parts give way to those of other contracts."""
        pools = ((mark, _pool(example, mark)) for mark in example.marks if random.random() < _REDRAWN)
        known = ((mark, self._texts[pool]) for mark, pool in pools if pool and self._texts[pool])
        return example.edited(Edit(mark.start, mark.end, random.choice(texts)) for mark, texts in known)


def _pool(example: Example, mark: Mark) -> str | None:
    """A forum is swapped for one at the same kind of seat, and a deadline for one that is a date too, or a length."""
    part = part_of(mark)
    if part == "term.forum":
        return mark.label
    if part == "term.delivery_deadline":
        return part + str(bool(re.search("月.*[日号底]|[-./]", example.text_of(mark))))
    return _POOLS.get(part)


def shuffle_columns(example: Example, random: Random) -> Example:
    """Two neighbouring columns of a table of items change places."""
    starts = {mark.start for mark in marked_parts(example, "item.name")}
    for table in re.finditer(r"(?:^.*\t.*\n){2,}", example.text, re.MULTILINE):
        width = table[0].partition("\n")[0].count("\t") + 1
        if width > 3 and any(table.start() <= start < table.end() for start in starts):
            column = random.randrange(1, width - 1)
            for row in re.finditer(".+", table[0]):
                if row[0].count("\t") + 1 == width:
                    edges = list(
                        accumulate((len(c) + 1 for c in row[0].split("\t")), initial=table.start() + row.start())
                    )
                    example = _swapped(example, *edges[column : column + 3])
    return example


def _swapped(example: Example, left: int, right: int, following: int) -> Example:
    """With two cells swapped. They start at `left` and `right`, and the next one at `following`."""
    text = example.text
    text = f"{text[:left]}{text[right : following - 1]}\t{text[left : right - 1]}{text[following - 1 :]}"

    def moved(mark: Mark) -> Mark:
        if left <= mark.start and mark.end < right:
            return Mark(mark.label, mark.start + following - right, mark.end + following - right)
        if right <= mark.start and mark.end < following:
            return Mark(mark.label, mark.start - right + left, mark.end - right + left)
        start = left if left <= mark.start < following else mark.start
        return Mark(mark.label, start, following - 1 if left < mark.end < following else mark.end)

    return replace(example, text=text, marks=tuple(map(moved, example.marks)))
