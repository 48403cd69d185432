"""JPEG, PNG, BMP, WebP and TIFF, in which each frame is a page."""

import warnings
from collections.abc import Iterable, Iterator
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps

from qiyao.document import Document
from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.layout import Sheet, lay_out
from qiyao.readers.progress import Progress
from qiyao.readers.scans import LONGEST_SIDE, recognise


def read_images(images: Iterable[bytes], progress: Progress) -> Document:
    def pages() -> Iterator[Sheet | str]:
        for image in images:
            for page in read_frames(image):
                progress()
                yield page

    return lay_out(pages())


def read_frames(data: bytes) -> Iterator[Sheet | str]:
    try:
        for frame in frames(data):
            longest = max(frame.size)
            paper = on_paper(frame, LONGEST_SIDE)
            yield recognise(np.asarray(paper).copy, max(paper.size) / longest)
    except (OSError, SyntaxError, EOFError, TypeError):
        yield "的图片已损坏或不完整"


def frames(data: bytes) -> Iterator[Image.Image]:
    """One image, moved on to each frame in turn, and not yet decoded."""
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow warns of size below the limit that applies here
            image = Image.open(BytesIO(data))
    except Image.DecompressionBombError as error:
        raise UnreadableError(limits.PIXELS.refusal) from error
    count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1  # a phone's JPEG holds previews too
    limits.PAGES.check(count)
    for frame in range(count):
        image.seek(frame)
        limits.PIXELS.check(image.width * image.height)
        yield image


def on_paper(frame: Image.Image, longest_side: int) -> Image.Image:
    """Upright, RGB and no larger than that, with white behind what is transparent."""
    frame.draft(None, (longest_side, longest_side))
    page = ImageOps.exif_transpose(frame)
    page = page.point(lambda level: level / 256) if page.mode.startswith("I;16") else page
    page = page if page.mode in ("RGB", "RGBA") else page.convert("RGBA" if page.has_transparency_data else "L")
    page.thumbnail((longest_side, longest_side))
    return Image.alpha_composite(Image.new("RGBA", page.size, "white"), page.convert("RGBA")).convert("RGB")
