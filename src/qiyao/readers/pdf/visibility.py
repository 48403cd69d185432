"""Characters that are in the file and not on the page: unpainted, white, clipped, on a hidden layer or covered.

Geometry and colour name the suspects, which an ordinary page has none of. The page is then drawn with and without
them, and a character that changes nothing cannot be seen.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from qiyao.readers.layout.sheet import Array, Indexes, Mask, around, as_boxes, middles
from qiyao.readers.pdf.characters import Characters
from qiyao.readers.pdf.drawing import NOWHERE, Paint
from qiyao.readers.pdf.frame import Frame, left_out
from qiyao.readers.pdf.missing_fonts import are_painted_over, lack_glyphs, shades_behind

_SCALE = 2  # pixels to a point
_SAME_SHADE = 40  # of 255, between text and what it is printed on
_CHANGE = 16  # of 255, in a pixel
_MOSTLY = 0.4  # of a character's area: less is a sliver that sticks out from under a patch
_GLANCE, _VEILED = 0.4, 100  # pixels to a point; and how light black may get under a watermark, of 255
_MOST_TRIALS = 40


class Hidden(NamedTuple):
    unseen: Mask
    covered: Mask
    """The unseen characters that someone has painted over. A scan that lies over its own text layer covers nothing."""
    is_unsure: bool
    """Whether some characters that count as seen may be hidden, which only their font could tell."""


class _Suspects(NamedTuple):
    chosen: Mask
    reasons: Array
    """A row for each character. Two characters in one place, of which only one shows, differ here."""
    painted_over: Mask
    under_paint: Mask
    masked: Mask


def find_hidden(characters: Characters, frame: Frame, boxes: Array, among: Mask, paints: list[Paint]) -> Hidden:
    paints = [paint for paint in paints if not _is_veil(paint, characters, frame, paints)]
    suspects = _suspects(characters, frame, boxes, paints)
    chosen = np.flatnonzero(among & suspects.chosen)
    unseen = np.zeros(len(among), bool)
    if len(chosen):
        _, groups = np.unique(suspects.reasons[chosen], axis=0, return_inverse=True)
        groups = groups.ravel() % _MOST_TRIALS
        for group in set(groups.tolist()):
            tried = chosen[groups == group]
            unseen[tried] = ~_are_seen(characters, frame, boxes, tried)
    is_unsure = False
    if len(undrawn := lack_glyphs(characters, unseen)):
        unseen[undrawn], is_unsure = _would_be_hidden(characters, frame, boxes, paints, suspects, undrawn)
    return Hidden(unseen, unseen & suspects.painted_over, is_unsure)


def _would_be_hidden(
    characters: Characters, frame: Frame, boxes: Array, paints: list[Paint], suspects: _Suspects, undrawn: Indexes
) -> tuple[Mask, bool]:
    """Characters that this machine cannot draw are judged by their places. Also whether that left any in doubt."""
    masked, boxes = suspects.masked[undrawn], boxes[undrawn]
    in_doubt = masked & characters.spread([text.window == NOWHERE for text in characters.objects])[undrawn]
    contrasts = np.abs(shades_behind(characters, frame, boxes) - characters.lightness[undrawn])
    hidden = (masked & ~in_doubt) | (contrasts < _CHANGE)
    orders = characters.spread([text.order for text in characters.objects])[undrawn]
    paints_before = np.searchsorted([paint.order for paint in paints], orders)
    under_paint = suspects.under_paint[undrawn]
    for trial, count in enumerate(sorted(set(paints_before[under_paint].tolist()))):
        tried = under_paint & (paints_before == count)
        if trial < _MOST_TRIALS:
            hidden[tried] |= are_painted_over(characters, frame, boxes[tried], paints[:count])
        else:
            in_doubt |= tried
    return hidden, bool((in_doubt & ~hidden).any())


def _is_veil(paint: Paint, characters: Characters, frame: Frame, paints: list[Paint]) -> bool:
    """A watermark laid over the whole page, through all of which the paper shows. It makes no character a suspect."""
    if paint.colour or not characters.objects or paint.order < characters.objects[0].order:
        return False
    if not frame.is_page_sized(frame.boxes(as_boxes([paint.box]))[0]):
        return False
    page, scale = (0, 0, frame.width, frame.height), _GLANCE / frame.point
    with left_out([*(text.handle for text in characters.objects), *(p.handle for p in paints if p is not paint)]):
        on_black = frame.draw(page, scale, paper=0)
    return bool(on_black.max() < _VEILED)


def _suspects(characters: Characters, frame: Frame, boxes: Array, paints: list[Paint]) -> _Suspects:
    lightness = characters.lightness
    orders = characters.spread([text.order for text in characters.objects])
    masked = _may_be_masked(characters)
    is_white = lightness > 255 - _SAME_SHADE
    coats, patched, on_own_shade = np.zeros(len(boxes)), np.zeros(len(boxes), bool), np.zeros(len(boxes), bool)
    paint_boxes = frame.boxes(as_boxes([paint.box for paint in paints]))
    for paint, box, under in zip(paints, paint_boxes, _under(boxes, paint_boxes), strict=True):
        earlier, later = under[orders[under] < paint.order], under[orders[under] > paint.order]
        coats[earlier] += 1
        if paint.colour or not frame.is_page_sized(box):
            patched[earlier] = True
        if paint.colour:
            on_own_shade[later] = np.abs(lightness[later] - paint.colour.lightness) < _SAME_SHADE
    reasons = np.column_stack([coats, is_white, on_own_shade, masked * (1 + _mask_groups(characters, masked))])
    return _Suspects(reasons.sum(axis=1) > 0, reasons, (patched | on_own_shade) & ~is_white, coats > 0, masked)


def _may_be_masked(characters: Characters) -> Mask:
    windows = {window: number for number, window in enumerate({text.window for text in characters.objects})}
    numbers = characters.spread([windows[text.window] for text in characters.objects])
    left, bottom, right, top = as_boxes(list(windows) or [(0, 0, 0, 0)])[numbers].T
    x, y = middles(characters.corners).T
    masked: Mask = characters.is_drawn & ((x < left) | (x > right) | (y < bottom) | (y > top))
    return masked


def _mask_groups(characters: Characters, masked: Mask) -> Indexes:
    """Text on two layers may share a place, so masked objects whose boxes meet are tried apart."""
    if not masked.any():
        return np.zeros(len(masked), np.intp)
    groups = np.zeros(len(characters.objects), np.intp)
    numbers = sorted(set(characters.owners[masked].tolist()))
    boxes = characters.object_boxes(numbers)
    for index, others in enumerate(_under(boxes, boxes)):
        for other in others[others != index].tolist():
            earlier, later = numbers[min(index, other)], numbers[max(index, other)]
            groups[later] = max(groups[later], groups[earlier] + 1)
    return groups[characters.owners]


def _under(boxes: Array, covers: Array) -> Iterator[Indexes]:
    """For each cover, the boxes whose middles it holds."""
    if not len(covers):
        return
    x, y = middles(boxes).T
    by_height = y.argsort()
    heights = y[by_height]
    for left, top, right, bottom in covers.tolist():
        level = by_height[heights.searchsorted(top) : heights.searchsorted(bottom)]
        yield level[(left < x[level]) & (x[level] < right)]


def _are_seen(characters: Characters, frame: Frame, boxes: Array, tried: Indexes) -> Mask:
    owners = set(characters.owners[tried].tolist())
    area = around(np.clip(boxes[tried], 0, (frame.width, frame.height) * 2))
    scale = _SCALE / frame.point
    with_them = frame.draw(area, scale)
    with left_out(characters.objects[owner].handle for owner in owners | _twins(characters, owners)):
        without = frame.draw(area, scale)
    difference = np.maximum(with_them, without) - np.minimum(with_them, without)
    changed = (difference[..., 0] > _CHANGE) | (difference[..., 1] > _CHANGE) | (difference[..., 2] > _CHANGE)
    inks = frame.boxes(characters.ink_boxes(tried))
    inks = (inks - area[:2] * 2) * scale
    pixels = np.maximum(np.hstack([np.floor(inks[:, :2]), np.ceil(inks[:, 2:])]), 0).astype(int).tolist()
    return np.array([_fills(changed[top:bottom, left:right]) for left, top, right, bottom in pixels])


def _twins(characters: Characters, owners: set[int]) -> set[int]:
    """Text that is drawn again in the same place, to embolden it. PDFium reports only the first drawing."""
    return {repeat for repeat in characters.unreported().tolist() if characters.original_of(repeat) in owners}


def _fills(changed: Mask) -> bool:
    """Whether the changed pixels reach over most of a character's box."""
    rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
    # One pixel more on each side, for the edges that are too faint to count.
    return bool(len(rows) and (rows[-1] - rows[0] + 2) * (columns[-1] - columns[0] + 2) > _MOSTLY * changed.size)
