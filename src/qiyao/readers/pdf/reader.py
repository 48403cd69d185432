"""The pages of a PDF, or of all the PDFs in a portfolio, as one document."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from qiyao.document import Document
from qiyao.readers.layout import Sheet, lay_out
from qiyao.readers.pdf.annotations import load_page
from qiyao.readers.pdf.files import LOCK, Opened, OtherFile, Refused, open_all
from qiyao.readers.pdf.page import read_page
from qiyao.readers.pdf.stationery import Stationery
from qiyao.readers.progress import Progress

# PDFium does not say which layer a form is on. But a form's dictionary is never compressed, so the key can be found.
_LAYER_KEY = re.compile(rb"/OC[\s<]")


def read_pdf(data: bytes, progress: Progress) -> Document:
    """A portfolio's members that are not PDFs are named as unread."""
    document, others = read_members(data, progress)
    unread = (Refused(other.name, "它不是 PDF").problem for other in others)
    return replace(document, problems=(*document.problems, *unread))


def read_members(data: bytes, progress: Progress) -> tuple[Document, list[OtherFile]]:
    """The pages, and the members of a portfolio that are in other formats."""
    others: list[OtherFile] = []
    problems: list[str] = []

    def sheets(members: Iterator[Opened | OtherFile | Refused]) -> Iterator[Sheet | str]:
        for member in members:
            if isinstance(member, Opened):
                if member.pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
                    problems.append("这是 XFA 动态表单，内容不在页面上。请用 Adobe Reader 打印成 PDF 后再试")
                has_layers, stationery = bool(_LAYER_KEY.search(member.data)), Stationery()
                for index in range(len(member.pdf)):
                    progress()
                    yield _read_page(member.pdf, index, has_layers, stationery)
            elif isinstance(member, OtherFile):
                others.append(member)
            else:
                problems.append(member.problem)

    with LOCK, closing(open_all(data)) as members:
        document = lay_out(sheets(members))
    return replace(document, problems=(*document.problems, *problems)), others


def _read_page(pdf: Any, index: int, has_layers: bool, stationery: Stationery) -> Sheet | str:
    try:
        page, notes = load_page(pdf, index)
        with closing(page):
            return read_page(page, notes, has_layers, stationery)
    except pdfium.PdfiumError:
        return "已损坏，无法读取"
