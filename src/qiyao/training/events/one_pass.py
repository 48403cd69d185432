"""Train the default kind of event model, whose heads find the text's types, its companies, and each one's types."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from qiyao.news.finder import find_events
from qiyao.news.labelled import Labelled
from qiyao.news.pieces import LONGEST
from qiyao.news.systems import TASK, TYPES, OnePass
from qiyao.runtime.folder import Manifest
from qiyao.training.config import Config
from qiyao.training.corpus.samples import WHOLE_TEXT, Sample, Target
from qiyao.training.events.stories import Register, Story, glued
from qiyao.training.tally import Tally
from qiyao.training.trainer import prepare

CONFIG = Config(
    character_width=128,
    bigram_width=48,
    feed_clauses=False,
    multi_label=True,
    class_loss_weight=2.0,
    epochs=15,
    window=LONGEST + 80,
    batch_size=48,
    quantise=False,
)
_RENAMED, _GLUED, _QUIET_SHARE = 0.5, 0.2, 0.25
_COMMON, _MOST_REPEATS = 400, 3  # a type with fewer stories is repeated


def sample_of(text: str, targets: dict[str, list[Target]]) -> Sample:
    return Sample(text, np.zeros((len(text), 0), np.int64), targets)


def types_of(story: Story) -> list[Target]:
    unknown = tuple({type for part in story.parts for type in part.unknown})
    return [Target(WHOLE_TEXT, 0, len(story.text), story.types, unknown)]


def _sample(story: Story) -> Sample:
    targets = [Target("company", start, end, part.types or (), part.unknown) for start, end, part in story.companies()]
    return sample_of(story.text, {TYPES: types_of(story), TASK: targets})


def train_one_pass(
    stories: list[Story], quiet: list[Story], register: Register, config: Config, sources: Any, folder: Path
) -> None:
    """`quiet` stories are plentiful and hold no event, so each epoch sees a share of them."""
    counts = Counter(type for story in stories for type in story.types)
    repeated = [
        story
        for story in stories
        for _ in range(max((min(ceil(_COMMON / counts[type]), _MOST_REPEATS) for type in story.types), default=1))
    ]
    headlines = [story for story in stories + quiet if len(story.text) < 40]

    def vary(story: Story, random: Random) -> Story:
        if headlines and random.random() < _GLUED and len(story.text) < 100:
            story = glued([story, *random.choices(headlines, k=random.randint(1, 2))], random)
        return register.renamed(story, random) if random.random() < _RENAMED else story

    def draw(random: Random) -> list[Sample]:
        drawn = repeated + random.sample(quiet, int(len(quiet) * _QUIET_SHARE))
        return [_sample(vary(story, random) if config.augment else story) for story in drawn]

    trainer = prepare(list(map(_sample, stories + quiet)), [], [], register.words, config, sources)
    trainer.fit(draw, config.epochs, folder)


def set_threshold(folder: Path, threshold: float) -> None:
    manifest = Manifest.load(folder)
    replace(manifest, tasks=[replace(task, threshold=threshold) for task in manifest.tasks]).save(folder)


def best_threshold(folder: Path, dev: Sequence[Labelled]) -> float:
    system = OnePass(folder)
    system.threshold = 0.2
    found = find_events(system, [item.text for item in dev])

    def merit(threshold: float) -> tuple[float, float]:
        kept = ({(event.type, event.subject) for event in events if event.score >= threshold} for events in found)
        return Tally((item.pairs for item in dev), kept).figures()["f1"], -abs(threshold - 0.5)

    return max((step / 20 for step in range(4, 19)), key=merit)
