"""The words that tell one event type from the rest."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from qiyao.document import HAN
from qiyao.runtime.features import LONGEST_WORD
from qiyao.training.events.stories import Story

_RUN = re.compile(f"[{HAN}]+")
_RARE = 3


def _words(story: Story) -> set[str]:
    runs = (run for part in story.parts if part.types is None for run in _RUN.findall(part.text))
    return {
        run[i : i + size] for run in runs for size in range(2, LONGEST_WORD + 1) for i in range(len(run) - size + 1)
    }


def mine_keywords(stories: Sequence[Story], count: int) -> list[str]:
    """Types take turns, each naming the word that alone would find it with the best F1."""
    everywhere: Counter[str] = Counter()
    by_type: dict[str, Counter[str]] = defaultdict(Counter)
    sizes = Counter(type for story in stories for type in story.types)
    for story in stories:
        everywhere.update(words := _words(story))
        for type in story.types:
            by_type[type].update(words)
    rankings = [
        [
            word
            for _, word in sorted(
                (-n / (everywhere[word] + sizes[type]), word) for word, n in seen.items() if n >= _RARE
            )
        ]
        for type, seen in sorted(by_type.items())
    ]
    chosen: list[str] = []
    while len(chosen) < count and any(rankings):
        for ranking in filter(None, rankings):
            while ranking and any(ranking[0] in word or word in ranking[0] for word in chosen):
                ranking.pop(0)
            chosen += ranking[:1]
    return chosen[:count]
