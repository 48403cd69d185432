"""Prepare a picture of a page: lift its seals, straighten it, and find its table rules."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from qiyao.readers.layout.sheet import Array, Picture, Rectangle

_RED = 35  # how far the red channel exceeds the others in seal ink
_SMALLEST_SEAL = 0.045  # of the page's longer side


def without_seals(picture: Picture) -> Picture:
    """Grey. Under a seal only the red channel counts, in which the seal is white; red text elsewhere stays."""
    red, green, blue = cv2.split(picture)
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    ink = (cv2.subtract(red, cv2.max(green, blue)) > _RED).astype(np.uint8)
    for left, top, width, height in _patches(ink, 9):
        if min(width, height) > _SMALLEST_SEAL * max(grey.shape):
            place = np.s_[top : top + height, left : left + width]
            paper = max(float(np.percentile(red[place], 75)), 1)
            grey[place] = np.clip(red[place] / (0.8 * paper), 0, 1) * np.percentile(grey[place], 90)
    return np.asarray(grey, np.uint8)


def _patches(ink: Any, reach: int) -> list[Sequence[int]]:
    """The left, top, width and height of each stretch of ink, joined over gaps within `reach`."""
    joined = cv2.dilate(ink, np.ones((reach, reach), np.uint8))
    outlines, family = cv2.findContours(joined, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    return [cv2.boundingRect(outline) for index, outline in enumerate(outlines) if family[0, index, 3] < 0]  # no holes


def turned(picture: Picture, degrees: float) -> tuple[Picture, Array]:
    """The picture turned anticlockwise on a canvas that holds all of it, and the map to the new picture."""
    height, width = picture.shape
    affine = np.asarray(cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1), float)
    size = np.abs(affine[:, :2]) @ (width, height)
    affine[:, 2] += (size - (width, height)) / 2
    canvas = round(size[0]), round(size[1])
    return np.asarray(cv2.warpAffine(picture, affine, canvas, borderMode=cv2.BORDER_REPLICATE), np.uint8), affine


def find_rules(picture: Picture, em: float) -> list[Rectangle]:
    ink = cv2.adaptiveThreshold(picture, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 25, 18)
    rules: list[Rectangle] = []
    for shape in (1, round(2.5 * em) + 1), (round(1.3 * em) + 1, 1):
        strokes = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8))
        rules += [(x, y, x + w, y + h) for x, y, w, h in _patches(strokes, 3) if min(w, h) < em]
    return rules
