"""The pages of an OFD file as one document."""

from contextlib import closing
from dataclasses import replace

import pypdfium2 as pdfium

from qiyao.document import Document
from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.layout import Sheet, lay_out
from qiyao.readers.ofd.book import Book
from qiyao.readers.ofd.painter import paint_page
from qiyao.readers.package import Element, Package
from qiyao.readers.pdf.files import LOCK
from qiyao.readers.pdf.page import read_page
from qiyao.readers.pdf.stationery import Stationery
from qiyao.readers.progress import Progress

_DAMAGE = (KeyError, ValueError, IndexError, ArithmeticError, pdfium.PdfiumError)


def read_ofd(package: Package, progress: Progress) -> Document:
    books = [Book(package, (root.text or "").strip()) for root in package.xml("OFD.xml").iter("{*}DocRoot")]
    pages = [(book, entry) for book in books for entry in book.pages]
    limits.PAGES.check(len(pages))
    stationery = Stationery()
    return lay_out(_read_page(book, entry, stationery, progress) for book, entry in pages)


def _read_page(book: Book, entry: Element, stationery: Stationery, progress: Progress) -> Sheet | str:
    progress()
    try:
        data, problems = paint_page(book.page(entry))
        with LOCK, closing(pdfium.PdfDocument(data)) as pdf, closing(pdf[0]) as page:
            sheet = read_page(page, [], False, stationery)
    except UnreadableError as error:
        return f"无法读取：{error}"
    except _DAMAGE:
        return "已损坏，无法读取"
    return sheet if isinstance(sheet, str) else replace(sheet, problems=(*sheet.problems, *problems))
