"""A .docx as Word shows it with every tracked change accepted."""

import re
from collections.abc import Iterator

from qiyao.document import Document
from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.limits import UNSUPPORTED
from qiyao.readers.package import Element, Package, beside
from qiyao.readers.progress import Progress
from qiyao.readers.symbols import SYMBOLS
from qiyao.readers.word.markup import attribute, find, is_on, name_of, setting
from qiyao.readers.word.numbering import Numbering

_UNSEEN = {"del", "moveFrom", "Fallback", "instrText", "rt", "pPr", "rPr", "sdtPr", "tblPr", "trPr", "tcPr", "sectPr"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PAGE_NUMBER = re.compile(r"[\s\d第共页頁/,，—–-]*")
_FEW_CHARACTERS = 200  # a file with less text than this, and with pictures, is a scan pasted into Word
_PAGE_PICTURE_BYTES = 30_000


def read_docx(package: Package, progress: Progress) -> Document:
    main = next(_linked(package, "", "officeDocument"), "word/document.xml")
    root = package.xml(main)
    if name_of(root) != "document":
        raise UnreadableError(UNSUPPORTED)

    def parts(kind: str) -> Iterator[Element]:
        return map(package.xml, _linked(package, main, kind))

    reader = _Reader(Numbering(next(parts("numbering"), None), next(parts("styles"), None)))

    def margin(*kinds: str) -> list[str]:
        lines = (line for kind in kinds for part in parts(kind) for line in reader.text(part).split("\n"))
        return [line + "\n" for line in dict.fromkeys(lines) if not _PAGE_NUMBER.fullmatch(line)]

    body = reader.text(root)
    text = "".join([*margin("header"), body, *margin("footnotes", "endnotes", "footer")]).translate(SYMBOLS)
    if len("".join(text.split())) < _FEW_CHARACTERS and (pictures := _page_pictures(package, main, root)):
        from qiyao.readers.scans.images import read_images

        scan = read_images(pictures, progress)
        return Document(text + scan.text, scan.glyphs_after(len(text)), scan.problems)
    embedded = find(root, "body", "altChunk") is not None
    problems = ("文档里嵌入了其他文件，这部分没有读取。请用 Word 打开后另存",) if embedded else ()
    revisions = root.iter("{*}ins", "{*}del", "{*}moveFrom", "{*}moveTo")
    return Document(text, problems=problems, has_revisions=next(revisions, None) is not None)


def _links(package: Package, part: str, kind: str) -> dict[str | None, str]:
    listing = beside(part, f"_rels/{part.rpartition('/')[2]}.rels")
    links = package.xml(listing).iterchildren() if listing in package else ()
    targets = {
        link.get("Id"): beside(part, link.get("Target", ""))
        for link in links
        if link.get("Type", "").endswith(f"/{kind}")
    }
    return {key: target for key, target in targets.items() if target in package}


def _linked(package: Package, part: str, kind: str) -> Iterator[str]:
    return iter(sorted(_links(package, part, kind).values()))


def _page_pictures(package: Package, main: str, root: Element) -> list[bytes]:
    images = _links(package, main, "image")
    shown = (
        attribute(picture, "embed") or attribute(picture, "id") for picture in root.iter("{*}blip", "{*}imagedata")
    )
    pictures = (package.read(images[key]) for key in dict.fromkeys(shown) if key in images)
    return [picture for picture in pictures if len(picture) > _PAGE_PICTURE_BYTES]


class _Reader:
    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering
        self._text_boxes: list[str] = []
        self._length = 0

    def text(self, parent: Element) -> str:
        return "".join([self._piece(name, child) for child in parent if (name := name_of(child)) not in _UNSEEN])

    def _piece(self, name: str, element: Element) -> str:
        match name:
            case "t":
                self._length += len(element.text or "")
                limits.CHARACTERS.check(self._length)
                return element.text or ""
            case "r" if is_on(element, "rPr", "vanish"):
                return ""
            case "p":
                return self._paragraph(element)
            case "tr":
                return "" if find(element, "trPr", "del") is not None else self.text(element).removesuffix("\t") + "\n"
            case "tc":
                return self.text(element).strip("\n") + "\t"
            case "txbxContent":
                outer, self._text_boxes = self._text_boxes, []
                self._text_boxes = [*outer, self.text(element)]
                return ""
            case "sdt" if is_on(element, "sdtPr", "showingPlcHdr"):  # the prompt of a control that nobody filled in
                return re.sub(r"[^\t\n]+", "____", self.text(element))
            case _:
                return _CHARACTERS.get(name) or _symbol(name, element) or self.text(element)

    def _paragraph(self, paragraph: Element) -> str:
        properties = find(paragraph, "pPr")
        joins_next = any(find(properties, "rPr", change) is not None for change in ("del", "moveFrom"))
        label = "" if joins_next else self._numbering.next_label(properties)
        text = label + self.text(paragraph) + "\n" * (not joins_next)
        text_boxes, self._text_boxes = self._text_boxes, []
        return text + "".join(text_boxes)


def _symbol(name: str, element: Element) -> str:
    if name == "checkBox":
        return "☑" if is_on(element, "default" if find(element, "checked") is None else "checked") else "□"
    if name == "ddList":
        entries = [attribute(entry) or "" for entry in element.iterchildren("{*}listEntry")]
        return dict(zip(map(str, range(len(entries))), entries, strict=True)).get(setting(element, "result") or "0", "")
    if name == "sym" and re.fullmatch(r"(?:F0|00)?[0-9A-F]{2}", code := (attribute(element, "char") or "").upper()):
        return chr(0xF000 + int(code[-2:], 16))
    return ""
