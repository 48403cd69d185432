"""One page, as a reader hands it over."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from qiyao.document.document import BOTTOM, LEFT, RIGHT, TOP

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indexes = NDArray[np.intp]
Picture = NDArray[np.uint8]
Rectangle = tuple[float, float, float, float]


@dataclass(frozen=True)
class Sheet:
    """Upright characters in any order. Coordinates run right and down."""

    text: str
    glyphs: Array
    """Left, top, right, bottom and confidence for each character."""
    width: float
    height: float
    rules: Sequence[Rectangle] = ()
    """Drawn lines, as thin rectangles."""
    to_page: Array = field(default_factory=lambda: np.eye(2, 3))
    """The affine map back to the page as it is shown, if it had to be straightened."""

    def shown_glyphs(self) -> Array:
        corners = self.glyphs[:, [[LEFT, TOP], [RIGHT, TOP], [LEFT, BOTTOM], [RIGHT, BOTTOM]]]
        shown = mapped(corners, self.to_page)
        return np.hstack([shown.min(axis=1), shown.max(axis=1), self.glyphs[:, BOTTOM + 1 :]])


def mapped(points: Array, affine: Array) -> Array:
    return points @ affine[:, :2].T + affine[:, 2]
