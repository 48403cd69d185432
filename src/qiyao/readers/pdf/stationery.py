"""Printed paper: a picture behind the whole page that holds no print of the contract's."""

import ctypes
from hashlib import sha256

from qiyao.readers.ink import Artwork, holds_print
from qiyao.readers.layout.sheet import Picture, Rectangle, Sheet, as_boxes
from qiyao.readers.pdf.calls import Handle, api
from qiyao.readers.pdf.drawing import Drawing, Paint
from qiyao.readers.pdf.frame import Frame, left_out


class Stationery:
    """Of one file. Decoding such a picture takes longer than reading a page's text, so each is judged once."""

    def __init__(self) -> None:
        self._known: set[tuple[bytes, Rectangle]] = set()

    def find(self, drawing: Drawing, frame: Frame, typed: Sheet) -> Paint | None:
        """The page's stationery, if it has any."""
        first_text = drawing.texts[0].order if drawing.texts else 0
        behind = [
            paint for paint in drawing.paints if paint.order < first_text and paint.handle in drawing.pictures[:1]
        ]
        if not behind or not frame.is_page_sized(box := frame.boxes(as_boxes([behind[0].box]))[0]):
            return None
        (picture,) = behind

        def draw_alone(box: Rectangle, scale: float, _: bool) -> Picture:
            with left_out(handle for handle in drawing.leaves if handle != picture.handle):
                return frame.draw(box, scale)

        key = _digest(picture.handle), picture.box
        if key not in self._known and holds_print(typed, Artwork(draw_alone, box[None])):
            return None
        self._known.add(key)
        return picture


def _digest(picture: Handle) -> bytes:
    data = ctypes.create_string_buffer(api.FPDFImageObj_GetImageDataRaw(picture, None, 0))
    api.FPDFImageObj_GetImageDataRaw(picture, data, len(data))
    return sha256(data).digest()
