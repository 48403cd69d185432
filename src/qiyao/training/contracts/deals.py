"""More of the deal for each epoch: the lines that hold records, the rarer kinds more often."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from qiyao.training.contracts.inventor import Inventor
from qiyao.training.contracts.records import part_of
from qiyao.training.corpus.example import Example, Mark

_EXCERPTS_PER_CONTRACT = 0.8
_LEAD, _LENGTH = 130, 300  # characters: at most before the mark, and in all


class Deals:
    def __init__(self, examples: Sequence[Example], inventor: Inventor) -> None:
        self._count = round(_EXCERPTS_PER_CONTRACT * len(examples))
        self._marks = [(example, mark) for example in examples for mark in filter(example.is_of_record, example.marks)]
        counts = Counter(part_of(mark) for _, mark in self._marks)
        self._weights = [counts[part_of(mark)] ** -0.5 for _, mark in self._marks]

    def draw(self, random: Random) -> list[Example]:
        return [_excerpt(*chosen, random) for chosen in random.choices(self._marks, self._weights, k=self._count)]


def _excerpt(example: Example, mark: Mark, random: Random) -> Example:
    text = example.text
    start = text.rfind("\n", 0, max(mark.start - random.randrange(_LEAD), 0)) + 1
    end = text.find("\n", max(start + _LENGTH - 60, mark.end)) + 1 or len(text)
    return replace(example.cut(start, end), facts=example.facts if start == 0 else ())
