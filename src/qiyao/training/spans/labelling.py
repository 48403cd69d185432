"""What a set of examples says, and leaves unsaid, about each label."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from qiyao.errors import QiyaoError
from qiyao.training.corpus.example import Edit, Example

MOST_LABELS = 200  # a CRF's time grows with the square of this
_LEFT_UNMARKED = 0.7


class Labelling:
    def __init__(self, examples: Sequence[Example]) -> None:
        own_clauses = frozenset[str]().union(*(example.own_clauses for example in examples))
        self.examples = [replace(example, own_clauses=own_clauses) for example in examples]
        self._mentions: dict[str, list[str]] = defaultdict(list)
        for example in examples:
            for mark in example.marks:
                self._mentions[mark.label].append(example.text_of(mark))
        self.labels = set(self._mentions)
        if not 0 < len(self.labels) <= MOST_LABELS:
            raise QiyaoError(f"训练数据里有 {len(self.labels)} 种标签，应有 1 到 {MOST_LABELS} 种")
        self.clauses = set(filter(self.examples[0].is_clause, self.labels))
        self._decided = {mark.label for e in examples for mark in e.marks if e.known is None or mark.label in e.known}

    def doubts(self, example: Example) -> dict[str, float]:
        """If no text decides a label, unmarked text must count against it a little, or it is found everywhere."""
        undecided = () if example.known is None else self.labels - example.known
        return {label: 1 if label in self._decided else _LEFT_UNMARKED for label in undecided}

    def redrawn(self, example: Example, random: Random, labels: set[str], share: float) -> Example:
        """Some elements give way to another mention of their label, so that the context is learnt too."""
        chosen = [m for m in example.marked(labels) if m.label not in self.clauses and random.random() < share]
        return example.edited(Edit(start, end, random.choice(self._mentions[label])) for label, start, end in chosen)
