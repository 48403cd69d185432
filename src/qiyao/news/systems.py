"""The two kinds of event model. Each takes short folded texts, and gives what it finds in each."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from math import sqrt
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, Self

from qiyao.errors import ModelError
from qiyao.news.event import Span
from qiyao.news.types import TWINS
from qiyao.runtime import Prediction, Tagger
from qiyao.runtime.folder import FORMAT_VERSION, reading_model

TASK, TYPES = "events", "types"
SYSTEM = "system.json"
SEPARATOR = "\x1e"
"""Parts a prompt from its text. A BERT reads it as [SEP]."""


class Found(NamedTuple):
    type: str
    start: int
    end: int
    score: float


class Reading(NamedTuple):
    """What a model finds in one short text."""

    events: list[Found]
    companies: list[Span]
    """Where companies are named, whether or not they are subjects."""


def _tagger(folder: Path, *tasks: str) -> Tagger:
    tagger = Tagger.load(folder)
    if tuple(task.name for task in tagger.manifest.tasks) != tasks:
        raise ModelError(f"{folder} 不是事件模型")
    return tagger


class OnePass:
    """One network gives the text's types, finds every company, and gives each company its types."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self.threshold = tagger.manifest.tasks[0].threshold or 0.5
        self._types = _twinned(tagger.manifest.tasks[0].classes)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(_tagger(folder, TYPES, TASK))

    def read(self, texts: Sequence[str]) -> list[Reading]:
        return [
            Reading(list(self._events(spans[TYPES][0], spans[TASK])), [(span.start, span.end) for span in spans[TASK]])
            for spans in self._tagger.tag_short(texts)
        ]

    def _events(self, text: Prediction, companies: list[Prediction]) -> Iterator[Found]:
        """The likeliest company scores the geometric mean of its chance and the text's.

        Another scores less by the square of its share of that chance, since most events have one subject.
        """
        for names in self._types:
            if (in_text := _chance(text, names)) < self.threshold**2:
                continue
            chances = [_chance(company, names) for company in companies]
            best = max(chances, default=0)
            for company, chance in zip(companies, chances, strict=True):
                if chance and (score := sqrt(best * in_text) * (chance / best) ** 2) >= self.threshold:
                    yield Found(max(names, key=company.classes.__getitem__), company.start, company.end, score)


def _twinned(types: Collection[str]) -> list[tuple[str, ...]]:
    """Twin types share the evidence for one event."""
    twins: list[tuple[str, ...]] = [pair for pair in TWINS.items() if all(type in types for type in pair)]
    return twins + [(type,) for type in types if not any(type in pair for pair in twins)]


def _chance(span: Prediction, types: tuple[str, ...]) -> float:
    return min(sum(map(span.classes.__getitem__, types)), 1)


def prompt(type: str, as_question: bool) -> str:
    return (f"哪家公司{type}?" if as_question else type) + SEPARATOR


@dataclass(frozen=True)
class Members:
    """The model folders of an ensemble, relative to its own."""

    classifiers: list[str]
    extractors: list[str]
    votes: int
    """How many extractors must agree on a subject."""
    threshold: float = 0.5

    def save(self, folder: Path) -> None:
        (folder / SYSTEM).write_text(json.dumps({"format_version": FORMAT_VERSION, **asdict(self)}, indent=1), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        with reading_model(folder, SYSTEM) as content:
            return cls(**content)


class Ensemble:
    """The CCKS 2020 winner: classifiers average each type's probability, and extractors vote on subjects."""

    def __init__(self, folder: Path, members: Members) -> None:
        self._classifiers = [_tagger(folder / name, TASK) for name in members.classifiers]
        self._extractors = [_tagger(folder / name, TASK) for name in members.extractors]
        self._votes, self.threshold = members.votes, members.threshold

    def types(self, texts: Sequence[str]) -> list[dict[str, float]]:
        opinions = [[spans[TASK][0].classes for spans in tagger.tag_short(texts)] for tagger in self._classifiers]
        names = dict.fromkeys(name for tagger in self._classifiers for name in tagger.manifest.tasks[0].classes)
        means = (
            {name: fmean(one.get(name, 0) for one in text) for name in names} for text in zip(*opinions, strict=True)
        )
        return [{name: p for name, p in mean.items() if p >= self.threshold} for mean in means]

    def subjects(self, texts: Sequence[str], types: Sequence[dict[str, float]]) -> list[list[Found]]:
        questions = [(index, type) for index, found in enumerate(types) for type in found]
        votes: Counter[tuple[int, str, str]] = Counter()
        for tagger in self._extractors:
            asked = [prompt(type, tagger.manifest.tasks[0].head == "pointer") + texts[i] for i, type in questions]
            for (index, type), text, spans in zip(questions, asked, tagger.tag_short(asked), strict=True):
                after_prompt = (span for span in spans[TASK] if span.start >= len(text) - len(texts[index]))
                votes.update({(index, type, text[span.start : span.end]) for span in after_prompt})
        found: list[list[Found]] = [[] for _ in texts]
        for (index, type, subject), count in votes.items():
            if count >= self._votes:
                start = texts[index].index(subject)
                found[index].append(Found(type, start, start + len(subject), types[index][type]))
        return found

    def read(self, texts: Sequence[str]) -> list[Reading]:
        """An ensemble knows of no companies but the subjects."""
        found = self.subjects(texts, self.types(texts))
        return [Reading(events, [(event.start, event.end) for event in events]) for events in found]


System = OnePass | Ensemble


def load_system(folder: Path) -> System:
    return Ensemble(folder, Members.load(folder)) if (folder / SYSTEM).exists() else OnePass.load(folder)
