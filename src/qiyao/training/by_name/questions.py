"""Passages to train on, each with a name to ask for, and with its value or with none."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from qiyao.contracts.by_name.features import CODE, code_points
from qiyao.document import GAP, HAN
from qiyao.runtime.crf import Floats
from qiyao.training.by_name.facts import Fact, Labelled, Place, Source
from qiyao.training.by_name.synonyms import Synonyms
from qiyao.training.corpus.vectors import Vectors

PASSAGE = 80
_DRAWN: dict[Source, int] = {"record": 3600, "element": 1000, "layout": 1400}  # facts in each epoch
_EVENNESS: dict[Source, float] = {"record": 0.1, "element": 0.8, "layout": 0.8}  # at 1, all names are drawn as often
_ANNOUNCES = re.compile(r"[:为是系(0-9\s]|[及和与、].{0,16}[:\n]")  # what follows a key that is in use
_SEPARATORS, _BLANKS = f" \t{GAP}为\n", ["", GAP, GAP, " ", "/", f"{GAP}/{GAP}"]
_WORDS = re.compile(f"(?=([{HAN}]{{2}}))")


class Question(NamedTuple):
    name: str
    features: Floats
    values: list[Place]
    key: Place | None
    """Empty where nothing announces a value, and None where that is not known."""

    def with_value(self, text: str) -> "Question":
        """In place of its only value."""
        [(start, end)] = self.values
        features = _replaced(self.features, start, end, text)
        key = self.key if self.key and self.key[1] <= start else None
        return Question(self.name, features, [(start, start + len(text))], key)


def _replaced(features: Floats, start: int, end: int, text: str) -> Floats:
    """The new characters get the hints of the one at `start`."""
    rows = np.repeat(features[start : start + 1], len(text), 0)
    rows[:, CODE] = code_points(text)
    return np.concatenate([features[:start], rows, features[end:]])


class Questions:
    """Labels are not exhaustive, so a passage counts as having no value only if no key of the name is in use there."""

    def __init__(
        self, texts: Sequence[Labelled], may_ask: Callable[[str], bool], words: Vectors, random: Random
    ) -> None:
        self._texts, self._may_ask, self._random = texts, may_ask, random
        self._facts = [(text, fact) for text in texts for fact in text.facts if may_ask(fact.name)]
        self._synonyms = Synonyms(texts, may_ask, words)
        counts = Counter((fact.source, fact.name) for _, fact in self._facts)
        self._weights = [counts[fact.source, fact.name] ** -_EVENNESS[fact.source] for _, fact in self._facts]
        self._names = [name for (source, name), count in counts.items() if source != "layout" or count > 1]
        self._names_with: dict[str, list[str]] = defaultdict(list)
        for name in self._names:
            for piece in dict.fromkeys([name[:2], name[-2:], name[-1]]):
                self._names_with[piece].append(name)
        self._values: dict[str, list[str]] = defaultdict(list)
        """By the last two characters of their names, which tell the kind of value: 地点, 期限."""
        for text, fact in self._facts:
            if fact.source != "layout":
                self._values[fact.name[-2:]].append(text.page.text[slice(*fact.value)])

    def draw(self) -> list[Question]:
        questions: list[Question] = []
        for source, count in _DRAWN.items():
            weights = [w * (fact.source == source) for w, (_, fact) in zip(self._weights, self._facts, strict=True)]
            for text, fact in self._random.choices(self._facts, weights, k=count) if any(weights) else ():
                questions += [asked for asked in self._about(text, fact) if asked and self._may_ask(asked.name)]
        self._random.shuffle(questions)
        return questions

    def _about(self, text: Labelled, fact: Fact) -> Iterator[Question | None]:
        """A question that the fact answers, and some that are like it and have no answer."""
        chance = self._random.random
        start = self._passage_around(min(fact.value[0], (fact.key or fact.value)[0]), fact.value[1])
        question = self._answered(text, fact, start)
        if chance() < 0.35:
            question = self._with_other_value(question, fact.name)
        if chance() < 0.1:
            question = self._with_longer_key(question)
        yield self._with_other_separator(question) if chance() < 0.15 else question
        if chance() < 0.1:
            yield self._blanked(question)
        if chance() < 0.6:
            yield self._unanswered(text, self._rival(fact.name), start)
        if chance() < 0.55:
            yield self._near_miss(text if chance() < 0.4 else self._random.choice(self._texts), fact.name)
        if chance() < 0.35:
            other = self._random.choice(self._texts)
            anywhere = 0 if chance() < 0.25 else self._random.randrange(len(other.page.text))
            yield self._unanswered(other, fact.name, anywhere)

    def _passage_around(self, start: int, end: int) -> int:
        earliest = end + 3 - PASSAGE
        return max(self._random.randint(earliest, max(start - 6, earliest)), 0)

    def _answered(self, text: Labelled, fact: Fact, start: int) -> Question:
        name = self._name_for(text.page.text, fact)
        places = dict.fromkeys([fact.value, *(other.value for other in text.facts if other.name == fact.name)])
        values = [(left - start, right - start) for left, right in places if start <= left < right <= start + PASSAGE]
        key = (fact.key[0] - start, fact.key[1] - start) if fact.key and fact.key[0] >= start else None
        return Question(name, text.page.features(name, start, start + PASSAGE), values, key)

    def _name_for(self, text: str, fact: Fact) -> str:
        """Its own, a synonym, or one made of a word before the value: 安装 and 地点, out of `安装在三楼机房`."""
        chance, start = self._random.random(), fact.value[0]
        if chance < (0.5 if fact.source == "layout" else 0.25):
            return self._synonyms.reworded(fact.name, self._random)
        words = _WORDS.findall(text, max(start - 6, 0), start)
        is_in_sentence = words and text[start - 1].isalpha() and len(fact.name) > 3
        return self._random.choice(words) + fact.name[-2:] if chance < 0.38 and is_in_sentence else fact.name

    def _with_other_value(self, question: Question, name: str) -> Question:
        if len(question.values) > 1 or name[-2:] not in self._values:
            return question
        changed = question.with_value(self._random.choice(self._values[name[-2:]]))
        return changed if changed.values[0][1] < PASSAGE - 1 else question

    def _with_longer_key(self, question: Question) -> Question:
        """A form's key often asks for two things at once: `交货方式及费用负担：`."""
        colon = question.values[0][0] - 1
        others = self._random.choices(self._names, k=self._random.choice((1, 1, 2, 3)))
        more = "".join(self._random.choice("及和与、") + other[-self._random.choice((2, 4)) :] for other in others)
        moved = [(start + len(more), end + len(more)) for start, end in question.values]
        if len(moved) > 1 or colon < 0 or question.features[colon, CODE] != ord(":") or moved[0][1] >= PASSAGE:
            return question
        return Question(question.name, _replaced(question.features, colon, colon, more), moved, None)

    def _with_other_separator(self, question: Question) -> Question:
        features, before = question.features.copy(), question.values[0][0] - 1
        if features[before, CODE] == ord(":"):
            features[before, CODE] = ord(self._random.choice(_SEPARATORS))
        return question._replace(features=features)

    def _blanked(self, question: Question) -> Question | None:
        """As a form that was not filled in."""
        before = chr(int(question.features[question.values[0][0] - 1, CODE]))
        if len(question.values) > 1 or before not in f": {GAP}":
            return None
        return question.with_value(self._random.choice(_BLANKS))._replace(values=[])

    def _rival(self, name: str) -> str:
        """A name that is easily taken for this one, such as 签订地点 for 签订日期."""
        piece = self._random.choice([name[:2], name[:2], name[-2:], name[-2:], name[-1], ""])
        rival = self._random.choice(self._names_with.get(piece) or self._names)
        return self._random.choice(self._names) if self._synonyms.may_mean(rival, name) else rival

    def _near_miss(self, text: Labelled, name: str) -> Question | None:
        """A passage that has the name, or a piece of it, and no value for it."""
        for piece in name, *self._random.sample([name[:2], name[-2:]], 2), self._random.choice(name):
            places = [match.start() for match in re.finditer(re.escape(piece), text.page.text)]
            place = self._random.choice(places) if places else None
            if place and (question := self._unanswered(text, name, self._passage_around(place, place + 25))):
                return question
        return None

    def _unanswered(self, text: Labelled, name: str, start: int) -> Question | None:
        """None if the passage may hold a value after all, or holds a fact that training must not see."""
        passage, keys = text.page.text[start : start + PASSAGE], self._synonyms.keys(name)
        if any(_ANNOUNCES.match(following) for key in keys for following in passage.split(key)[1:]):
            return None
        if any(value in passage for value in text.values(name)):
            return None
        nearby = [fact.name for fact in text.facts if start < fact.value[1] and fact.value[0] < start + PASSAGE]
        if any(not self._may_ask(other) or (other[2:] and self._synonyms.may_mean(name, other)) for other in nearby):
            return None
        return Question(name, text.page.features(name, start, start + PASSAGE), [], (0, 0))
