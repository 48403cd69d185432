"""Exact-match micro precision, recall and F1."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Sequence, Set
from typing import NamedTuple, Self

Answers = Set[tuple[str, Hashable]]
"""One text's: each a label, and what it is the label of."""
HEADERS = ["标签", "准确率", "召回率", "F1", "标注数"]


class Outcome(NamedTuple):
    name: str
    text: str
    wanted: set[tuple[str, Hashable]]
    found: set[tuple[str, Hashable]]


class Tally:
    @classmethod
    def of(cls, outcomes: Sequence[Outcome], ignored: Container[str] = ()) -> Self:
        return cls((outcome.wanted for outcome in outcomes), (outcome.found for outcome in outcomes), ignored)

    def __init__(self, wanted: Iterable[Answers], found: Iterable[Answers], ignored: Container[str] = ()) -> None:
        self.by_label: dict[str, Counter[str]] = defaultdict(Counter)
        for gold, guessed in zip(wanted, found, strict=True):
            for name, answers in ("wanted", gold), ("found", guessed), ("right", gold & guessed):
                for label in (label for label, _ in answers if label not in ignored):
                    self.by_label[label][name] += 1

    def each_label(self) -> dict[str, dict[str, float]]:
        return {label: self.figures(label) for label in sorted(self.by_label)}

    def rows(self) -> list[tuple[str, dict[str, float]]]:
        """Of a table under `HEADERS`: each label, and then all."""
        return [*self.each_label().items(), ("全部", self.figures())]

    def figures(self, label: str | None = None) -> dict[str, float]:
        """In percent, for one label or for all, with the count of labelled answers."""
        counts = self.by_label[label] if label else sum(self.by_label.values(), Counter[str]())
        right, wanted, found = counts["right"], counts["wanted"], counts["found"]
        shares = {"precision": right / max(found, 1), "recall": right / max(wanted, 1)}
        shares["f1"] = 2 * right / max(found + wanted, 1)
        return {name: round(100 * share, 2) for name, share in shares.items()} | {"count": wanted}
