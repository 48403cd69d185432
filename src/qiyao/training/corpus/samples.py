"""Labelled text as the arrays that a network trains on."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise
from math import log
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qiyao.errors import QiyaoError
from qiyao.runtime.crf import Floats
from qiyao.runtime.features import Ids
from qiyao.runtime.folder import Manifest
from qiyao.runtime.tags import Task, spelt, unspelt
from qiyao.training.config import Config

TAG, SPAN, CLASSES, UNKNOWN_CLASSES = range(4)
"""The columns of a task's targets. SPAN numbers, from 1, the spans to classify. Classes are bits."""
MOST_CLASSES = 63
UNLABELLED = -1
"""The TAG throughout a text whose labels say nothing of the task."""

IMPOSSIBLE = -200.0
"""The log-weight of a tag that the labels rule out."""

_RARE_TAG, _RARE_TAG_SHARE = 4, 0.001
_KEEP_EMPTY_WINDOWS = 0.6


WHOLE_TEXT = "text"
"""The label of a target that classifies the text and marks nothing in it."""


class Target(NamedTuple):
    label: str
    start: int
    end: int
    classes: tuple[str, ...] = ()
    """What the span classifier should say."""
    unknown: tuple[str, ...] = ()
    """The classes of which the labels say nothing."""


@dataclass(frozen=True)
class Sample:
    text: str
    hints: Ids
    targets: dict[str, list[Target]]
    """By task."""
    doubts: Mapping[str, float] = field(default_factory=dict)
    """By label: the chance that a span was left unmarked. Any other label is marked wherever it holds."""
    unlabelled: Container[str] = ()
    """The tasks of which the labels say nothing."""


class Batch(NamedTuple):
    features: Ids
    """Window, position, column."""
    targets: Ids
    """Window, position, task, column."""
    doubts: Floats
    """Window, task, mark: the log-weight of a mark where the targets lack it."""


def _spelt(targets: Iterable[Target]) -> Iterator[Target]:
    """A span takes the first depth at which no other span of its label is still open."""
    ends: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for label, start, end in sorted({target[:3] for target in targets}, key=lambda span: (span[1], -span[2])):
        depth = next(depth for depth in count() if ends[label].get(depth, 0) <= start)
        ends[label][depth] = end
        yield Target(spelt(label, depth), start, end)


def stretches(targets: Iterable[Target]) -> Iterator[tuple[int, int, list[str]]]:
    """Each stretch of text that has one set of marks, with its marks from the outermost span inwards."""
    waiting = sorted(_spelt(targets), key=lambda target: (-target.start, target.end, target.label))
    edges = sorted({edge for target in waiting for edge in (target.start, target.start + 1, target.end)})
    active: list[Target] = []
    for start, end in pairwise(edges):
        while waiting and waiting[-1].start == start:
            active.append(waiting.pop())
        if active := [target for target in active if target.end > start]:
            yield start, end, [f"{'B' if target.start == start else 'I'}-{target.label}" for target in active]


def _joined(marks: Iterable[str]) -> str:
    return " ".join(sorted(set(marks)))


def define_task(name: str, samples: Sequence[Sample], config: Config) -> Task:
    """The tags and classes that the samples use. A rare combination of marks gets no tag of its own."""
    targets = [target for sample in samples for target in sample.targets[name]]
    head = "text" if all(target.label == WHOLE_TEXT for target in targets) and targets else config.head
    counts = Counter(_joined(marks) for sample in samples for *_, marks in stretches(sample.targets[name]))
    tags = {f"{place}-{mark[2:]}" for tag in counts for mark in tag.split() for place in "BI"}
    tags |= {tag for tag, times in counts.items() if times >= min(_RARE_TAG, _RARE_TAG_SHARE * len(targets))}
    classes = sorted({name for target in targets for name in target.classes})
    if len(classes) > MOST_CLASSES:
        raise QiyaoError(f"标注里有 {len(classes)} 个类型，超过 {MOST_CLASSES} 个的上限")
    return Task(name, ["", *sorted(tags)], classes, head, 0.5 if config.multi_label else None)


def define_branch_task(name: str, samples: Sequence[Sample]) -> Task:
    """Its spans may overlap freely, and no CRF decodes them."""
    targets = [target for sample in samples for target in sample.targets[name]]
    labels = sorted({target.label for target in targets})
    classes = sorted({name for target in targets for name in target.classes})
    return Task(
        name, ["", *(f"I-{label}" for label in labels)], classes, "opening" if labels == [WHOLE_TEXT] else "layers"
    )


def _mark_layers(tags: Ids, targets: Iterable[Target], task: Task) -> None:
    """Here a TAG is bits: a span starts, a span ends, and then each label."""
    for label, start, end, *_ in targets:
        if label in task.labels:
            tags[start] |= 1
            tags[end - 1] |= 2
            tags[start:end] |= 4 << task.labels.index(label)


def encode(sample: Sample, manifest: Manifest) -> Batch:
    """One whole text, without the window axis."""
    features = manifest.featurise(sample.text, sample.hints)
    targets = np.zeros((len(features), len(manifest.tasks), 4), np.int64)
    doubts = np.full((len(manifest.tasks), max(len(task.marks) for task in manifest.tasks)), IMPOSSIBLE, np.float32)
    for index, task in enumerate(manifest.tasks):
        for place, label in enumerate(task.labels):
            if chance := sample.doubts.get(unspelt(label)):
                doubts[index, [place, len(task.labels) + place]] = log(chance), 0
        rows, ids = targets[1:-1, index], {tag: number for number, tag in enumerate(task.tags)}
        if task.name in sample.unlabelled:
            targets[:, index, TAG] = UNLABELLED
            continue
        if task.is_branch:
            _mark_layers(rows[:, TAG], sample.targets[task.name], task)
        else:
            for start, end, marks in stretches(sample.targets[task.name]):
                rows[start:end, TAG] = ids.get(_joined(marks)) or ids.get(marks[0], 0)
        bits = {name: 1 << place for place, name in enumerate(task.classes)}
        for number, target in enumerate(sample.targets[task.name], 1):
            classes, unknown = (sum(bits.get(name, 0) for name in names) for names in (target.classes, target.unknown))
            if classes or task.threshold is not None:
                rows[target.start : target.end, SPAN:] = number, classes, unknown & ~classes
    return Batch(features, targets, doubts)


def batches(samples: Iterable[Sample], manifest: Manifest, size: int, random: Random) -> list[Batch]:
    """Shuffled batches of windows cut at random places. Windows with nothing but clauses are thinned."""
    pieces, width = [], manifest.window
    main_tasks = slice(min(1, len(manifest.tasks) - 1), None)
    for sample in samples:
        features, targets, doubts = encode(sample, manifest)
        last = max(len(features) - width, 0)
        for start in sorted({0, last, *range(random.randint(width // 2, width), last - width // 4, width)}):
            piece = Batch(features[start : start + width], targets[start : start + width], doubts)
            if start == 0 or (piece.targets[:, main_tasks, TAG] > 0).any() or random.random() < _KEEP_EMPTY_WINDOWS:
                pieces.append(piece)
    random.shuffle(pieces)
    pieces.sort(key=lambda piece: len(piece.features))
    stacked = [Batch(*map(_stack, zip(*pieces[i : i + size], strict=True))) for i in range(0, len(pieces), size)]
    random.shuffle(stacked)
    return stacked


def _stack(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    stacked = np.zeros((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), arrays[0].dtype)
    for row, array in zip(stacked, arrays, strict=True):
        row[: len(array)] = array
    return stacked
