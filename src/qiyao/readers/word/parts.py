"""The parts of a .docx, and the links between them."""

from collections.abc import Callable
from functools import cached_property, partial
from urllib.parse import unquote

from qiyao.readers.package import Element, Package, beside


class Part:
    """The one without a name is the package itself."""

    def __init__(self, package: Package, name: str = "") -> None:
        self._package, self.name = package, name

    @cached_property
    def root(self) -> Element:
        return self._package.xml(self.name)

    def linked(self, key: str | None) -> "Part | None":
        """The part that a relationship id stands for. None if it is missing, or outside the package."""
        return self._links[key][1] if key in self._links else None

    def loader(self, key: str | None) -> Callable[[], bytes] | None:
        part = self.linked(key)
        return partial(self._package.read, part.name) if part else None

    def first(self, kind: str) -> "Part | None":
        """The linked part of a kind, such as `styles`."""
        return next((part for own, part in self._links.values() if own == kind), None)

    def root_of(self, kind: str) -> Element | None:
        part = self.first(kind)
        return part.root if part else None

    @cached_property
    def _links(self) -> "dict[str | None, tuple[str, Part]]":
        listing = beside(self.name, f"_rels/{self.name.rpartition('/')[2]}.rels")
        links = {}
        for link in self._package.xml(listing).iterchildren("{*}Relationship") if listing in self._package else ():
            target = beside(self.name, link.get("Target", ""))
            name = next((name for name in (target, unquote(target)) if name in self._package), None)
            if name and link.get("TargetMode") != "External":
                links[link.get("Id")] = link.get("Type", "").rpartition("/")[2], Part(self._package, name)
        return links
