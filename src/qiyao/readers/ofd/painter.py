"""Paint an OFD page's objects, in their order, on a PDF page."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lxml.etree import QName

from qiyao.readers import limits
from qiyao.readers.garbage import is_garbage, is_garbled_font
from qiyao.readers.ofd.book import Page, numbers
from qiyao.readers.ofd.canvas import TEXT_FONT, Canvas, operands
from qiyao.readers.ofd.letters import Letter, letters_of, set_letters
from qiyao.readers.ofd.shapes import clips, outline, placing, transform
from qiyao.readers.ofd.styles import Style
from qiyao.readers.package import Element
from qiyao.readers.symbols import SYMBOLS, as_shown

_POINTS = 72 / 25.4  # in a millimetre
_MEANINGLESS = re.compile(r"[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")  # controls and private use
_RARE = "〓"  # the printer's sign for a character that the font lacks
_MOST_RARE = 2  # on a page: a name may hold a character that Unicode lacks
_WIDEST_CODE = 35  # millimetres: a QR code or a logo
_GARBLED = "的文字是乱码，请用 OFD 阅读器导出为 PDF 后再试"
_BAD_PICTURE = "有图片已损坏或格式不支持，没有读取"


class _Text(NamedTuple):
    """A text object, and the place that is kept for it among the canvas's operators."""

    element: Element
    letters: list[Letter]
    slot: int


def paint_page(page: Page) -> tuple[bytes, list[str]]:
    """A PDF file, and what could not be painted."""
    painter = _Painter(page)
    for layer in page.layers:
        painter.paint(layer, Style(), 0)
    painter.set_texts()
    return painter.canvas.to_pdf(), painter.problems


class _Painter:
    def __init__(self, page: Page) -> None:
        left, top, width, height = page.box
        self.canvas = Canvas(width * _POINTS, height * _POINTS)
        self.problems: list[str] = []
        self._page = page
        self._operators = self.canvas.operators
        self._operators.append(f"{operands(_POINTS, 0, 0, -_POINTS, -left * _POINTS, (top + height) * _POINTS)} cm")
        self._texts: dict[str | None, list[_Text]] = defaultdict(list)
        self._pictures: dict[str | None, str | None] = {}
        self._objects = self._pixels = 0

    def paint(self, element: Element, around: Style, depth: int) -> None:
        """An object, or a layer or block with all that it holds. `depth` counts the composite objects around it."""
        self._objects += 1
        limits.PAGE_OBJECTS.check(self._objects)
        limits.EMBEDDING_DEPTH.check(depth)
        if element.get("Visible") == "false":
            return
        style = around.within(element, self._page.resources)
        self._operators.append(f"q {clips(element)}")
        if element.get("Boundary") or element.get("CTM"):
            self._operators.append(transform(placing(element)))
        match QName(element).localname:
            case "TextObject":
                self._text(element, style)
            case "PathObject":
                self._path(element, style)
            case "ImageObject":
                self._picture(element, style)
            case "CompositeObject":
                for content in self._page.resources[element.get("ResourceID")].element.iterfind("{*}Content"):
                    self.paint(content, style, depth + 1)
            case "Page" | "Layer" | "PageBlock" | "Content" | "Appearance":
                for child in element.iterfind("*"):
                    self.paint(child, style, depth)
        self._operators.append("Q")

    def _path(self, path: Element, style: Style) -> None:
        fills = path.get("Fill") == "true" and style.fill is not None
        strokes = path.get("Stroke") != "false"
        if fills or strokes:
            operator = "B" if fills and strokes else "f" if fills else "S"
            operator += "*" if fills and path.get("Rule") == "Even-Odd" else ""
            self._operators.append(f"{style.operators(self.canvas)} {outline(path)} {operator}")

    def _picture(self, image: Element, style: Style) -> None:
        """A picture fills the unit square, with its first row at the top."""
        key = image.get("ResourceID")
        if key not in self._pictures:
            self._pictures[key] = self._add_picture(key)
        *_, width, height = numbers(image.get("Boundary"))
        if name := self._pictures[key]:
            size = "" if image.get("CTM") else f"{operands(width, 0, 0, height, 0, 0)} cm"
            self._operators.append(f"{style.operators(self.canvas)} {size} 1 0 0 -1 0 1 cm {name} Do")
        elif max(width, height) > _WIDEST_CODE:
            self.problems.append(_BAD_PICTURE)

    def _add_picture(self, key: str | None) -> str | None:
        from qiyao.readers.scans.images import decoded

        data = self._file(key)
        picture = decoded(data) if data and self._pixels <= limits.PIXELS.most else None
        self._pixels += picture.width * picture.height if picture else 0
        return self.canvas.add_picture(picture) if picture else None

    def _file(self, key: str | None) -> bytes | None:
        resource = self._page.resources.get(key)
        file = resource.file if resource else None
        return self._page.package.read(file) if file and file in self._page.package else None

    def _text(self, text: Element, style: Style) -> None:
        """Its letters are set later, when all of the page's text in its font can be judged."""
        fills, strokes = text.get("Fill") != "false", text.get("Stroke") == "true"
        if fills or strokes:
            self._operators.append(f"{style.operators(self.canvas)} BT {0 if fills else 1} Tr")
            self._texts[text.get("Font")].append(_Text(text, letters_of(text), len(self._operators)))
            self._operators += "", "ET"

    def set_texts(self) -> None:
        texts = [text for key in self._texts for text in self._set_in_font(key)]
        lost = sum(letter.character == _RARE and letter.glyph is None for text in texts for letter in text.letters)
        if lost > _MOST_RARE or is_garbage(_words(texts)):
            self.problems.append(_GARBLED)

    def _set_in_font(self, key: str | None) -> list[_Text]:
        """Characters whose codes mean nothing are drawn by their glyphs, so that OCR can read them."""
        resource = self._page.resources.get(key)
        name = resource.element.get("FontName", "") if resource else ""
        texts = [text._replace(letters=list(_as_shown(text.letters, name))) for text in self._texts[key]]
        is_embedded = bool(resource and resource.file and resource.file in self._page.package)
        is_garbled = is_embedded and (is_garbage(words := _words(texts)) or is_garbled_font(words))
        for text in texts:
            text.letters[:] = [_as_drawn(letter, is_embedded, is_garbled) for letter in text.letters]
        glyphs = {letter.glyph for text in texts for letter in text.letters if letter.glyph is not None}
        font = self.canvas.add_font(self._file(key) or b"", glyphs) if glyphs else TEXT_FONT
        for element, letters, slot in texts:
            self._operators[slot] = " ".join(set_letters(element, letters, font))
        return texts


def _words(texts: list[_Text]) -> str:
    """The meaningful characters. A watermark that is repeated all over the page counts once."""
    distinct = dict.fromkeys("".join(letter.character for letter in text.letters) for text in texts)
    return _MEANINGLESS.sub("", "".join(distinct)).replace(_RARE, "")


def _as_shown(letters: list[Letter], font_name: str) -> Iterator[Letter]:
    for letter in letters:
        character = as_shown(letter.character, font_name).translate(SYMBOLS)
        yield letter._replace(character=" " if character.isspace() and character != "\u3000" else character)


def _as_drawn(letter: Letter, is_embedded: bool, is_garbled: bool) -> Letter:
    """A letter keeps its glyph only if its character means nothing and the font is at hand."""
    glyph = letter.glyph if is_embedded else None
    if _MEANINGLESS.match(letter.character) or (is_garbled and glyph is not None):
        return letter._replace(character=_RARE, glyph=glyph)
    return letter if letter.glyph is None else letter._replace(glyph=None)
