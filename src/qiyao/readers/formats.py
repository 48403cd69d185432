"""Choose a reader by what a file holds, whatever its name says. Each reader's libraries load on first use."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from qiyao.document import Document
from qiyao.errors import UnreadableError
from qiyao.readers.limits import UNSUPPORTED
from qiyao.readers.progress import Progress as Progress
from qiyao.readers.signatures import is_pdf
from qiyao.readers.text import decode
from qiyao.readers.word.kinds import kind_of

IMAGE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|II[*+]\0|MM\0[*+]|BM....\0\0\0\0|RIFF....WEBP|....ftyp(?:he[iv].|m[is]f1)", re.DOTALL
)
_TEXT_SUFFIXES = {".txt", ".md", ".markdown", ".text", ""}
# HTML under any other name is text, or the error page of a failed download.
_MARKUP_SUFFIXES = {".doc", ".docx", ".wps", ".rtf", ".htm", ".html", ".mht", ".mhtml", ".xml"}
IMAGE_SUFFIXES = {".jpg", ".jpeg", ".png", ".tif", ".tiff", ".bmp", ".webp", ".heic", ".heif"}
_DOCUMENT_SUFFIXES = {".docx", ".doc", ".wps", ".rtf", ".pdf", ".ofd", ".zip", *IMAGE_SUFFIXES}


def read(data: bytes, name: str = "", progress: Progress = lambda: None) -> Document:
    """Raises `UnreadableError` with the cause."""
    if not data:
        raise UnreadableError("文件是空的（0 字节）")
    return _read(data, PurePath(name).suffix.lower(), progress)


def read_photos(photos: Iterable[bytes], progress: Progress = lambda: None) -> Document:
    """Images as the pages of one document."""
    from qiyao.readers.scans.images import read_images

    return read_images(photos, progress)


def _read(data: bytes, suffix: str, progress: Progress) -> Document:
    if data.startswith(b"PK\3\4"):
        return _read_package(data, progress)
    if is_pdf(data):
        from qiyao.readers.portfolio import read_portfolio

        return read_portfolio(data, progress, read)
    if IMAGE.match(data):
        from qiyao.readers.scans.images import read_images

        return read_images([data], progress)
    kind = kind_of(data)
    if kind in ("compound", "rtf") or (kind and suffix in _MARKUP_SUFFIXES):
        from qiyao.readers.word.reader import read_word

        return read_word(data, progress)
    if suffix in _TEXT_SUFFIXES:
        return Document(decode(data))
    if suffix in _DOCUMENT_SUFFIXES:
        raise UnreadableError(f"文件内容不是 {suffix} 格式：可能已损坏，或被加密软件保护。请用原软件打开后另存")
    raise UnreadableError(UNSUPPORTED)


def _read_package(data: bytes, progress: Progress) -> Document:
    from qiyao.readers.package import Package

    package = Package(data)
    if "OFD.xml" in package:
        from qiyao.readers.ofd import read_ofd

        return read_ofd(package, progress)
    if "[Content_Types].xml" in package:
        from qiyao.readers.word.reader import read_word

        return read_word(data, progress)
    raise UnreadableError("压缩包里的压缩包不会展开，请先解压" if "mimetype" not in package else UNSUPPORTED)
