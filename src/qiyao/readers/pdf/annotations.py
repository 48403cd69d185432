"""Stamps, filled form fields and typed notes, which a PDF keeps apart from the page that they are shown on."""

import ctypes
import re
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from qiyao.readers.layout.sheet import Rectangle, Sheet, as_boxes
from qiyao.readers.pdf.frame import Frame

_NOT_PRINT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_FILEATTACHMENT)
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TEXT_KEYS = {raw.FPDF_ANNOT_FREETEXT: b"Contents", raw.FPDF_ANNOT_WIDGET: b"V"}
_FONT_SIZE = re.compile(r"(\d+\.?\d*)\s+Tf")  # as in /Helv 10 Tf 0 g
_USUAL_SIZE, _LEADING, _LATIN_WIDTH = 10.0, 1.2, 0.5


class Note(NamedTuple):
    """Words typed into a box, which the file leaves it to the viewer to draw."""

    text: str
    box: Rectangle
    size: float


def load_page(pdf: Any, index: int) -> tuple[Any, list[Note]]:
    """The page with what its annotations draw made a part of it, and the notes that draw nothing."""
    if pdf.formenv:  # then pdf[index] gives each note an empty look, so the notes are taken before that
        bare = raw.FPDF_LoadPage(pdf, index)
        notes, others = _take_notes(bare)
        raw.FPDF_ClosePage(bare)
        page = pdf[index]
    else:
        notes, others = _take_notes(page := pdf[index])
    if others:
        _draw_missing_appearances(page)
        _draw_bare_lines(page)
        _flatten(pdf, index, page)
    return page, notes


def _take_notes(page: Any) -> tuple[list[Note], int]:
    """The notes, and how many other annotations print. All but those are hidden, so that flattening skips them."""
    notes, others = [], 0
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        prints = annotation and raw.FPDFAnnot_GetSubtype(annotation) not in _NOT_PRINT
        if not prints or raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
        elif note := _note(annotation):
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
            notes.append(note)
        else:
            others += 1
        raw.FPDFPage_CloseAnnot(annotation)
    return notes, others


def _flatten(pdf: Any, index: int, page: Any) -> None:
    """Flattening writes the annotations into the file's page, but cuts it off from the size and fonts that it inherits.

    So the flattened page is only loaded to give up its last object, which holds all the annotations.
    """
    page.set_cropbox(*page.get_bbox())
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    with closing(pdf[index]) as flattened:
        last = raw.FPDFPage_GetObject(flattened, raw.FPDFPage_CountObjects(flattened) - 1)
        if raw.FPDFPageObj_GetType(last) == raw.FPDF_PAGEOBJ_FORM and raw.FPDFPage_RemoveObject(flattened, last):
            raw.FPDFPage_InsertObject(page, last)


def typeset(notes: list[Note], frame: Frame) -> Sheet:
    """From the top left corner of each note's box."""
    text, glyphs = "", []
    for note, (left, top, right, bottom) in zip(notes, frame.boxes(as_boxes([n.box for n in notes])), strict=True):
        is_one_line = bottom - top < 2 * _LEADING * note.size and len(note.text.splitlines()) == 1
        y = (top + bottom - note.size) / 2 if is_one_line else top
        for line in note.text.splitlines():
            widths = np.array([_LATIN_WIDTH if character.isascii() else 1 for character in line]) * note.size
            if is_one_line:  # the real font's widths are unknown, but the box was made to fit them
                widths *= min((right - left) / widths.sum(), 1.2 if line.isascii() else 1)
            x = left
            for width in widths.tolist():
                if x + width > right + 1 and x > left:
                    x, y = left, y + _LEADING * note.size
                glyphs.append((x, y, x + width, y + note.size, 1))
                x += width
            text, y = text + line, y + _LEADING * note.size
    return Sheet(text, np.array(glyphs, float).reshape(-1, 5), frame.width, frame.height, to_page=frame.to_page)


def _note(annotation: Any) -> Note | None:
    key = _TEXT_KEYS.get(raw.FPDFAnnot_GetSubtype(annotation))
    if not key or raw.FPDFAnnot_GetValueType(annotation, key) != raw.FPDF_OBJECT_STRING:
        return None
    text = _string(annotation, key).strip()
    if not text or raw.FPDFAnnot_GetObjectCount(annotation):
        return None
    raw.FPDFAnnot_GetRect(annotation, box := raw.FS_RECTF())
    size = _FONT_SIZE.search(_string(annotation, b"DA"))
    return Note(text, (box.left, box.bottom, box.right, box.top), float(size[1] if size else 0) or _USUAL_SIZE)


def _string(annotation: Any, key: bytes) -> str:
    length = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = (ctypes.c_ushort * (length // 2))()
    raw.FPDFAnnot_GetStringValue(annotation, key, buffer, length)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _draw_missing_appearances(page: Any) -> None:
    """PDFium makes up the look of a bare strike-out or box when it first renders one, even outside the bitmap."""
    with closing(pdfium.PdfBitmap.new_native(1, 1, raw.FPDFBitmap_Gray)) as bitmap:
        raw.FPDF_RenderPageBitmap(bitmap, page, 2, 2, 1, 1, 0, raw.FPDF_ANNOT)


def _draw_bare_lines(page: Any) -> None:
    """PDFium makes up no look for a line, which may strike words out."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        start, end = raw.FS_POINTF(), raw.FS_POINTF()
        is_shown = raw.FPDFAnnot_GetLine(annotation, start, end) and not raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN
        if is_shown and not raw.FPDFAnnot_HasKey(annotation, b"AP"):
            line = raw.FPDFPageObj_CreateNewPath(start.x, start.y)
            raw.FPDFPath_LineTo(line, end.x, end.y)
            raw.FPDFPath_SetDrawMode(line, raw.FPDF_FILLMODE_NONE, True)
            raw.FPDFPage_InsertObject(page, line)
        raw.FPDFPage_CloseAnnot(annotation)
