"""The objects that a page draws, in the order in which it paints them."""

import ctypes
from collections.abc import Iterable
from itertools import count, repeat
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, raw

from qiyao.readers.layout.sheet import Rectangle
from qiyao.readers.pdf.calls import Handle, api, handle_of
from qiyao.readers.pdf.paths import THIN, Outline, box_of, path_outline, read_outline, thickness

_WORD_HIGH = 8.0  # points: a stroke that keeps within this height may be a strike-out drawn by hand
_BOLDEST_RULE = 6.0  # points: a wider stroke is a brush
_RED = 110  # of 255, above the other channels: the brown of an invoice's rules has less
_EVERYWHERE: Rectangle = (-1e9, -1e9, 1e9, 1e9)
NOWHERE: Rectangle = (1e9, 1e9, -1e9, -1e9)
_OPTIONAL_CONTENT = "OC\0".encode("utf-16-le")


class Colour(NamedTuple):
    red: int
    green: int
    blue: int
    alpha: int

    @property
    def lightness(self) -> float:
        """On white paper, of 255."""
        return 255 - (255 - (self.red + self.green + self.blue) / 3) * self.alpha / 255

    @property
    def is_bright(self) -> bool:
        """Red or blue, as the ink of a seal is."""
        return max(self[:3]) - min(self[:3]) > 70


class TextObject(NamedTuple):
    handle: Handle
    order: int
    matrix: PdfMatrix
    """From the space of the form that it is in to the page's."""
    window: Rectangle
    """Where no clip cuts it. It is empty if a layer or a clip of odd shape may hide it anywhere."""


class Paint(NamedTuple):
    """A picture or a filled shape, which may hide text or hold some."""

    handle: Handle
    order: int
    box: Rectangle
    colour: Colour | None = None
    """None for a picture or a gradient."""
    is_rectangle: bool = True


class Drawing:
    """Boxes are in PDF space, whose y runs up."""

    def __init__(self, page: Any, forms_may_be_layers: bool) -> None:
        self.texts: list[TextObject] = []
        self.paints: list[Paint] = []
        self.pictures: list[Handle] = []
        self.leaves: list[Handle] = []
        """Every object but the forms that hold others."""
        self.rules: list[Rectangle] = []
        self.rings: list[Rectangle] = []
        """Curves in a bright colour, any of which may be the rim of a seal."""
        self._forms_may_be_layers = forms_may_be_layers
        self._orders = count()
        self._clips: dict[Handle, Rectangle] = {}
        handle = handle_of(page)
        objects = map(api.FPDFPage_GetObject, repeat(handle), range(api.FPDFPage_CountObjects(handle)))
        self._add(objects, PdfMatrix(), _EVERYWHERE)

    def _add(self, objects: Iterable[Handle], matrix: PdfMatrix, window: Rectangle) -> None:
        for handle in objects:
            kind, order = api.FPDFPageObj_GetType(handle), next(self._orders)
            if kind != raw.FPDF_PAGEOBJ_FORM:
                self.leaves.append(handle)
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self.texts.append(TextObject(handle, order, matrix, self._window(handle, matrix, window)))
            elif kind == raw.FPDF_PAGEOBJ_PATH:
                self._add_path(handle, order, matrix)
            elif kind == raw.FPDF_PAGEOBJ_FORM:
                self._add_form(handle, matrix, window)
            else:
                self.paints.append(Paint(handle, order, bounds(handle, matrix)))
                self.pictures += [handle] if kind == raw.FPDF_PAGEOBJ_IMAGE else []

    def _add_form(self, form: Handle, matrix: PdfMatrix, window: Rectangle) -> None:
        """PDFium itself limits how deep forms nest."""
        may_be_hidden = self._forms_may_be_layers or _colour(form).alpha == 0
        objects = map(api.FPDFFormObj_GetObject, repeat(form), range(api.FPDFFormObj_CountObjects(form)))
        window = NOWHERE if may_be_hidden else self._window(form, matrix, window)
        self._add(objects, _matrix(form).multiply(matrix), window)

    def _window(self, handle: Handle, matrix: PdfMatrix, window: Rectangle) -> Rectangle:
        if api.FPDFPageObj_CountMarks(handle) and _is_on_layer(handle):
            return NOWHERE
        clip = api.FPDFPageObj_GetClipPath(handle)
        for path in range(api.FPDFClipPath_CountPaths(clip)):
            first = api.FPDFClipPath_GetPathSegment(clip, path, 0)  # the same for all the objects that share the path
            if first not in self._clips:
                self._clips[first] = _clip_box(clip, path, matrix)
            box = self._clips[first]
            window = max(window[0], box[0]), max(window[1], box[1]), min(window[2], box[2]), min(window[3], box[3])
        return window

    def _add_path(self, handle: Handle, order: int, outer: PdfMatrix) -> None:
        filled, stroked = ctypes.c_int(), ctypes.c_int()
        api.FPDFPath_GetDrawMode(handle, ctypes.byref(filled), ctypes.byref(stroked))
        matrix = _matrix(handle).multiply(outer)
        outline = path_outline(handle, matrix)
        width = _stroke_width(handle, matrix) if stroked else 0
        if width <= _BOLDEST_RULE and not (stroked and _is_stamps_frame(handle, outline)):
            self.rules += outline.rules(bool(stroked)) + (outline.slashes() if stroked else [])
        if outline.is_rectangle and width <= THIN and all(thickness(box_of(part)) <= THIN for part in outline.parts):
            return
        left, bottom, right, top = box = bounds(handle, outer)
        colour = _colour(handle, stroked=not filled)
        if outline.is_curved and colour.is_bright:
            self.rings.append(box)
        if filled or width > THIN:
            self.paints.append(Paint(handle, order, box, colour, outline.is_rectangle or not filled))
        elif top - bottom - 2 * width < _WORD_HIGH and right - left > 2 * _WORD_HIGH:
            self.rules.append((left, (bottom + top) / 2, right, (bottom + top) / 2))


