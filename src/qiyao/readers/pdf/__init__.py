"""PDF: what a person sees on each page, from its text where that can be trusted and else by OCR."""

from qiyao.readers.pdf.reader import read_members, read_pdf

__all__ = ["read_members", "read_pdf"]
