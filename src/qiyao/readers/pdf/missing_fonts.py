"""Text whose font is neither in the file nor on this machine. Another machine would show it, so it must be read."""

import numpy as np
from pypdfium2 import raw

from qiyao.readers.layout.sheet import Array, Indexes, Mask, Picture, around
from qiyao.readers.pdf.calls import api
from qiyao.readers.pdf.characters import Characters
from qiyao.readers.pdf.drawing import Paint, TextObject, bounds
from qiyao.readers.pdf.frame import Frame, left_out

_NO_WIDTH = 0.01  # points: PDFium leaves a narrower object out of its text page
_SHOWS_THROUGH = 16  # of 255
_MOSTLY = 0.6  # of a character's box


def widen_inkless(texts: list[TextObject]) -> None:
    """Before the text page is loaded. PDFium measures an object by its ink, and drops one that has no width.

    That is a lone character without a glyph. An outline adds to the measure, which stays when the outline goes.
    """
    fonts = [api.FPDFTextObj_GetFont(text.handle) for text in texts]
    outside = {font for font in set(fonts) if not api.FPDFFont_GetIsEmbedded(font)}
    for text in (text for text, font in zip(texts, fonts, strict=True) if font in outside):
        left, bottom, right, top = bounds(text.handle, text.matrix)
        if min(right - left, top - bottom) < _NO_WIDTH:
            mode = api.FPDFTextObj_GetTextRenderMode(text.handle)
            api.FPDFTextObj_SetTextRenderMode(text.handle, raw.FPDF_TEXTRENDERMODE_STROKE)
            api.FPDFPageObj_SetStrokeWidth(text.handle, 1)
            api.FPDFPageObj_Transform(text.handle, 1, 0, 0, 1, 0, 0)  # which measures it again
            api.FPDFTextObj_SetTextRenderMode(text.handle, mode)


def lack_glyphs(characters: Characters, among: Mask) -> Indexes:
    """The painted characters that this machine cannot draw."""

    def lacks_glyph(index: int) -> bool:
        font = api.FPDFTextObj_GetFont(characters.objects[characters.owners[index]].handle)
        code = int(characters.codes[index])
        return not api.FPDFFont_GetIsEmbedded(font) and not api.FPDFFont_GetGlyphPath(font, code, 1)

    return np.array(list(filter(lacks_glyph, np.flatnonzero(among & characters.is_painted).tolist())), np.intp)


def shades_behind(characters: Characters, frame: Frame, boxes: Array) -> Array:
    """The lightness of the page in each box, without its text."""
    with left_out(text.handle for text in characters.objects):
        return np.array([np.median(part.mean(axis=2)) for part in _pictures_of(boxes, frame, paper=255)])


def are_painted_over(characters: Characters, frame: Frame, boxes: Array, earlier: list[Paint]) -> Mask:
    """For each box, whether the paints that follow the `earlier` ones hide the paper, be that black or white."""
    with left_out([*(text.handle for text in characters.objects), *(paint.handle for paint in earlier)]):
        pairs = zip(_pictures_of(boxes, frame, paper=255), _pictures_of(boxes, frame, paper=0), strict=True)
    return np.array([((white - black).max(axis=2) < _SHOWS_THROUGH).mean() > _MOSTLY for white, black in pairs])


def _pictures_of(boxes: Array, frame: Frame, paper: int) -> list[Picture]:
    boxes = np.clip(boxes, 0, (frame.width, frame.height) * 2)
    area, scale = around(boxes), 1 / frame.point
    picture = frame.draw((*area[:2], area[2] + frame.point, area[3] + frame.point), scale, paper)
    pixels = ((boxes - area[:2] * 2) * scale).astype(int).tolist()
    return [picture[top : bottom + 1, left : right + 1] for left, top, right, bottom in pixels]
