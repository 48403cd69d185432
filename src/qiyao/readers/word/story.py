"""The paragraphs and tables of one part of a .docx, as Word shows them with every tracked change accepted."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from qiyao.readers import limits
from qiyao.readers.package import Element
from qiyao.readers.symbols import as_shown
from qiyao.readers.word import drawings
from qiyao.readers.word.colours import BLACK, WHITE, blends_in
from qiyao.readers.word.markup import attribute, children, find, is_on, name_of, number, setting
from qiyao.readers.word.numbering import Numbering
from qiyao.readers.word.parts import Part
from qiyao.readers.word.pieces import Embedded, Grid, GridCell, Piece, Unread, erased, typed_text
from qiyao.readers.word.styles import Format, Styles, TableStyle, is_illegible, layered, run_format, shade

_UNSEEN = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr", "tcPr", "sectPr"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


class _Place(NamedTuple):
    """What a run inherits from the table, paragraph or text box around it."""

    format: Format
    background: str | None = None
    """None for the bare page."""


class Story:
    """The body, a header, a footer or the notes."""

    def __init__(self, part: Part, styles: Styles, numbering: Numbering, paper: str = WHITE) -> None:
        self._part, self._styles, self._numbering, self._paper = part, styles, numbering, paper
        self._backdrops = drawings.Backdrops()
        self._floating: list[tuple[Element, list[Piece]]] = []  # each drawing is read after its paragraph
        self._open_fields: list[bool] = []  # whether each is still in its code, which Word does not show
        self._length = 0
        self.notes: list[tuple[str, str | None]] = []
        """The kind and id of each footnote and endnote to which visible text refers."""

    def read(self, parent: Element) -> list[Piece]:
        return self._content(parent, _Place({})) + self._take_floating("")

    def _content(self, parent: Element, place: _Place) -> list[Piece]:
        pieces: list[Piece] = []
        for child in parent:
            name = name_of(child)
            if name == "r":
                pieces += self._run(child, place)
            elif name not in _UNSEEN:
                pieces += self._block(name, child, place)
        return pieces

    def _block(self, name: str, element: Element, place: _Place) -> list[Piece]:
        match name:
            case "p":
                return self._paragraph(element, place)
            case "tbl":
                return [self._table(element, place)]
            case "altChunk":
                return [Embedded(self._part.loader(attribute(element, "id")))]
            case "subDoc":
                return [Embedded(None)]
            case "sdt" if is_on(element, "sdtPr", "showingPlcHdr"):  # the prompt of a control that nobody filled in
                prompt = self._content(element, place)
                return [re.sub(r"[^\t\n]+", "____", piece) if isinstance(piece, str) else piece for piece in prompt]
            case _:
                return self._content(element, place)

    def _paragraph(self, paragraph: Element, place: _Place) -> list[Piece]:
        properties = children(find(paragraph, "pPr"))
        style = attribute(properties.get("pStyle"))
        inherited, background = self._styles.resolve(style, "paragraph")
        background = shade(properties["shd"]) if "shd" in properties else background
        place = _Place(layered(place.format, inherited), background or place.background)
        self._open_fields = []
        pieces = self._content(paragraph, place)

        mark = children(properties.get("rPr"))
        is_deleted = "del" in mark or "moveFrom" in mark
        is_hidden = is_on(mark["vanish"]) if "vanish" in mark else not pieces and place.format.get("vanish", False)
        if not is_deleted and (pieces or not is_hidden):
            label = self._numbering.next_label(properties.get("numPr"), style)
            pieces = [label, *pieces] if label else pieces
        floating = self._take_floating(typed_text(pieces)) if self._floating else []
        return pieces + floating if is_deleted or is_hidden else [*pieces, "\n", *floating]

    def _take_floating(self, paragraph_text: str) -> list[Piece]:
        pieces: list[Piece] = []
        for drawing, content in self._floating:
            if drawings.may_cover(drawing, typed_text(content), paragraph_text):
                pieces.append(Unread("附近有白色形状浮在文字上，被它遮住的文字可能被误读。请对照原件"))
            pieces += content
        self._floating = []
        return pieces

    def _table(self, table: Element, place: _Place) -> Grid:
        style = TableStyle(self._styles, find(table, "tblPr"))
        rows = [row for row in _members(table, "tr") if find(row, "trPr", "del") is None]
        return Grid([self._row(row, style, (index, len(rows)), place) for index, row in enumerate(rows)])

    def _row(self, row: Element, style: TableStyle, position: tuple[int, int], place: _Place) -> list[GridCell]:
        column = number(setting(row, "trPr", "gridBefore"))
        around = shade(find(row, "tblPrEx", "shd"))
        members = list(_members(row, "tc"))
        cells: list[GridCell] = []
        for index, cell in enumerate(members):
            properties = children(find(cell, "tcPr"))
            columns = max(number(attribute(properties.get("gridSpan"))), 1)
            if cells and _continues(properties.get("hMerge")):
                cells[-1] = cells[-1]._replace(columns=cells[-1].columns + columns)
            elif _continues(properties.get("vMerge")) or "cellDel" in properties:
                cells.append(GridCell([], column, columns))
            else:
                inherited, background = style.at(*position, index, len(members))
                background = shade(properties.get("shd")) or around or background or place.background
                cells.append(GridCell(self._content(cell, _Place(inherited, background)), column, columns))
            column += columns
        return cells

    def _run(self, run: Element, place: _Place) -> list[Piece]:
        own = run_format(run[0]) if len(run) and name_of(run[0]) == "rPr" else {}
        character_style, _ = self._styles.resolve(own.get("rStyle"), "character")
        found = self._styles.defaults | layered(place.format, character_style) | own
        if found.get("vanish"):
            for mark in run.iterchildren("{*}fldChar"):
                self._follow_field(mark)
            return []
        pieces = self._run_content(run, place, found.get("font", ""))
        if found.get("strike") or found.get("dstrike"):
            return [erased("struck", piece) for piece in pieces]
        if is_illegible(found) or self._blends_in(run, found, place):
            return [erased("covered", piece) for piece in pieces]
        return pieces

    def _blends_in(self, run: Element, found: Format, place: _Place) -> bool:
        ink, highlight = found.get("color") or "auto", found.get("highlight")
        if ink == "auto":  # black, which turns white on dark shading, but not under a highlighter
            return highlight == BLACK
        if background := highlight or found.get("shd") or place.background:
            return blends_in(ink, background)
        return blends_in(ink, self._paper) and not self._backdrops.under(run)

    def _run_content(self, parent: Element, place: _Place, font: str) -> list[Piece]:
        pieces: list[Piece] = []
        for child in parent:
            name = name_of(child)
            if name == "fldChar":
                pieces += self._follow_field(child)
            elif name in _UNSEEN or any(self._open_fields):
                continue
            elif name == "t":
                self._length += len(text := child.text or "")
                limits.CHARACTERS.check(self._length)
                pieces.append(as_shown(text, font))
            else:
                pieces += self._special(name, child, place, font)
        return pieces

    def _special(self, name: str, element: Element, place: _Place, font: str) -> list[Piece]:
        """What a run holds beside text."""
        match name:
            case _ if name in _CHARACTERS:
                return [_CHARACTERS[name]]
            case "sym":
                return [_symbol(element, font)]
            case "drawing" | "pict" | "object":
                return self._drawing(element, place)
            case "footnoteReference" | "endnoteReference":
                self.notes.append((name.removesuffix("Reference"), attribute(element, "id")))
                return []
            case "ruby":
                return self._content(element, place)
            case _:
                return self._run_content(element, place, font)

    def _follow_field(self, mark: Element) -> list[Piece]:
        kind = attribute(mark, "fldCharType")
        shown = [] if any(self._open_fields) else _form_field(find(mark, "ffData"))
        if kind == "begin":
            self._open_fields.append(True)
        elif kind == "separate":
            self._open_fields[-1:] = [False]
        elif kind == "end":
            self._open_fields[-1:] = []
        return shown

    def _drawing(self, drawing: Element, place: _Place) -> list[Piece]:
        if drawings.is_hidden(drawing):
            return []
        outer = self._floating, self._open_fields
        self._floating, self._open_fields = [], []
        embedded = drawings.embedded_object(drawing, self._part)
        pieces = [embedded] if embedded else self._shapes(drawing, drawing, place)
        self._floating, self._open_fields = outer
        if drawings.is_floating(drawing) or typed_text(pieces):
            self._floating.append((drawing, pieces))
            return []
        return pieces

    def _shapes(self, parent: Element, drawing: Element, place: _Place) -> list[Piece]:
        pieces: list[Piece] = []
        for child in parent:
            match name := name_of(child):
                case "txbxContent":
                    pieces += self._content(child, _Place({}, drawings.fill_around(child) or place.background))
                case "blip" | "imagedata" if any(attribute(child, key) for key in ("embed", "link", "id", "src")):
                    pieces.append(drawings.picture(child, drawing, self._part))
                case "textpath" if child.get("string") and name_of(self._part.root) == "document":  # else a watermark
                    pieces.append(child.get("string", "") + "\n")
                case "relIds":
                    pieces += _diagram(self._part.linked(attribute(child, "dm")))
                case "chart":
                    pieces.append(Unread("的图表没有读取"))
                case _ if name not in _UNSEEN:
                    pieces += self._shapes(child, drawing, place)
        return pieces


def _members(parent: Element, wanted: str) -> Iterator[Element]:
    """A table's rows or a row's cells, which content controls and tracked changes may wrap."""
    for child in parent:
        name = name_of(child)
        if name == wanted:
            yield child
        elif name not in _UNSEEN:
            yield from _members(child, wanted)


def _continues(merge: Element | None) -> bool:
    return merge is not None and attribute(merge) != "restart"


def _symbol(symbol: Element, font: str) -> str:
    code = (attribute(symbol, "char") or "").upper()
    if not re.fullmatch("[0-9A-F]{2,4}", code) or 0xD800 <= int(code, 16) < 0xF000:  # no font agrees on these
        return ""
    is_font_code = int(code, 16) <= 0xFF
    return as_shown(chr(int(code, 16) + (0xF000 if is_font_code else 0)), attribute(symbol, "font") or font)


def _form_field(field: Element | None) -> list[Piece]:
    """What a check box or a drop-down list shows."""
    if (box := find(field, "checkBox")) is not None:
        return ["☑" if is_on(box, "default" if find(box, "checked") is None else "checked") else "□"]
    if (choices := find(field, "ddList")) is not None:
        chosen = number(setting(choices, "result"))
        return [attribute(entry) or "" for entry in list(choices.iterchildren("{*}listEntry"))[chosen : chosen + 1]]
    return []


def _diagram(data: Part | None) -> list[Piece]:
    """The words of a SmartArt diagram."""
    paragraphs = data.root.iter("{*}p") if data else ()
    lines = ("".join(words.text or "" for words in paragraph.iter("{*}t")) for paragraph in paragraphs)
    return [line + "\n" for line in lines if line]