def bounds(handle: Handle, matrix: PdfMatrix) -> Rectangle:
    edges = [ctypes.c_float() for _ in range(4)]
    api.FPDFPageObj_GetBounds(handle, *map(ctypes.byref, edges))
    box: Rectangle = matrix.on_rect(*(edge.value for edge in edges))
    return box


def _colour(handle: Handle, stroked: bool = False) -> Colour:
    """Black where it is a pattern, which has no one colour."""
    channels = [ctypes.c_uint(level) for level in (0, 0, 0, 255)]
    (api.FPDFPageObj_GetStrokeColor if stroked else api.FPDFPageObj_GetFillColor)(handle, *map(ctypes.byref, channels))
    return Colour(*(channel.value for channel in channels))


def _is_stamps_frame(handle: Handle, outline: Outline) -> bool:
    """A red box is stamped or drawn onto the text. It makes no cell, and strikes nothing out."""
    if len(outline.parts) != 1 or len(outline.parts[0]) < 4 or thickness(box_of(outline.parts[0])) < 2 * _WORD_HIGH:
        return False
    colour = _colour(handle, stroked=True)
    return colour.red - max(colour.green, colour.blue) > _RED


def _matrix(handle: Handle) -> PdfMatrix:
    api.FPDFPageObj_GetMatrix(handle, ctypes.byref(matrix := raw.FS_MATRIX()))
    return PdfMatrix.from_raw(matrix)


def _stroke_width(handle: Handle, matrix: PdfMatrix) -> float:
    api.FPDFPageObj_GetStrokeWidth(handle, ctypes.byref(width := ctypes.c_float()))
    return float(width.value * abs(matrix.a * matrix.d - matrix.b * matrix.c) ** 0.5)


def _is_on_layer(handle: Handle) -> bool:
    name, length = ctypes.create_string_buffer(len(_OPTIONAL_CONTENT)), ctypes.byref(ctypes.c_ulong())
    for index in range(api.FPDFPageObj_CountMarks(handle)):
        api.FPDFPageObjMark_GetName(api.FPDFPageObj_GetMark(handle, index), name, len(name), length)
        if name.raw == _OPTIONAL_CONTENT:
            return True
    return False


def _clip_box(clip: Handle, path: int, matrix: PdfMatrix) -> Rectangle:
    """A clip of one part is taken for its box, as a frame with round corners nearly is. More parts may leave holes."""
    indexes = range(api.FPDFClipPath_CountPathSegments(clip, path))
    parts, _ = read_outline((api.FPDFClipPath_GetPathSegment(clip, path, i) for i in indexes), matrix, whole=True)
    return box_of(parts[0]) if len(parts) == 1 else NOWHERE
