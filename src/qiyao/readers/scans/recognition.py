"""Read lines of text. Each is skimmed, and its figures and doubtful characters are read again with care.

Skimming runs the network in bytes on a narrowed line, at a third of the cost. That is enough for Chinese characters,
which are wide, but it may drop one of two equal digits.
"""

import os
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from math import ceil

import cv2
import numpy as np

from qiyao.document import fold
from qiyao.onnx import thread_budget
from qiyao.readers.layout.sheet import Array, Picture
from qiyao.readers.scans.character import Character
from qiyao.readers.scans.networks import Network, exact_network, quick_network

_HEIGHT, _NARROWEST = 48, 64  # pixels, for the network
_SKIMMED, _STRETCHED = 0.7, 1.3  # of a line's width
_VERTICAL = 1.5  # times as high as wide
_MOST_THREADS = 8
_SURE, _GUESSED = 0.9, 0.7  # confidences
_CROWDED = 0.52  # of the line's height: the distance between Chinese characters in condensed print
_HOLE = 1.7  # of that distance: across a missing character
_BEFORE_LINE, _AFTER_LINE = 0.2, 0.5  # of that distance: where one more character would be read
_CONTEXT = 0.45  # of the line's height: from the middle of a character to just past its edge
_MOST_OF_LINE = 0.7
_LONG_NUMBER = re.compile(r"(?:[0-9][ ,]?){5}")
_SPACING = " \u3000_"  # two good readings seldom agree on these
_CLAUSE_NUMBER = re.compile(r"[（(]?[2-9][)）、.] ?")  # not 1, which may be what is left of 11
_CAPITAL_NUMERALS = "零壹贰叁肆伍陆柒捌玖拾佰仟"

# Patterns over the `_role` of each character. 于2025年3月前 is "a!!!!a!aa", and has one passage, "!!!!a!".
_ANCHOR, _SUSPECT, _OTHER = "a", "!", "."
_BETWEEN_ANCHORS = r"\.*![.!]*"
_PASSAGE = re.compile(rf"{_BETWEEN_ANCHORS}(?:a{{1,2}}{_BETWEEN_ANCHORS})*")


def read_lines(picture: Picture, lines: Array) -> list[list[Character]]:
    """`lines` has four corners for each, clockwise from the top left."""
    return _on_threads(_read_line, picture, lines)


def skim_lines(picture: Picture, lines: Array) -> list[list[Character]]:
    """Like `read_lines`, but only good enough to tell whether they are legible."""
    return _on_threads(_skim, picture, lines)


def _on_threads(read: Callable[[Picture], list[Character]], picture: Picture, lines: Array) -> list[list[Character]]:
    """A line on each thread, which wastes less than sharing one line among them."""
    quick_network("rec", 1), _alphabet()  # or each thread would load its own
    # Twice a worker's share of the cores, since the other workers may be idle.
    with ThreadPoolExecutor(min(2 * thread_budget() or _MOST_THREADS, os.cpu_count() or 1)) as threads:
        return list(threads.map(lambda line: read(cropped(picture, line)), lines))


