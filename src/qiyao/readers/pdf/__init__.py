"""PDF: each page's text layer or, where it has none worth reading, its picture."""

import ctypes
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from threading import Lock
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from qiyao.document import Document
from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.garbage import is_garbage
from qiyao.readers.layout import Sheet, lay_out
from qiyao.readers.layout.sheet import Array, Mask, Rectangle, mapped
from qiyao.readers.pdf.annotations import merge_annotations
from qiyao.readers.progress import Progress
from qiyao.readers.scans import LONGEST_SIDE, recognise

LOCK = Lock()  # PDFium is not thread-safe
_THIN = 3.0  # points: a filled shape no thicker than this is a rule
_SPARSE = 120  # characters: a scan may carry a stamp or a scanner's footer as text
_SCAN_COVER, _PICTURE_COVER = 0.7, 0.15
_OUTLINED = 300  # shapes on a page without text, whose characters were turned into curves
_FAINT = 170  # of 255: a watermark's lightness on white


def read_pdf(data: bytes, progress: Progress) -> Document:
    with LOCK:
        try:
            pdf = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
            raise UnreadableError(
                "PDF 有打开密码，请先去掉密码" if locked else "PDF 已损坏或不完整，请重新获取"
            ) from error
        with closing(pdf):
            limits.PAGES.check(len(pdf))
            pdf.init_forms()
            return lay_out(_read_page(pdf, index, progress) for index in range(len(pdf)))


def _read_page(pdf: Any, index: int, progress: Progress) -> Sheet | str:
    progress()
    try:
        with closing(pdf[index]) as page:
            merge_annotations(pdf, index, page)
            return _sheet(page)
    except pdfium.PdfiumError:
        return "已损坏，无法读取"


def _sheet(page: Any) -> Sheet | str:
    objects = list(page.get_objects([raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE]))
    with closing(page.get_textpage()) as layer:
        sheet = _text_sheet(page, layer, [shape for shape in objects if shape.type == raw.FPDF_PAGEOBJ_PATH])
    pictures = [_bounds(picture) for picture in objects if picture.type == raw.FPDF_PAGEOBJ_IMAGE]
    cover = sum(float(np.prod(np.ptp(corners, axis=0))) for corners in pictures) / (sheet.width * sheet.height)
    characters = len("".join(sheet.text.split()))
    is_scan = (characters < _SPARSE and cover > _SCAN_COVER) or (
        characters < _SPARSE // 4 and (cover > _PICTURE_COVER or len(objects) > _OUTLINED)
    )
    if not is_scan and not is_garbage(sheet.text):
        return sheet
    for picture in objects:
        if picture.type == raw.FPDF_PAGEOBJ_IMAGE:
            limits.PIXELS.check(np.prod(picture.get_px_size(), dtype=float))
    scale = LONGEST_SIDE / max(page.get_size())
    return recognise(lambda: page.render(scale, rev_byteorder=True).to_numpy()[..., :3].copy(), scale)


