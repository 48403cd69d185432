"""Train the default kind of event model, whose heads find the text's types, its companies, and each one's types."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import ceil
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from qiyao.news.finder import find_events
from qiyao.news.labelled import Labelled
from qiyao.news.pieces import LONGEST
from qiyao.news.systems import TASK, TYPES, OnePass
from qiyao.runtime.features import no_hints
from qiyao.runtime.folder import Manifest
from qiyao.training.config import Config
from qiyao.training.corpus.samples import WHOLE_TEXT, Sample, Target
from qiyao.training.events.stories import Register, Story, decided
from qiyao.training.events.variety import Changes, Variety
from qiyao.training.events.warm_start import start_from
from qiyao.training.tally import Tally
from qiyao.training.trainer import prepare

CONFIG = Config(
    character_width=128,
    bigram_width=48,
    feed_clauses=False,
    multi_label=True,
    class_loss_weight=2.0,
    epochs=13,
    window=LONGEST + 80,
    batch_size=48,
    quantise=False,
)


class _Mix(NamedTuple):
    """How an epoch changes its stories, and the shares that it draws of the weaker and the quiet ones."""

    changes: Changes
    weaker: float
    quiet: float


_VARIED = _Mix(Changes(renamed=0.5, glued=0.15, buried=0.08, referred_to=0.1), weaker=1, quiet=0.2)
_SETTLING = _Mix(Changes(renamed=0.2, glued=0.05, buried=0.04, referred_to=0.05), weaker=0.4, quiet=0.1)
_SETTLING_EPOCHS, _SETTLING_PACE = 0.15, 0.25  # shares of the first round's
_COMMON, _MOST_REPEATS = 400, 3  # a type with fewer stories is repeated


def sample_of(text: str, targets: dict[str, list[Target]]) -> Sample:
    return Sample(text, no_hints(text), targets)


def types_of(story: Story) -> list[Target]:
    return [Target(WHOLE_TEXT, 0, len(story.text), story.types, story.unknown)]


def story_sample(story: Story) -> Sample:
    targets = [Target("company", start, end, part.types or (), part.unknown) for start, end, part in story.companies()]
    return sample_of(story.text, {TYPES: types_of(story), TASK: targets})


def train_one_pass(
    stories: list[Story],
    register: Register,
    config: Config,
    sources: Any,
    folder: Path,
    *,
    weaker: Sequence[Story] = (),
    quiet: Sequence[Story] = (),
    start: Path | None = None,
) -> None:
    """A long round on varied stories, then a short one that settles on the labels and names as they were given.

    `weaker` stories have less certain labels. `quiet` ones are plentiful and hold no event.
    `start` is a model whose weights training goes on from.
    """
    counts = Counter(type for story in (*stories, *weaker) for type in story.types)
    variety = Variety(register, [*stories, *weaker], quiet)

    def repeats(story: Story) -> int:
        return max((min(ceil(_COMMON / counts[type]), _MOST_REPEATS) for type in story.types), default=1)

    def draw(mix: _Mix, random: Random) -> list[Sample]:
        shares = (stories, 1), (weaker, mix.weaker), (quiet, mix.quiet)
        drawn = [s for pool, share in shares for s in pool for _ in range(repeats(s)) if random.random() < share]
        varied = (variety.varied(story, mix.changes, random) if config.augment else story for story in drawn)
        return [story_sample(decided(story, random)) for story in varied]

    samples = [story_sample(story) for story in (*stories, *weaker, *quiet)]
    trainer = prepare(samples, [], [], sorted(register.words), config, sources)
    if start:
        start_from(start, trainer.network, trainer.manifest.vocabulary)
    trainer.fit(partial(draw, _VARIED), config.epochs, folder)
    trainer.fit(partial(draw, _SETTLING), ceil(config.epochs * _SETTLING_EPOCHS), folder, _SETTLING_PACE)


def set_threshold(folder: Path, threshold: float) -> None:
    manifest = Manifest.load(folder)
    replace(manifest, tasks=[replace(task, threshold=threshold) for task in manifest.tasks]).save(folder)


def best_threshold(folder: Path, dev: Sequence[Labelled]) -> float:
    system = OnePass.load(folder)
    system.threshold = 0.2
    found = find_events(system, [item.text for item in dev])

    def merit(threshold: float) -> tuple[float, float]:
        kept = ({(event.type, event.subject) for event in events if event.score >= threshold} for events in found)
        return Tally((item.pairs for item in dev), kept).figures()["f1"], -abs(threshold - 0.5)

    return max((step / 20 for step in range(4, 19)), key=merit)
