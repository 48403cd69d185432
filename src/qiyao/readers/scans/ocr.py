"""A picture of a page as a sheet of characters."""

from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np

from qiyao.readers.layout import Sheet
from qiyao.readers.layout.sheet import Array, Picture, mapped
from qiyao.readers.scans import TOO_BLURRED
from qiyao.readers.scans.character import Character
from qiyao.readers.scans.cleaning import find_rules, turned, without_seals
from qiyao.readers.scans.detection import find_lines
from qiyao.readers.scans.perspective import flattened, shown_at_a_slant
from qiyao.readers.scans.recognition import read_lines, skim_lines

_NOISE, _BLURRED, _CLEAR = 0.5, 0.75, 0.92  # mean confidences
_PROBES, _PROBED = 3, 7  # lines, and line heights of each
_GAP = 0.8  # ems


def read_picture(picture: Picture) -> Sheet | str:
    grey = without_seals(picture)
    lines = find_lines(grey)
    affine = np.eye(2, 3)
    if len(lines):
        grey, lines, affine = _upright(grey, lines)
    flat = flattened(grey, lines) if len(lines) else None
    if flat:
        grey, lines = flat[0], find_lines(flat[0])
    read = list(zip(lines, read_lines(grey, lines), strict=True)) if len(lines) else []
    if len(read) > _PROBES and _confidence([c for _, characters in read for c in characters]) < _BLURRED:
        return TOO_BLURRED
    read = [(line, characters) for line, characters in read if _confidence(characters) > _NOISE]
    em = _em(read)
    glyphs = np.array([glyph for line, characters in read for glyph in _glyphs(line, characters, em)]).reshape(-1, 5)
    text = "".join(character.text for _, characters in read for character in characters)
    to_page = np.asarray(cv2.invertAffineTransform(affine), float)
    sheet = Sheet(text, glyphs, grey.shape[1], grey.shape[0], find_rules(grey, em), to_page)
    return shown_at_a_slant(sheet, flat[1]) if flat else sheet


def read_boxes(picture: Picture, boxes: Array) -> list[list[Character]]:
    corners = boxes[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
    # A line that is much higher than wide is taken for a vertical one, which a lone digit is not.
    margins = np.maximum(np.ptp(corners[:, :, 1], axis=1) - np.ptp(corners[:, :, 0], axis=1), 0) / 2
    corners[:, :, 0] += margins[:, None] * [-1, 1, 1, -1]
    return read_lines(without_seals(picture), corners) if len(corners) else []


def _confidence(characters: list[Character]) -> float:
    return sum(character.confidence for character in characters) / max(len(characters), 1)


def _upright(grey: Picture, lines: Array) -> tuple[Picture, Array, Array]:
    """Lines show the slope of the page. Which way is up shows in how well the longest ones read."""
    across, down = lines[:, 1] - lines[:, 0], lines[:, 3] - lines[:, 0]
    widths, heights = np.hypot(*across.T), np.hypot(*down.T)
    longest = np.argsort(-np.maximum(widths, heights))[: max(len(lines) // 2, 1)]
    # Which corner comes first depends on a line's slope, so only its longer side tells how it runs.
    x, y = np.where((widths >= heights)[:, None], across, down)[longest].T
    sideways = (y**2).sum() > (x**2).sum()
    angles = np.degrees(np.arctan2(y, x))
    slope = float(np.median(angles % 180 if sideways else (angles + 90) % 180 - 90))
    attempts = []
    for degrees in slope, slope + 180:
        picture, affine = turned(grey, degrees)
        moved = _from_top_left(mapped(lines, affine))
        probes = skim_lines(picture, _starts(moved[longest[-_PROBES:]]))
        attempts.append((_confidence([character for line in probes for character in line]), picture, moved, affine))
        if attempts[0][0] > _CLEAR and not sideways:
            break
    _, picture, moved, affine = max(attempts, key=lambda attempt: attempt[0])
    return picture, moved, affine


def _from_top_left(lines: Array) -> Array:
    """Each line's corners, still clockwise, starting at the top left."""
    order = (lines.sum(axis=2).argmin(axis=1)[:, None] + np.arange(4)) % 4
    return np.take_along_axis(lines, order[:, :, None], axis=1)


def _starts(lines: Array) -> Array:
    """The first few characters of each."""
    cut = lines.copy()
    cut[:, 1:3, 0] = np.minimum(
        lines[:, 1:3, 0], lines[:, :1, 0] + _PROBED * np.ptp(lines[:, :, 1], axis=1, keepdims=True)
    )
    return cut


def _width(character: Character) -> float:
    return 0.5 if character.text.isascii() else 1


def _em(read: list[tuple[Array, list[Character]]]) -> float:
    """The usual distance between two Chinese characters."""
    pitches = [
        (second.position - first.position) * np.ptp(line[:, 0])
        for line, characters in read
        for first, second in pairwise(characters)
        if min(first.text, second.text) >= "一"
    ]
    if not pitches:
        return float(np.median([np.ptp(line[:, 1]) for line, _ in read])) * 0.8 if read else 30
    low, high = np.percentile(pitches, [10, 90])  # positions are coarse, so the median is too
    return max(float(np.clip(pitches, low, high).mean()), 1)


def _glyphs(line: Array, characters: list[Character], em: float) -> Iterator[tuple[float, ...]]:
    """Characters are spread evenly between the wide gaps, as their own positions are only rough."""
    left, top, right, bottom = line[[0, 3], 0].mean(), line[:2, 1].mean(), line[1:3, 0].mean(), line[2:, 1].mean()
    em = max(em, 0.6 * (bottom - top))
    middles = np.array([left + character.position * (right - left) for character in characters])
    widths = np.array([_width(character) * em for character in characters])
    # A Chinese comma or bracket is drawn off the middle of its square, and a space has no position of its own.
    slack = np.array([0.4 * em * (not character.text.isalnum()) for character in characters])
    gaps = np.diff(middles) - (widths[1:] + widths[:-1]) / 2 - np.maximum(slack[1:], slack[:-1])
    for start, end in pairwise([0, *(np.flatnonzero(gaps > _GAP * em) + 1).tolist(), len(characters)]):
        first, last = middles[start] - widths[start] / 2, middles[end - 1] + widths[end - 1] / 2
        edges = first + np.append(0, widths[start:end].cumsum()) * (last - first) / widths[start:end].sum()
        for character, (before, after) in zip(characters[start:end], pairwise(edges), strict=True):
            yield before, top, after, bottom, character.confidence
