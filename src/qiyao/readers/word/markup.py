"""WordprocessingML, read without regard to its namespace, which strict and transitional files spell differently."""

from functools import lru_cache

from qiyao.readers.package import Element


@lru_cache(maxsize=2048)
def _without_namespace(name: object) -> str:
    return str(name).rpartition("}")[2]  # an entity's tag is a function


def name_of(element: Element) -> str:
    return _without_namespace(element.tag)  # type: ignore[arg-type]


def attribute(element: Element | None, name: str = "val") -> str | None:
    for key, value in () if element is None else element.items():
        if _without_namespace(key) == name:
            return value
    return None


def find(element: Element | None, *path: str) -> Element | None:
    for name in path:
        element = None if element is None else next(element.iterchildren("{*}" + name), None)
    return element


def children(element: Element | None) -> dict[str, Element]:
    """By name. Quicker than `find` where several are wanted."""
    return {} if element is None else {name_of(child): child for child in element}


def by_id(root: Element | None, tag: str, key: str) -> dict[str | None, Element]:
    """The children with that tag, by the value of that attribute."""
    return {} if root is None else {attribute(child, key): child for child in root.iterchildren("{*}" + tag)}


def setting(element: Element | None, *path: str) -> str | None:
    return attribute(find(element, *path))


def is_on(element: Element | None, *path: str) -> bool:
    found = find(element, *path)
    return found is not None and attribute(found) not in ("0", "false", "off")


def number(text: str | None, default: int = 0) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default
