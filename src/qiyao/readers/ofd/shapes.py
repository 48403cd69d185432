"""An object's place, outline and clip as PDF operators."""

import re

import numpy as np

from qiyao.readers.layout.sheet import Array, composed, mapped
from qiyao.readers.ofd.book import numbers
from qiyao.readers.ofd.canvas import operands
from qiyao.readers.package import Element

_COMMAND = re.compile(r"([SMLQBAC])([^SMLQBAC]*)")
_OPERANDS = {"S": 2, "M": 2, "L": 2, "Q": 4, "B": 6, "A": 7, "C": 0}


def placing(element: Element) -> Array:
    """The map from an object's own space to the one around it."""
    a, b, c, d, e, f = numbers(element.get("CTM")) or (1, 0, 0, 1, 0, 0)
    left, top, *_ = numbers(element.get("Boundary")) or (0, 0)
    return np.array([[a, c, e + left], [b, d, f + top]], float)


def transform(affine: Array) -> str:
    return " ".join(f"{value:.6f}" for value in affine.T.flat) + " cm"


def outline(path: Element) -> str:
    """An arc is drawn as its chord: arcs round off corners and make the rims of seals, and spell nothing."""
    operators, x, y = [], 0.0, 0.0
    for command, written in _COMMAND.findall(path.findtext("{*}AbbreviatedData") or ""):
        values = numbers(written)
        if command == "C":
            operators.append("h")
        if len(values) < _OPERANDS[command] or command == "C":
            continue
        *_, end_x, end_y = values
        if command == "Q":  # the cubic curve that is the same as this quadratic one
            pull_x, pull_y = 2 * values[0], 2 * values[1]
            values = [(x + pull_x) / 3, (y + pull_y) / 3, (end_x + pull_x) / 3, (end_y + pull_y) / 3, end_x, end_y]
        if command in "QB":
            operators.append(f"{operands(*values)} c")
        else:
            operators.append(f"{operands(end_x, end_y)} {'m' if command in 'SM' else 'l'}")
        x, y = end_x, end_y
    return " ".join(operators)


def clips(element: Element) -> str:
    """A rectangle around each of the object's clips, in the space around the object.

    Programs differ on whether the object's own CTM moves its clips. Both are allowed for, so that no text is lost.
    """
    operators = []
    for clip in element.iterfind("{*}Clips/{*}Clip"):
        areas = [(area, path) for area in clip.iterfind("{*}Area") for path in area.iterfind("{*}Path")]
        if not areas:
            continue
        points = np.vstack([mapped(_points(path), composed(placing(path), placing(area))) for area, path in areas])
        if len(points):
            corner = numbers(element.get("Boundary"))[:2] or [0, 0]
            points = np.vstack([mapped(points, placing(element)), points + corner])
            operators.append(f"{operands(*points.min(axis=0), *np.ptp(points, axis=0))} re W n")
    return " ".join(operators)


def _points(path: Element) -> Array:
    return np.reshape(numbers(outline(path)), (-1, 2))
