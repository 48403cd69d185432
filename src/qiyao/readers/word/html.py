"""HTML, which business systems export under the name .doc. Nothing that it links to is opened."""

import re
from base64 import b64decode
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from cssselect2 import ElementWrapper
from lxml import etree

from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.package import DAMAGED, Element
from qiyao.readers.word.css import Declarations, Look, StyleSheet, is_left_out
from qiyao.readers.word.drawings import css_size
from qiyao.readers.word.html_lines import Lines
from qiyao.readers.word.markup import number
from qiyao.readers.word.numbering import spell_number
from qiyao.readers.word.pieces import Embedded, Grid, GridCell, Picture, Piece, Revision, Unread

Enclosed = Callable[[str], bytes | None]
"""Gives the file at an address, if it came in the same archive as the page."""

_UNSEEN = {"title", "style", "script", "template", "xml", "rt", "rp", "meta", "link"}
_BLOCKS = {
    *("p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "blockquote", "address", "center", "hr", "form"),
    *("ul", "ol", "li", "dl", "dt", "dd", "caption", "section", "article", "header", "footer", "main", "figure"),
    *("tr", "fieldset", "legend", "figcaption", "aside"),
}
_LIST_STYLES = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
# Some parsers stop at the first end tag, though systems join several pages; and they show Word's conditions as text.
_NOT_FOR_THE_PARSER = re.compile(r"</(?:body|html)\s*>|<!\[(?:if [^]<>]*|endif)\]>|<\?xml[^<>]*>", re.IGNORECASE)
_MOST_COLUMNS = 1000


def read_html(text: str, enclosed: Enclosed = lambda _: None, only_id: str | None = None) -> list[Piece]:
    """The whole page, or the one element with that id."""
    limits.MARKUP_TAGS.check(text.count("<"))
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(_NOT_FOR_THE_PARSER.sub("", text.lstrip("\ufeff")).encode() or b" ", parser)
    if root is None:
        return []
    if parser.error_log.filter_from_fatals():
        raise UnreadableError(DAMAGED)
    page, lines = _Page(StyleSheet(root), enclosed), Lines()
    top = ElementWrapper.from_html_root(root)
    for node in [top] if only_id is None else (node for node in top.iter_subtree() if node.id == only_id):
        page.read(node, Look(), lines)
    lines.end_line()
    if re.search("<html", text, re.IGNORECASE) and not re.search("</(?:body|html)", text, re.IGNORECASE):
        is_cut = not text.rstrip().endswith(">") or text.lower().count("<table") > text.lower().count("</table")
        return [*lines.pieces, Unread("文件中断了，后面的内容缺失。请重新获取")] if is_cut else lines.pieces
    return lines.pieces


class _Page:
    def __init__(self, styles: StyleSheet, enclosed: Enclosed) -> None:
        self._styles, self._enclosed = styles, enclosed
        self._list_counts: dict[Element, int] = {}
        self._length = 0  # a cell counts as a character, its tab

    def read(self, node: Any, around: Look, lines: Lines) -> None:
        """`node` is an `ElementWrapper`."""
        element = node.etree_element
        style = self._styles.style_of(node)
        if element.tag in _UNSEEN or is_left_out(style):
            return
        self._count(len((element.text or "").strip()) + len((element.tail or "").strip()))
        look = around.within(element.tag, style)
        is_block = style.get("display") == "block" or (
            element.tag in _BLOCKS and "inline" not in style.get("display", "")
        )
        if is_block:
            lines.end_line()
        if not self._read_special(node, style, look, lines):
            lines.add_text(element.text, look)
            for child in node.iter_children():
                self.read(child, look, lines)
                lines.add_text(child.etree_element.tail, look)
        if is_block:
            lines.end_line()

    def _count(self, characters: int) -> None:
        self._length += characters
        limits.CHARACTERS.check(self._length)

    def _read_special(self, node: Any, style: Declarations, look: Look, lines: Lines) -> bool:
        """Adds what an element shows beside its content. Returns whether that is all that it shows."""
        element = node.etree_element
        match element.tag:
            case "table":
                self._table(node, look, lines)
                return True
            case "input" | "select":
                lines.add_text(_control(element), look)
                return True
            case "span" if "mso-tab-count" in style:
                lines.add("\t")
                return True
            case "br":
                lines.end_line(even_if_empty=True)
            case "img" | "v:imagedata" if not look.is_invisible:
                lines.add(self._picture(element))
            case "iframe" | "frame" | "embed":
                lines.add(Embedded(self._loader(element.get("src", ""))))
            case "li" if style.get("list-style-type", style.get("list-style")) != "none":
                lines.label = self._label(element)
            case "ins" | "del":
                lines.pieces.append(Revision())
        return False

    def _label(self, item: Element) -> str:
        listing = item.getparent()
        if listing is None or listing.tag != "ol":
            return ""
        following = self._list_counts.get(listing, number(listing.get("start"), 1) - 1) + 1
        self._list_counts[listing] = number(item.get("value"), following)
        return spell_number(self._list_counts[listing], _LIST_STYLES.get(listing.get("type", ""), "")) + ". "

    def _loader(self, address: str) -> Callable[[], bytes] | None:
        if address.startswith("data:") and ";base64," in address:
            return partial(_from_base64, address.partition(";base64,")[2])
        data = self._enclosed(address)
        return None if data is None else lambda: data

    def _picture(self, image: Element) -> Picture:
        shape = image if image.tag == "img" else next(image.iterancestors(), image)
        size = css_size(shape.get("style", "")) or css_size(f"width:{shape.get('width')};height:{shape.get('height')}")
        return Picture(self._loader(image.get("src", "")), size)

    def _table(self, table: Any, look: Look, lines: Lines) -> None:
        """What stands in a table outside its cells, such as a caption, is shown above it."""
        lines.end_line()
        lines.add_text(table.etree_element.text, look)
        merged: dict[int, tuple[int, int]] = {}  # by column: the last row of a cell above, and its columns
        rows = []
        for index, (row, row_look) in enumerate(self._members(table, ("tr",), look, lines)):
            cells: list[GridCell] = []
            for cell, cell_look in self._members(row, ("td", "th"), row_look, lines):
                column = _skip_merged(cells, merged, index)
                element, content = cell.etree_element, Lines()
                self.read(cell, cell_look, content)
                cells.append(GridCell(content.pieces, column, min(number(element.get("colspan")) or 1, _MOST_COLUMNS)))
                merged[column] = index + number(element.get("rowspan"), 1) - 1, cells[-1].columns
            _skip_merged(cells, merged, index)
            self._count(len(cells))
            rows.append(cells)
        lines.end_line()
        lines.add(Grid(rows))

    def _members(self, parent: Any, tags: tuple[str, ...], look: Look, outside: Lines) -> Iterator[tuple[Any, Look]]:
        """The shown rows of a table or cells of a row, with their looks."""
        for child in parent.iter_children():
            element = child.etree_element
            style = self._styles.style_of(child)
            if element.tag in tags and not is_left_out(style):
                yield child, look.within(element.tag, style)
            elif element.tag == "table" or next(element.iter(*tags), None) is None:
                self.read(child, look, outside)
            elif not is_left_out(style):
                yield from self._members(child, tags, look.within(element.tag, style), outside)
            outside.add_text(element.tail, look)


def _skip_merged(cells: list[GridCell], merged: dict[int, tuple[int, int]], row: int) -> int:
    """Adds an empty cell for each that reaches down from above. Returns the next free column."""
    column = cells[-1].column + cells[-1].columns if cells else 0
    while column in merged and merged[column][0] >= row:
        cells.append(GridCell([], column, merged[column][1]))
        column += merged[column][1]
    return column


def _control(element: Element) -> str:
    """What a form's input or list shows."""
    if element.tag == "select":
        options = list(element.iter("option"))
        chosen = [option for option in options if option.get("selected") is not None] or options
        return (chosen[0].text or "") if chosen else ""
    kind = element.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        return "□" if element.get("checked") is None else "☑"
    return "" if kind in ("hidden", "password", "button", "submit", "reset") else element.get("value", "")


def _from_base64(text: str) -> bytes:
    try:
        return b64decode(text + "==")
    except ValueError as error:
        raise UnreadableError(DAMAGED) from error
