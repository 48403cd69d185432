"""Train the CCKS 2020 winner: classifiers for the types, then taggers and pointers for each type's subjects."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from qiyao.news.systems import TASK, Members, prompt
from qiyao.training.checkpoint import is_finished, resumable
from qiyao.training.corpus.samples import Sample, Target
from qiyao.training.events.keywords import mine_keywords
from qiyao.training.events.one_pass import sample_of, types_of
from qiyao.training.events.plan import Group, Plan
from qiyao.training.events.stories import Register, Story
from qiyao.training.trainer import prepare

log = logging.getLogger(__name__)

_RENAMED = 0.3


def train_ensemble(stories: list[Story], register: Register, plan: Plan, folder: Path) -> None:
    keywords = plan.keywords if isinstance(plan.keywords, list) else mine_keywords(stories, plan.keywords)
    names: dict[bool, list[str]] = {True: [], False: []}
    for number, group in enumerate(plan.groups):
        for repeat in range(group.repeats):
            shuffled = Random(group.config.seed + repeat).sample(stories, len(stories))
            for fold in range(group.folds):
                name = f"{group.kind}-{number}-{repeat}-{fold}"
                log.info("%s", name)
                share = [story for i, story in enumerate(shuffled) if group.folds == 1 or i % group.folds != fold]
                config = replace(group.config, seed=group.config.seed + repeat * group.folds + fold)
                if not is_finished(folder / name):
                    with resumable(folder / name):
                        train_member(share, register, replace(group, config=config), keywords, folder / name)
                names[group.kind == "classifier"].append(name)
    Members(names[True], names[False], plan.votes).save(folder)


def train_member(stories: list[Story], register: Register, group: Group, keywords: list[str], folder: Path) -> None:
    def samples(story: Story) -> Iterator[Sample]:
        return _for_types(story) if group.kind == "classifier" else _for_subjects(story, group.kind == "pointer")

    def draw(random: Random) -> list[Sample]:
        varied = (
            register.renamed(s, random) if group.config.augment and random.random() < _RENAMED else s for s in stories
        )
        return [sample for story in varied for sample in samples(story)]

    plain = [sample for story in stories for sample in samples(story)]
    prepare(plain, [], [], keywords, group.config, {"texts": len(stories)}).fit(draw, group.config.epochs, folder)


def _for_types(story: Story) -> Iterator[Sample]:
    yield sample_of(story.text, {TASK: types_of(story)})


def _for_subjects(story: Story, as_question: bool) -> Iterator[Sample]:
    for type in story.types:
        shift = len(asked := prompt(type, as_question))
        places = ((start, end) for start, end, part in story.companies() if type in (part.types or ()))
        subjects = [Target("subject", start + shift, end + shift) for start, end in places]
        yield sample_of(asked + story.text, {TASK: subjects})
