"""Word's two formats that are one XML file, flat XML and Word 2003 XML, packed again as a .docx."""

from base64 import b64decode
from io import BytesIO
from zipfile import ZipFile

from lxml import etree

from qiyao.errors import UnreadableError
from qiyao.readers.package import DAMAGED, Element, parse_xml
from qiyao.readers.word.markup import attribute, find, name_of

_NEW_NAMES = {  # of the elements of 2003
    "wordDocument": "document",
    "listDef": "abstractNum",
    "list": "num",
    "ilst": "abstractNumId",
    "listPr": "numPr",
    "ilfo": "numId",
    "listStyleLink": "numStyleLink",
    "vmerge": "vMerge",
    "hmerge": "hMerge",
}
_NUMBER_FORMATS = {
    "1": "upperRoman",
    "2": "lowerRoman",
    "3": "upperLetter",
    "4": "lowerLetter",
    "11": "japaneseCounting",
    "18": "decimalEnclosedCircle",
    "28": "decimalEnclosedCircleChinese",
    "30": "ideographTraditional",
    "37": "chineseCounting",
    "38": "chineseLegalSimplified",
    "39": "chineseCountingThousand",
    "255": "none",
}
_CHANGES = {"Word.Insertion": "ins", "Word.Deletion": "del"}


def as_docx(text: str) -> bytes:
    root = parse_xml(text.lstrip("\ufeff \t\r\n").encode(), is_whole_file=True)
    try:
        parts = _flat_parts(root) if name_of(root) == "package" else _Word2003(root).parts
    except ValueError as error:  # bad base64
        raise UnreadableError(DAMAGED) from error
    with ZipFile(packed := BytesIO(), "w") as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return packed.getvalue()


def _serialised(element: Element) -> bytes:
    return etree.tostring(element, encoding="utf-8", with_tail=False)


def _flat_parts(package: Element) -> dict[str, bytes]:
    parts = {}
    for part in package.iterchildren("{*}part"):
        name = attribute(part, "name") or "unnamed"
        if (binary := find(part, "binaryData")) is not None:
            parts[name] = b64decode(binary.text or "")
        elif (markup := find(part, "xmlData")) is not None and len(markup):
            parts[name] = _serialised(markup[0])
    return parts


class _Word2003:
    """It differs from a .docx in a few names, and in holding in place what a .docx keeps in other parts."""

    def __init__(self, root: Element) -> None:
        self.parts: dict[str, bytes] = {}
        self._links = etree.Element("Relationships")
        for element in list(root.iter(etree.Element)):
            _modernise(element)
        self._move_pictures(root)
        for margin in list(root.iter("{*}hdr", "{*}ftr")):
            kind = "header" if name_of(margin) == "hdr" else "footer"
            page = (attribute(margin, "type") or "odd").replace("odd", "default")
            _empty(margin, f"{kind}Reference", type=page, id=self._add(kind, _serialised(margin)))
        for kind in "footnote", "endnote":
            self._move_notes(root, kind)
        for name, kind in {"styles": "styles", "lists": "numbering", "docPr": "settings"}.items():
            if (part := find(root, name)) is not None:
                self._add(kind, _serialised(part))
        etree.strip_tags(root, "{*}sect", "{*}sub-section")
        self.parts |= {"word/document.xml": _serialised(root), "word/_rels/document.xml.rels": _serialised(self._links)}

    def _add(self, kind: str, content: bytes) -> str:
        """Returns the relationship id of the new part."""
        key = f"{kind}{len(self.parts)}"
        self.parts[f"word/{key}"] = content
        etree.SubElement(self._links, "Relationship", Id=key, Type=kind, Target=key)
        return key

    def _move_pictures(self, root: Element) -> None:
        keys = {}
        for data in list(root.iter("{*}binData")):
            keys[attribute(data, "name")] = self._add("image", b64decode(data.text or ""))
            data.clear()
        for image in root.iter("{*}imagedata"):
            image.set("id", keys.get(image.get("src"), ""))

    def _move_notes(self, root: Element, kind: str) -> None:
        notes = etree.Element(f"{kind}s")
        for key, note in enumerate(root.findall(f"{{*}}body//{{*}}r/{{*}}{kind}")):
            etree.SubElement(notes, kind, id=str(key)).extend(note)
            _empty(note, f"{kind}Reference", id=str(key))
        self._add(f"{kind}s", _serialised(notes))


def _empty(element: Element, tag: str, **attributes: str) -> None:
    element.clear()
    element.tag = tag
    element.attrib.update(attributes)


def _modernise(element: Element) -> None:
    name = name_of(element)
    if name == "annotation":  # a tracked change, a comment or a bookmark
        if change := _CHANGES.get(attribute(element, "type") or ""):
            element.tag = change
        else:
            element.clear()
    elif name == "nfc":
        _empty(element, "numFmt", val=_NUMBER_FORMATS.get(attribute(element) or "", "decimal"))
    elif name in _NEW_NAMES:
        element.tag = _NEW_NAMES[name]
        for old, new in ("listDefId", "abstractNumId"), ("ilfo", "numId"):
            if value := attribute(element, old):
                element.set(new, value)
