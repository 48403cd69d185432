"""Words within typed lines. OCR reads them with their typed neighbours, and keeps only what was not typed."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from qiyao.document import fold
from qiyao.document.document import BOTTOM, LEFT, TOP
from qiyao.readers.ink.artwork import Artwork
from qiyao.readers.layout.lines import Glyphs
from qiyao.readers.layout.sheet import Array, Rectangle, Sheet, around, as_boxes
from qiyao.readers.scans import Character, recognise_lines

_SCALE = 3.5  # pixels to a point
_UNKNOWN = "\ufffd"
_CONTEXT = 3  # typed characters on each side
_NOISE = 0.5  # mean confidence
_MISCOUNTED = 0.6  # the confidence of digits, where OCR read more characters than were drawn or fewer
_LONG = 5  # ems: anything shorter that OCR cannot read may be a signature or an icon


class _Run(NamedTuple):
    """Neighbouring characters of one line, some of them unknown."""

    text: str
    boxes: Array
    is_counted: bool
    """Whether each unknown box is exactly one character."""


def read_words(typed: Sheet, artwork: Artwork, words: list[Rectangle]) -> tuple[Sheet, list[Rectangle]]:
    """The sheet with the words and the unmapped characters added, and the places that OCR could not read."""
    runs = list(_runs(typed, artwork.unmapped, as_boxes([part for box in words for part in _squares(box)])))
    lines = as_boxes([_padded(around(run.boxes)) for run in runs])
    scale = _SCALE / typed.point
    readings = recognise_lines(artwork.draw((0, 0, typed.width, typed.height), scale, True), lines * scale)
    text, glyphs, unread = "", [], []
    for run, (left, _, right, _), reading in zip(runs, lines.tolist(), readings, strict=True):
        characters = [c._replace(position=left + c.position * (right - left)) for c in reading if not c.text.isspace()]
        found = list(_new_characters(run, characters))
        if found and np.mean([glyph[-1] for _, glyph in found]) > _NOISE:
            text += "".join(character for character, _ in found)
            glyphs += [glyph for _, glyph in found]
        elif run.text.count(_UNKNOWN) >= (2 if run.is_counted else _LONG):
            unread.append(around(run.boxes))
    read = replace(typed, text=text, glyphs=np.array(glyphs, float).reshape(-1, 5), rules=(), shown=None)
    return typed.plus(read), unread


def _squares(box: Rectangle) -> list[Rectangle]:
    """The box cut into parts about the size of a character, so that it can be laid out as characters are."""
    left, top, right, bottom = box
    edges = np.linspace(left, right, max(round((right - left) / (bottom - top)), 1) + 1).tolist()
    return [(start, top, end, bottom) for start, end in pairwise(edges)]


def _padded(box: Rectangle) -> Rectangle:
    left, top, right, bottom = box
    margin = 0.1 * (bottom - top)
    return left - margin, top - margin, right + margin, bottom + margin


def _runs(typed: Sheet, unmapped: Array, squares: Array) -> Iterator[_Run]:
    boxes = np.vstack([typed.glyphs[:, :4], unmapped, squares])
    text = typed.text + _UNKNOWN * (len(unmapped) + len(squares))
    glyphs = Glyphs(text, boxes, 0)
    rules = as_boxes(typed.rules)
    uprights = rules[rules[:, BOTTOM] - rules[:, TOP] > glyphs.em]
    for line in glyphs.lines(glyphs.visible):
        walls = np.sort(uprights[(uprights[:, TOP] < line.middle) & (line.middle < uprights[:, BOTTOM]), LEFT])
        for piece in line.pieces:
            numbers = [number for number in piece.order if number >= 0]
            for _, group in groupby(numbers, lambda number: walls.searchsorted(glyphs.x[number])):  # noqa: B023
                cell = list(group)
                if unknown := [index for index, number in enumerate(cell) if number >= len(typed.text)]:
                    run = cell[max(unknown[0] - _CONTEXT, 0) : unknown[-1] + _CONTEXT + 1]
                    is_counted = max(run) < len(typed.text) + len(unmapped)
                    yield _Run("".join(text[number] for number in run), boxes[run], is_counted)


def _new_characters(run: _Run, characters: list[Character]) -> Iterator[tuple[str, list[float]]]:
    """Each character that was not typed, with its box and confidence. It goes in the nearest stretch of unknowns."""
    stretches = [
        run.boxes[list(indexes)]
        for is_unknown, indexes in groupby(range(len(run.text)), lambda index: run.text[index] == _UNKNOWN)
        if is_unknown
    ]
    lefts, _, rights, _ = as_boxes([around(stretch) for stretch in stretches]).T
    shares: list[list[Character]] = [[] for _ in stretches]
    for character in _untyped(run, characters):
        distances = np.maximum(lefts - character.position, character.position - rights)
        if distances.min() < np.ptp(run.boxes[0, [TOP, BOTTOM]]):
            shares[int(distances.argmin())].append(character)
    _, top, _, bottom = around(run.boxes)
    for stretch, share in zip(stretches, shares, strict=True):
        left, _, right, _ = around(stretch)
        widths = np.cumsum([0, *(0.5 if character.text.isascii() else 1 for character in share)])
        edges = left + widths * (right - left) / max(widths[-1], 0.5)
        is_miscounted = run.is_counted and len(share) != len(stretch)
        for character, (start, end) in zip(share, pairwise(edges.tolist()), strict=True):
            ceiling = _MISCOUNTED if is_miscounted and character.text.isdigit() else 1
            yield character.text, [start, top, end, bottom, min(character.confidence, ceiling)]


def _untyped(run: _Run, characters: list[Character]) -> list[Character]:
    """Each typed character takes away its reading: the same character near it, or else a misreading on it."""
    left = list(characters)
    unmatched = []
    for typed, (start, top, end, bottom) in zip(run.text, run.boxes.tolist(), strict=True):
        if typed == _UNKNOWN:
            continue
        middle = (start + end) / 2
        same = [c for c in left if fold(c.text) == fold(typed) and abs(c.position - middle) < bottom - top]
        if same:
            left.remove(min(same, key=lambda character: abs(character.position - middle)))
        else:
            unmatched.append((typed, start, end))
    for typed, start, end in unmatched:
        misread = [c for c in left if start < c.position < end and c.text.isalnum() == typed.isalnum()]
        if misread:
            left.remove(misread[0])
    return left
