"""Add the print that a page's artwork holds to the text that its file spells out."""

from dataclasses import replace

import numpy as np

from qiyao.document.document import BOTTOM, TOP
from qiyao.readers import scans
from qiyao.readers.ink import texture
from qiyao.readers.ink.artwork import Artwork
from qiyao.readers.ink.blocks import read_blocks
from qiyao.readers.ink.places import Places, find_places
from qiyao.readers.ink.words import read_words
from qiyao.readers.layout.sheet import Array, Rectangle, Sheet, around, as_boxes, mapped_boxes, middles, within

_NEEDS_OCR = f"有图片或图形形式的文字没有读取，{scans.INSTALL_OCR}"
_UNREADABLE = "有文字无法识别，请对照原件"


def read_ink(typed: Sheet, artwork: Artwork) -> Sheet | str:
    """The whole page; or why it was not read, if it has no typed text to keep either."""
    if len(artwork.unmapped):
        artwork = replace(artwork, unmapped=_inked(typed, artwork))
    words, blocks = find_places(typed, artwork) if len(artwork.pictures) else Places([], [])
    places = [*words, *blocks, *map(tuple, artwork.unmapped.tolist())]
    if not places:
        return typed
    if not scans.has_ocr():
        return _with_problem(typed, places, _NEEDS_OCR) if typed.text.strip() else scans.NEEDS_OCR
    sheet = _without_strokes_of(typed, words)
    if words or len(artwork.unmapped):
        sheet, unread = read_words(sheet, artwork, words)
        sheet = _with_problem(sheet, unread, _UNREADABLE)
    read = read_blocks(sheet, artwork, blocks) if blocks else sheet
    return _with_problem(sheet, blocks, f"的图片{read}") if isinstance(read, str) and sheet.text.strip() else read


def _inked(typed: Sheet, artwork: Artwork) -> Array:
    """The unmapped characters that are not blanks. A blank may be underlined."""
    scale = texture.SCALE / typed.point
    unmapped = np.clip(artwork.unmapped, 0, (typed.width, typed.height) * 2)
    box = around(unmapped)
    ink = texture.ink_of(artwork.draw(box, scale, True))
    inner = (unmapped - box[:2] * 2) * scale + [1, 0, -1, 0]
    inked = []
    for left, top, right, bottom in np.round(inner).astype(int).tolist():
        rows = ink[top:bottom, left:right]
        is_rule = np.asarray(rows.all(axis=1))
        is_rule[: len(rows) * 2 // 3] = False  # 一 and a hyphen lie higher than an underline
        inked.append(rows[~is_rule].any())
    return np.asarray(unmapped[inked])


def _without_strokes_of(typed: Sheet, words: list[Rectangle]) -> Sheet:
    """The bar of an outlined 一 or 工 is no rule, and strikes nothing out."""
    rules = as_boxes(typed.rules)
    is_stroke = np.zeros(len(rules), bool)
    for box in words:
        is_stroke |= within(middles(rules), box) & (np.ptp(rules[:, [0, 2]], axis=1) < 1.5 * (box[3] - box[1]))
    return replace(typed, rules=list(map(tuple, rules[~is_stroke].tolist())))


def _with_problem(sheet: Sheet, places: list[Rectangle], reason: str) -> Sheet:
    """It says in which thirds of the page the places lie."""
    if not places:
        return sheet
    page = mapped_boxes(as_boxes([(0, 0, sheet.width, sheet.height)]), sheet.to_page)[0]
    shown = mapped_boxes(as_boxes(places), sheet.to_page)[:, [TOP, BOTTOM]] / page[BOTTOM] * 3
    thirds = [name for third, name in enumerate("上中下") if ((shown[:, 0] < third + 1) & (shown[:, 1] > third)).any()]
    where = "".join(thirds) + "部" if 0 < len(thirds) < 3 else ""
    return replace(sheet, problems=(*sheet.problems, where + reason))
