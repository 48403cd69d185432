"""Text as the ids that a network reads. Training and inference share this."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]

PAD, UNKNOWN, FIRST_ID = 0, 1, 2
LONGEST_WORD = 4
"""Four 16-bit character ids pack into one integer, so that a word look-up is exact and needs no hashing."""

# The columns of a feature matrix, which has a row for each character.
CHARACTER, BIGRAM = 0, 1
WORDS = slice(2, 2 + LONGEST_WORD)
"""The lexicon words of each length that start here."""
HINTS = slice(WORDS.stop, None)
"""Small integers from the caller, for what it knows of the whole document."""


class _Index:
    """Looks up many integer keys at once."""

    def __init__(self, keys: Ids, missing: int) -> None:
        order = np.argsort(keys)
        self._keys = np.append(keys[order], np.iinfo(np.int64).max)
        self._ids = np.append(order + FIRST_ID, missing)
        self._missing = missing

    def __getitem__(self, keys: Ids) -> Ids:
        places = self._keys.searchsorted(keys)
        return np.where(self._keys[places] == keys, self._ids[places], self._missing)


def no_hints(text: str) -> Ids:
    return np.zeros((len(text), 0), np.int64)


def _code_points(text: str) -> Ids:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)


@dataclass(frozen=True)
class Vocabulary:
    characters: str
    bigrams: Sequence[str]
    words: Sequence[str]

    def featurise(self, text: str, hints: Ids) -> Ids:
        """A row for each character, and a row of padding at each end that shows the network where the text stops."""
        characters, bigrams, words = self._indexes
        features = np.zeros((len(text) + 2, WORDS.stop + hints.shape[1]), np.int64)
        inner = features[1:-1]
        inner[:, CHARACTER] = characters[_code_points(text)]
        following = np.pad(inner[:, CHARACTER], (0, LONGEST_WORD), constant_values=UNKNOWN)
        keys = np.zeros(len(text), np.int64)
        for length in range(1, LONGEST_WORD + 1):
            keys |= following[length - 1 :][: len(text)] << 16 * (length - 1)
            inner[:, WORDS.start + length - 1] = words[keys]
            if length == 2:
                inner[:, BIGRAM] = bigrams[keys]
        inner[:, HINTS] = hints
        return features

    @cached_property
    def _indexes(self) -> tuple[_Index, _Index, _Index]:
        characters = _Index(_code_points(self.characters), UNKNOWN)

        def keys(entries: Sequence[str]) -> Ids:
            codes = np.array(entries, f"<U{LONGEST_WORD}").view(np.uint32).reshape(-1, LONGEST_WORD).astype(np.int64)
            packed: Ids = (np.where(codes, characters[codes], PAD) << 16 * np.arange(LONGEST_WORD)).sum(axis=1)
            return packed

        return characters, _Index(keys(self.bigrams), UNKNOWN), _Index(keys(self.words), PAD)