def cropped(picture: Picture, line: Array) -> Picture:
    """Level. A vertical line is laid on its side."""
    top, right, bottom, left = np.linalg.norm(line - np.roll(line, -1, axis=0), axis=1)
    width, height = max(int(top), int(bottom), 1), max(int(left), int(right), 1)
    level = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    homography = cv2.getPerspectiveTransform(line.astype(np.float32), level)
    crop = cv2.warpPerspective(picture, homography, (width, height), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
    return np.ascontiguousarray(np.rot90(crop) if height >= _VERTICAL * width else crop, np.uint8)


def _read_line(crop: Picture) -> list[Character]:
    """The skimmed line stands only if a second reading of each suspect passage agrees with it."""
    skimmed = _skim(crop)
    passages = [match.span() for match in _PASSAGE.finditer("".join(map(_role, skimmed)))]
    if _is_hard(crop, skimmed) or sum(end - start for start, end in passages) > _MOST_OF_LINE * len(skimmed):
        return _read_with_care(crop, skimmed)
    for start, end in passages:
        if start == 0 and _is_slight(skimmed[:end]) and _CLAUSE_NUMBER.fullmatch(_text(skimmed[:end])):
            continue
        confirmed = _confirmed(crop, skimmed, start, end)
        if confirmed is None:
            return _read_with_care(crop, skimmed)
        skimmed[start:end] = confirmed
    return skimmed


def _role(character: Character) -> str:
    """An anchor is a Chinese character that can be trusted. A suspect must be read again."""
    if "一" <= character.text <= "鿿" and character.text not in _CAPITAL_NUMERALS and character.confidence > _SURE:
        return _ANCHOR
    return _SUSPECT if character.text.isalnum() else _OTHER


def _is_hard(crop: Picture, skimmed: list[Character]) -> bool:
    """Whether the line is blurred, crowded or gappy, so that skimming may have missed characters altogether."""
    anchors = [character.position for character in skimmed if _role(character) == _ANCHOR]
    if not anchors or np.mean([c.confidence for c in skimmed if c.text.isalnum()]) < _SURE:
        return True
    gaps = np.diff(anchors) * crop.shape[1] / crop.shape[0]
    pitches = gaps[gaps < 1]
    if not len(pitches):
        return False
    return bool(pitches.mean() < _CROWDED) or _has_hole(skimmed, pitches.mean() * crop.shape[0] / crop.shape[1])


def _has_hole(line: list[Character], pitch: float) -> bool:
    """Whether there is room for one more character between two Chinese ones, or between one and the line's end."""
    first, last = line[0]._replace(position=-_BEFORE_LINE * pitch), line[-1]._replace(position=1 + _AFTER_LINE * pitch)
    return any(
        _role(before) == _role(after) == _ANCHOR and after.position - before.position > _HOLE * pitch
        for before, after in pairwise([first, *line, last])
    )


def _confirmed(crop: Picture, line: list[Character], start: int, end: int) -> list[Character] | None:
    """`line[start:end]` with the confidences of a second reading, or None if that differs or is a guess.

    It takes in the anchor on each side, or else the end of the line, so that a dropped digit shows.
    """
    height, width = crop.shape
    before, passage, after = line[:start][-1:], line[start:end], line[end:][:1]
    left = max(round(before[0].position * width - _CONTEXT * height), 0) if before else 0
    right = round(after[0].position * width + _CONTEXT * height) if after else width
    if _is_slight(passage):
        read = _run(quick_network("rec", 1), crop[:, left:right], 1)
    else:
        read = _read_with_care(crop[:, left:right], passage)
    read = _without_spacing(read)
    wanted = re.escape(fold(_text(_without_spacing(before + passage + after))))
    match = re.search(f"{'' if before else '^'}{wanted}{'' if after else '$'}", fold(_text(read)))
    if not match:
        return None
    again = iter(read[match.start() + len(before) :])
    passage = [c if c.text in _SPACING else c._replace(confidence=next(again).confidence) for c in passage]
    return None if any(c.text.isalnum() and c.confidence < _GUESSED for c in passage) else passage


def _is_slight(passage: list[Character]) -> bool:
    """One or two digits, each read clearly."""
    suspects = [character for character in passage if _role(character) == _SUSPECT]
    return len(suspects) <= 2 and all(c.text.isdigit() and c.confidence > _SURE for c in suspects)


def _without_spacing(characters: list[Character]) -> list[Character]:
    return [character for character in characters if character.text not in _SPACING]


def _skim(crop: Picture) -> list[Character]:
    return _run(quick_network("rec", 1), crop, _SKIMMED)


def _read_with_care(crop: Picture, skimmed: list[Character]) -> list[Character]:
    """The network has about two steps for a digit, and needs both to tell 00 from 0. So a long number gets more."""
    if not _LONG_NUMBER.search(_text(skimmed)):
        read = _run(exact_network("rec", 1), crop, 1)
        if not _LONG_NUMBER.search(_text(read)):
            return read
    return _run(exact_network("rec", 1), crop, _STRETCHED)


def _text(characters: list[Character]) -> str:
    return "".join(character.text for character in characters)


def _run(network: Network, crop: Picture, stretch: float) -> list[Character]:
    """The network gives a character or a blank at each step, and repeats a character while it lasts."""
    line = resized(crop, stretch)
    padded = np.pad(line, [(0, 0), (0, max(_NARROWEST - line.shape[1], 0))], constant_values=128)
    (likelihoods,) = network.run(padded)
    best = likelihoods.argmax(axis=1)
    starts = np.flatnonzero((best > 0) & (np.diff(best, prepend=0) != 0)).tolist()
    steps = len(best) * line.shape[1] / padded.shape[1]
    return [Character(_alphabet()[best[s]], (s + 0.5) / steps, float(likelihoods[s, best[s]])) for s in starts]


def resized(crop: Picture, stretch: float) -> Picture:
    """To the network's height."""
    return np.asarray(cv2.resize(crop, (ceil(stretch * _HEIGHT * crop.shape[1] / crop.shape[0]), _HEIGHT)), np.uint8)


@cache
def _alphabet() -> list[str]:
    """The character of each of the network's classes. The first is the blank."""
    metadata = exact_network("rec", 1).session.get_modelmeta().custom_metadata_map
    return ["", *metadata["character"].splitlines(), " "]
