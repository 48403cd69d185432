"""Spans as tags, and tag probabilities as spans.

A tag is a set of marks such as `B-phone B-fax`, so that one CRF holds nested and coinciding spans.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from qiyao.runtime.crf import Floats

_EDGE, _INSIDE = 0.15, 0.6


@dataclass(frozen=True)
class Prediction:
    label: str
    start: int
    end: int
    score: float
    classes: dict[str, float]
    """The span classifier's probability for each class of the task."""


@dataclass(frozen=True)
class Task:
    """A CRF that finds spans and, where there are `classes`, a classifier over each span's pooled states."""

    name: str
    tags: Sequence[str]
    """Sorted marks joined by spaces. The first tag is empty: outside every span."""
    classes: Sequence[str] = ()

    @cached_property
    def labels(self) -> list[str]:
        return sorted({mark[2:] for tag in self.tags for mark in tag.split()})

    @cached_property
    def _marks(self) -> Floats:
        """Which mark stands in which tag: all B marks, then all I marks."""
        marks = [f"{place}-{label}" for place in "BI" for label in self.labels]
        return np.array([[mark in tag.split() for tag in self.tags] for mark in marks], np.float32)

    def decode(self, marginals: Floats, class_scores: Floats) -> list[Prediction]:
        """The spans of one text. A span's score is the probability of its least certain character or edge."""
        begins, continues = np.split(np.pad(self._marks @ marginals.T, ((0, 0), (1, 1))), 2)
        predictions = []
        for label, begin, carry_on in zip(self.labels, begins, continues, strict=True):
            for start, end in _spans(begin, carry_on):
                score = min(carry_on[start + 1 : end].min(initial=begin[start]), 1 - carry_on[end])
                classes = self._classify(class_scores[start - 1 : end - 1])
                predictions.append(Prediction(label, start - 1, end - 1, min(max(float(score), 0), 1), classes))
        return sorted(predictions, key=lambda span: (span.start, -span.end))

    def _classify(self, scores: Floats) -> dict[str, float]:
        if not self.classes:
            return {}
        pooled = scores.mean(axis=0)
        weights = np.exp(pooled - pooled.max())
        return dict(zip(self.classes, (weights / weights.sum()).tolist(), strict=True))


def _spans(begins: Floats, continues: Floats) -> list[list[int]]:
    """Cut wherever a span may well start or end, and take or leave each stretch between two cuts as a whole.

    Judging single characters would end a doubtful span wherever its probability happens to drift below the bar.
    """
    inside = begins + continues
    ends = inside[:-1] - continues[1:]
    cuts = np.flatnonzero(np.maximum(begins[1:], ends) > _EDGE) + 1
    if len(cuts) < 2:
        return []
    taken = np.add.reduceat(inside, cuts)[:-1] > _INSIDE * np.diff(cuts)
    spans: list[list[int]] = []
    for start, end in zip(cuts[:-1][taken].tolist(), cuts[1:][taken].tolist(), strict=True):
        if spans and spans[-1][1] == start and continues[start] >= begins[start]:
            spans[-1][1] = end
        else:
            spans.append([start, end])
    return spans
