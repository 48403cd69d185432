"""OFD (GB/T 33190), the national format for fixed pages. It measures in millimetres."""

import re
from collections.abc import Iterator
from itertools import islice, repeat

import numpy as np

from qiyao.document import Document
from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.garbage import is_garbage
from qiyao.readers.layout import Sheet, lay_out
from qiyao.readers.layout.sheet import Array, Rectangle, mapped
from qiyao.readers.package import Element, Package, beside
from qiyao.readers.progress import Progress

_POINTS = 72 / 25.4
_A4 = "0 0 210 297"
_THIN = 1.0
_SPARSE = 30  # characters: a page with fewer, and with a large picture, is a scan
_NUMBER = re.compile(r"-?\d*\.?\d+(?:[eE][-+]?\d+)?")


def read_ofd(package: Package, progress: Progress) -> Document:
    books = [_Book(package, (root.text or "").strip()) for root in package.xml("OFD.xml").iter("{*}DocRoot")]
    pages = [(book, page) for book in books for page in book.pages]
    limits.PAGES.check(len(pages))
    return lay_out(book.read_page(page, progress) for book, page in pages)


class _Book:
    def __init__(self, package: Package, part: str) -> None:
        self._package, self._part, root = package, part, package.xml(part)
        self.pages = [page.get("BaseLoc", "") for page in root.iterfind("{*}Pages/{*}Page")]
        self._area = root.findtext(".//{*}PhysicalBox") or _A4
        self._templates = {page.get("ID"): page.get("BaseLoc", "") for page in root.iter("{*}TemplatePage")}
        self._pictures = {}
        for listing in root.iter("{*}DocumentRes", "{*}PublicRes"):
            if (path := beside(part, listing.text or "")) in package:
                resources = package.xml(path)
                for media in resources.iter("{*}MultiMedia"):
                    folder = beside(path, resources.get("BaseLoc", ".")) + "/"
                    self._pictures[media.get("ID")] = beside(folder, media.findtext("{*}MediaFile") or "")

    def read_page(self, location: str, progress: Progress) -> Sheet | str:
        progress()
        try:
            page = self._package.xml(beside(self._part, location))
            templates = (self._templates[template.get("TemplateID")] for template in page.iter("{*}Template"))
            layers = [*(self._package.xml(beside(self._part, template)) for template in templates), page]
            return self._sheet(layers, *_numbers(page.findtext("{*}Area/{*}PhysicalBox") or self._area)[2:4])
        except (UnreadableError, KeyError, ValueError, TypeError, IndexError):
            return "已损坏，无法读取"

    def _sheet(self, layers: list[Element], width: float, height: float) -> Sheet | str:
        placed = [glyph for layer in layers for run in layer.iter("{*}TextObject") for glyph in _glyphs(run)]
        for picture in layers[-1].iter("{*}ImageObject") if len(placed) < _SPARSE else ():
            *_, across, down = _numbers(picture.get("Boundary"))
            if across * down > width * height / 2:
                from qiyao.readers.scans.images import read_frames

                return next(read_frames(self._package.read(self._pictures[picture.get("ResourceID")])))
        text = "".join(character for character, _ in placed)
        if is_garbage(text):
            return "的文字是乱码，请用 OFD 阅读器导出为 PDF 后再试"
        rules = [rule for layer in layers for path in layer.iter("{*}PathObject") for rule in _rules(path)]
        glyphs = np.array([(*box, 1) for _, box in placed], float).reshape(-1, 5)
        return Sheet(text, glyphs, width, height, rules, np.eye(2, 3) * _POINTS)


def _numbers(text: str | None) -> list[float]:
    return [float(number) for number in _NUMBER.findall(text or "")]


def _to_page(shape: Element) -> Array:
    a, b, c, d, e, f = _numbers(shape.get("CTM", "1 0 0 1 0 0"))
    left, top = _numbers(shape.get("Boundary"))[:2]
    return np.array([[a, c, e + left], [b, d, f + top]])


def _steps(deltas: str | None) -> Iterator[float]:
    """`g 3 4.2` is 4.2 three times."""
    for count, step in re.findall(r"(?:g\s+(\d+)\s+)?(\S+)", deltas or ""):
        yield from repeat(float(step), int(count or 1))


def _glyphs(text: Element) -> Iterator[tuple[str, Rectangle]]:
    (across, lean, left), (slope, down, top) = _to_page(text).tolist()
    if abs(slope) > 0.3 * abs(across):  # a slanting watermark
        return
    size, x, y = float(text.get("Size", "3.5")), 0.0, 0.0
    for code in text.iter("{*}TextCode"):
        x, y, characters = float(code.get("X", x)), float(code.get("Y", y)), code.text or ""
        rights, downs = (list(islice(_steps(code.get(key)), len(characters))) for key in ("DeltaX", "DeltaY"))
        for index, character in enumerate(characters):
            width = size * float(text.get("HScale", "1")) / (2 if character.isascii() else 1)
            step = rights[index] if index < len(rights) else width
            start, baseline = left + across * x + lean * y, top + slope * x + down * y
            end = start + across * (step if 0 < step < 1.5 * width else width)
            yield character, (start, baseline - 0.86 * size * down, end, baseline + 0.14 * size * down)
            x, y = x + step, y + (downs[index] if index < len(downs) else 0)


def _rules(path: Element) -> Iterator[Rectangle]:
    left, top, width, height = _numbers(path.get("Boundary"))
    outline = path.findtext("{*}AbbreviatedData") or ""
    if min(width, height) <= _THIN:
        yield left, top, left + width, top + height
    elif path.get("Stroke") != "false" and not re.search("[BQA]", outline):
        for stroke in re.split("[MS]", outline):
            points = mapped(np.reshape(_numbers(stroke), (-1, 2)), _to_page(path)).tolist()
            for (x0, y0), (x1, y1) in zip(points, points[1:] + points[:1] * ("C" in stroke), strict=False):
                if min(abs(x1 - x0), abs(y1 - y0)) <= _THIN:
                    yield min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
