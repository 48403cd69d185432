"""Flatten a photo that was taken at a slant.

Lines that are parallel on the paper meet at one point in the photo. The lines of text give that point for the page's
width. Its margins, table rules and edges give the one for its height, so the paper's corners need not be in view.
"""

from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np

from qiyao.document.document import BOTTOM, LEFT, RIGHT, TOP
from qiyao.readers.layout.sheet import Array, Picture, Sheet, mapped

_STEEPEST = 0.6  # a slope: about 30 degrees
_AGREEING = 0.015  # slopes this near count as one
_NOTICEABLE = 0.025  # less than this does reading no harm
_MOST_TRIED = 24
_FEWEST_IN_MARGIN = 4
_MARGIN_WEIGHT = 3  # a margin is surely on the paper, and a straight edge may be the desk's
_SEGMENT_SIDE = 900  # pixels: enough to find straight edges
_LONGEST_SIDE = 2600
_BORDER = 0.3  # of the text's extent: what is kept around it


class _Fan(NamedTuple):
    """Lines through one point. The one that crosses the axis at `offset` has the slope `slope + spread * offset`."""

    slope: float = 0
    spread: float = 0

    def slope_at(self, offset: Array) -> Array:
        return self.slope + self.spread * offset

    def offset_through(self, along: Array, across: Array) -> Array:
        return (across - self.slope * along) / (1 + self.spread * along)


def flattened(grey: Picture, lines: Array) -> tuple[Picture, Array] | None:
    """The picture as if taken from above, and the 3 × 3 map to it. None if it needs none.

    `lines` are the corners of the lines of text, which must be roughly level.
    """
    starts, ends = lines[:, [0, 3]].mean(axis=1), lines[:, [1, 2]].mean(axis=1)
    height = float(np.median(np.hypot(*(lines[:, 3] - lines[:, 0]).T)))
    is_long = ends[:, 0] - starts[:, 0] > 5 * height
    if is_long.sum() < 3:
        return None
    low, high = lines.min(axis=(0, 1)), lines.max(axis=(0, 1))
    centre = (low + high) / 2
    level = np.stack([starts, ends], axis=1)[is_long] - centre
    rows = _fit_fan(level, _lengths(level) ** 2)
    margins = np.array([margin for points in (starts, ends) if (margin := _margin(points, height)) is not None])
    edges = _upright_edges(grey, 1.5 * height, low - 0.25 * (high - low), high + 0.25 * (high - low))
    upright = np.vstack([margins.reshape(-1, 2, 2), edges]) - centre
    weights = _lengths(upright)
    weights[: len(margins)] *= _MARGIN_WEIGHT
    columns = _fit_fan(upright[:, :, ::-1], weights)
    return _warped(grey, lines.reshape(-1, 2) - centre, centre, rows, columns)


def shown_at_a_slant(sheet: Sheet, homography: Array) -> Sheet:
    """The sheet of a flattened picture, with each glyph's box on the photo. Its `to_page` is from before flattening."""
    corners = sheet.glyphs[:, [[LEFT, TOP], [RIGHT, TOP], [LEFT, BOTTOM], [RIGHT, BOTTOM]]]
    corners = mapped(_projected(corners, np.asarray(np.linalg.inv(homography), float)), sheet.to_page)
    return replace(sheet, shown=np.hstack([corners.min(axis=1), corners.max(axis=1), sheet.glyphs[:, BOTTOM + 1 :]]))


def _projected(points: Array, homography: Array) -> Array:
    moved = points @ homography[:, :2].T + homography[:, 2]
    return moved[..., :2] / moved[..., 2:]


def _lengths(segments: Array) -> Array:
    return np.asarray(np.hypot(*(segments[:, 1] - segments[:, 0]).T), float)


