"""A BERT with the shipped network's heads. It is too slow to ship, and labels texts for that network."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import sqrt
from pathlib import Path
from random import Random

from qiyao.training.checkpoint import load_state
from qiyao.training.config import Config
from qiyao.training.events.one_pass import CONFIG, story_sample
from qiyao.training.events.stories import Register, Story
from qiyao.training.events.variety import Changes, Variety
from qiyao.training.trainer import prepare

log = logging.getLogger(__name__)

TEACHER = replace(
    CONFIG,
    transformer="google-bert/bert-base-chinese",
    transformer_layers=10,
    frozen_layers=3,
    transformer_dropout=False,
    transformer_learning_rate=0.00009,
    learning_rate=0.0015,
    layers=0,
    bigram_width=0,
    rarest=1,
    class_loss_weight=4.0,
    dropout=0.1,
    adversarial=0.0,
    weight_decay=0.01,
    batch_size=16,
    epochs=7,
)
_CHANGES = Changes(renamed=0.3, glued=0.05, buried=0.03, referred_to=0.06)
_DRAWN_ONCE = 900  # stories of a type; those of a scarcer type are drawn more often
_FEWEST_DRAWS, _MOST_DRAWS, _EVENTLESS_DRAWS, _QUIET_DRAWS = 0.6, 2.5, 0.45, 0.07
_READ = 0.7  # the share of the draw that it reads, which takes half an hour of one core
_SOURCE_DRAWS = {"ccks2020": 2.5, "risks": 1.5, "lawsuits": 0.6}


def train_teacher(
    by_source: Mapping[str, Sequence[Story]], quiet: Sequence[Story], register: Register, config: Config, folder: Path
) -> None:
    """One pass over a draw of the stories. Each of the `epochs` is a slice of it, and ends in a checkpoint."""
    random, stories = Random(config.seed), [story for stories in by_source.values() for story in stories]
    variety = Variety(register, stories, quiet)
    samples = [story_sample(variety.varied(story, _CHANGES, random)) for story in _drawn(by_source, quiet, random)]
    samples = random.sample(samples, int(_READ * len(samples)))
    log.info("教师模型要读 %d 个字", sum(len(sample.text) for sample in samples))
    trainer = prepare(samples, [story.text for story in (*stories, *quiet)], [], [], config, {"texts": len(samples)})
    done = state["place"].get("epoch", 0) if (state := load_state(folder)) else 0
    slices = (samples[epoch :: config.epochs] for epoch in range(done, config.epochs))
    trainer.fit(lambda _: next(slices), config.epochs, folder)


def _drawn(by_source: Mapping[str, Sequence[Story]], quiet: Sequence[Story], random: Random) -> list[Story]:
    counts = Counter(type for stories in by_source.values() for story in stories for type in story.types)

    def draws(story: Story) -> float:
        if not story.types:
            return _EVENTLESS_DRAWS
        scarcity = sqrt(_DRAWN_ONCE / min(counts[type] for type in story.types))
        return min(max(scarcity, _FEWEST_DRAWS), _MOST_DRAWS)

    wanted = [(story, _QUIET_DRAWS) for story in quiet]
    for source, stories in by_source.items():
        wanted += [(story, draws(story) * _SOURCE_DRAWS.get(source, 1)) for story in stories]
    return [story for story, times in wanted for _ in range(int(times + random.random()))]
