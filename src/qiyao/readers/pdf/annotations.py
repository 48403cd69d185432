"""Stamps, filled form fields and typed notes, which a PDF keeps apart from the page that they are shown on."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

_NOT_PRINT = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_FILEATTACHMENT)
_NOT_SHOWN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


def merge_annotations(pdf: Any, index: int, page: Any) -> None:
    """Make what the annotations draw a part of the loaded page.

    Flattening writes the annotations into the file's page, but cuts that page off from the size and the fonts that it
    inherits. So the flattened page is only loaded to give up its last object, which holds all the annotations.
    """
    if not [1 for _ in _shown(page)]:
        return
    _draw_missing_appearances(page)
    page.set_cropbox(*page.get_bbox())
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    with closing(pdf[index]) as flattened:
        last = raw.FPDFPage_GetObject(flattened, raw.FPDFPage_CountObjects(flattened) - 1)
        if raw.FPDFPageObj_GetType(last) == raw.FPDF_PAGEOBJ_FORM and raw.FPDFPage_RemoveObject(flattened, last):
            raw.FPDFPage_InsertObject(page, last)


def _shown(page: Any) -> Iterator[Any]:
    """The annotations that print on the page. The others are marked hidden, so that flattening leaves them out."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetSubtype(annotation) in _NOT_PRINT or raw.FPDFAnnot_GetFlags(annotation) & _NOT_SHOWN:
            raw.FPDFAnnot_SetFlags(annotation, raw.FPDF_ANNOT_FLAG_HIDDEN)
        elif annotation:
            yield annotation
        raw.FPDFPage_CloseAnnot(annotation)


def _draw_missing_appearances(page: Any) -> None:
    """PDFium makes up the look of a bare strike-out or box when it first renders one, even outside the bitmap."""
    with closing(pdfium.PdfBitmap.new_native(1, 1, raw.FPDFBitmap_Gray)) as bitmap:
        raw.FPDF_RenderPageBitmap(bitmap, page, 2, 2, 1, 1, 0, raw.FPDF_ANNOT)
