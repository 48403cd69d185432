"""The colours and line width that an object sets, or takes from its drawing parameters and from what holds it."""

from collections.abc import Mapping
from typing import NamedTuple

from qiyao.readers.ofd.book import Resource
from qiyao.readers.ofd.canvas import Canvas, operands
from qiyao.readers.package import Element

_MOST_PARAMETERS = 8  # in a chain, where each names the one that it changes


class Colour(NamedTuple):
    levels: tuple[float, ...] = (0.0,)
    """Grey, RGB or CMYK, each from 0 to 1."""
    alpha: int = 255


class Style(NamedTuple):
    fill: Colour | None = None
    """Where it is None, text is black and a path is not filled."""
    stroke: Colour = Colour()
    line_width: float = 0.353
    alpha: int = 255

    def within(self, element: Element, resources: Mapping[str | None, Resource]) -> "Style":
        """The style of an element that stands in one of this style."""
        sources, key = [element], element.get("DrawParam")
        while key is not None and key in resources and len(sources) <= _MOST_PARAMETERS:
            sources.append(resources[key].element)
            key = sources[-1].get("Relative")
        fill, stroke, line_width, alpha = self
        for source in reversed(sources):
            if (colour := source.find("{*}FillColor")) is not None:
                fill = _colour(colour)
            if (colour := source.find("{*}StrokeColor")) is not None:
                stroke = _colour(colour) or Colour()
            line_width = float(source.get("LineWidth", line_width))
        return Style(fill, stroke, line_width, alpha * int(float(element.get("Alpha", 255))) // 255)

    def operators(self, canvas: Canvas) -> str:
        fill, stroke = self.fill or Colour(), self.stroke
        spaces = {1: "g", 3: "rg", 4: "k"}
        parts = [
            f"{operands(*fill.levels)} {spaces[len(fill.levels)]}",
            f"{operands(*stroke.levels)} {spaces[len(stroke.levels)].upper()}",
            f"{operands(self.line_width)} w",
        ]
        if min(self.alpha, fill.alpha, stroke.alpha) < 255:
            parts.append(canvas.opacity(self.alpha * fill.alpha // 255, self.alpha * stroke.alpha // 255))
        return " ".join(parts)


def _colour(element: Element) -> Colour | None:
    """From `255 0 0` or `#FF #00 #00`. None for a pattern, a gradient or a palette's entry."""
    try:
        levels = [int(level[1:], 16) if level[0] == "#" else float(level) for level in element.get("Value", "").split()]
    except ValueError:
        return None
    if len(levels) not in (1, 3, 4):
        return None
    return Colour(tuple(level / 255 for level in levels), int(float(element.get("Alpha", 255))))
