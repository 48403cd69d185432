"""Print on a page that no text in the file explains: pictures, outlines and fonts without a Unicode map.

A reader hands over the text that it could read and an `Artwork`. What looks like print is read by OCR and set among
that text, or else named in the sheet's problems. Logos, seals, codes and letterheads are passed over without OCR.
"""

from qiyao.readers.ink.artwork import Artwork
from qiyao.readers.ink.places import holds_print
from qiyao.readers.ink.reading import read_ink

__all__ = ["Artwork", "holds_print", "read_ink"]
