"""Where a story's labels say nothing of a type, a model's probability takes their place."""

import json
import logging
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import sqrt
from pathlib import Path
from typing import NamedTuple

from qiyao.news.subjects import may_be_company
from qiyao.news.systems import TASK, TYPES
from qiyao.runtime import Prediction, Tagger
from qiyao.training.corpus.lines import read_records
from qiyao.training.events.labels import text_id
from qiyao.training.events.stories import Part, Story

log = logging.getLogger(__name__)

_LEAST_CHANCE = 0.05
_TEXTS_AT_ONCE = 1000


class Company(NamedTuple):
    """A name that a model finds, and the chance of each type that may hold for it."""

    start: int
    end: int
    chances: dict[str, float]


def most_doubted(student: Tagger, stories: Sequence[Story], characters: int) -> list[str]:
    """A teacher is slow, so it reads only so many characters: the texts whose unknown types the student doubts most."""
    doubts = {}
    for story, spans in zip(stories, student.tag_short([story.text for story in stories]), strict=True):
        unknown = story.unknown
        chances = [span.classes[type] for span in (*spans[TYPES], *spans[TASK]) for type in unknown]
        doubts[story.text] = max(min(chance, 1 - chance) for chance in chances)
    texts = sorted(doubts, key=lambda text: -doubts[text])
    return texts[: bisect_right(list(accumulate(map(len, texts))), characters)]


def read_companies(tagger: Tagger, texts: Iterable[str], notes: Path) -> dict[str, list[Company]]:
    """The companies of each text. They are noted in a file as they come, so that a stopped run loses little."""
    noted = dict(read_records(notes)) if notes.exists() else {}
    by_length = sorted(set(texts), key=lambda text: (len(text), text))  # a batch holds texts of one length
    unread = [text for text in by_length if text_id(text) not in noted]
    for first in range(0, len(unread), _TEXTS_AT_ONCE):
        batch = unread[first : first + _TEXTS_AT_ONCE]
        found = {
            text_id(text): _companies(spans[TYPES][0], spans[TASK])
            for text, spans in zip(batch, tagger.tag_short(batch), strict=True)
        }
        with notes.open("a", encoding="utf-8") as file:
            file.write("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in found.items()))
        noted |= found
        log.info("教师模型已读 %d/%d 条", first + len(batch), len(unread))
    return {text: [Company(*company) for company in noted[text_id(text)]] for text in by_length}


def _companies(text: Prediction, spans: Sequence[Prediction]) -> list[Company]:
    """The likeliest company has the geometric mean of its chance and the text's, and the others their share of it."""
    companies = [Company(span.start, span.end, {}) for span in spans]
    for type, in_text in text.classes.items():
        best = max((span.classes[type] for span in spans), default=0)
        for company, span in zip(companies, spans, strict=True):
            if best and (chance := sqrt(best * in_text) * span.classes[type] / best) >= _LEAST_CHANCE:
                company.chances[type] = round(chance, 2)
    return companies


def taught(story: Story, found: Sequence[Company]) -> Story:
    """The labelled subjects stay. The other companies are those `found`, and they give the unknown types' chances."""
    text, unknown = story.text, story.unknown
    subjects = {(start, end): part.types for start, end, part in story.companies() if part.types}
    others = [(one.start, one.end) for one in found if not any(_overlaps(one, *span) for span in subjects)]
    parts: list[Part] = []
    position = 0
    for start, end in sorted([*subjects, *others]):
        name = text[start:end]
        there = [one for one in found if _overlaps(one, start, end)] if may_be_company(name) else []
        chances = tuple((type, chance) for one in there for type, chance in one.chances.items() if type in unknown)
        parts += Part(text[position:start]), Part(name, subjects.get((start, end), ()), chances=chances)
        position = end
    return Story((*parts, Part(text[position:])))


def _overlaps(company: Company, start: int, end: int) -> bool:
    return company.start < end and start < company.end
