"""Tell a PDF by its first bytes, without loading the library that reads it."""

import re

_PDF = re.compile(rb"%PDF-[12]")


def is_pdf(data: bytes) -> bool:
    """Other bytes may come first, as they do in some downloads."""
    return bool(_PDF.search(data[:1024]))
