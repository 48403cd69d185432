"""Reading order from geometry, for every format that only places characters on pages: PDF, OFD and scans."""

from qiyao.readers.layout.pages import lay_out
from qiyao.readers.layout.sheet import Sheet

__all__ = ["Sheet", "lay_out"]
