"""The formatting that decides whether a run is seen, as it comes down from defaults, styles and the run itself."""

from typing import Any

from qiyao.readers.package import Element
from qiyao.readers.word.colours import BLACK, UNKNOWN, WHITE
from qiyao.readers.word.markup import attribute, by_id, children, find, is_on, name_of, number, setting

Format = dict[str, Any]
"""Only what is set of the properties that `run_format` reads, under their names in the file."""

_TOGGLES = "vanish", "strike"  # set by two kinds of style at once, they cancel out
_WHITE_IN_THEMES = "background1", "light1"
_HIGHLIGHTS = {"black": BLACK, "white": WHITE, "yellow": "FFFF00", "red": "FF0000", "none": None}
_LONGEST_CHAIN = 20  # styles may be based on each other in a circle


def run_format(properties: Element | None) -> Format:
    """What an `rPr` sets."""
    found: Format = {}
    for child in () if properties is None else properties:
        match name := name_of(child):
            case "vanish" | "strike" | "dstrike":
                found[name] = is_on(child)
            case "rFonts" if font := attribute(child, "ascii"):
                found["font"] = font
            case "sz" | "w" | "rStyle":
                found[name] = attribute(child)
            case "color":
                is_white = attribute(child, "themeColor") in _WHITE_IN_THEMES and not attribute(child, "themeShade")
                found[name] = WHITE if is_white else attribute(child)
            case "textFill" | "textOutline":
                found[name] = find(child, "noFill") is None
            case "highlight":
                found[name] = _HIGHLIGHTS.get(attribute(child) or "none", UNKNOWN)
            case "shd":
                found[name] = shade(child)
    return found


def shade(shading: Element | None) -> str | None:
    """The colour that a `shd` paints, or None if it lets the background through."""
    if shading is None:
        return None
    pattern, fill = attribute(shading) or "clear", attribute(shading, "fill") or "auto"
    if pattern == "solid":
        return (attribute(shading, "color") or "auto").replace("auto", BLACK)
    if pattern == "clear" and fill != "auto":
        return fill
    return None if pattern in ("clear", "nil") and not attribute(shading, "themeFill") else UNKNOWN


def layered(lower: Format, upper: Format) -> Format:
    """The formats of two kinds of style together. A character's is above a paragraph's, and that above a table's."""
    if not lower or not upper:
        return lower or upper
    return lower | upper | {name: lower[name] != upper[name] for name in _TOGGLES if name in lower and name in upper}


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._styles = by_id(root, "style", "styleId")
        self._default_styles = {
            attribute(style, "type"): key
            for key, style in self._styles.items()
            if attribute(style, "default") in ("1", "true", "on")
        }
        self.defaults = run_format(find(root, "docDefaults", "rPrDefault", "rPr"))
        self._resolved: dict[tuple[str | None, str, tuple[str, ...]], tuple[Format, str | None]] = {}

    def chain(self, key: str | None, kind: str) -> list[Element]:
        """A style, then the one that it is based on, and so on. Without a key, the default style of that kind."""
        key = key if key and key in self._styles else self._default_styles.get(kind)
        chain: list[Element] = []
        while key and key in self._styles and len(chain) < _LONGEST_CHAIN:
            chain.append(self._styles[key])
            key = setting(chain[-1], "basedOn")
        return chain

    def resolve(self, key: str | None, kind: str, regions: tuple[str, ...] = ()) -> tuple[Format, str | None]:
        """The format that a style gives to runs, and the colour that it paints behind them, if any.

        A table's style has more to say of the `regions` in which a cell lies.
        """
        if (key, kind, regions) not in self._resolved:
            chain = self.chain(key, kind)[::-1]
            special = [by_id(style, "tblStylePr", "type") for style in chain]
            found: Format = {}
            background = None
            for layer in chain + [styles[region] for region in regions for styles in special if region in styles]:
                found |= run_format(find(layer, "rPr"))
                for properties in "tblPr", "tcPr", "pPr":
                    if (shading := find(layer, properties, "shd")) is not None:
                        background = shade(shading)
            self._resolved[key, kind, regions] = found, background
        return self._resolved[key, kind, regions]


class TableStyle:
    """The look that a table's style gives to each of its cells."""

    def __init__(self, styles: Styles, properties: Element | None) -> None:
        own = children(properties)
        self._styles, self._key = styles, attribute(own.get("tblStyle"))
        self._background = shade(own.get("shd"))
        self._switches = _switches(own.get("tblLook"))

    def at(self, row: int, rows: int, cell: int, cells: int) -> tuple[Format, str | None]:
        """The format and background of a cell, given its place among so many rows and so many cells of its row."""
        on = self._switches
        regions = {  # the later ones win
            "wholeTable": True,
            f"band{(cell + ('firstColumn' in on)) % 2 + 1}Vert": "noVBand" not in on,
            f"band{(row + ('firstRow' in on)) % 2 + 1}Horz": "noHBand" not in on,
            "firstCol": cell == 0 and "firstColumn" in on,
            "lastCol": cell == cells - 1 and "lastColumn" in on,
            "firstRow": row == 0 and "firstRow" in on,
            "lastRow": row == rows - 1 and "lastRow" in on,
        }
        found, background = self._styles.resolve(self._key, "table", tuple(filter(regions.get, regions)))
        return found, self._background or background


def _switches(look: Element | None) -> set[str]:
    """Those of a `tblLook` that are on. Older files hold them only as bits."""
    bits = {"firstRow": 5, "lastRow": 6, "firstColumn": 7, "lastColumn": 8, "noHBand": 9, "noVBand": 10}
    try:
        mask = int(attribute(look) or "04A0", 16)
    except ValueError:
        mask = 0
    states = {name: attribute(look, name) or str(mask >> bit & 1) for name, bit in bits.items()}
    return {name for name, state in states.items() if state in ("1", "true", "on")}


def is_illegible(found: Format) -> bool:
    """Print of two points or less, or squeezed to a tenth of its width, is a smudge. Or it is not painted."""
    is_unpainted = not found.get("textFill", True) and not found.get("textOutline")
    half_points, percent_wide = number(found.get("sz"), default=20), number(found.get("w"), default=100)
    return is_unpainted or half_points <= 4 or percent_wide <= 10
