"""Pages that are pictures. They need the extra `ocr`."""

from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec

from qiyao.readers.layout import Sheet
from qiyao.readers.layout.sheet import Array, Picture
from qiyao.readers.scans.blur import is_blurred_print
from qiyao.readers.scans.character import Character as Character

LONGEST_SIDE = 2200
"""Pixels: A4 at about 190 dpi."""
INSTALL_OCR = '需要安装 ocr 扩展：在 qiyao 的目录里运行 pip install ".[ocr]"'
NEEDS_OCR = f"是扫描件或图片，{INSTALL_OCR}"
TOO_BLURRED = "太模糊，无法识别，请重新扫描"


def has_ocr() -> bool:
    return find_spec("rapidocr") is not None


def recognise(draw: Callable[[], Picture], scale: float, point: float | None = None) -> Sheet | str:
    """The text in an RGB picture that has `scale` pixels to each unit of the page, or why it was not read.

    Given a `point`, which is its length in those units, it also reports print in which OCR found no line.
    """
    if not has_ocr():
        return NEEDS_OCR
    from qiyao.readers.scans.ocr import read_picture

    sheet = read_picture(picture := draw())
    if isinstance(sheet, str):
        return sheet
    if point and is_blurred_print(picture, scale * point, sheet.shown_glyphs()):
        if not sheet.text:
            return TOO_BLURRED
        sheet = replace(sheet, problems=(*sheet.problems, f"有些文字{TOO_BLURRED}"))
    shown = None if sheet.shown is None else sheet.shown / (scale, scale, scale, scale, 1)
    return replace(sheet, to_page=sheet.to_page / scale, shown=shown)


def recognise_lines(picture: Picture, boxes: Array) -> list[list[Character]]:
    """The characters in each box of an RGB picture. Each box holds one upright line, and `has_ocr` must be true."""
    from qiyao.readers.scans.ocr import read_boxes

    return read_boxes(picture, boxes)
