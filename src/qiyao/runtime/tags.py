"""What a network's heads say, and how each kind is decoded into spans.

A tag is a set of marks such as `B-phone B-fax`, so that one CRF holds nested and coinciding spans.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from qiyao.runtime.crf import Floats, Lattice, text_marginals
from qiyao.runtime.layers import layer_spans

HeadKind = Literal["crf", "pointer", "text", "layers", "opening"]
"""A CRF over tags; a sigmoid for a span's start and one for its end; classes for the text as a whole; a sigmoid for
each label, with a start and an end that they share; or classes for the text, told from its first window."""

_EDGE, _INSIDE = 0.15, 0.6
_Found = tuple[str, int, int, float]
_SPACE, _DEEPER = "␣", "′"


def spelt(label: str, depth: int = 0) -> str:
    """A label as its marks spell it. `depth` tells a span from those of the same label that lie around it."""
    return label.replace(" ", _SPACE) + _DEEPER * depth


def unspelt(label: str) -> str:
    return label.rstrip(_DEEPER).replace(_SPACE, " ")


@dataclass(frozen=True)
class Prediction:
    label: str
    start: int
    end: int
    score: float
    classes: dict[str, float]
    """The span classifier's probability for each class of the task."""
    edges: float = 1.0
    """Of a `layers` head, whose `score` is only that there is such a span: that it starts and ends just so."""


@dataclass(frozen=True)
class Task:
    """A head that finds spans and, where there are `classes`, a classifier over each span's pooled states."""

    name: str
    tags: Sequence[str]
    """Sorted marks joined by spaces. The first tag is empty: outside every span."""
    classes: Sequence[str] = ()
    head: HeadKind = "crf"
    threshold: float | None = None
    """Where a span may have several classes or none: the probability from which one holds."""

    @cached_property
    def labels(self) -> list[str]:
        return sorted({mark[2:] for tag in self.tags for mark in tag.split()})

    @property
    def sizes(self) -> list[int]:
        """How many scores a character has: for finding spans, and for classifying them."""
        finding = {"crf": len(self.tags), "pointer": 2, "layers": 2 + len(self.labels)}
        return [finding.get(self.head, 0), len(self.classes)]

    @property
    def is_branch(self) -> bool:
        """Such a head reads the network's branch, and its classes come in groups: `trigger:delivery`."""
        return self.head in ("layers", "opening")

    @cached_property
    def rivals(self) -> Floats:
        """For each pair of classes, 1 if only one of them can hold."""
        groups = np.array([name.partition(":")[0] if self.is_branch else "" for name in self.classes])
        same: Floats = (groups[:, None] == groups).astype(np.float32)
        return same

    def probabilities(self, transitions: Floats, emissions: Floats) -> Floats:
        """For a batch of windows."""
        return Lattice(emissions, transitions).marginals() if self.head == "crf" else _sigmoid(emissions)

    def text_probabilities(self, transitions: Floats, emissions: Floats) -> Floats:
        """For one text of any length. A branch's scores stay log-odds, as few of them are ever looked at."""
        if self.is_branch:
            return emissions
        return text_marginals(emissions, transitions) if self.head == "crf" else _sigmoid(emissions)

    def decode(self, probabilities: Floats, class_scores: Floats) -> list[Prediction]:
        """The spans of one text."""
        if self.head == "layers":
            return sorted(self._layered(probabilities, class_scores), key=lambda span: span.start)
        find = {"crf": self._tagged, "pointer": self._pointed, "text": self._whole, "opening": self._opening}[self.head]
        predictions = [
            Prediction(unspelt(label), start, end, min(max(score, 0), 1), self._classify(class_scores[start:end]))
            for label, start, end, score in find(probabilities)
        ]
        return sorted(predictions, key=lambda span: (span.start, -span.end))

    @cached_property
    def marks(self) -> Floats:
        """Which mark stands in which tag: all B marks, then all I marks."""
        marks = [f"{place}-{label}" for place in "BI" for label in self.labels]
        return np.array([[mark in tag.split() for tag in self.tags] for mark in marks], np.float32)

    def _tagged(self, marginals: Floats) -> Iterator[_Found]:
        """A span's score is the probability of its least certain character or edge."""
        marks = np.zeros((len(self.marks), len(marginals) + 2), np.float32)
        marks[:, 1:-1] = self.marks @ marginals.T
        begins, carry_ons = marks.reshape(2, len(self.labels), -1)
        for index in np.flatnonzero((begins + carry_ons).max(axis=1) > _INSIDE).tolist():
            label, begin, carry_on = self.labels[index], begins[index], carry_ons[index]
            for start, end in _spans(begin, carry_on):
                score = min(carry_on[start + 1 : end].min(initial=begin[start]), 1 - carry_on[end])
                yield label, start - 1, end - 1, float(score)

    def _pointed(self, edges: Floats) -> Iterator[_Found]:
        """Each start pairs with the first end before the next start."""
        starts, ends = (np.flatnonzero(column > 0.5).tolist() for column in edges.T)
        for start, following in zip(starts, [*starts[1:], len(edges)], strict=False):
            if (last := next((end for end in ends if start <= end < following), None)) is not None:
                yield self.labels[0], start, last + 1, float(min(edges[start, 0], edges[last, 1]))

    def _whole(self, nothing: Floats) -> Iterator[_Found]:
        yield self.labels[0], 0, len(nothing), 1

    def _opening(self, nothing: Floats) -> Iterator[_Found]:
        yield self.labels[0], 0, 1, 1

    def _layered(self, log_odds: Floats, class_scores: Floats) -> Iterator[Prediction]:
        for label, start, end, score, edges in layer_spans(log_odds[:, 2:], log_odds[:, 0], log_odds[:, 1]):
            yield Prediction(self.labels[label], start, end, score, self._classify(class_scores[start:end]), edges)

    def _classify(self, scores: Floats) -> dict[str, float]:
        if not self.classes:
            return {}
        pooled = scores.sum(axis=0) / len(scores)
        if self.threshold is None:
            weights = np.exp(pooled.astype(np.float64) - pooled.max())
            return dict(zip(self.classes, (weights / (self.rivals @ weights)).tolist(), strict=True))
        return dict(zip(self.classes, _sigmoid(pooled).tolist(), strict=True))


def _sigmoid(scores: Floats) -> Floats:
    squashed: Floats = (1 + np.tanh(scores / 2)) / 2
    return squashed


def _spans(begins: Floats, continues: Floats) -> list[list[int]]:
    """Cut wherever a span may well start or end, and take or leave each stretch between two cuts as a whole.

    Judging single characters would end a doubtful span wherever its probability happens to drift below the bar.
    """
    inside = begins + continues
    ends = inside[:-1] - continues[1:]
    cuts = (np.maximum(begins[1:], ends) > _EDGE).nonzero()[0] + 1
    if len(cuts) < 2:
        return []
    taken = np.add.reduceat(inside, cuts)[:-1] > _INSIDE * (cuts[1:] - cuts[:-1])
    spans: list[list[int]] = []
    for start, end in zip(cuts[:-1][taken].tolist(), cuts[1:][taken].tolist(), strict=True):
        if spans and spans[-1][1] == start and continues[start] >= begins[start]:
            spans[-1][1] = end
        else:
            spans.append([start, end])
    return spans
