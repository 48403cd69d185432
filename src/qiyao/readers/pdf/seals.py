"""Seals. Their words are not the contract's, and they do not hide the words that they are stamped on."""

import numpy as np

from qiyao.readers.ink import texture
from qiyao.readers.ink.artwork import patches
from qiyao.readers.layout.sheet import Array, Mask, Rectangle, as_boxes, middles, within
from qiyao.readers.pdf.characters import Characters
from qiyao.readers.pdf.drawing import Drawing, Paint
from qiyao.readers.pdf.frame import Frame, left_out

_SMALLEST, _LARGEST, _ASPECT = 40, 220, 1.75  # points across, and length to breadth
_FEWEST_ANGLES = 4  # of the characters on an arc
_MOST_SEALS = 50
_MOST_STAMPED = 400  # bright characters: a page with more is typed in colour


def without_seals(drawing: Drawing, frame: Frame) -> list[Paint]:
    """The paints, less the pictures of seals and the bright shapes that lie within a seal's rim."""
    boxes = frame.boxes(as_boxes([paint.box for paint in drawing.paints]))
    in_rim = _in_any(middles(boxes), _rims(drawing, frame))
    seals = {
        index
        for index, paint in enumerate(drawing.paints)
        if in_rim[index] and paint.colour and paint.colour.is_bright and not paint.is_rectangle
    }
    is_seal_sized = _has_seal_size(boxes, frame)
    pictures = [index for index in np.flatnonzero(is_seal_sized).tolist() if not drawing.paints[index].colour]
    if pictures:
        others = [paint for index, paint in enumerate(drawing.paints) if paint.colour or not is_seal_sized[index]]
        scale = texture.SCALE / frame.point
        with left_out([*(text.handle for text in drawing.texts), *(paint.handle for paint in others)]):
            seals |= {
                index for index in pictures[:_MOST_SEALS] if texture.is_seal(frame.draw(tuple(boxes[index]), scale))
            }
    return [paint for index, paint in enumerate(drawing.paints) if index not in seals]


def find_seal_text(characters: Characters, drawing: Drawing, frame: Frame, boxes: Array, shown: Mask) -> Mask:
    """Bright characters within a rim or an arc of them, and bright words that are stamped across other words."""
    bright: Mask = shown & characters.is_bright
    if not bright.any():
        return bright
    points = middles(boxes)
    arcs = _arcs(boxes[bright], characters.angles[bright], frame)
    in_seal = bright & _in_any(points, [*_rims(drawing, frame), *arcs])
    if bright.sum() > _MOST_STAMPED:
        return in_seal
    dark = points[shown & ~bright]
    for owner in set(characters.owners[bright & ~in_seal].tolist()):
        own = bright & (characters.owners == owner)
        collisions = sum(within(dark, box).any() for box in boxes[own].tolist())
        # Figures are kept, because a correction may be typed over the old figure.
        if collisions > own.sum() / 3 and not any(map(str.isdigit, characters.text(own))):
            in_seal |= own
    return in_seal


def _has_seal_size(boxes: Array, frame: Frame) -> Mask:
    shorter, longer = np.sort(boxes[:, 2:] - boxes[:, :2], axis=1).T / frame.point
    fits: Mask = (shorter > _SMALLEST) & (longer < np.minimum(_LARGEST, _ASPECT * shorter))
    return fits


def _rims(drawing: Drawing, frame: Frame) -> list[Rectangle]:
    rings = frame.boxes(as_boxes(drawing.rings))
    return list(map(tuple, rings[_has_seal_size(rings, frame)][:_MOST_SEALS].tolist()))


def _arcs(boxes: Array, angles: Array, frame: Frame) -> list[Rectangle]:
    """The square around each circle on which characters stand, each at its own angle."""
    degrees = np.round(np.degrees(angles) / 5)
    if len(set(degrees.tolist())) < _FEWEST_ANGLES:
        return []
    on_arc = degrees % 18 != 0
    size = float(np.median(boxes[on_arc, 3] - boxes[on_arc, 1])) if on_arc.any() else 0
    squares = []
    for patch in patches(boxes[on_arc] + np.array([-1, -1, 1, 1]) * size, frame.width, frame.height, 0):
        members = on_arc & within(middles(boxes), patch)
        if len(set(degrees[members].tolist())) >= _FEWEST_ANGLES:
            points = middles(boxes[members])
            (x, y, rest), *_ = np.linalg.lstsq(np.column_stack([2 * points, np.ones(len(points))]), (points**2).sum(1))
            reach = min(np.sqrt(max(rest + x * x + y * y, 0)) + size, _LARGEST * frame.point / 2)
            squares.append((x - reach, y - reach, x + reach, y + reach))
    return squares


def _in_any(points: Array, boxes: list[Rectangle]) -> Mask:
    inside = np.zeros(len(points), bool)
    for box in boxes:
        inside |= within(points, box)
    return inside
