"""Pictures, shapes and objects, in DrawingML and in the older VML."""

import re
from itertools import islice

from qiyao.readers.package import Element
from qiyao.readers.word.colours import UNKNOWN, WHITE, blends_in
from qiyao.readers.word.markup import attribute, find, name_of, number
from qiyao.readers.word.parts import Part
from qiyao.readers.word.pieces import CENTIMETRE, Embedded, Picture, Piece, Size, Unread

_POINTS = {"pt": 1, "in": 72, "cm": CENTIMETRE, "mm": CENTIMETRE / 10, "pc": 12, "px": 0.75, "": 0.75}
_EMUS = 12700  # in a point
_VML_SHAPES = "{*}shape", "{*}rect", "{*}roundrect", "{*}oval"
_BLOCKS_ON_A_PAGE = 40
_FIGURE = re.compile("[0-9][0-9,. ]{3}")


def css_size(style: str) -> Size | None:
    """The size in a style such as `width:430pt;height:2.5cm`."""
    lengths = []
    for side in "width", "height":
        if not (found := re.search(rf"(?:^|;)\s*{side}:\s*(\d*\.?\d{{1,6}})(pt|in|cm|mm|pc|px|)\s*(?:;|$)", style)):
            return None
        lengths.append(float(found[1]) * _POINTS[found[2]])
    return Size(*lengths)


def _first(element: Element, *names: str) -> Element | None:
    return next(element.iter(*("{*}" + name for name in names)), None)


def _vml_style(drawing: Element) -> str:
    return next((style for shape in drawing if (style := shape.get("style"))), "").replace(" ", "")


def _size(drawing: Element) -> Size | None:
    if (extent := _first(drawing, "extent")) is not None:
        return Size(number(extent.get("cx")) / _EMUS, number(extent.get("cy")) / _EMUS)
    return css_size(_vml_style(drawing))


def is_hidden(drawing: Element) -> bool:
    return attribute(_first(drawing, "docPr"), "hidden") in ("1", "true") or "visibility:hidden" in _vml_style(drawing)


def is_floating(drawing: Element) -> bool:
    return find(drawing, "anchor") is not None or "position:absolute" in _vml_style(drawing)


def _is_behind_text(drawing: Element) -> bool:
    return attribute(find(drawing, "anchor"), "behindDoc") in ("1", "true") or "z-index:-" in _vml_style(drawing)


def picture(image: Element, drawing: Element, part: Part) -> Picture:
    """Of a `blip` or an `imagedata` in that drawing."""
    sides = "left", "top", "right", "bottom"
    if name_of(image) == "blip":
        cut = find(image.getparent(), "srcRect")
        crop = [_share(attribute(cut, side[0]), 100_000) for side in sides]
    else:
        crop = [_share(image.get("crop" + side), 1) for side in sides]
    return Picture(part.loader(attribute(image, "embed") or attribute(image, "id")), _size(drawing), tuple(crop))


def _share(text: str | None, whole: int) -> float:
    """A quarter is `25%`, `16384f`, or a plain number out of `whole`."""
    found = re.fullmatch(r"(\d*\.?\d{1,9})([%f]?)", text or "")
    return float(found[1]) / {"%": 100, "f": 65536, "": whole}[found[2]] if found else 0


def embedded_object(drawing: Element, part: Part) -> Piece | None:
    """The workbook, document or other object that a drawing stands for, if it does."""
    holder = next(drawing.iterchildren("{*}OLEObject", "{*}objectEmbed", "{*}objectLink"), None)
    if holder is None:
        return None
    aspect = attribute(holder, "DrawAspect") or attribute(holder, "drawAspect") or ""
    if aspect.lower() == "icon" or holder.get("ProgID") == "Package":
        return Unread("以图标嵌入的附件没有读取。请在 Word 里打开它，另存后单独读取")
    image = _first(drawing, "imagedata", "blip")
    preview = None if image is None else picture(image, drawing, part)
    return Embedded(part.loader(attribute(holder, "id")), is_object=True, preview=preview)


