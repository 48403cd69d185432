"""Other ways to say a name, learnt from the labelled keys and from word vectors. Nothing here is listed by hand."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import permutations
from random import Random

import numpy as np

from qiyao.document import HAN
from qiyao.training.by_name.facts import Fact, Labelled
from qiyao.training.corpus.vectors import Vectors

_NOUN_KEY = re.compile(rf"[{HAN}]{{3,8}}(?=[:\t])")
_WORD = 2  # characters, as most Chinese words have
_ALIKE, _MOST_ALIKE = 0.7, 4  # the least cosine of two words that may stand for each other; how many for each word


def noun_key(text: str, fact: Fact) -> str | None:
    """The fact's key, if that could serve as a name: 收货地址, and not 送至."""
    noun = fact.key and _NOUN_KEY.match(text, fact.key[0])
    return noun[0] if noun and noun.span() == fact.key else None


class Synonyms:
    """From 项目编号 with the key 项目代码, it also learns that 代码 may stand for 编号 in other names."""

    def __init__(self, texts: Sequence[Labelled], may_ask: Callable[[str], bool], meanings: Vectors) -> None:
        """`meanings` are unit vectors of words."""
        self._keys: dict[str, list[str]] = defaultdict(list)
        self._words: dict[str, list[str]] = defaultdict(list)
        keyed = ((fact.name, noun_key(text.page.text, fact)) for text in texts for fact in text.facts)
        for name, key in dict.fromkeys(keyed):
            if key and key != name and may_ask(name) and may_ask(key):
                self._keys[name].append(key)
                self._keys[key].append(name)
        names = [list(dict.fromkeys(fact.name for fact in text.facts if may_ask(fact.name))) for text in texts]
        labelled = [_difference(name, key) for name, keys in self._keys.items() for key in keys]
        # 开始日期 and 结束日期 stand in one text, so 开始 is not 结束, however alike their vectors are.
        distinct = {_difference(one, other) for in_text in names for one, other in permutations(in_text, 2)}
        alike = _alike_words((name for in_text in names for name in in_text), meanings)
        for word, other in dict.fromkeys([*filter(None, labelled), *(pair for pair in alike if pair not in distinct)]):
            self._words[word].append(other)

    def keys(self, name: str) -> set[str]:
        """The name itself, and the nouns that were seen to stand for it."""
        return {name, *self._keys.get(name, ())}

    def may_mean(self, one: str, other: str) -> bool:
        if _is_shortened(one, other) or _is_shortened(other, one) or self.keys(one) & self.keys(other):
            return True
        return other in self._with_other_front(one) or other in self._with_other_head(one)

    def reworded(self, name: str, random: Random) -> str:
        """In one way or two. The name itself, if no other way to say it is known."""
        for _ in range(random.choice((1, 1, 2))):
            ways = self._keys.get(name), self._with_other_head(name), self._with_other_front(name), _shorter(name)
            known = [wordings for wordings in ways if wordings]
            name = random.choice(random.choice(known)) if known else name
        return name

    def _with_other_head(self, name: str) -> list[str]:
        return [name[:-_WORD] + head for head in self._words.get(name[-_WORD:], ()) if len(name) >= 2 * _WORD]

    def _with_other_front(self, name: str) -> list[str]:
        return [front + name[_WORD:] for front in self._words.get(name[:_WORD], ()) if len(name) >= 2 * _WORD]


def _difference(one: str, other: str) -> tuple[str, str] | None:
    """Of two names that differ in their first word alone, or in their last, those two words."""
    if len(one) == len(other) and one[_WORD:] == other[_WORD:]:
        return one[:_WORD], other[:_WORD]
    if len(one) == len(other) and one[:-_WORD] == other[:-_WORD]:
        return one[-_WORD:], other[-_WORD:]
    return None


def _alike_words(names: Iterable[str], meanings: Vectors) -> Iterator[tuple[str, str]]:
    """Among the words that start or end the names, the pairs in which each is among the other's nearest."""
    used = {word for name in names if len(name) >= 2 * _WORD for word in (name[:_WORD], name[-_WORD:])}
    words = sorted(used & meanings.rows.keys())
    table = meanings.table[[meanings.rows[word] for word in words]]
    cosines = table @ table.T
    ranks = (-cosines).argsort().argsort()
    is_near = (cosines >= _ALIKE) & (ranks > 0) & (ranks <= _MOST_ALIKE)
    return ((words[one], words[other]) for one, other in np.argwhere(is_near & is_near.T))


def _shorter(name: str) -> list[str]:
    """售后服务电话 is also 售后电话 and 服务电话."""
    return [name[_WORD:], name[:_WORD] + name[2 * _WORD :]] if len(name) > 2 * _WORD + 1 else []


def _is_shortened(short: str, long: str) -> bool:
    """Whether it is the longer name with some characters left out."""
    remaining = iter(long)
    return all(character in remaining for character in short)
