"""What the network is told of a text and of a name. Training uses the same functions."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from qiyao.contracts.cues.outline import options
from qiyao.runtime.crf import Floats

CODE, NEAR_START, OPTION, NAME_IN_HEADER, HEADER_IN_NAME = COLUMNS = range(5)
"""The features of a character: its code point, then hints."""
CODES = 0x10000
NAME_LENGTH = 12
"""Of a longer name, the network reads the end, where Chinese puts the head of a noun."""
LONGEST_VALUE = 60
INSIDE_WEIGHT = 0.25
"""A range scores its start, its end, and so much of each character's score for being inside."""
_OPENING = 60  # characters: about a title and the line under it


class HeadedCell(NamedTuple):
    start: int
    end: int
    header: str


class Page:
    """A view's text, with the features that are the same for every name."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.cells = list(_headed_cells(text))
        self._features = np.zeros((len(text), len(COLUMNS)), np.float32)
        self._features[:, CODE] = code_points(text)
        self._features[:, NEAR_START] = _OPENING / (_OPENING + np.arange(len(text)))
        for start, end, is_chosen in options(text):
            self._features[start:end, OPTION] = 1 if is_chosen else -1

    def features(self, name: str, start: int, end: int) -> Floats:
        """A row for each character of the range."""
        features, characters = self._features[start:end].copy(), set(name)
        for cell in self.cells:
            if cell.start < end and start < cell.end and (shared := len(characters & set(cell.header))):
                rows = features[max(cell.start - start, 0) : cell.end - start]
                rows[:, NAME_IN_HEADER] = shared / len(characters)
                rows[:, HEADER_IN_NAME] = shared / len(set(cell.header))
        return features


class Words:
    """The pairs of characters whose meanings the network knows. They are numbered from 1, in their sorted order."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = sorted(words)
        self._keys = np.array([ord(word[0]) * CODES + ord(word[1]) for word in self.words])

    def added_to(self, features: Floats) -> Floats:
        """With one more column: the number of the word that each character ends, or 0."""
        codes = features[:, CODE].astype(np.int64)
        keys = np.concatenate([[0], codes[:-1] * CODES + codes[1:]])
        places = np.minimum(self._keys.searchsorted(keys), len(self._keys) - 1)
        return np.column_stack([features, np.where(self._keys[places] == keys, places + 1, 0)]).astype(np.float32)

    def name_features(self, name: str) -> Floats:
        """A code point and a word for each of the name's characters, from its last to its first, and then zeros."""
        features = self.added_to(code_points(name)[:, None])[::-1][:NAME_LENGTH]
        return np.concatenate([features, np.zeros((NAME_LENGTH - len(features), 2), np.float32)])


def code_points(text: str) -> Floats:
    """The rare characters beyond the first plane of Unicode all get the last one."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    return np.minimum(codes, CODES - 1).astype(np.float32)


def _headed_cells(text: str) -> Iterator[HeadedCell]:
    """The cells of each row that stands under what may be a header: a row of as many cells, in words alone."""
    lines = text.split("\n")
    line_starts = accumulate(len(line) + 1 for line in lines)
    for (above, line), start in zip(pairwise(lines), line_starts, strict=False):
        headers, cells = above.split("\t"), line.split("\t")
        if len(headers) == len(cells) > 1 and not any(mark.isdigit() or mark == ":" for mark in above):
            for header, cell in zip(headers, cells, strict=True):
                yield HeadedCell(start, start + len(cell), header.strip())
                start += len(cell) + 1
