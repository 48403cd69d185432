"""Which of a page's pictures and shapes hold print."""

from typing import NamedTuple

import numpy as np

from qiyao.document.document import BOTTOM, LEFT, RIGHT, TOP
from qiyao.readers.ink import texture
from qiyao.readers.ink.artwork import Artwork, patches
from qiyao.readers.ink.margins import is_content
from qiyao.readers.layout.sheet import Picture, Rectangle, Sheet, as_boxes
from qiyao.readers.scans.blur import is_blurred_print

_HEAD, _FOOT = 0.13, 0.9  # of the page's height: stationery has its print outside them
_SPARSE = 30  # characters: a page with fewer in its body may be a scan with a stamp or a footer
_SCAN_COVER = 0.7
_LINE, _SMALLEST = 2.0, 0.4  # ems: anything higher may hold several lines, and anything lower is a rule
_APART, _BEARING = 1.2, 0.12  # ems between two words, and between a character's ink and the edge of its square
_TEXT_HIGH, _TEXT_LONG = 1.3, 10  # ems: a coloured name in a logo is higher or shorter
_GLANCE = 0.35  # of the usual scale
_FAINTEST_SCAN, _FAINTEST_PRINT = 20, 55  # of 255, at a glance
_WORD = 2.5  # times as long as high: an icon is shorter
# Shares of the page's height, from its nearer end.
_MARGIN, _LOGO_REACH, _BLEED, _BANNER_REACH = 0.09, 0.15, 0.06, 0.2
_LOGO_WIDTH = 0.27  # of the page's width


class Places(NamedTuple):
    words: list[Rectangle]
    """Each is within one upright line."""
    blocks: list[Rectangle]
    """Each may hold many lines, and lie any way up."""


class _Print(NamedTuple):
    """What one picture or patch of shapes holds."""

    words: list[Rectangle]
    marks: list[Rectangle]
    """They are as low as words, and have fewer strokes."""
    blocks: list[Rectangle]


def find_places(typed: Sheet, artwork: Artwork) -> Places:
    return _Finder(typed, artwork).find()


def holds_print(typed: Sheet, artwork: Artwork) -> bool:
    return any(find_places(typed, artwork))


