"""Find the lines of text in a picture."""

from math import sqrt

import cv2
import numpy as np

from qiyao.onnx import thread_budget
from qiyao.readers.layout.sheet import Array, Picture
from qiyao.readers.scans.networks import quick_network
from qiyao.readers.scans.networks.layers import Floats

_PIXELS = 672 * 960  # finding lines takes fewer than reading them
_STRIDE = 32  # the network takes multiples of this
_SMALLEST_SIDE = 128
_LIKELY, _LIKELY_ON_AVERAGE = 0.3, 0.4  # that a pixel is in a line; an average of 0.5 would lose lone digits in tables
_THINNEST = 3  # pixels
_GROWTH = 1.6
_MOST_LINES = 1000


def find_lines(picture: Picture) -> Array:
    """Four corners for each line of text, clockwise from the top left. The lines are in order from the top."""
    small, scales = shrunk(picture)
    likelihood = quick_network("det", thread_budget()).run(small)[0][0]
    cores = cv2.dilate((likelihood > _LIKELY).astype(np.uint8), np.ones((2, 2), np.uint8))
    outlines = cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    found = [line for outline in outlines if (line := _line_around(outline, likelihood)) is not None]
    lines = np.clip(np.reshape(found[:_MOST_LINES], (-1, 4, 2)) / scales, 0, np.array(picture.shape[::-1]) - 1).round()
    lines = lines[(np.linalg.norm(lines[:, [1, 3]] - lines[:, :1], axis=2) > _THINNEST).all(axis=1)]
    return np.asarray(lines[np.argsort(lines[:, 0, 1], kind="stable")], float)


def shrunk(picture: Picture) -> tuple[Picture, Array]:
    """The picture as the network takes it, and its scales across and down. A strip is scaled as half a square is."""
    size = np.array(picture.shape[::-1])
    scale = sqrt(_PIXELS / np.maximum(size, size.max() / 2).prod())
    new_size = np.maximum(size * scale, 1).round().astype(int)
    new_size = np.where(new_size > _SMALLEST_SIDE, (new_size + _STRIDE // 2) // _STRIDE * _STRIDE, new_size)
    small = cv2.resize(picture, new_size.tolist(), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    padding = [(0, max(_SMALLEST_SIDE - side, 0)) for side in small.shape]
    return np.pad(small, padding, constant_values=255).astype(np.uint8), new_size / size


def _line_around(outline: cv2.typing.MatLike, likelihood: Floats) -> Array | None:
    """The network marks only the core of a line, so its rectangle is grown on all sides."""
    middle, (width, height), angle = rectangle = cv2.minAreaRect(outline)
    if min(width, height) < _THINNEST or _mean_within(cv2.boxPoints(rectangle), likelihood) < _LIKELY_ON_AVERAGE:
        return None
    growth = _GROWTH * width * height / (width + height)
    corners = np.asarray(cv2.boxPoints((middle, (width + growth, height + growth), angle)), float)
    left, right = (pair[pair[:, 1].argsort()] for pair in np.split(corners[corners[:, 0].argsort()], 2))
    return np.array([left[0], right[0], right[1], left[1]])


def _mean_within(corners: cv2.typing.MatLike, likelihood: Floats) -> float:
    whole = np.maximum(corners, 0).astype(np.int32)
    (left, top), (right, bottom) = whole.min(axis=0), whole.max(axis=0)
    part = likelihood[top : bottom + 1, left : right + 1]
    inside = np.zeros(part.shape, np.uint8)
    cv2.fillPoly(inside, [whole - (left, top)], (1,))
    return float(cv2.mean(part, inside)[0])
