"""Pictures in a document. A pasted scan or signature block is read; a logo, a seal or a photo of goods is not."""

import gzip
import re
import zlib
from dataclasses import replace
from io import BytesIO

import numpy as np
from PIL import Image

from qiyao.document import HAN, Document
from qiyao.document.document import CONFIDENCE, LEFT, PAGE, RIGHT
from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.layout import Sheet
from qiyao.readers.progress import Progress
from qiyao.readers.scans import LONGEST_SIDE, has_ocr
from qiyao.readers.scans.blur import is_blurred_print
from qiyao.readers.scans.images import frames, on_paper, read_frames
from qiyao.readers.word.legacy import METAFILE, metafile_to_pdf
from qiyao.readers.word.pieces import CENTIMETRE, Picture, Size, Unread
from qiyao.readers.word.print_in_picture import Print, measure_print

Shown = Sheet | Document | Unread | None
"""The sheet that OCR read, the text of a vector picture, why neither could be had, or None for a mere illustration."""

_DAMAGED = Unread("的图片已损坏，或是不支持的格式，没有读取")
_CHINESE = re.compile(f"[{HAN}]")
_SIGN_OF_WORDING = re.compile(r"[^\W\d][:：]\s*\w|[0-9][0-9,. ]{5}|。")  # a key with its value, a figure, a sentence
_STRAY_SPACE = re.compile(r"(?<=[0-9A-Z][,./-]) (?=[0-9])")  # 46, 000. 00: a stand-in font has narrower signs
_BITMAPS = {"JPEG", "MPO", "PNG", "GIF", "BMP", "DIB", "TIFF", "WEBP", "HEIF"}
_MOSTLY, _NEARLY_ALL = 0.45, 0.65  # shares of a picture's marks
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
        if b"<svg" in data[:1000] and not matters:
            return None
        if METAFILE.match(data):
            return _read_metafile(data, picture, is_content, progress) if matters or in_sentence else None
        return _read_bitmap(data, picture, is_content, in_sentence, progress)
    except UnreadableError as error:
        return Unread(f"的图片没有读取：{error}") if matters or picture.size is None else None
    except (OSError, SyntaxError, EOFError, ValueError, zlib.error):
        return _DAMAGED if matters or picture.size is None else None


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
    if _STRAY_SPACE.search(document.text):
        document = Document(_STRAY_SPACE.sub("", document.text), problems=document.problems)
    is_wanted = is_content or document.problems or _is_wording(document.text)
    return without_pages(document) if is_wanted else None


def _read_bitmap(data: bytes, picture: Picture, is_content: bool, in_sentence: bool, progress: Progress) -> Shown:
    frame = next(frames(data))
    if frame.format not in _BITMAPS:  # Pillow would hand PostScript to another program
        raise ValueError(frame.format)
    size = picture.size or Size(frame.width * _PIXEL, frame.height * _PIXEL)
    if size.is_emblem and not is_content:
        return None
    paper = _cropped(frame, picture.crop)
    found = measure_print(paper)
    is_blurred = min(size) > 0 and is_blurred_print(np.asarray(paper), paper.width / size.width)
    is_likely = is_content or is_blurred or _is_likely_wording(found, in_sentence)
    if not is_likely and not _is_possibly_wording(found, size, in_sentence):
        return None
    if found.is_red and found.share >= _MOSTLY:  # OCR would lift it as a seal
        data = _saved(paper.getchannel("G"))
    elif any(picture.crop):
        data = _saved(paper)
    page = next(read_frames(data, progress, size.width))
    if isinstance(page, str):
        is_bad_scan = has_ocr() and (is_page(size) or _is_block(size)) and found.is_plain
        return Unread(f"的图片{page.removeprefix('的图片')}") if is_likely or is_bad_scan else None
    if is_blurred and page.problems:
        return page
    if found.share >= _MOSTLY or is_blurred:
        is_wanted = _is_wording(page.text) or (in_sentence and _is_value(page))
    else:
        is_sentence = (is_likely or found.is_plain) and _has_words(page.text, 12) and _is_wording(page.text)
        is_wanted = is_sentence or _is_page_of_print(page)
    return page if (is_content or is_wanted) and not _is_only_boxes(page.text) else None


def _saved(image: Image.Image) -> bytes:
    image.save(data := BytesIO(), "BMP")
    return data.getvalue()


def _cropped(frame: Image.Image, crop: tuple[float, ...]) -> Image.Image:
    left, top, right, bottom = crop
    kept = max(1 - left - right, 1 - top - bottom, 0.1)
    paper = on_paper(frame, round(LONGEST_SIDE / kept) if any(crop) else LONGEST_SIDE)
    first_column, first_row = round(left * paper.width), round(top * paper.height)
    last_column, last_row = round((1 - right) * paper.width), round((1 - bottom) * paper.height)
    return paper.crop((first_column, first_row, max(last_column, first_column + 1), max(last_row, first_row + 1)))


def _is_likely_wording(found: Print, in_sentence: bool) -> bool:
    """Enough to make the file partial if it cannot be read."""
    if found.is_plain and found.share >= _NEARLY_ALL and found.characters >= (5 if in_sentence else 16):
        return True
    # A logo has fewer lines than this, and the label on a product shorter ones.
    return found.lines >= 3 and found.characters >= 30 and (found.spread >= 0.25 or found.characters >= 200)


def _is_possibly_wording(found: Print, size: Size, in_sentence: bool) -> bool:
    """Enough to try OCR."""
    if found.is_plain and found.share >= _MOSTLY and found.characters >= (1 if in_sentence else 4):
        return True
    # Blurred print shows as few characters, or none. A banner with a logo is lower.
    if found.is_plain and _is_block(size) and (found.characters >= 10 or size.height >= 3 * CENTIMETRE):
        return True
    return is_page(size) and (found.is_plain or found.characters >= 10)


def _has_words(text: str, characters: int) -> bool:
    """As much as that many Chinese characters say, in Chinese or in English."""
    return len(_CHINESE.findall(text)) + len(re.findall("[a-z]", text)) / 3 >= characters


def _is_wording(text: str) -> bool:
    """More than the name and the motto in a logo."""
    return _has_words(text, 30) or bool(_SIGN_OF_WORDING.search(text))


def _is_value(sheet: Sheet) -> bool:
    """A figure or a name that is read clearly, unlike a scrawled signature."""
    return bool(re.search(f"[0-9{HAN}]", sheet.text) and sheet.glyphs[:, CONFIDENCE].mean() > 0.9)


def _is_only_boxes(text: str) -> bool:
    """OCR reads zeros in the empty boxes of a form, and in those that a missing font leaves."""
    is_round_sum = re.search(r"[1-9][0-9]*[,.]0", text) or re.fullmatch(r"[1-9]0+\D?", text)
    return len(re.findall(r"[0O□口\s]", text)) >= 0.7 * len(text) and not is_round_sum


def _is_page_of_print(sheet: Sheet) -> bool:
    """Rather than a photograph of goods that bear a label."""
    if not _has_words(sheet.text, 30):
        return False
    spread = sheet.glyphs[:, RIGHT].max() - sheet.glyphs[:, LEFT].min()
    return bool(spread > 0.3 * min(sheet.width, sheet.height))


def without_pages(document: Document) -> Document:
    """OCR's confidence stays. Its boxes go, since they are not on any page of the document around it."""
    if document.glyphs is None:
        return document
    glyphs = document.glyphs.copy()
    glyphs[:, PAGE] = np.nan
    return replace(document, glyphs=glyphs)