def fill(shape: Element) -> str | None:
    """The colour of a `wsp` or of a VML shape, or None if it is transparent."""
    if name_of(shape) != "wsp":
        if shape.get("filled") in ("f", "false") or attribute(find(shape, "fill"), "on") in ("f", "false"):
            return None
        is_plain = not any(attribute(find(shape, "fill"), name) for name in ("type", "opacity"))
        colour = shape.get("fillcolor", "white").partition(" ")[0].lower()
        return WHITE if is_plain and colour in ("white", "window", "#fff", "#ffffff") else UNKNOWN
    properties = find(shape, "spPr")
    if (solid := find(properties, "solidFill")) is not None:
        return WHITE if _is_white(solid) else UNKNOWN
    is_filled = any(find(properties, kind) is not None for kind in ("gradFill", "blipFill", "pattFill", "grpFill"))
    is_styled = find(shape, "style") is not None and find(properties, "noFill") is None
    return UNKNOWN if is_filled or is_styled else None


def _is_white(solid: Element) -> bool:
    """A colour with children is shaded or translucent."""
    values = [colour.get("val", "") for colour in solid if len(colour) == 0]
    return any(value in ("bg1", "lt1", "white", "window") or blends_in(value, WHITE) for value in values)


def fill_around(text_box: Element) -> str | None:
    shape = next(text_box.iterancestors("{*}wsp", *_VML_SHAPES), None)
    return None if shape is None else fill(shape)


def _has_outline(shape: Element) -> bool:
    if name_of(shape) != "wsp":
        return shape.get("stroked") not in ("f", "false") and not shape.get("strokecolor", "").startswith("white")
    line = find(shape, "spPr", "ln")
    if (solid := find(line, "solidFill")) is not None:
        return not _is_white(solid)
    return find(line, "noFill") is None and find(shape, "style") is not None


def may_cover(drawing: Element, own_text: str, paragraph_text: str) -> bool:
    """Whether a white shape floats over its paragraph like correction tape: bare, or with a figure over a figure."""
    shape = _first(drawing, "wsp", "shape", "rect")
    is_over_text = find(drawing, "anchor", "wrapNone") is not None or (
        "position:absolute" in _vml_style(drawing) and _first(drawing, "wrap") is None
    )
    if shape is None or not is_over_text or _is_behind_text(drawing) or fill(shape) != WHITE:
        return False
    if own_text.strip():
        return bool(_FIGURE.search(own_text) and _FIGURE.search(paragraph_text))
    is_art = _first(drawing, "imagedata", "textpath") is not None
    return bool(paragraph_text.strip()) and not is_art and not _has_outline(shape)


def starts_page(element: Element) -> bool:
    """Whether a page break is known to lie in it."""
    breaks = element.iter("{*}br", "{*}lastRenderedPageBreak", "{*}pageBreakBefore")
    return any(attribute(mark, "type") == "page" if name_of(mark) == "br" else True for mark in breaks)


class Backdrops:
    """Finds the pictures and coloured shapes on which white print may be seen, as on a cover."""

    def __init__(self) -> None:
        self._found: dict[tuple[Element, bool], bool] = {}
        self._blocks: dict[Element, tuple[bool, list[bool]]] = {}

    def under(self, run: Element) -> bool:
        """Whether one floats on the run's page: behind the text or, for a text box, anywhere."""
        *inner, block = run, *run.iterancestors("{*}p", "{*}tbl", "{*}txbxContent")
        is_boxed = any(name_of(element) == "txbxContent" for element in inner)
        if (block, is_boxed) not in self._found:
            self._found[block, is_boxed] = any(is_behind or is_boxed for is_behind in self._on_page_of(block))
        return self._found[block, is_boxed]

    def _on_page_of(self, block: Element) -> list[bool]:
        """For each backdrop, whether it lies behind the text."""
        found = list(self._survey(block)[1])
        for preceding in True, False:
            for sibling in islice(block.itersiblings(preceding=preceding), _BLOCKS_ON_A_PAGE):
                is_last, backdrops = self._survey(sibling)
                found += backdrops
                if is_last:
                    break
        return found

    def _survey(self, block: Element) -> tuple[bool, list[bool]]:
        if block not in self._blocks:
            drawings = filter(_is_backdrop, block.iter("{*}drawing", "{*}pict"))
            self._blocks[block] = starts_page(block), [_is_behind_text(drawing) for drawing in drawings]
        return self._blocks[block]


def _is_backdrop(drawing: Element) -> bool:
    size = _size(drawing)
    if not is_floating(drawing) or (size and size.is_emblem):
        return False
    shapes = drawing.iter("{*}wsp", *_VML_SHAPES)
    return _first(drawing, "blip", "imagedata") is not None or any(fill(shape) == UNKNOWN for shape in shapes)
