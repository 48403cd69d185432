"""Automatic numbering, which Word shows but does not store in the text."""

import re
from collections import defaultdict

from qiyao.readers.package import Element
from qiyao.readers.symbols import as_shown
from qiyao.readers.word.markup import attribute, by_id, find, is_on, number, setting
from qiyao.readers.word.styles import Styles
from qiyao.values.numerals import spell_capitals, spell_count

_SEQUENCES = {
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    "lowerRoman": ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv"],
    "upperRoman": ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII", "XIV", "XV"],
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedCircleChinese": "①②③④⑤⑥⑦⑧⑨⑩",
}


def spell_number(count: int, style: str) -> str:
    """In one of Word's number formats, such as `lowerRoman`."""
    if "Legal" in style:
        return spell_capitals(count)
    if "Counting" in style or style == "ideographDigital":
        return spell_count(count)
    sequence = _SEQUENCES.get(style, "")
    return sequence[count - 1] if 0 < count <= len(sequence) else str(count)


class Numbering:
    def __init__(self, numbering: Element | None, styles: Styles) -> None:
        self._lists = by_id(numbering, "num", "numId")
        self._designs = by_id(numbering, "abstractNum", "abstractNumId")
        self._style_designs = {setting(design, "styleLink"): key for key, design in self._designs.items()}
        self._styles = styles
        self._style_places: dict[str | None, tuple[str | None, str | None]] = {}
        self._levels: dict[str, tuple[str | None, dict[int, Element]]] = {}
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)

    def next_label(self, place: Element | None, style: str | None) -> str:
        """The number of the next paragraph, which has this `numPr` and this style."""
        list_id, level = self._place_of_style(style)
        if place is not None:
            list_id, level = setting(place, "numId") or list_id, setting(place, "ilvl") or level
        if list_id is None or list_id not in self._lists:
            return ""
        depth = number(level)
        design, levels = self._levels.get(list_id) or self._open(list_id)
        if depth not in levels:
            return ""

        def first(depth: int) -> int:
            return number(setting(levels.get(depth), "start"), 1)

        counts = {shallower: count for shallower, count in self._counts[design].items() if shallower <= depth}
        counts[depth] = counts.get(depth, first(depth) - 1) + 1
        self._counts[design] = counts

        def spell(placeholder: re.Match[str]) -> str:
            shown = int(placeholder[1]) - 1
            style = "" if is_on(levels[depth], "isLgl") else setting(levels.get(shown), "numFmt") or ""
            return "" if style == "none" else spell_number(counts.get(shown, first(shown)), style)

        font = attribute(find(levels[depth], "rPr", "rFonts"), "ascii") or ""
        label = as_shown(re.sub(r"%([1-9])", spell, setting(levels[depth], "lvlText") or ""), font)
        return label if not label or label[-1] in "、．）" else label + " "

    def _place_of_style(self, style: str | None, kind: str = "paragraph") -> tuple[str | None, str | None]:
        """The list and the level that a style gives."""
        if style not in self._style_places:
            places = [find(each, "pPr", "numPr") for each in self._styles.chain(style, kind)]
            list_id, level = (
                next(filter(None, (setting(p, name) for p in places)), None) for name in ("numId", "ilvl")
            )
            self._style_places[style] = list_id, level
        return self._style_places[style]

    def _design_of(self, list_id: str) -> str | None:
        """A design may hold no levels, and only name the list style whose design does."""
        design = setting(self._lists[list_id], "abstractNumId")
        if not (style := setting(self._designs.get(design), "numStyleLink")):
            return design
        styled_list, _ = self._place_of_style(style, "numbering")
        return self._style_designs.get(style) or setting(self._lists.get(styled_list), "abstractNumId")

    def _open(self, list_id: str) -> tuple[str | None, dict[int, Element]]:
        """Lists of one design count on from each other, unless one restarts."""
        design = self._design_of(list_id)
        levels = {number(key): level for key, level in by_id(self._designs.get(design), "lvl", "ilvl").items()}
        for key, override in by_id(self._lists[list_id], "lvlOverride", "ilvl").items():
            if (level := find(override, "lvl")) is not None:
                levels[number(key)] = level
            if start := setting(override, "startOverride"):
                self._counts[design][number(key)] = number(start) - 1
        self._levels[list_id] = design, levels
        return design, levels
