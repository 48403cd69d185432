"""The pages of a PDF or of images, as pictures to show. Sizes are in the units of `Box`."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from io import BytesIO

import pypdfium2 as pdfium
from PIL import Image, ImageOps

from qiyao.readers.formats import IMAGE, PDF
from qiyao.readers.pdf import LOCK
from qiyao.readers.scans.images import frames, on_paper

_LONGEST_SIDE = 1800
_LONGEST_JPEG = 65_000  # the format's limit, which a long screenshot may pass


def page_sizes(files: Sequence[bytes]) -> list[tuple[float, float]]:
    """Empty for the other formats."""
    if IMAGE.match(files[0]):
        return [ImageOps.exif_transpose(frame).size for frame in _frames(files)]
    if not PDF.search(files[0][:1024]):
        return []
    with LOCK, closing(pdfium.PdfDocument(files[0])) as pdf:
        return [pdf.get_page_size(index) for index in range(len(pdf))]


def page_picture(files: Sequence[bytes], number: int) -> bytes | None:
    """A JPEG of the page with that number, counted from 1."""
    picture = None
    if IMAGE.match(files[0]):
        picture = next((on_paper(f, _LONGEST_SIDE) for page, f in enumerate(_frames(files), 1) if page == number), None)
    elif PDF.search(files[0][:1024]):
        with LOCK, closing(pdfium.PdfDocument(files[0])) as pdf:
            pdf.init_forms()
            if 0 < number <= len(pdf):
                picture = (
                    pdf[number - 1].render(_LONGEST_SIDE / max(pdf.get_page_size(number - 1))).to_pil().convert("RGB")
                )
    if picture is None:
        return None
    picture.thumbnail((_LONGEST_JPEG, _LONGEST_JPEG))
    picture.save(jpeg := BytesIO(), "JPEG", quality=80)
    return jpeg.getvalue()


def _frames(files: Sequence[bytes]) -> Iterator[Image.Image]:
    """A damaged image stands as a blank page, so that the others keep their numbers."""
    for file in files:
        try:
            yield from frames(file)
        except OSError:
            yield Image.new("RGB", (210, 297), "white")
