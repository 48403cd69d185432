"""The pages of a PDF or of images, as pictures to show. Sizes are in the units of `Box`."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from io import BytesIO
from typing import Any

from PIL import Image, ImageOps

from qiyao.readers.formats import IMAGE
from qiyao.readers.pdf.files import LOCK, Opened, open_all
from qiyao.readers.scans.images import frames, on_paper
from qiyao.readers.signatures import is_pdf

_LONGEST_SIDE = 1800
_LONGEST_JPEG = 65_000  # the format's limit, which a long screenshot may pass


def page_sizes(files: Sequence[bytes]) -> list[tuple[float, float]]:
    """Empty for the other formats."""
    if IMAGE.match(files[0]):
        return [ImageOps.exif_transpose(frame).size for frame in _frames(files)]
    if not is_pdf(files[0]):
        return []
    with LOCK, closing(_pdf_pages(files[0])) as pages:
        return [pdf.get_page_size(index) for pdf, index in pages]


def page_picture(files: Sequence[bytes], number: int) -> bytes | None:
    """A JPEG of the page with that number, counted from 1."""
    picture = None
    if IMAGE.match(files[0]):
        picture = next((on_paper(f, _LONGEST_SIDE) for page, f in enumerate(_frames(files), 1) if page == number), None)
    elif is_pdf(files[0]):
        with LOCK, closing(_pdf_pages(files[0])) as pages:
            picture = next((_rendered(*place) for page, place in enumerate(pages, 1) if page == number), None)
    if picture is None:
        return None
    picture.thumbnail((_LONGEST_JPEG, _LONGEST_JPEG))
    picture.save(jpeg := BytesIO(), "JPEG", quality=80)
    return jpeg.getvalue()


def _pdf_pages(data: bytes) -> Generator[tuple[Any, int]]:
    """An open PDF and an index for each page. In a portfolio the pages run on from one member to the next."""
    with closing(open_all(data)) as members:
        for member in members:
            if isinstance(member, Opened):
                yield from ((member.pdf, index) for index in range(len(member.pdf)))


def _rendered(pdf: Any, index: int) -> Image.Image:
    picture: Image.Image = pdf[index].render(_LONGEST_SIDE / max(pdf.get_page_size(index))).to_pil()
    return picture.convert("RGB")


def _frames(files: Sequence[bytes]) -> Iterator[Image.Image]:
    """A damaged image stands as a blank page, so that the others keep their numbers."""
    for file in files:
        try:
            yield from frames(file)
        except OSError:
            yield Image.new("RGB", (210, 297), "white")
