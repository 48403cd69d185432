"""One page as a person sees it: its text less what cannot be seen, and with the print that no text explains."""

from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from qiyao.readers import scans
from qiyao.readers.ink import Artwork, read_ink
from qiyao.readers.layout.sheet import Array, Mask, Picture, Rectangle, Sheet, Words, around, as_boxes, middles
from qiyao.readers.pdf.annotations import Note, typeset
from qiyao.readers.pdf.characters import Characters
from qiyao.readers.pdf.drawing import Drawing, Paint, TextObject
from qiyao.readers.pdf.fonts import find_unmapped, has_lost_characters, inked_spaces
from qiyao.readers.pdf.frame import Frame, is_damaged, left_out
from qiyao.readers.pdf.missing_fonts import widen_inkless
from qiyao.readers.pdf.overtyping import find_overtyping
from qiyao.readers.pdf.retyped import find_retyped, lift
from qiyao.readers.pdf.seals import find_seal_text, without_seals
from qiyao.readers.pdf.stationery import Stationery
from qiyao.readers.pdf.visibility import find_hidden

_LEAN = np.cos(0.4)  # italics lean less, and watermarks more
_FAINT = 170  # of 255: a watermark's lightness on white
_LARGE = 1.7  # times the usual height
_TINY = 0.002  # of the page's longer side: under two points
_SIDE_MARGIN = 0.1
_UNCHECKED = 0.5  # the confidence of a scanner's own text layer, and of characters that stand on each other
_NEEDS_FONT = "有些文字可能是隐藏的，本机缺少它们的字体，无法判断。请安装中文字体（如 Noto Sans CJK）后再试"


def read_page(page: Any, notes: list[Note], forms_may_be_layers: bool, stationery: Stationery) -> Sheet | str:
    drawing = Drawing(page, forms_may_be_layers)
    widen_inkless(drawing.texts)
    with ExitStack() as layers:

        def look() -> _Page:
            return _Page(page, drawing, Characters(layers.enter_context(closing(page.get_textpage())), drawing.texts))

        seen = look()
        if retyped := seen.retyped():
            for text in retyped:
                lift(text)
            seen = look()
        sheet = seen.read(notes, stationery)
    is_empty = isinstance(sheet, Sheet) and not sheet.text
    return "的图片已损坏，无法读取" if is_empty and any(map(is_damaged, drawing.pictures)) else sheet


