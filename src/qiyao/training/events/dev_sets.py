"""Tell the texts that would give a dev set's answers away."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from qiyao.document import fold
from qiyao.news.types import COUNTERPARTY_TYPES

_GRAM, _OVERLAP = 20, 0.3
_CONTEXT = 6
_NOT_WORDING = re.compile(r"[\W\d]")  # copies of a headline differ in stock codes and punctuation


def _grams(text: str) -> list[str]:
    return [text[start : start + _GRAM] for start in range(max(len(text) - _GRAM + 1, 1))]


def _wording(text: str) -> str:
    return _NOT_WORDING.sub("", fold(text))


def _headlines(record: dict[str, Any]) -> Iterator[str]:
    """Each subject of a counterparty type, with the words that follow it."""
    for event in record["events"]:
        if event["type"] in COUNTERPARTY_TYPES:
            yield from re.findall(re.escape(_wording(event["subject"])) + "." * _CONTEXT, _wording(record["text"]))


class DevSet:
    def __init__(self, records: Iterable[dict[str, Any]]) -> None:
        self._grams: set[str] = set()
        self._headlines: set[str] = set()
        for record in records:
            self._grams.update(_grams(fold(record["text"])))
            self._headlines.update(_headlines(record))

    def overlaps(self, text: str) -> bool:
        """Much of the text is a dev text's, or it repeats one of the short headlines that those are glued from."""
        grams, wording = _grams(fold(text)), _wording(text)
        if sum(gram in self._grams for gram in grams) >= _OVERLAP * len(grams):
            return True
        return any(headline in wording for headline in self._headlines)
