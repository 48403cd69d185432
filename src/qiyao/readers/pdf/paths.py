"""What a path is to a reader: rules, paint that may hide or spell words, or the rim of a seal."""

import ctypes
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from pypdfium2 import PdfMatrix, raw

from qiyao.readers.layout.sheet import Rectangle
from qiyao.readers.pdf.calls import Handle, api

THIN = 3.0  # points: a filled shape no thicker than this is a rule
_LINE_HIGH, _SHALLOW = 18.0, 4  # points; and times as long as high: a cell's diagonal is higher or steeper
_MOST_SEGMENTS = 5000  # more are a drawing, and hold no rules

Point = tuple[float, float]


class Outline(NamedTuple):
    parts: list[list[Point]]
    """The corners of each part, and the control points of its curves."""
    is_curved: bool

    @property
    def is_rectangle(self) -> bool:
        return not self.is_curved and all(len(part) <= 5 for part in self.parts)

    def rules(self, stroked: bool) -> list[Rectangle]:
        """Its straight strokes, or its thin filled bars."""
        pieces = [side for part in self.parts for side in pairwise(part)] if stroked else self.parts
        return [] if self.is_curved else [box for box in map(box_of, pieces) if thickness(box) <= THIN]

    def slashes(self) -> list[Rectangle]:
        """Its strokes that slant or zigzag along one line of text, as those of an X do, each as a level rule."""
        boxes = [box_of(part) for part in self.parts if not self.is_curved and _goes_one_way(part)]
        return [
            (left, (bottom + top) / 2, right, (bottom + top) / 2)
            for left, bottom, right, top in boxes
            if THIN < top - bottom < min(_LINE_HIGH, (right - left) / _SHALLOW)
        ]


def read_outline(segments: Iterable[Handle], matrix: PdfMatrix, *, whole: bool) -> Outline:
    """Unless it is wanted whole, it ends at the first curve."""
    x, y = ctypes.c_float(), ctypes.c_float()
    to_x, to_y = ctypes.byref(x), ctypes.byref(y)
    parts: list[list[Point]] = []
    is_curved = False
    for segment in segments:
        kind = api.FPDFPathSegment_GetType(segment)
        is_curved = is_curved or kind == raw.FPDF_SEGMENT_BEZIERTO
        if is_curved and not whole:
            break
        if kind == raw.FPDF_SEGMENT_MOVETO or not parts:
            parts.append([])
        api.FPDFPathSegment_GetPoint(segment, to_x, to_y)
        parts[-1].append(matrix.on_point(x.value, y.value))
    return Outline(parts, is_curved)


def path_outline(path: Handle, matrix: PdfMatrix) -> Outline:
    count = min(api.FPDFPath_CountSegments(path), _MOST_SEGMENTS)
    return read_outline((api.FPDFPath_GetPathSegment(path, index) for index in range(count)), matrix, whole=False)


def _goes_one_way(points: list[Point]) -> bool:
    steps = [second[0] - first[0] for first, second in pairwise(points)]
    return all(step > 0 for step in steps) or all(step < 0 for step in steps)


def box_of(points: Iterable[Point]) -> Rectangle:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def thickness(box: Rectangle) -> float:
    return min(box[2] - box[0], box[3] - box[1])
