"""JPEG, PNG, BMP, WebP and TIFF, in which each frame is a page."""

import warnings
from collections.abc import Iterable, Iterator
from io import BytesIO

import numpy as np

from qiyao.document import Document
from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.formats import Progress
from qiyao.readers.layout import Sheet, lay_out
from qiyao.readers.scans import LONGEST_SIDE, NEEDS_OCR, has_ocr, recognise


def read_images(images: Iterable[bytes], progress: Progress) -> Document:
    def pages() -> Iterator[Sheet | str]:
        for image in images:
            for page in read_frames(image):
                progress()
                yield page

    return lay_out(pages())


def read_frames(data: bytes) -> Iterator[Sheet | str]:
    if not has_ocr():
        yield NEEDS_OCR
        return
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow warns of size below the limit that applies here
            image = Image.open(BytesIO(data))
        frames = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1  # a phone's JPEG holds previews too
        limits.PAGES.check(frames)
        for frame in range(frames):
            image.seek(frame)
            limits.PIXELS.check(image.width * image.height)
            longest = max(image.size)
            image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
            page = ImageOps.exif_transpose(image)
            page = page.point(lambda level: level / 256) if page.mode.startswith("I;16") else page
            page = page if page.mode in ("RGB", "RGBA") else page.convert("RGBA" if page.has_transparency_data else "L")
            page.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            paper = Image.alpha_composite(Image.new("RGBA", page.size, "white"), page.convert("RGBA"))
            yield recognise(np.asarray(paper.convert("RGB")).copy, max(page.size) / longest)
    except Image.DecompressionBombError as error:
        raise UnreadableError(limits.PIXELS.refusal) from error
    except (OSError, SyntaxError, EOFError, TypeError):
        yield "的图片已损坏或不完整"
