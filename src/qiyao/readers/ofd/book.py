"""The parts of one document in an OFD file: its pages, their annotations, and the resources that they share."""

import re
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from qiyao.readers.package import Element, Package, beside

_A4 = "0 0 210 297"
_LONGEST_SIDE = 5000  # millimetres
_NUMBER = re.compile(r"-?\d*\.?\d+(?:[eE][-+]?\d+)?")
_RESOURCES = "{*}Font", "{*}MultiMedia", "{*}DrawParam", "{*}CompositeGraphicUnit", "{*}VectorG"
_DEPTHS = {"Background": 0, "Body": 1, "Foreground": 2}


def numbers(text: str | None) -> list[float]:
    return [float(number) for number in _NUMBER.findall(text or "")]


class Resource(NamedTuple):
    element: Element
    file: str | None
    """The part that holds a font or a picture."""


class Page(NamedTuple):
    package: Package
    box: list[float]
    """Left, top, width and height, in millimetres."""
    layers: list[Element]
    """Layers and the appearances of annotations, from the bottom up."""
    resources: Mapping[str | None, Resource]


class Book:
    def __init__(self, package: Package, part: str) -> None:
        self._package, self._part = package, part
        root = package.xml(part)
        self.pages = root.findall("{*}Pages/{*}Page")
        self._box = root.findtext(".//{*}PhysicalBox") or _A4
        self._templates = {template.get("ID"): template for template in root.iter("{*}TemplatePage")}
        self._resources = dict(self._listed(part, root.iter("{*}DocumentRes", "{*}PublicRes")))
        self._annotations: dict[str | None, list[str]] = {}
        if (location := root.findtext("{*}Annotations")) and (index := beside(part, location)) in package:
            for page in package.xml(index).iterfind("{*}Page"):
                files = self._annotations.setdefault(page.get("PageID"), [])
                files += [beside(index, file.text or "") for file in page.iterfind("{*}FileLoc")]

    def page(self, entry: Element) -> Page:
        content, resources = self._content(entry)
        behind: list[Element] = []
        in_front: list[Element] = []
        for use in content.iterfind("{*}Template"):
            template = self._templates[use.get("TemplateID")]
            template_content, template_resources = self._content(template)
            chosen = in_front if use.get("ZOrder", template.get("ZOrder")) == "Foreground" else behind
            chosen += _layers(template_content)
            resources |= template_resources
        highlights, notes = self._appearances(entry)
        box = numbers(content.findtext("{*}Area/{*}PhysicalBox") or self._box)
        if len(box) != 4 or not all(0 < side < _LONGEST_SIDE for side in box[2:]):
            box = numbers(_A4)
        painted = [*behind, *highlights, *_layers(content), *in_front, *notes]
        return Page(self._package, box, painted, ChainMap(resources, self._resources))

    def _content(self, entry: Element) -> tuple[Element, dict[str | None, Resource]]:
        part = beside(self._part, entry.get("BaseLoc", ""))
        content = self._package.xml(part)
        return content, dict(self._listed(part, content.iterfind("{*}PageRes")))

    def _listed(self, part: str, links: Iterable[Element]) -> Iterator[tuple[str | None, Resource]]:
        for link in links:
            if (path := beside(part, link.text or "")) not in self._package:
                continue
            listing = self._package.xml(path)
            folder = beside(path, listing.get("BaseLoc", ".")) + "/"
            for element in listing.iter(*_RESOURCES):
                name = element.findtext("{*}MediaFile") or element.findtext("{*}FontFile")
                yield element.get("ID"), Resource(element, beside(folder, name) if name else None)

    def _appearances(self, entry: Element) -> tuple[list[Element], list[Element]]:
        """Of highlights, which a viewer blends in so that they hide nothing, and of the annotations that lie on top."""
        highlights: list[Element] = []
        notes: list[Element] = []
        for file in self._annotations.get(entry.get("ID"), []):
            for annotation in self._package.xml(file).iterfind("{*}Annot"):
                if annotation.get("Visible") != "false" and annotation.get("Type") not in ("Link", "Watermark"):
                    chosen = highlights if annotation.get("Type") == "Highlight" else notes
                    chosen += annotation.findall("{*}Appearance")
        return highlights, notes


def _layers(content: Element) -> list[Element]:
    """A page's layers from the bottom up."""
    layers = list(content.iter("{*}Layer")) or [content]
    return sorted(layers, key=lambda layer: _DEPTHS.get(layer.get("Type", ""), 1))