def _margin(points: Array, height: float) -> Array | None:
    """The upright segment on which most of the lines' starts, or of their ends, lie."""
    best = points[:0]
    for first, second in combinations(points[:: len(points) // (2 * _MOST_TRIED) + 1], 2):
        across, down = second - first
        if abs(down) > 3 * height and abs(across) < _STEEPEST * abs(down):
            off_line = np.abs(points[:, 0] - first[0] - (points[:, 1] - first[1]) * across / down)
            best = max(best, points[off_line < 0.15 * height], key=len)
    if len(best) < max(_FEWEST_IN_MARGIN, 0.25 * len(points)):
        return None
    span = np.array([best[:, 1].min(), best[:, 1].max()])
    return np.column_stack([np.polyval(np.polyfit(best[:, 1], best[:, 0], 1), span), span])


def _upright_edges(grey: Picture, shortest: float, low: Array, high: Array) -> Array:
    """Straight edges between two corners that are longer than a character's strokes."""
    scale = min(_SEGMENT_SIDE / max(grey.shape), 1)
    found = cv2.createLineSegmentDetector().detect(cv2.resize(grey, None, None, scale, scale, cv2.INTER_AREA))[0]
    segments = np.zeros((0, 2, 2)) if found is None else np.asarray(found, float).reshape(-1, 2, 2) / scale
    across, down = np.abs(segments[:, 1] - segments[:, 0]).T
    is_near = ((segments.max(axis=1) > low) & (segments.min(axis=1) < high)).all(axis=1)
    return np.asarray(segments[(down > shortest) & (across < _STEEPEST * down) & is_near], float)


def _fit_fan(segments: Array, weights: Array) -> _Fan:
    """The fan that the greatest weight of roughly level segments agrees with. The simpler wins a tie."""
    run, rise = (segments[:, 1] - segments[:, 0]).T
    slopes = rise / run
    offsets = segments[:, 0, 1] - slopes * segments[:, 0, 0]
    apart = 0.25 * _lengths(segments).max(initial=0)  # segments that are close say little about the spread
    heaviest = np.argsort(-weights)[:_MOST_TRIED]
    fans = [_Fan(), *(_Fan(slopes[index]) for index in heaviest)]
    for first, second in combinations(heaviest, 2):
        if abs(offsets[second] - offsets[first]) > apart:
            spread = (slopes[second] - slopes[first]) / (offsets[second] - offsets[first])
            fans.append(_Fan(slopes[first] - spread * offsets[first], spread))
    agreeing = max((np.abs(fan.slope_at(offsets) - slopes) < _AGREEING for fan in fans), key=weights.dot)
    if not agreeing.any():
        return _Fan()
    if np.ptp(offsets[agreeing]) <= apart:
        return _Fan(float(np.average(slopes[agreeing], weights=weights[agreeing])))
    spread, slope = np.polyfit(offsets[agreeing], slopes[agreeing], 1, w=np.sqrt(weights[agreeing]))
    return _Fan(slope, spread)


def _warped(grey: Picture, points: Array, centre: Array, rows: _Fan, columns: _Fan) -> tuple[Picture, Array] | None:
    """Make a rectangle of the outermost row and column lines through `points`, which are relative to `centre`."""
    x, y = points.T
    column_offsets, row_offsets = columns.offset_through(y, x), rows.offset_through(x, y)
    left, right, top, bottom = column_offsets.min(), column_offsets.max(), row_offsets.min(), row_offsets.max()
    flat = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    leans, slopes = columns.slope_at(flat[:, 0]), rows.slope_at(flat[:, 1])
    if not _NOTICEABLE < np.abs([leans, slopes]).max() < _STEEPEST:
        return None
    corner_xs = (flat[:, 0] + leans * flat[:, 1]) / (1 - leans * slopes)
    corners = np.column_stack([corner_xs, flat[:, 1] + slopes * corner_xs]) + centre
    homography = cv2.getPerspectiveTransform(corners.astype(np.float32), flat.astype(np.float32))
    border = _BORDER * (flat[2] - flat[0])
    height, width = grey.shape
    frame = _projected(np.array([[0, 0], [width, 0], [width, height], [0, height]], float), np.asarray(homography))
    low = np.clip(frame.min(axis=0), flat[0] - border, flat[0])
    high = np.clip(frame.max(axis=0), flat[2], flat[2] + border)
    scale = min(_LONGEST_SIDE / (high - low).max(), 1.2)  # the far side of the page is stretched, and the near kept
    onto_canvas = np.array([[scale, 0, -scale * low[0]], [0, scale, -scale * low[1]], [0, 0, 1]]) @ homography
    size = np.ceil(scale * (high - low)).astype(int).tolist()
    canvas = cv2.warpPerspective(grey, onto_canvas, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(canvas, np.uint8), onto_canvas
