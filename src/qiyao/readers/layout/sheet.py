"""One page, as a reader hands it over."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qiyao.document.document import BOTTOM, LEFT, RIGHT, TOP

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indexes = NDArray[np.intp]
Picture = NDArray[np.uint8]
Rectangle = tuple[float, float, float, float]

_A4_HEIGHT = 842


class Words(NamedTuple):
    text: str
    box: Rectangle


@dataclass(frozen=True)
class Sheet:
    """Upright characters in any order. Coordinates run right and down."""

    text: str
    glyphs: Array
    """Left, top, right, bottom and confidence for each character."""
    width: float
    height: float
    rules: Sequence[Rectangle] = ()
    """Drawn lines, as thin rectangles. One that runs through characters strikes them out."""
    to_page: Array = field(default_factory=lambda: np.eye(2, 3))
    """The affine map back to the page as it is shown, if it had to be straightened."""
    covered: Sequence[Words] = ()
    """What later paint hides. It is not in `text`."""
    problems: tuple[str, ...] = ()
    """What was not read on the page, each worded to follow 第 3 页."""
    shown: Array | None = None
    """The glyphs on the page as it is shown, where parts of the sheet were straightened each in its own way."""

    @property
    def point(self) -> float:
        return point_of(self.width, self.height)

    def shown_glyphs(self) -> Array:
        if self.shown is not None:
            return self.shown
        return np.hstack([mapped_boxes(self.glyphs, self.to_page), self.glyphs[:, BOTTOM + 1 :]])

    def only(self, kept: Mask) -> "Sheet":
        shown = None if self.shown is None else self.shown[kept]
        return replace(self, text="".join(compress(self.text, kept.tolist())), glyphs=self.glyphs[kept], shown=shown)

    def plus(self, other: "Sheet", placing: Array | None = None) -> "Sheet":
        """With the other's characters and rules added. `placing` maps them to this sheet, if they need moving."""
        placing = np.eye(2, 3) if placing is None else placing
        glyphs = np.hstack([mapped_boxes(other.glyphs, placing), other.glyphs[:, BOTTOM + 1 :]])
        return replace(
            self,
            text=self.text + other.text,
            glyphs=np.vstack([self.glyphs, glyphs]),
            rules=[*self.rules, *map(tuple, mapped_boxes(as_boxes(other.rules), placing).tolist())],
            shown=np.vstack([self.shown_glyphs(), other.shown_glyphs()]),
        )

    def followed_by(self, other: "Sheet") -> "Sheet":
        """With the other's characters set below the page, since they run another way and share no line with it."""
        return self.plus(other, np.array([[1, 0, 0], [0, 1, self.height]], float))


def point_of(width: float, height: float) -> float:
    """How many of a page's units would be a point, if the page were printed on A4."""
    return max(width, height) / _A4_HEIGHT


def mapped(points: Array, affine: Array) -> Array:
    return points @ affine[:, :2].T + affine[:, 2]


def composed(first: Array, second: Array) -> Array:
    """One affine map that applies the first and then the second."""
    return np.asarray(second @ np.vstack([first, [0, 0, 1]]), float)


def inverted(affine: Array) -> Array:
    return np.asarray(np.linalg.inv(np.vstack([affine, [0, 0, 1]]))[:2], float)


def as_boxes(rectangles: Sequence[Rectangle]) -> Array:
    return np.array(rectangles, float).reshape(-1, 4)


def mapped_boxes(boxes: Array, affine: Array) -> Array:
    """The upright box around each mapped box."""
    middle = mapped(middles(boxes), affine)
    reach = np.abs(boxes[:, RIGHT : BOTTOM + 1] - boxes[:, : TOP + 1]) @ np.abs(affine[:, :2].T / 2)
    return np.concatenate([middle - reach, middle + reach], axis=1)


def middles(boxes: Array) -> Array:
    return (boxes[:, : TOP + 1] + boxes[:, RIGHT : BOTTOM + 1]) / 2


def around(boxes: Array) -> Rectangle:
    left, top = boxes[:, [LEFT, TOP]].min(axis=0).tolist()
    right, bottom = boxes[:, [RIGHT, BOTTOM]].max(axis=0).tolist()
    return left, top, right, bottom


def within(points: Array, box: Rectangle) -> Mask:
    left, top, right, bottom = box
    x, y = points.T
    inside: Mask = (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
    return inside


def runs(mask: ArrayLike) -> list[tuple[int, int]]:
    """The start and end of each stretch of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
