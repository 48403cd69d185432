"""A page turned so that its text is upright, and pictures of it."""

import ctypes
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from math import ceil
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from qiyao.readers import limits
from qiyao.readers.layout.sheet import Array, Picture, Rectangle, composed, inverted, mapped_boxes, point_of
from qiyao.readers.pdf.calls import Handle, api

_WHOLE_PAGE = 0.6  # of the page's area


class Frame:
    """The coordinates of a sheet: the page turned clockwise by some quarter turns, with y running down."""

    def __init__(self, page: Any, quarter_turns: int, pictures: list[Handle]) -> None:
        self._page, self._unchecked_pictures = page, list(pictures)
        self._from_pdf, (self.width, self.height) = _turned(page, quarter_turns)
        self.point = point_of(self.width, self.height)
        self.to_page = composed(inverted(self._from_pdf), _turned(page, page.get_rotation() // 90)[0])

    def boxes(self, in_pdf_space: Array) -> Array:
        return mapped_boxes(in_pdf_space, self._from_pdf)

    def is_page_sized(self, box: Array) -> bool:
        return bool((box[2] - box[0]) * (box[3] - box[1]) > _WHOLE_PAGE * self.width * self.height)

    def draw(self, box: Rectangle, scale: float, paper: int = 255) -> Picture:
        """In RGB, on paper of that shade."""
        while self._unchecked_pictures:
            _check_size(self._unchecked_pictures.pop())
        left, top, right, bottom = box
        width, height = max(ceil((right - left) * scale), 1), max(ceil((bottom - top) * scale), 1)
        (a, c, e), (b, d, f) = (inverted(self.to_page) - [[0, 0, left], [0, 0, top]]) * scale
        with closing(pdfium.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGR, rev_byteorder=True)) as bitmap:
            bitmap.fill_rect((paper, paper, paper, 255), 0, 0, width, height)
            matrix, clip = raw.FS_MATRIX(a, b, c, d, e, f), raw.FS_RECTF(0, 0, width, height)
            raw.FPDF_RenderPageBitmapWithMatrix(bitmap, self._page, matrix, clip, raw.FPDF_REVERSE_BYTE_ORDER)
            return np.array(bitmap.to_numpy(), np.uint8)


def _check_size(picture: Handle) -> None:
    width, height = ctypes.c_uint(), ctypes.c_uint()
    api.FPDFImageObj_GetImagePixelSize(picture, ctypes.byref(width), ctypes.byref(height))
    limits.PIXELS.check(width.value * height.value)


def is_damaged(picture: Handle) -> bool:
    """PDFium draws nothing for a picture that it cannot decode, and says nothing either."""
    _check_size(picture)
    bitmap = api.FPDFImageObj_GetBitmap(picture)
    api.FPDFBitmap_Destroy(bitmap)
    return not bitmap


@contextmanager
def left_out(handles: Iterable[Handle]) -> Iterator[None]:
    """Meanwhile these objects of a page are not drawn."""
    handles = list(handles)
    for handle in handles:
        api.FPDFPageObj_SetIsActive(handle, False)
    try:
        yield
    finally:
        for handle in handles:
            api.FPDFPageObj_SetIsActive(handle, True)


def _turned(page: Any, quarter_turns: int) -> tuple[Array, tuple[float, float]]:
    """The map from PDF space, whose y runs up, to the page turned clockwise; and the size of that page."""
    left, bottom, right, top = page.get_bbox()
    affine, (width, height) = np.array([[1, 0, -left], [0, -1, top]], float), (right - left, top - bottom)
    for _ in range(quarter_turns % 4):
        affine, width, height = np.array([[0, 0, height] - affine[1], affine[0]]), height, width
    return affine, (max(width, 1), max(height, 1))