class _Page:
    def __init__(self, page: Any, drawing: Drawing, characters: Characters) -> None:
        self._page, self._drawing, self._characters = page, drawing, characters
        self._inked_spaces = inked_spaces(characters)
        self._printing = (characters.is_drawn & ~characters.is_space) | self._inked_spaces
        turns = np.round(characters.angles[self._printing] / (np.pi / 2)).astype(int) % 4
        self._turn = int(np.bincount(turns).argmax()) if len(turns) else -page.get_rotation() // 90
        self._frame = Frame(page, -self._turn, drawing.pictures)
        self._boxes = self._frame.boxes(characters.corners)
        self._paints = without_seals(drawing, self._frame) if drawing.paints else []
        self._legible = self._find_legible()
        self._upright = self._legible & self._runs_at(self._turn)
        self._sideways = self._find_sideways(self._legible & ~self._upright)
        self._level = np.any([self._upright, *self._sideways.values()], axis=0)
        self._hidden = find_hidden(characters, self._frame, self._boxes, self._level, self._paints)

    def retyped(self) -> list[TextObject]:
        return find_retyped(self._characters, self._hidden.unseen) if self._hidden.unseen.any() else []

    def read(self, notes: list[Note], stationery: Stationery) -> Sheet | str:
        characters, drawing, frame, boxes = self._characters, self._drawing, self._frame, self._boxes
        if has_lost_characters(characters, self._inked_spaces):
            return self._read_as_scan()
        upright, hidden = self._upright, self._hidden
        shown = self._level & ~hidden.unseen
        shown &= ~find_seal_text(characters, drawing, frame, boxes, self._legible & ~hidden.unseen)
        unmapped = find_unmapped(characters, shown) | (shown & self._inked_spaces)
        overtyping = find_overtyping(characters, boxes, shown & upright & ~unmapped)
        shown &= ~overtyping.left_out

        typed = replace(
            self._sheet(shown & upright & ~unmapped, frame, np.where(overtyping.jumbled, _UNCHECKED, 1)),
            rules=[*map(tuple, frame.boxes(as_boxes(drawing.rules)).tolist()), *overtyping.strikes],
            covered=self._words(hidden.covered),
            problems=(_NEEDS_FONT,) if hidden.is_unsure else (),
        )
        if notes:
            typed = typed.plus(typeset(notes, frame))
        paper = stationery.find(drawing, frame, typed)
        paints = [paint for paint in self._paints if paint is not paper]
        sheet = read_ink(typed, Artwork(self._draw, self._pictures(paints), boxes[unmapped & upright]))
        if (isinstance(sheet, str) or sheet.problems) and not scans.has_ocr():
            sheet = self._with_scanners_text(sheet, typed, hidden.unseen & upright & ~hidden.covered)
        for turn, chosen in self._sideways.items():
            if isinstance(sheet, Sheet) and (chosen := chosen & shown & ~unmapped).any():
                sheet = sheet.followed_by(self._sheet(chosen, Frame(self._page, -turn, [])))
        return sheet

    def _read_as_scan(self) -> Sheet | str:
        frame, blank = self._frame, self._sheet(np.zeros(len(self._boxes), bool), self._frame)
        whole_page = as_boxes([(0, 0, frame.width, frame.height)])
        return read_ink(blank, Artwork(lambda box, scale, _: frame.draw(box, scale), whole_page))

    def _find_legible(self) -> Mask:
        """On the page, large enough to read, and no watermark, which is large and faint."""
        (left, top, right, bottom), width, height = self._boxes.T, self._frame.width, self._frame.height
        on_page: Mask = self._printing & (right > 0) & (bottom > 0) & (left < width) & (top < height)
        if not on_page.any():
            return on_page
        heights = np.maximum(right - left, bottom - top)
        usual = np.sort(heights[on_page])[on_page.sum() // 2]
        is_faint = (self._characters.lightness > _FAINT) & (self._characters.lightness < 255)  # white may be a heading
        is_tiny = heights < min(_TINY * max(width, height), usual / 2)
        legible: Mask = on_page & ~is_tiny & ~(is_faint & (heights > _LARGE * usual))
        return legible

    def _runs_at(self, quarter_turns: int) -> Mask:
        runs: Mask = np.cos(self._characters.angles - quarter_turns * np.pi / 2) > _LEAN
        return runs

    def _find_sideways(self, among: Mask) -> dict[int, Mask]:
        """The characters at each other quarter turn. What runs up a margin is a binding line or a system's stamp."""
        if not among.any():
            return {}
        off_centre = np.abs(middles(self._boxes) / (self._frame.width, self._frame.height) - 0.5)
        in_body = among & (off_centre.max(axis=1) < 0.5 - _SIDE_MARGIN)
        return {turn: in_body & self._runs_at(turn) for turn in range(4)}

    def _sheet(self, chosen: Mask, frame: Frame, confidence: Array | float = 1) -> Sheet:
        """A space is kept where it follows a chosen character, since it tells words apart."""
        kept = chosen | ((self._characters.codes == ord(" ")) & np.roll(chosen, 1))
        boxes = self._boxes[kept] if frame is self._frame else frame.boxes(self._characters.corners[kept])
        glyphs = np.column_stack([boxes, np.broadcast_to(confidence, kept.shape)[kept]])
        return Sheet(self._characters.text(kept), glyphs, frame.width, frame.height, to_page=frame.to_page)

    def _words(self, chosen: Mask) -> list[Words]:
        """The chosen characters, in stretches that each lie on one line."""
        indexes = np.flatnonzero(chosen)
        if not len(indexes):
            return []
        boxes = self._boxes[indexes]
        apart = np.abs(np.diff(middles(boxes), axis=0)) > (boxes[1:, 3:] - boxes[1:, 1:2]) * (2, 0.5)
        cuts = [0, *(np.flatnonzero(apart.any(axis=1)) + 1).tolist(), len(indexes)]
        text = self._characters.text
        return [Words(text(indexes[start:end]), around(boxes[start:end])) for start, end in pairwise(cuts)]

    def _pictures(self, paints: list[Paint]) -> Array:
        """With the dark shapes that may be the outlines of characters."""
        boxes = [p.box for p in paints if not p.colour or (not p.is_rectangle and p.colour.lightness < _FAINT)]
        return self._frame.boxes(as_boxes(boxes))

    def _draw(self, box: Rectangle, scale: float, with_text: bool) -> Picture:
        with left_out([] if with_text else (text.handle for text in self._drawing.texts)):
            return self._frame.draw(box, scale)

    def _with_scanners_text(self, sheet: Sheet | str, typed: Sheet, layer: Mask) -> Sheet | str:
        """Without OCR, the text that a scanner left behind its picture is better than none. The problem stands."""
        if not layer.any():
            return sheet
        kept = replace(typed, problems=(sheet,)) if isinstance(sheet, str) else sheet
        return kept.plus(self._sheet(layer, self._frame, _UNCHECKED))
