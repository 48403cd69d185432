"""WordprocessingML, read without regard to its namespace, which strict and transitional files spell differently."""

from qiyao.readers.package import Element


def name_of(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element, name: str = "val") -> str | None:
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), None)


def find(element: Element | None, *path: str) -> Element | None:
    for name in path:
        element = None if element is None else next(element.iterchildren("{*}" + name), None)
    return element


def setting(element: Element | None, *path: str) -> str | None:
    found = find(element, *path)
    return None if found is None else attribute(found)


def is_on(element: Element | None, *path: str) -> bool:
    found = find(element, *path)
    return found is not None and attribute(found) not in ("0", "false", "off")


def number(text: str | None, default: int = 0) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 9 else default
