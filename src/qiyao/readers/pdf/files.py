"""Open a PDF, or each of the files in a PDF portfolio."""

import re
from collections.abc import Generator, Iterator
from contextlib import closing
from threading import Lock
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.signatures import is_pdf

LOCK = Lock()  # PDFium is not thread-safe
_COVER_WORDS = re.compile(r"portfolio|PDF\s*(?:package|文件包|文档包|包|套件|檔案包)", re.IGNORECASE)
_LONGEST_COVER = 600  # characters


class Opened(NamedTuple):
    pdf: Any
    data: bytes


class OtherFile(NamedTuple):
    """A member of a portfolio that is not a PDF."""

    name: str
    data: bytes


class Refused(NamedTuple):
    name: str
    reason: str

    @property
    def problem(self) -> str:
        return f"文件包里的“{self.name}”没有读取：{self.reason}"


def open_all(data: bytes) -> Generator[Opened | OtherFile | Refused]:
    """The PDF itself or, for a portfolio, its members in turn. Each is open until the next is asked for."""
    return _Unpacker().members(_open(data), data, 0)


def _open(data: bytes) -> Any:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise UnreadableError("PDF 有打开密码，请先去掉密码" if locked else "PDF 已损坏或不完整，请重新获取") from error


class _Unpacker:
    """It counts pages, files and bytes over all the members, so that the limits hold for the portfolio as a whole."""

    def __init__(self) -> None:
        self._pages = self._files = self._bytes = 0

    def members(self, pdf: Any, data: bytes, depth: int) -> Generator[Opened | OtherFile | Refused]:
        with closing(pdf):
            is_portfolio = _is_portfolio(pdf, data)
            if not is_portfolio:
                self._pages += len(pdf)
                limits.PAGES.check(self._pages)
                pdf.init_forms()
                yield Opened(pdf, data)
                return
            self._files += pdf.count_attachments()
            limits.EMBEDDED_FILES.check(self._files)
            for index in range(pdf.count_attachments()):
                yield from self._member(pdf.get_attachment(index), depth + 1)

    def _member(self, attachment: Any, depth: int) -> Iterator[Opened | OtherFile | Refused]:
        name = attachment.get_name()
        if depth > limits.EMBEDDING_DEPTH.most:
            yield Refused(name, limits.EMBEDDING_DEPTH.refusal)
            return
        try:
            data = bytes(attachment.get_data())
        except pdfium.PdfiumError:
            yield Refused(name, "已损坏，无法读取")
            return
        self._bytes += len(data)
        limits.FILE_BYTES.check(len(data))
        limits.UNPACKED_BYTES.check(self._bytes)
        if not is_pdf(data):
            yield OtherFile(name, data)
            return
        try:
            pdf = _open(data)
        except UnreadableError as error:
            yield Refused(name, str(error))
        else:
            yield from self.members(pdf, data, depth)


def _is_portfolio(pdf: Any, data: bytes) -> bool:
    """PDFium does not say, and the catalogue that does may be compressed. The cover page then gives it away."""
    if not pdf.count_attachments():
        return False
    if re.search(rb"/Collection\s*(?:<<|\d+\s+\d+\s+R)", data):
        return True
    if len(pdf) > 1:
        return False
    with closing(pdf[0]) as page, closing(page.get_textpage()) as layer:
        is_blank = not raw.FPDFPage_CountObjects(page)
        return is_blank or (layer.count_chars() < _LONGEST_COVER and bool(_COVER_WORDS.search(layer.get_text_range())))
