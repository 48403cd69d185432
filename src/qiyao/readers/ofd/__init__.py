"""OFD (GB/T 33190), the national format for fixed pages.

It paints as PDF does, so each page is rewritten as a PDF page. The PDF reader then says what a person sees on it.
"""

from qiyao.readers.ofd.reader import read_ofd

__all__ = ["read_ofd"]
