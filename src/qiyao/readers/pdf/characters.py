"""The characters that a page's file holds, whether or not they can be seen."""

from collections.abc import Iterable
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from qiyao.readers import limits
from qiyao.readers.layout.sheet import Array, Indexes, Mask, as_boxes
from qiyao.readers.pdf.calls import Handle, addresses, api, call_for_each, handle_of
from qiyao.readers.pdf.drawing import Colour, TextObject, bounds

_LOOK_BACK = 200  # objects: PDFium looks for a repeat along a line, and each character may be an object
_SAME_PLACE = 0.5  # of the height: as far as a shadow falls
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_STROKED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_STROKE_CLIP)


class Characters:
    """Each array has an entry for each character, in the order of PDFium's text page."""

    def __init__(self, text_page: Any, objects: list[TextObject]) -> None:
        limits.CHARACTERS.check(count := text_page.count_chars())
        self.layer, self.objects = handle_of(text_page), objects
        self.codes = np.fromiter(map(api.FPDFText_GetUnicode, repeat(self.layer), range(count)), np.uint32, count)
        corners = np.zeros((count, 4), np.float32)
        call_for_each(api.FPDFText_GetLooseCharBox, repeat(self.layer), range(count), addresses(corners))
        self.corners: Array = corners.astype(float)
        """Its box in PDF space."""
        numbers = {text.handle: number for number, text in enumerate(objects)}
        handles = map(api.FPDFText_GetTextObject, repeat(self.layer), range(count))
        owners = np.fromiter(map(numbers.get, handles, repeat(-1)), np.intp, count)
        self.is_drawn: Mask = (owners >= 0) & ((corners[:, 0] != corners[:, 2]) | (corners[:, 1] != corners[:, 3]))
        """False for the spaces and line breaks that PDFium adds."""
        self.owners: Indexes = np.maximum(owners, 0)
        """The index of the object that draws it."""
        self.angles = self._angles()
        self._mend_codes()
        self._part_ligatures()
        codes = self.codes
        self.is_space: Mask = (codes == 32) | (codes == 0x3000) | (codes == 0xA0) | ((codes >= 9) & (codes <= 13))
        palette: dict[tuple[int, ...], int] = {}
        inks = self.spread([palette.setdefault(ink, len(palette)) for ink in _inks([text.handle for text in objects])])
        colours = [Colour(*ink) for ink in palette or [(0, 0, 0, 0)]]
        self.lightness: Array = np.array([colour.lightness for colour in colours])[inks]
        self.is_painted: Mask = np.array([colour.alpha > 0 for colour in colours])[inks]
        self.is_bright: Mask = np.array([colour.is_bright for colour in colours])[inks]

    def text(self, chosen: Mask | Indexes) -> str:
        return self.codes[chosen].tobytes().decode("utf-32-le", "replace")

    def spread(self, by_object: list[Any]) -> NDArray[Any]:
        """A value for each object as a value for each character."""
        return np.array(by_object or [0])[self.owners]

    def ink_boxes(self, indexes: Indexes) -> Array:
        """Tight around each glyph, in PDF space."""
        left, right, bottom, top = edges = np.zeros((4, len(indexes)))
        call_for_each(api.FPDFText_GetCharBox, repeat(self.layer), indexes.tolist(), *map(addresses, edges))
        return np.column_stack([left, bottom, right, top])

    def unreported(self) -> Indexes:
        """The objects of which PDFium gives no character: lone spaces, and repeats of the text before them."""
        return np.flatnonzero(~self._is_reported)

    def object_boxes(self, numbers: Iterable[int]) -> Array:
        """In PDF space."""
        return as_boxes([bounds(self.objects[number].handle, self.objects[number].matrix) for number in numbers])

    def original_of(self, repeat: int) -> int | None:
        """The last of the reported objects shortly before this one that lies in the same place."""
        first = max(repeat - _LOOK_BACK, 0)
        earlier, box = self._all_object_boxes[first:repeat], self._all_object_boxes[repeat]
        is_there = np.abs(earlier - box).max(axis=1) <= _SAME_PLACE * (box[2:] - box[:2]).min()
        found = np.flatnonzero(is_there & self._is_reported[first:repeat])
        return first + int(found[-1]) if len(found) else None

    @cached_property
    def _is_reported(self) -> Mask:
        is_reported: Mask = np.bincount(self.owners[self.is_drawn], minlength=len(self.objects)) > 0
        return is_reported

    @cached_property
    def _all_object_boxes(self) -> Array:
        return self.object_boxes(range(len(self.objects)))

    def _angles(self) -> Array:
        """An object's characters share one, so only one of them is asked."""
        asked = np.zeros(max(len(self.objects), 1), np.intp)
        asked[self.owners[self.is_drawn]] = np.flatnonzero(self.is_drawn)
        return self.spread(list(map(api.FPDFText_GetCharAngle, repeat(self.layer), asked.tolist())))

    def _mend_codes(self) -> None:
        """PDFium has its own codes for a hyphen at the end of a line, and gives a character like 𠮷 in two halves."""
        codes = self.codes
        for index in np.flatnonzero((codes == 2) | (codes == 0xFFFE)).tolist():
            if api.FPDFText_IsHyphen(self.layer, index):
                codes[index] = ord("-")
        low = np.flatnonzero((codes[1:] >> 10 == 0x37) & (codes[:-1] >> 10 == 0x36)) + 1
        codes[low - 1] = 0x10000 + ((codes[low - 1] & 0x3FF) << 10) + (codes[low] & 0x3FF)
        self.is_drawn[low] = False

    def _part_ligatures(self) -> None:
        """The letters of ff share one box, and would be taken for one letter that is printed twice."""
        for index in np.flatnonzero((self.codes[:-1] == ord("f")) & (self.codes[1:] == ord("f"))).tolist():
            first, second = self.corners[index : index + 2]
            if self.owners[index] == self.owners[index + 1] and (first == second).all() and not self.angles[index]:
                first[2] = (2 * first[0] + first[2]) / 3  # the second keeps the whole box, which an i may share


def _inks(handles: list[Handle]) -> list[tuple[int, ...]]:
    """The red, green, blue and alpha of each text object. One that is not painted has no alpha."""
    channels = np.zeros((4, len(handles)), np.uint32)
    channels[3] = 255
    call_for_each(api.FPDFPageObj_GetFillColor, handles, *map(addresses, channels))
    for index, mode in enumerate(map(api.FPDFTextObj_GetTextRenderMode, handles)):
        if mode in _UNPAINTED:
            channels[3, index] = 0
        elif mode in _STROKED:
            api.FPDFPageObj_GetStrokeColor(handles[index], *(addresses(channel)[index] for channel in channels))
    return list(zip(*channels.tolist(), strict=True))