def _text_sheet(page: Any, layer: Any, shapes: list[Any]) -> Sheet:
    limits.CHARACTERS.check(count := layer.count_chars())
    handle, indexes = layer.raw, range(count)
    codes = np.array([raw.FPDFText_GetUnicode(handle, index) for index in indexes], np.uint32)
    angles = np.array([raw.FPDFText_GetCharAngle(handle, index) for index in indexes])
    rectangles = (raw.FS_RECTF * count)()
    for index in indexes:
        raw.FPDFText_GetLooseCharBox(handle, index, rectangles[index])
    corners = np.frombuffer(rectangles, np.float32).reshape(-1, 2, 2).astype(np.float64)

    quarter_turns = np.round(angles / (np.pi / 2)).astype(int)
    turn = int(np.bincount(quarter_turns[codes > 32] % 4, minlength=1).argmax())
    upright = np.cos(angles - turn * np.pi / 2) > np.cos(0.4)  # italics lean less, and watermarks more
    to_sheet, size = _turned(page, -turn)
    boxes = np.sort(mapped(corners, to_sheet), axis=1).reshape(-1, 4)
    on_page = (boxes[:, 2:] > 0).all(axis=1) & (boxes[:, :2] < size).all(axis=1)
    kept = (codes == 32) | (upright & on_page & ~_is_watermark(handle, boxes))
    codes[(codes == 2) | (codes == 0xFFFE)] = ord("-")  # how PDFium marks a hyphen at the end of a line

    low = (
        np.flatnonzero((codes[1:] >> 10 == 0x37) & (codes[:-1] >> 10 == 0x36)) + 1
    )  # the halves of a character like 𠮷
    codes[low - 1] = 0x10000 + ((codes[low - 1] & 0x3FF) << 10) + (codes[low] & 0x3FF)
    kept[low] = False

    text = codes[kept].tobytes().decode("utf-32-le", "replace")
    rules = [rule for shape in shapes for rule in _rules(shape, to_sheet)] if len(shapes) < 20_000 else []
    shown = _turned(page, page.get_rotation() // 90)[0]
    to_page = shown @ np.linalg.inv(np.vstack([to_sheet, [0, 0, 1]]))
    return Sheet(text, np.insert(boxes[kept], 4, 1, axis=1), *size, rules=rules, to_page=to_page)


def _turned(page: Any, quarter_turns: int) -> tuple[Array, tuple[float, float]]:
    """The map from PDF space, whose y runs up, to the page turned clockwise; and the size of that page."""
    left, bottom, right, top = page.get_bbox()
    affine, (width, height) = np.array([[1, 0, -left], [0, -1, top]], float), (right - left, top - bottom)
    for _ in range(quarter_turns % 4):
        affine, width, height = np.array([[0, 0, height] - affine[1], affine[0]]), height, width
    return affine, (max(width, 1), max(height, 1))


def _is_watermark(layer: Any, boxes: Array) -> Mask:
    """Large and faint."""
    heights = boxes[:, 3] - boxes[:, 1]
    marks: Mask = heights > 1.7 * np.median(heights[heights > 0]) if heights.any() else heights > 0
    channels = [ctypes.c_uint() for _ in range(4)]
    for index in np.flatnonzero(marks).tolist():
        raw.FPDFText_GetFillColor(layer, index, *channels)
        red, green, blue, alpha = (channel.value for channel in channels)
        marks[index] = 255 - (255 - (red + green + blue) / 3) * alpha / 255 > _FAINT
    return marks


def _to_pdf_space(points: Array, shape: Any) -> Array:
    while shape is not None:
        a, b, c, d, e, f = shape.get_matrix().get()
        points, shape = mapped(points, np.array([[a, c, e], [b, d, f]])), shape.container
    return points


def _bounds(picture: Any) -> Array:
    return _to_pdf_space(np.array([[0.0, 0.0], [1.0, 1.0]]), picture)


def _rules(shape: Any, to_sheet: Array) -> Iterator[Rectangle]:
    """The straight strokes of a path, and its thin filled bars."""
    x, y, fill, stroked = ctypes.c_float(), ctypes.c_float(), ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(shape, fill, stroked)
    points, kinds = [], []
    for index in range(min(raw.FPDFPath_CountSegments(shape), 5000)):
        segment = raw.FPDFPath_GetPathSegment(shape, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        points.append((x.value, y.value))
        kinds.append(raw.FPDFPathSegment_GetType(segment))
    if len(points) < 2 or raw.FPDF_SEGMENT_BEZIERTO in kinds:
        return
    moves = [index for index, kind in enumerate(kinds) if index and kind == raw.FPDF_SEGMENT_MOVETO]
    for path in np.split(mapped(_to_pdf_space(np.array(points), shape), to_sheet), moves):
        for part in pairwise(path) if stroked.value else [path]:
            (left, top), (right, bottom) = np.min(part, axis=0).tolist(), np.max(part, axis=0).tolist()
            if min(right - left, bottom - top) <= _THIN:
                yield left, top, right, bottom
