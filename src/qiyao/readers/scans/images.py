"""JPEG, PNG, HEIC, BMP, WebP and TIFF, in which each frame is a page."""

import re
import warnings
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from io import BytesIO
from math import sqrt

import numpy as np
from PIL import Image, ImageOps

from qiyao.document import Document
from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.layout import Sheet, lay_out
from qiyao.readers.layout.sheet import point_of
from qiyao.readers.progress import Progress
from qiyao.readers.scans import LONGEST_SIDE, NEEDS_OCR, recognise
from qiyao.readers.scans.long_pictures import is_long, recognise_long

_HEIC = re.compile(rb"....ftyp", re.DOTALL)
_DECODING_ERRORS = (OSError, SyntaxError, EOFError, TypeError, ValueError, RuntimeError)


def read_images(images: Iterable[bytes], progress: Progress) -> Document:
    return lay_out(page for image in images for page in read_frames(image, progress))


def read_frames(data: bytes, progress: Progress, points_wide: float = 0) -> Iterator[Sheet | str]:
    """Each page's sheet, or why it was not read. Unless its width on paper is given, it is taken for A4."""
    if _HEIC.match(data) and not find_spec("pi_heif"):
        yield NEEDS_OCR
        return
    for page in _pages(data):
        if page is None:
            yield "的图片已损坏或不完整"
            continue
        paper, scale = page
        if is_long(*paper.size):
            yield recognise_long(np.asarray(paper), scale, progress)
        else:
            pixels_to_point = paper.width / points_wide if points_wide else point_of(*paper.size)
            yield recognise(np.asarray(paper).copy, scale, pixels_to_point / scale)
        progress()


def _pages(data: bytes) -> Iterator[tuple[Image.Image, float] | None]:
    """Each frame on paper, with its scale. None stands for the first that cannot be decoded, and ends the file."""
    try:
        for frame in frames(data):
            longest = max(frame.size)
            paper = on_paper(frame, LONGEST_SIDE)
            yield paper, max(paper.size) / longest
    except _DECODING_ERRORS:
        yield None


def decoded(data: bytes) -> Image.Image | None:
    """A picture that stands within a page, as L, RGB or RGBA and no finer than OCR needs. None if it is damaged."""
    try:
        frame = next(frames(data))
        if frame.format == "EPS":  # Pillow would hand PostScript to another program
            return None
        picture = _in_eight_bits(frame)
    except (*_DECODING_ERRORS, UnreadableError):
        return None
    picture.thumbnail((2 * LONGEST_SIDE, 2 * LONGEST_SIDE))
    return picture


def frames(data: bytes) -> Iterator[Image.Image]:
    """One image, moved on to each frame in turn, and not yet decoded."""
    if _HEIC.match(data) and find_spec("pi_heif"):
        from pi_heif import register_heif_opener

        register_heif_opener()
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow warns of size below the limit that applies here
            image = Image.open(BytesIO(data))
    except Image.DecompressionBombError as error:
        raise UnreadableError(limits.PIXELS.refusal) from error
    count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1  # a phone's photo holds previews too
    limits.PAGES.check(count)
    for frame in range(count):
        if frame:  # a HEIC file opens at its main picture, which need not be its first
            image.seek(frame)
        limits.PIXELS.check(image.width * image.height)
        yield image


def on_paper(frame: Image.Image, longest_side: int) -> Image.Image:
    """Upright and RGB, with white behind what is transparent.

    It is no larger than `longest_side`, except that a long screenshot is as wide as a page of that height.
    """
    frame.draft(None, (longest_side, longest_side))
    page = _in_eight_bits(ImageOps.exif_transpose(frame))
    page.thumbnail((round(longest_side / sqrt(2)), page.height) if is_long(*page.size) else (longest_side,) * 2)
    if page.mode == "RGBA":
        page = Image.alpha_composite(Image.new("RGBA", page.size, "white"), page)
    return page.convert("RGB")


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """As L, RGB or RGBA."""
    if image.mode.startswith(("I", "F")):  # Pillow would clip deep grey to 255, and a scanner may use only 12 bits
        levels = np.asarray(image)
        return Image.fromarray((levels * np.float32(255 / (levels.max() or 1))).round().astype(np.uint8))
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image.convert("L" if image.mode in ("1", "L") else "RGB")
