"""More of the deal for each epoch: the corpus's lines that hold records, and passages that are composed afresh."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from qiyao.training.contracts.inventor import Inventor
from qiyao.training.contracts.phrases import Phrases, parse_phrase
from qiyao.training.contracts.records import part_of
from qiyao.training.contracts.tables import table_wording
from qiyao.training.corpus.example import Example, Mark

_EXCERPTS, _PASSAGES, _TABLES, _OPENINGS = 0.2, 0.12, 0.12, 0.02  # for each contract with records
_WRITTEN_SHARE = 0.7  # of the passages that are written out, in each epoch
_LEAD, _LENGTH = 130, 240  # characters: at most before an excerpt's mark, and at least in all


class Deals:
    def __init__(self, examples: Sequence[Example], phrases: Path, inventor: Inventor) -> None:
        self._contracts, self._phrases = len(examples), Phrases(phrases, examples, inventor)
        self._marks = [(example, mark) for example in examples for mark in filter(example.is_of_record, example.marks)]
        counts = Counter(part_of(mark) for _, mark in self._marks)
        self._weights = [counts[part_of(mark)] ** -0.5 for _, mark in self._marks]  # rarer parts come more often

    def draw(self, random: Random) -> list[Example]:
        def times(share: float) -> range:
            return range(round(share * self._contracts))

        wordings = ["<passage><n><passage>{<n><passage>/}" for _ in times(_PASSAGES)]
        wordings += [table_wording(random) + "{<n><passage>/}" for _ in times(_TABLES)]
        wordings += ["<opening>" for _ in times(_OPENINGS)]
        written = [wording for wording in self._phrases.written if random.random() < _WRITTEN_SHARE]
        random.shuffle(written)
        wordings += map("<n>".join, zip(written[::2], written[1::2], strict=False))
        chosen = random.choices(self._marks, self._weights, k=len(times(_EXCERPTS)))
        excerpts = [_excerpt(example, mark, random) for example, mark in chosen]
        return excerpts + [parse_phrase(self._phrases.expand(wording, random)) for wording in wordings]

    def written(self) -> list[Example]:
        return [parse_phrase(self._phrases.expand(wording, Random(0))) for wording in self._phrases.written]

    def openings(self, count: int, random: Random) -> list[Example]:
        return [parse_phrase(self._phrases.expand("<opening>", random)) for _ in range(count)]


def _excerpt(example: Example, mark: Mark, random: Random) -> Example:
    """Whole lines around a mark. Only a document's opening tells what the document is."""
    text = example.text
    start = text.rfind("\n", 0, max(mark.start - random.randrange(_LEAD), 0)) + 1
    end = text.find("\n", max(start + _LENGTH, mark.end)) + 1 or len(text)
    return replace(example.cut(start, end), facts=example.facts if start == 0 else ())
