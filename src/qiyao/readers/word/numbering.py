"""Automatic numbering, which Word shows but does not store in the text."""

import re
from collections import defaultdict

from qiyao.readers.package import Element
from qiyao.readers.word.markup import attribute, find, is_on, number, setting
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


def _spelt(count: int, style: str) -> str:
    if "Legal" in style:
        return spell_capitals(count)
    if "Counting" in style or style == "ideographDigital":
        return spell_count(count)
    sequence = _SEQUENCES.get(style, "")
    return sequence[count - 1] if 0 < count <= len(sequence) else str(count)


def _by_id(root: Element | None, tag: str, key: str) -> dict[str | None, Element]:
    return {} if root is None else {attribute(child, key): child for child in root.iterchildren("{*}" + tag)}


class Numbering:
    def __init__(self, numbering: Element | None, styles: Element | None) -> None:
        self._lists, self._designs = (
            _by_id(numbering, "num", "numId"),
            _by_id(numbering, "abstractNum", "abstractNumId"),
        )
        self._styles = _by_id(styles, "style", "styleId")
        self._levels: dict[str, tuple[str | None, dict[int, Element]]] = {}
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)

    def next_label(self, properties: Element | None) -> str:
        """The number of the next paragraph, which has these properties."""
        list_id, depth = self._place(properties)
        if list_id is None or list_id not in self._lists:
            return ""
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
            return "" if style == "none" else _spelt(counts.get(shown, first(shown)), style)

        label = re.sub(r"%([1-9])", spell, setting(levels[depth], "lvlText") or "")
        return label + " " * (label[-1:] not in "、．）")

    def _place(self, properties: Element | None) -> tuple[str | None, int]:
        list_id = depth = None
        style = setting(properties, "pStyle")
        for _ in range(10):  # styles may be based on each other in a circle
            if properties is None or list_id is not None:
                break
            list_id, depth = setting(properties, "numPr", "numId"), depth or setting(properties, "numPr", "ilvl")
            if style in self._styles:
                found = find(self._styles[style], "pPr")
                properties, style = (
                    self._styles[style] if found is None else found,
                    setting(self._styles[style], "basedOn"),
                )
            else:
                properties = None
        return list_id, number(depth)

    def _open(self, list_id: str) -> tuple[str | None, dict[int, Element]]:
        """Lists of one design count on from each other, unless one restarts."""
        design = setting(self._lists[list_id], "abstractNumId")
        levels = {number(key): level for key, level in _by_id(self._designs.get(design), "lvl", "ilvl").items()}
        for key, override in _by_id(self._lists[list_id], "lvlOverride", "ilvl").items():
            if (level := find(override, "lvl")) is not None:
                levels[number(key)] = level
            if start := setting(override, "startOverride"):
                self._counts[design][number(key)] = number(start) - 1
        self._levels[list_id] = design, levels
        return design, levels
