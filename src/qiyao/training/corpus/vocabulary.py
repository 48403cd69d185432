"""The characters, bigrams and lexicon words that a model knows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from itertools import chain
from math import log2
from pathlib import Path

from qiyao.document import fold
from qiyao.errors import QiyaoError
from qiyao.readers.text import read_text
from qiyao.runtime.features import LONGEST_WORD, Vocabulary
from qiyao.training.config import Config

_MOST_CHARACTERS = _MOST_BIGRAMS = 30_000
_MOST_GROWN_BIGRAMS = 42_000


def read_lexicon(paths: Iterable[Path]) -> dict[str, str]:
    """Each line's word and part of speech, which may be empty. Where they have counts, the commonest come first."""
    lines = [line for path in paths for line in map(str.split, read_text(path).splitlines()) if line]
    lines.sort(key=lambda line: -int(line[1]) if line[1:] and line[1].isdecimal() else 0)
    return {fold(line[0]): "".join(line[2:3]) for line in lines if len(line[0]) <= LONGEST_WORD}


def default_lexicon() -> Path:
    """jieba's dictionary. Its code is never imported."""
    if not (package := find_spec("jieba")) or not package.origin:
        raise QiyaoError('训练需要 train 扩展：在 qiyao 的目录里运行 pip install ".[train]"')
    return Path(package.origin).with_name("dict.txt")


def build_vocabulary(texts: Sequence[str], lexicon: Sequence[str], config: Config) -> tuple[Vocabulary, list[float]]:
    """The vocabulary of the training texts, and each word's weight: how often it stands in them, or 1 for never."""
    characters: Counter[str] = Counter("".join(lexicon))
    bigrams: Counter[str] = Counter()
    words: Counter[str] = Counter()
    is_word, with_words = set(lexicon).__contains__, config.word_width or config.keyword_width
    for text in texts:
        characters.update(text)
        bigrams.update({text[start : start + 2] for start in range(len(text) - 1)} if config.bigram_width else ())
        for length in range(1, LONGEST_WORD + 1) if with_words else ():
            words.update(filter(is_word, (text[start : start + length] for start in range(len(text) - length + 1))))

    def commonest(counts: Counter[str]) -> list[str]:
        frequent = (entry for entry, count in counts.items() if count >= config.rarest)
        return sorted(frequent, key=lambda entry: (-counts[entry], entry))

    spare = [word for word in lexicon if word not in words] if with_words and config.rarest == 1 else []
    vocabulary = Vocabulary(
        "".join(commonest(characters)[:_MOST_CHARACTERS]),
        commonest(bigrams)[:_MOST_BIGRAMS],
        (commonest(words) + spare)[: config.most_words],
    )
    if config.tempered_counts:
        words = Counter(chain.from_iterable(map(partial(_uncovered, set(vocabulary.words)), texts)))
    return vocabulary, [log2(2 + words[w]) if config.tempered_counts else words[w] or 1 for w in vocabulary.words]


def with_more_bigrams(vocabulary: Vocabulary, texts: Sequence[str], config: Config) -> Vocabulary:
    """For a model that goes on with new texts. The old bigrams keep their ids."""
    known, characters = set(vocabulary.bigrams), set(vocabulary.characters)
    found = build_vocabulary(texts, (), config)[0].bigrams
    new = [bigram for bigram in found if bigram not in known and characters.issuperset(bigram)]
    return replace(vocabulary, bigrams=[*vocabulary.bigrams, *new][:_MOST_GROWN_BIGRAMS])


def _uncovered(words: set[str], text: str) -> Iterator[str]:
    """The words of a text that lie inside no other."""
    reach = 0
    for start in range(len(text)):
        longest = max(words & {text[start : start + 1 + more] for more in range(LONGEST_WORD)}, key=len, default="")
        if longest and start + len(longest) > reach:
            reach = start + len(longest)
            yield longest