class _Finder:
    def __init__(self, typed: Sheet, artwork: Artwork) -> None:
        self._width, self._height, self._artwork = typed.width, typed.height, artwork
        self._typed, self._rules = typed, as_boxes(typed.rules)
        printing = np.array([not character.isspace() for character in typed.text], bool)
        self._characters = np.vstack([typed.glyphs[printing, :4], artwork.unmapped])
        heights = self._characters[:, BOTTOM] - self._characters[:, TOP]
        self._em = float(np.median(heights)) if len(heights) else 10 * typed.point
        self._scale = texture.SCALE / typed.point
        self._words: list[Rectangle] = []
        self._marks: list[Rectangle] = []
        self._blocks: list[Rectangle] = []

    def find(self) -> Places:
        whole_page = Places([], [(0, 0, self._width, self._height)])
        tops = self._characters[:, TOP] / self._height
        is_sparse = ((tops > _MARGIN) & (tops < _FOOT)).sum() < _SPARSE
        # The outline of a colon, a hyphen or 一 is so plain that it was taken for a rule.
        specks = self._rules[(self._rules[:, 2:] - self._rules[:, :2]).max(axis=1) < self._em]
        boxes = patches(np.vstack([self._artwork.pictures, specks]), self._width, self._height, self._em / 2)
        # A scan is read even if it is too blurred to look like print, so that it is reported.
        if is_sparse and sum((r - x) * (b - y) for x, y, r, b in boxes) > _SCAN_COVER * self._width * self._height:
            return Places([], []) if self._is_blank(whole_page.blocks[0], _FAINTEST_SCAN) else whole_page
        for box in boxes:
            self._sort(box)
        if self._words and len(self._characters) < _SPARSE:  # outlines, with no text to show which way is up
            return whole_page
        # Alone, a mark of few strokes is a bullet. Among outlined words it is a digit.
        return Places(self._words + self._marks if self._words else [], self._blocks)

    def _sort(self, box: Rectangle) -> None:
        if box[BOTTOM] - box[TOP] < _SMALLEST * self._em:
            return
        found = self._print_in(box)
        may_be_letterhead = self._is_at_head_or_foot(box) and not self._is_in_line(box)
        if may_be_letterhead and not ((found.words or found.blocks) and is_content(self._typed, self._artwork, box)):
            return
        self._words += found.words
        self._marks += found.marks
        self._blocks += found.blocks

    def _print_in(self, box: Rectangle) -> _Print:
        left, top, right, bottom = box
        head, foot, found = _HEAD * self._height, _FOOT * self._height, _Print([], [], [])
        if len(self._characters) and top < _BLEED * self._height and bottom > foot:  # stationery, behind the text
            top, bottom = head, foot
            if self._is_blank((left, top, right, bottom), _FAINTEST_PRINT):
                return found
        picture = self._artwork.draw((left, top, right, bottom), self._scale, False)
        ink = texture.ink_of(picture)
        rows, columns = np.flatnonzero(ink.any(axis=1)), np.flatnonzero(ink.any(axis=0))
        if len(rows) and np.ptp(rows) < _LINE * self._em * self._scale and texture.is_one_line(ink):
            upper, lower = top + rows[0] / self._scale, top + (rows[-1] + 1) / self._scale
            for part in np.split(columns, np.flatnonzero(np.diff(columns) > _APART * self._em * self._scale) + 1):
                start, end = left + part[0] / self._scale, left + (part[-1] + 1) / self._scale
                self._sort_low((start, upper, end, lower), picture[:, max(part[0] - 2, 0) : part[-1] + 3], found)
        elif texture.holds_print(picture) and not texture.is_seal(picture):
            found.blocks.append(box)
        if not (found.words or found.blocks) and is_blurred_print(picture, texture.SCALE):
            return _Print([], [], [box])
        return found

    def _sort_low(self, box: Rectangle, picture: Picture, found: _Print) -> None:
        left, top, right, bottom = box
        in_line = self._is_in_line(box)
        is_like_text = in_line or (bottom - top < _TEXT_HIGH * self._em and right - left > _TEXT_LONG * self._em)
        if bottom - top < _SMALLEST * self._em or (not is_like_text and texture.is_coloured(picture)):
            return
        is_word = (in_line or right - left > _WORD * (bottom - top)) and texture.is_word(picture)
        bearing = _BEARING * self._em
        (found.words if is_word else found.marks).append((left - bearing, top, right + bearing, bottom))

    def _is_blank(self, box: Rectangle, contrast: int) -> bool:
        """At a glance, which is much quicker than a look at a whole page."""
        return texture.is_blank(self._artwork.draw(box, self._scale * _GLANCE, False), contrast)

    def _is_at_head_or_foot(self, box: Rectangle) -> bool:
        """A banner that starts outside the body, or a logo near it. A page without text has no letterhead."""
        left, top, right, bottom = box
        near, far = min(top, self._height - bottom) / self._height, min(bottom, self._height - top) / self._height
        is_logo = far < _LOGO_REACH and _LINE * self._em < bottom - top and right - left < _LOGO_WIDTH * self._width
        is_banner = far < _BANNER_REACH and near < _BLEED
        return len(self._characters) > 0 and (is_logo or is_banner or far < _MARGIN)

    def _is_in_line(self, box: Rectangle) -> bool:
        """Whether it follows text on a line, as a value follows its key."""
        left, top, _, bottom = box
        if bottom - top > _LINE * self._em:
            return False
        y = (self._characters[:, TOP] + self._characters[:, BOTTOM]) / 2
        just_before = (self._characters[:, LEFT] < left) & (self._characters[:, RIGHT] > left - 1.5 * self._em)
        return bool((just_before & (top < y) & (y < bottom)).any())
