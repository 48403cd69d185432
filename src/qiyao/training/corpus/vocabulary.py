"""The characters, bigrams and lexicon words that a model knows."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from qiyao.document import fold
from qiyao.runtime.features import LONGEST_WORD, Vocabulary

_MOST_BIGRAMS, _MOST_WORDS, _RARE = 30_000, 16_000, 3


def read_lexicon(paths: Iterable[Path]) -> set[str]:
    """The first word of each line."""
    lines = (line.split() for path in paths for line in path.read_text("utf-8-sig").splitlines())
    return {fold(line[0]) for line in lines if line and len(line[0]) <= LONGEST_WORD}


def build_vocabulary(
    texts: Sequence[str], lexicon: set[str], with_bigrams: bool, with_words: bool
) -> tuple[Vocabulary, list[int]]:
    """The vocabulary of the training texts, and how often each of its words stands in them."""
    characters: Counter[str] = Counter("".join(lexicon))
    bigrams: Counter[str] = Counter()
    words: Counter[str] = Counter()
    for text in texts:
        characters.update(text)
        bigrams.update({text[start : start + 2] for start in range(len(text) - 1)} if with_bigrams else ())
        for length in range(1, LONGEST_WORD + 1) if with_words else ():
            grams = (text[start : start + length] for start in range(len(text) - length + 1))
            words.update(filter(lexicon.__contains__, grams))

    def commonest(counts: Counter[str], most: int) -> list[str]:
        frequent = (entry for entry, count in counts.items() if count >= _RARE)
        return sorted(frequent, key=lambda entry: (-counts[entry], entry))[:most]

    known = commonest(characters, 30_000)
    vocabulary = Vocabulary("".join(known), commonest(bigrams, _MOST_BIGRAMS), commonest(words, _MOST_WORDS))
    return vocabulary, [words[word] for word in vocabulary.words]
