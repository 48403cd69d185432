"""Pictures in a document. A pasted scan or signature block is read; a logo, a seal or a photo of goods is not."""

import gzip
import re
import zlib
from dataclasses import replace
from io import BytesIO

import numpy as np
from PIL import Image

from qiyao.document import HAN, Document
from qiyao.document.document import PAGE
from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.layout import Sheet
from qiyao.readers.progress import Progress
from qiyao.readers.scans import LONGEST_SIDE, has_ocr
from qiyao.readers.scans.images import frames, on_paper, read_frames
from qiyao.readers.word.legacy import METAFILE, metafile_to_pdf
from qiyao.readers.word.pieces import CENTIMETRE, Picture, Size, Unread
from qiyao.readers.word.print_in_picture import Print, measure_print

Shown = Sheet | Document | Unread | None
"""The sheet that OCR read, the text of a vector picture, why neither could be had, or None for a mere illustration."""

_DAMAGED = Unread("的图片已损坏，或是不支持的格式，没有读取")
_CHINESE = re.compile(f"[{HAN}]")
_SIGN_OF_WORDING = re.compile(r"[^\W\d][:：]\s*\w|[0-9][0-9,. ]{5}|。")  # a key with its value, a figure, a sentence
_EMPTY_BOX = re.compile(r"[0O□口\s]")  # what OCR makes of a box, such as a missing font leaves
_BITMAPS = {"JPEG", "MPO", "PNG", "GIF", "BMP", "DIB", "TIFF", "WEBP"}
_PIXEL = 0.75  # points


def is_page(size: Size | None) -> bool:
    return size is not None and min(size) >= 8 * CENTIMETRE and max(size) >= 12 * CENTIMETRE


def _is_block(size: Size | None) -> bool:
    """Whether it is wider than a logo and could hold a few lines."""
    return size is not None and size.width >= 8 * CENTIMETRE and size.height >= 1.5 * CENTIMETRE


def read_picture(picture: Picture, *, is_content: bool, in_sentence: bool, progress: Progress) -> Shown:
    """`is_content` is for a picture known to be no decoration; `in_sentence` for one that has text to its left."""
    if picture.size and picture.size.is_emblem and not is_content:
        return None
    matters = is_content or _is_block(picture.size)
    if picture.load is None:
        return Unread("的图片不在文件里（只有链接），没有读取") if matters else None
    try:
        data = _unzipped(picture.load())
        if METAFILE.match(data):
            return _read_metafile(data, picture, is_content, progress) if matters or in_sentence else None
        return _read_bitmap(data, picture, is_content, in_sentence)
    except UnreadableError as error:
        return Unread(f"的图片没有读取：{error}") if matters or picture.size is None else None
    except (OSError, SyntaxError, EOFError, ValueError, zlib.error):
        return _DAMAGED if matters else None


def _unzipped(data: bytes) -> bytes:
    """Word compresses vector pictures in its HTML and XML files, as .emz and .wmz."""
    if data.startswith(b"\x1f\x8b"):
        data = gzip.GzipFile(fileobj=BytesIO(data)).read(limits.FILE_BYTES.most + 1)
        limits.FILE_BYTES.check(len(data))
    return data


def _read_metafile(data: bytes, picture: Picture, is_content: bool, progress: Progress) -> Shown:
    from qiyao.readers.pdf import read_pdf

    if max(picture.crop) > 0.05:
        return Unread("的矢量图片经过裁剪，没有读取")
    document = read_pdf(metafile_to_pdf(data, picture.size or Size(480, 480)), progress)
    is_wanted = is_content or document.problems or _is_wording(document.text)
    return without_pages(document) if is_wanted else None


def _read_bitmap(data: bytes, picture: Picture, is_content: bool, in_sentence: bool) -> Shown:
    frame = next(frames(data))
    if frame.format not in _BITMAPS:  # Pillow would hand PostScript to another program
        raise ValueError(frame.format)
    size = picture.size or Size(frame.width * _PIXEL, frame.height * _PIXEL)
    if size.is_emblem and not is_content:
        return None
    paper = _cropped(frame, picture.crop)
    found = measure_print(paper)
    is_likely = is_content or _is_likely_wording(found, in_sentence)
    if not is_likely and not _is_possibly_wording(found, size):
        return None
    if any(picture.crop):
        paper.save(cropped := BytesIO(), "BMP")
        data = cropped.getvalue()
    page = next(read_frames(data))
    if isinstance(page, str):
        is_bad_scan = has_ocr() and is_page(size) and found.is_plain and found.is_grey
        return Unread(f"的图片{page.removeprefix('的图片')}") if is_likely or is_bad_scan else None
    is_wanted = is_content or _is_scene_of_print(page) or (found.is_plain and (in_sentence or _is_wording(page.text)))
    is_only_boxes = len(_EMPTY_BOX.findall(page.text)) >= 0.7 * len(page.text) and not _is_figure(page.text)
    return page if is_wanted and not is_only_boxes else None


def _cropped(frame: Image.Image, crop: tuple[float, ...]) -> Image.Image:
    left, top, right, bottom = crop
    kept = max(1 - left - right, 1 - top - bottom, 0.1)
    paper = on_paper(frame, round(LONGEST_SIDE / kept) if any(crop) else LONGEST_SIDE)
    first_column, first_row = round(left * paper.width), round(top * paper.height)
    last_column, last_row = round((1 - right) * paper.width), round((1 - bottom) * paper.height)
    return paper.crop((first_column, first_row, max(last_column, first_column + 1), max(last_row, first_row + 1)))


def _is_likely_wording(found: Print, in_sentence: bool) -> bool:
    """Enough to make the file partial if it cannot be read. A logo has fewer lines, and a signature fewer letters."""
    if not found.is_plain:
        return found.lines >= 4 and found.characters >= 60
    return (found.lines >= 3 and found.characters >= 25) or found.characters >= (5 if in_sentence else 45)


def _is_possibly_wording(found: Print, size: Size) -> bool:
    """Enough to try OCR."""
    if is_page(size):
        return found.is_plain or found.characters >= 10
    return found.characters >= (4 if found.is_plain and found.is_grey else 20)


def _is_figure(text: str) -> bool:
    return bool(re.fullmatch(r"\D{0,12}[1-9][0-9,.]+\D{0,4}", text))


def _is_wording(text: str) -> bool:
    """More than the name and the motto in a logo."""
    return len(_CHINESE.findall(text)) >= 30 or len(text) >= 100 or bool(_SIGN_OF_WORDING.search(text))


def _is_scene_of_print(sheet: Sheet) -> bool:
    """Whether a photograph is of a page, rather than of goods that bear a label."""
    if len(_CHINESE.findall(sheet.text)) < 30 and len(sheet.text) < 150:
        return False
    spread = sheet.glyphs[:, 2].max() - sheet.glyphs[:, 0].min()
    return bool(spread > 0.35 * min(sheet.width, sheet.height))


def without_pages(document: Document) -> Document:
    """OCR's confidence stays. Its boxes go, since they are not on any page of the document around it."""
    if document.glyphs is None:
        return document
    glyphs = document.glyphs.copy()
    glyphs[:, PAGE] = np.nan
    return replace(document, glyphs=glyphs)
