"""News texts with their companies marked, and the changes that vary them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from qiyao.document import fold
from qiyao.news.labelled import Labelled, Pair
from qiyao.news.pieces import pieces
from qiyao.runtime.features import LONGEST_WORD

_SHORT_NAME = 7
_LONGEST_NAME = 30
_REFERENCES = ("公司", "公司", "该公司", "该公司", "该企业")
_INTRODUCTIONS = (":", ":", ":", "\n", "\n", "公告,", "发布公告称,", "晚间公告,", "(603018.SH)公告称,")


@dataclass(frozen=True)
class Part:
    """A stretch of folded text. A company's has `types`, which are none if it is named but is no subject."""

    text: str
    types: tuple[str, ...] | None = None
    unknown: tuple[str, ...] = ()
    """The types of which the labels say nothing."""
    chances: tuple[tuple[str, float], ...] = ()
    """Further types that a company may have, each with a teacher's probability."""


@dataclass(frozen=True)
class Story:
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)

    @property
    def types(self) -> tuple[str, ...]:
        return tuple(sorted({type for part in self.parts for type in part.types or ()}))

    @property
    def unknown(self) -> tuple[str, ...]:
        return tuple(sorted({type for part in self.parts for type in part.unknown}))

    def companies(self) -> Iterator[tuple[int, int, Part]]:
        start = 0
        for part in self.parts:
            if part.types is not None:
                yield start, start + len(part.text), part
            start += len(part.text)


class Register:
    """Known names. Labels give only subjects, and the network must also see companies that are none."""

    def __init__(self, names: Iterable[str], invented: Iterable[str] = (), lexicon: Iterable[str] = ()) -> None:
        """`invented` names only ever take another's place, so that the network meets names that it cannot know."""
        self._names = {fold(name) for name in names if 2 < len(name) <= _LONGEST_NAME}
        self._lengths = defaultdict(set)
        for name in self._names:
            self._lengths[name[:3]].add(len(name))
        pool = sorted(self._names | set(map(fold, invented)))
        self._by_size = [[name for name in pool if (len(name) > _SHORT_NAME) == long] for long in (False, True)]
        self.words = {*lexicon, *(name for name in self._names if len(name) <= LONGEST_WORD)}

    def stories(self, labelled: Labelled, unknown: tuple[str, ...] = ()) -> Iterator[Story]:
        """A story for each piece of the text."""
        return (self.story(labelled.text[start:end], labelled.pairs, unknown) for start, end in pieces(labelled.text))

    def story(self, text: str, pairs: Iterable[Pair], unknown: tuple[str, ...] = ()) -> Story:
        """Of two subjects that overlap, the longer is marked."""
        types = defaultdict(set)
        for type, subject in pairs:
            types[fold(subject)].add(type)
        subjects = f"({'|'.join(map(re.escape, sorted(types, key=len, reverse=True))) or '(?!)'})"
        parts: list[Part] = []
        for index, part in enumerate(re.split(subjects, fold(text))):
            parts += [Part(part, tuple(sorted(types[part])), unknown)] if index % 2 else self._parts(part, unknown)
        return Story(tuple(parts))

    def _parts(self, text: str, unknown: tuple[str, ...]) -> Iterator[Part]:
        plain = position = 0
        while position < len(text):
            lengths = sorted(self._lengths.get(text[position : position + 3], ()), reverse=True)
            names = (text[position : position + length] for length in lengths)
            if name := next(filter(self._names.__contains__, names), None):
                yield from (Part(text[plain:position], None, unknown), Part(name, (), unknown))
                plain = position + len(name)
            position = max(plain, position + 1)
        yield Part(text[plain:], None, unknown)

    def renamed(self, story: Story, random: Random) -> Story:
        """Each company becomes another whose name is as short or as full, so that names tell nothing of events."""
        swaps: dict[str, str] = {}
        for *_, part in story.companies():
            pool = self._by_size[len(part.text) > _SHORT_NAME]
            if pool and part.text not in swaps:
                swaps[part.text] = random.choice(pool)
        return Story(tuple(p if p.types is None else replace(p, text=swaps.get(p.text, p.text)) for p in story.parts))


def decided(story: Story, random: Random) -> Story:
    """Each type that has only a chance is drawn to hold or not. Over many epochs, a network so learns the chance."""
    bars: defaultdict[str, float] = defaultdict(random.random)  # one for a type, so that a name's mentions agree

    def decide(part: Part) -> Part:
        drawn = {type for type, chance in part.chances if chance > bars[type]}
        return Part(part.text, tuple(sorted(drawn.union(part.types or ()))), part.unknown)

    return Story(tuple(decide(part) if part.chances else part for part in story.parts))


def glued(stories: Sequence[Story], random: Random) -> Story:
    """Headlines run together, as scraped pages have them."""
    joint = Part(random.choice(["", "", "", " ", ";"]))
    return Story(tuple(part for story in random.sample(stories, len(stories)) for part in (joint, *story.parts))[1:])


def buried(story: Story, asides: Sequence[Story], random: Random) -> Story:
    """One sentence among others, as in an article."""
    sentences = random.sample([story, *asides], len(asides) + 1)
    stopped = (s.parts if s.text.endswith("。") else (*s.parts, Part("。")) for s in sentences)
    return Story(tuple(part for parts in stopped for part in parts))


def referred_to(story: Story, random: Random) -> Story:
    """A story with one company names it first, and then says 公司. Any other stays as it is."""
    companies = {part for *_, part in story.companies()}
    if len(companies) != 1 or "(" in story.text:  # a stock code may not follow 公司
        return story
    reference, introduction = Part(random.choice(_REFERENCES)), Part(fold(random.choice(_INTRODUCTIONS)))
    rest = (reference if part in companies else part for part in story.parts)
    return Story((*companies, introduction, *rest))
