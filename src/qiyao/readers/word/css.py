"""The style of each element of an HTML page, as far as it decides whether its text is seen."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

import cssselect2
import tinycss2
from tinycss2.color3 import RGBA, parse_color

from qiyao.readers.package import Element
from qiyao.readers.word.colours import BLACK, UNKNOWN, WHITE

_ATTRIBUTES = {"color": "color", "bgcolor": "background", "face": "font-family"}
_SHORTHANDS = {"background-color": "background", "text-decoration-line": "text-decoration"}
_MICROSCOPIC = re.compile(r"0+(?:\.0+)?[a-z%]*|(?:[01]?\.\d+|[12](?:\.0+)?)p[tx]")
_FAR_OFF = re.compile(r"-\d{4}|-\d{3}em")  # as in -9999px
_IMPORTANT = "!"  # before the name of a declaration that is marked !important

Declarations = dict[str, str]


class Look(NamedTuple):
    """What an element hands down to those inside it."""

    is_invisible: bool = False
    is_microscopic: bool = False
    is_struck: bool = False
    keeps_spaces: bool = False
    ink: str = BLACK
    background: str = WHITE
    font: str = ""

    def within(self, tag: str, style: Declarations) -> "Look":
        """The look of an element inside this one."""
        size, font = style.get("font-size"), style.get("font-family")
        background = UNKNOWN if "background-image" in style else _colour(style.get("background")) or self.background
        return Look(
            style["visibility"] in ("hidden", "collapse") if "visibility" in style else self.is_invisible,
            bool(_MICROSCOPIC.fullmatch(size)) if size else self.is_microscopic,
            self.is_struck or tag in ("s", "strike", "del") or "line-through" in style.get("text-decoration", ""),
            self.keeps_spaces or tag in ("pre", "textarea") or style.get("white-space", "").startswith("pre"),
            background if style.get("color") == "transparent" else _colour(style.get("color")) or self.ink,
            background,
            font.split(",")[0].strip("\"' ") if font else self.font,
        )


def is_left_out(style: Declarations) -> bool:
    return (
        style.get("display") == "none"
        or style.get("mso-hide") == "all"
        or style.get("opacity") in ("0", "0.0")
        or _is_out_of_sight(style)
        or style.get("mso-element") == "comment-list"
        or style.get("mso-special-character") == "comment"
    )


def _is_out_of_sight(style: Declarations) -> bool:
    """Pushed far off the page, or shut in a box without room."""
    is_moved = style.get("position") in ("absolute", "fixed", "relative")
    offsets = ("text-indent", "left", "top") if is_moved else ("text-indent",)
    has_no_room = any(_MICROSCOPIC.fullmatch(style.get(side, "")) for side in ("width", "height", "max-height"))
    is_shut_in = has_no_room and style.get("overflow") == "hidden"
    return is_shut_in or any(_FAR_OFF.match(style.get(offset, "")) for offset in offsets)


def _colour(value: str | None) -> str | None:
    """None if it leaves the inherited one."""
    if value in (None, "", "none", "transparent", "inherit", "initial", "auto"):
        return None
    parsed = parse_color({"windowtext": "black", "window": "white"}.get(value, value)) or parse_color(f"#{value}")
    if not isinstance(parsed, RGBA) or parsed.alpha < 1:
        return UNKNOWN
    return "".join(f"{round(255 * min(max(level, 0), 1)):02X}" for level in parsed[:3])


def _declarations(source: Any) -> Declarations:
    found = (item for item in tinycss2.parse_blocks_contents(source, skip_comments=True) if item.type == "declaration")
    declarations = {}
    for item in found:
        name = (_IMPORTANT if item.important else "") + _SHORTHANDS.get(item.lower_name, item.lower_name)
        declarations[name] = tinycss2.serialize(item.value).strip().lower()
    return declarations


def _is_for_screen(media: str) -> bool:
    """A query with a condition, such as a width, is not met."""
    return bool({"", "all", "screen", "only screen"} & {medium.strip() for medium in media.lower().split(",")})


def _rules_on_screen(sheet: Element) -> list[Any]:
    if not _is_for_screen(sheet.get("media", "")):
        return []
    rules = []
    for rule in tinycss2.parse_stylesheet(sheet.text or "", skip_comments=True):
        is_media = rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content
        if is_media and _is_for_screen(tinycss2.serialize(rule.prelude)):
            rules += tinycss2.parse_rule_list(rule.content, skip_comments=True)
        else:
            rules.append(rule)
    return [rule for rule in rules if rule.type == "qualified-rule"]


class StyleSheet:
    """The rules in a page's own `style` elements. No sheet that it links to is read."""

    def __init__(self, root: Element) -> None:
        self._matcher = cssselect2.Matcher()
        self._inline: dict[str, Declarations] = {}
        for sheet in root.iter("style"):
            for rule in _rules_on_screen(sheet):
                with suppress(cssselect2.SelectorError):
                    for selector in cssselect2.compile_selector_list(rule.prelude):
                        self._matcher.add_selector(selector, _declarations(rule.content))

    def style_of(self, node: Any) -> Declarations:
        """Of a `cssselect2.ElementWrapper`."""
        element = node.etree_element
        style = {name: element.get(old).lower() for old, name in _ATTRIBUTES.items() if element.get(old)}
        if element.get("hidden") is not None:
            style["display"] = "none"
        for _, _, pseudo_element, declarations in self._matcher.match(node):
            if pseudo_element is None:
                style |= declarations
        if (inline := element.get("style", "")) not in self._inline:
            self._inline[inline] = _declarations(inline)
        style |= self._inline[inline]
        return style | {name[1:]: value for name, value in style.items() if name.startswith(_IMPORTANT)}
