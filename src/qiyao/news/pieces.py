"""An article as pieces of the length that the networks were trained on."""

import re
from collections.abc import Iterator

from qiyao.runtime.windows import windows

LONGEST = 240
_PACKED = 160  # sentences share a piece up to this length, so that a name reaches into the next sentence
_MARGIN = 40
_SENTENCE = re.compile(r"[^。！？!?\n]+[。！？!?”]*")


def pieces(text: str) -> Iterator[tuple[int, int]]:
    if len(text) <= LONGEST:
        yield from [(0, len(text))] if text.strip() else []
        return
    start = end = 0
    for sentence in _SENTENCE.finditer(text):
        if sentence.end() - start > _PACKED or sentence.start() > end:
            yield from _windows(start, end)
            start = sentence.start()
        end = sentence.end()
    yield from _windows(start, end)


def _windows(start: int, end: int) -> Iterator[tuple[int, int]]:
    for window in windows(end - start, LONGEST, _MARGIN) if end > start else ():
        yield start + window.read.start, start + window.read.stop
