"""Characters whose font does not say which characters they are."""

import ctypes
import re
from math import hypot

import numpy as np
from pypdfium2 import raw

from qiyao.readers.garbage import is_garbage, is_garbled_font, reads_as_words
from qiyao.readers.layout.sheet import Array, Indexes, Mask
from qiyao.readers.pdf.calls import Handle, api
from qiyao.readers.pdf.characters import Characters
from qiyao.readers.symbols import as_shown

_SYMBOL_FONT = re.compile(r"dings|dingbat|symbol|emoji|awesome", re.IGNORECASE)
_ADOBE_SYMBOL = re.compile(r"(?:^|\+)Symbol")
_MEANINGLESS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ue000-\uefff\uf100-\uf8ff\ufffd]")  # controls, private use
_SYMBOLS = re.compile(r"[\uf000-\uf0ff]")  # where a font of check boxes and bullets has its glyphs
_MOST_SYMBOLS = 4  # different ones: a nameless font with more is a font of digits or letters
_NARROW = re.compile(r"""[!"'(),./:;I\[\]`fijlrt|]""")
_NO_INK = 0.5  # points
_MOST_ASKED = 50
_SAMPLES = 8  # characters of a font that PDFium is asked about


def find_unmapped(characters: Characters, shown: Mask) -> Mask:
    """Each font is judged alone, since a page may have only its digits in such a font.

    The Symbol font's private-use codes are replaced in `characters` by what they show.
    """
    if is_garbage(_MEANINGLESS.sub("", characters.text(shown))):
        return shown.copy()
    unmapped = np.zeros(len(shown), bool)
    fonts = characters.spread([api.FPDFTextObj_GetFont(text.handle) for text in characters.objects])
    for font in set(fonts[shown].tolist()):
        chosen = np.flatnonzero(shown & (fonts == font))
        text, name = characters.text(chosen), _name(font)
        if _ADOBE_SYMBOL.search(name):
            for found in _SYMBOLS.finditer(text):
                characters.codes[chosen[found.start()]] = ord(as_shown(found[0], "Symbol"))
        if _SYMBOL_FONT.search(name):
            continue
        if _is_garbled(characters, chosen, text):
            unmapped[chosen] = True
        else:
            unmapped[chosen[[found.start() for found in _MEANINGLESS.finditer(text)]]] = True
    return unmapped


def inked_spaces(characters: Characters) -> Mask:
    """A space that leaves ink is some other character, in a font whose map is missing or wrong."""
    inked = np.zeros(len(characters.codes), bool)
    spaces = np.flatnonzero(characters.is_space & characters.is_drawn & (characters.lightness < 255))
    for index in spaces[_has_ink(characters.ink_boxes(spaces))].tolist() if len(spaces) else ():
        inked[index] = _is_embedded(characters, characters.owners[index])
    return inked


def has_lost_characters(characters: Characters, inked: Mask) -> bool:
    """PDFium gives a row of spaces as one and a lone space not at all, so inked ones cannot be counted or placed."""
    if (characters.codes[inked] == ord(" ")).any():
        return True
    unreported = characters.unreported()[:_MOST_ASKED]
    return any(
        _is_embedded(characters, number)
        and not api.FPDFPageObj_CountMarks(characters.objects[number].handle)  # which may give its text elsewhere
        and characters.original_of(number) is None
        for number in unreported[_has_ink(characters.object_boxes(unreported.tolist()))].tolist()
    )


def _has_ink(boxes: Array) -> Mask:
    has_ink: Mask = (boxes[:, 2:] - boxes[:, :2]).min(axis=1) > _NO_INK
    return has_ink


def _is_embedded(characters: Characters, number: int) -> bool:
    """A stand-in font may draw anything for a space."""
    return bool(api.FPDFFont_GetIsEmbedded(api.FPDFTextObj_GetFont(characters.objects[number].handle)))


def _is_garbled(characters: Characters, chosen: Indexes, text: str) -> bool:
    """PDFium gives the glyph's number where it has no map, and does not always know that it has none."""
    samples = _sampled(chosen)
    errors = sum(api.FPDFText_HasUnicodeMapError(characters.layer, index) for index in samples)
    if errors > len(samples) / 2 and not reads_as_words(text):
        return True
    if text.isascii() and len(set(text)) > 3:
        # A comma or an i that is as wide as a Chinese character is a Chinese character.
        narrow = _sampled(chosen[[found.start() for found in _NARROW.finditer(text)]])
        if sum(_is_square(characters, index) for index in narrow) > max(len(narrow) / 3, 1):
            return True
    return len(set(_SYMBOLS.findall(text))) > _MOST_SYMBOLS or is_garbled_font(_MEANINGLESS.sub("", text))


def _sampled(chosen: Indexes) -> list[int]:
    samples: list[int] = chosen[:: len(chosen) // _SAMPLES + 1].tolist()
    return samples


def _is_square(characters: Characters, index: int) -> bool:
    api.FPDFText_GetMatrix(characters.layer, index, ctypes.byref(matrix := raw.FS_MATRIX()))
    em = api.FPDFText_GetFontSize(characters.layer, index) * hypot(matrix.a, matrix.b)
    left, top, right, bottom = characters.corners[index].tolist()
    width = abs(right - left) if abs(matrix.a) > abs(matrix.b) else abs(top - bottom)
    return bool(0.9 * em < width < 1.1 * em)


def _name(font: Handle) -> str:
    name = ctypes.create_string_buffer(256)
    api.FPDFFont_GetBaseFontName(font, name, len(name))
    return name.value.decode("latin-1")
