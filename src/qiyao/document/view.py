"""The text as models and rules read it, with the way back to the original."""

import re
from collections.abc import Callable
from copy import copy
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from qiyao.document.folding import INVISIBLE, fold, tidy
from qiyao.document.wrapping import wraps

GAP = "\x1f"
"""Stands for two or more spaces or underscores: a blank, or the space between columns."""
HAN = "\u3400-\u9fff"
"""The Chinese characters, for use inside a regular expression's brackets."""

_DROP = "\0"
_MARKUP = re.compile(rf"[{INVISIBLE}]+|(?<!\*)\*\*(?!\*)|^ *(?:#+ |[|│┃])|[|│┃] *$", re.MULTILINE)
_RULE = re.compile(r"\t?[|│┃]\t?|[\u2500-\u257f]+|:?[-=][-=+]{2,}:?")
_SPACED_WORD = re.compile(rf"(?<![{HAN}])[{HAN}](?: +[{HAN}])+(?![{HAN}])")
_PADDING = re.compile(r"[ _\t\n][ _\t\n\0]+|_")
_MISSPELT_THREE = re.compile("参(?=[拾佰仟万元圆角])")  # also what the traditional 參 folds to
_COLUMN_INDENT = 12
_MOST_TABS = 4


def _squeeze(padding: str) -> str:
    *lines, last = padding.replace(_DROP, "").split("\n")
    tabs = "\t" * min(last.count("\t"), _MOST_TABS)
    if lines:
        return "\n" + (tabs or GAP * (len(last) >= _COLUMN_INDENT))
    return tabs or (GAP if len(last) > 1 else " ")


_STEPS: list[tuple[re.Pattern[str], Callable[[str], str]]] = [
    (_MISSPELT_THREE, lambda _: "叁"),
    (_MARKUP, lambda _: ""),
    (_RULE, lambda rule: "\t" if rule.strip() in "|│┃" else " " * len(rule)),
    (_SPACED_WORD, lambda word: word.replace(" ", _DROP)),
    (_PADDING, _squeeze),
]


def _overwrite(text: str, pattern: re.Pattern[str], shorten: Callable[[str], str]) -> str:
    return pattern.sub(lambda match: shorten(match[0]).ljust(len(match[0]), _DROP), text)


def _kept(text: str) -> tuple[str, NDArray[np.intp]]:
    return text.replace(_DROP, ""), np.flatnonzero(np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32))


class View:
    """Folded text without hard wraps, table rules, Markdown marks, spaced-out keys (电  话) or runs of padding."""

    def __init__(self, original: str, *, may_be_wrapped: bool = True) -> None:
        text = fold(original)
        edges = [-1, *(wraps(original) if may_be_wrapped else ()), len(text)]
        text = _DROP.join(text[start + 1 : end] for start, end in pairwise(edges))
        text, offsets = _kept(text)
        for pattern, shorten in _STEPS:
            text = _overwrite(text, pattern, shorten)
        self.original = original
        self.text, kept = _kept(text)
        self._offsets = offsets[kept]

    def without(self, pattern: re.Pattern[str]) -> Self:
        narrower = copy(self)
        narrower.text, kept = _kept(_overwrite(self.text, pattern, lambda _: ""))
        narrower._offsets = self._offsets[kept]
        return narrower

    def quote(self, start: int, end: int) -> str:
        """A range in the original's own characters, tidied."""
        return tidy(self.original[slice(*self.to_original(start, end))])

    def to_original(self, start: int, end: int) -> tuple[int, int]:
        return int(self._offsets[start]), int(self._offsets[end - 1]) + 1

    def from_original(self, start: int, end: int) -> tuple[int, int]:
        return int(self._offsets.searchsorted(start)), int(self._offsets.searchsorted(end))

    def trimmed(self, start: int, end: int) -> tuple[int, int]:
        """The range without the padding at its ends."""
        text = self.text[start:end]
        return end - len(text.lstrip()), start + len(text.rstrip())
