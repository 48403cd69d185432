"""Change a story at random, so that no two epochs meet it alike."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from qiyao.training.events.stories import Register, Story, buried, glued, referred_to

_LONGEST_HEADLINE, _LONGEST_ASIDE, _LONGEST_TO_LENGTHEN = 40, 70, 100


class Changes(NamedTuple):
    """The chance that a story is changed in each way."""

    renamed: float
    glued: float
    buried: float
    referred_to: float


class Variety:
    def __init__(self, register: Register, stories: Sequence[Story], quiet: Sequence[Story]) -> None:
        """`quiet` stories hold no event."""
        self._register, self._quiet = register, quiet
        self._headlines = [story for story in (*stories, *quiet) if len(story.text) < _LONGEST_HEADLINE]

    def varied(self, story: Story, changes: Changes, random: Random) -> Story:
        if random.random() < changes.referred_to:
            story = referred_to(story, random)
        is_short = len(story.text) < _LONGEST_TO_LENGTHEN
        if self._quiet and random.random() < changes.buried and is_short:
            asides = random.choices(self._quiet, k=random.randint(1, 3))
            story = buried(story, [aside for aside in asides if len(aside.text) < _LONGEST_ASIDE], random)
        elif self._headlines and random.random() < changes.glued and is_short:
            story = glued([story, *random.choices(self._headlines, k=random.randint(1, 2))], random)
        return self._register.renamed(story, random) if random.random() < changes.renamed else story
