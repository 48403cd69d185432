"""HTML's rules for white space: a run of it is one space, and there is none at the ends of a line."""

import re

from qiyao.readers.symbols import as_shown
from qiyao.readers.word.colours import blends_in
from qiyao.readers.word.css import Look
from qiyao.readers.word.pieces import Grid, Piece, erased

_GAP_AND_WORD = re.compile(r"([ \t\r\n\f]*)([^ \t\r\n\f]*)")
_FIRST_CHINESE = "\u2e80"


class Lines:
    """Gathers the pieces of a page or of a cell."""

    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.label = ""
        """The number of a list's item, which waits for the item's first words."""
        self._last = ""  # the line's last character
        self._gap = ""  # the white space since then

    def add(self, piece: Piece) -> None:
        self.pieces += [self.label, piece] if self.label else [piece]
        self.label = self._gap = ""
        self._last = "" if isinstance(piece, Grid) else " "

    def add_text(self, text: str | None, look: Look) -> None:
        if not text or look.is_invisible:
            return
        words, last, gap = (text.replace("\r", ""), text[-1], "") if look.keeps_spaces else self._collapsed(text)
        if words:
            shown = as_shown(words.replace("\xa0", " "), look.font)
            is_covered = look.is_microscopic or blends_in(look.ink, look.background)
            self.add(erased("struck", shown) if look.is_struck else erased("covered", shown) if is_covered else shown)
        self._last, self._gap = last, gap

    def _collapsed(self, text: str) -> tuple[str, str, str]:
        """The words to add, the line's last character after that, and the white space that is left over."""
        words, last, gap = [], self._last, self._gap
        for spaces, word in _GAP_AND_WORD.findall(text):
            gap += spaces
            if word:
                is_wrap = "\n" in gap and min(last, word[0]) >= _FIRST_CHINESE  # Chinese has no spaces to wrap at
                words.append(" " + word if gap and last and not is_wrap else word)
                last, gap = word[-1], ""
        return "".join(words), last, "\n" if "\n" in gap else gap[:1]

    def end_line(self, even_if_empty: bool = False) -> None:
        if self._last or even_if_empty:
            self.pieces.append("\n")
        self._last = self._gap = ""
