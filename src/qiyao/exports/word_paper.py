"""A `Paper` as a Word file on A4."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_UNDERLINE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Emu, Mm, Pt, RGBColor
from docx.table import _Cell
from docx.text.paragraph import Paragraph

from qiyao.exports.paper import Line, Paper, Run, Section, Style

AUTHOR = "契要"
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN = Mm(210), Mm(297), Mm(20)
_COLOURS: dict[Style, str] = {
    "strong": "000000",
    "quiet": "6B7280",
    "alert": "B45309",
    "removed": "B91C1C",
    "inserted": "166534",
}
# These survive a black-and-white printer. A line through a digit would make a 3 look like an 8.
_UNDERLINES = {"removed": WD_UNDERLINE.WAVY_HEAVY, "inserted": WD_UNDERLINE.THICK}
_SHORT_ROW = 500  # characters; Word cuts off a row that is longer than a page and may not be split


def writable(text: str) -> str:
    """Without the characters that XML forbids."""
    return _NOT_XML.sub(" ", text)


def write_word_paper(paper: Paper, path: Path) -> None:
    document = _blank(paper.title)
    document.add_heading(paper.title, 1).alignment = WD_ALIGN_PARAGRAPH.CENTER
    for line in paper.opening:
        _write_line(document.add_paragraph(), line)
    for section in paper.sections:
        document.add_heading(section.heading, 2)
        _add_table(document, section)
    closing = document.add_paragraph()
    closing.paragraph_format.space_before = Pt(10)
    _write_line(closing, [Run(paper.closing, "quiet")])
    document.save(str(path))


def _blank(title: str) -> Document:
    document = docx.Document()
    about = document.core_properties
    about.title, about.author, about.comments = title, AUTHOR, ""
    about.created = about.modified = datetime.now(UTC)
    page = document.sections[0]
    page.page_width, page.page_height = _PAGE_WIDTH, _PAGE_HEIGHT
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"}))
    _define_styles(document)
    return document


def _define_styles(document: Document) -> None:
    for name, size, typeface in ("Normal", 10, "宋体"), ("Heading 1", 18, "黑体"), ("Heading 2", 12, "黑体"):
        style = document.styles[name]
        style.font.size, style.font.color.rgb = Pt(size), RGBColor(0, 0, 0)
        style.paragraph_format.space_after = Pt(size // 3)
        fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
        fonts.attrib.clear()  # a theme's font would outrank ours
        fonts.attrib.update({qn("w:ascii"): "Arial", qn("w:hAnsi"): typeface, qn("w:eastAsia"): typeface})
    for name, colour in _COLOURS.items():
        font = document.styles.add_style(_style_id(name), WD_STYLE_TYPE.CHARACTER).font
        font.color.rgb, font.bold = RGBColor.from_string(colour), name != "quiet"
        font.underline = _UNDERLINES.get(name)


def _style_id(style: str) -> str:
    return f"Qiyao{style.title()}"


def _add_table(document: Document, section: Section) -> None:
    table = document.add_table(0, len(section.columns), "Table Grid")
    table.autofit = False
    for column, width in zip(table.columns, section.columns.values(), strict=True):
        column.width = Emu((_PAGE_WIDTH - 2 * _MARGIN) * width // 100)
    head = table.add_row()
    head._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))  # it repeats on each page
    for cell, header in zip(head.cells, section.columns, strict=True):
        _fill(cell, [[Run(header, "strong")]])
        cell.paragraphs[0].paragraph_format.keep_with_next = True
    for cells in section.rows:
        row = table.add_row()
        if sum(len(run.text) for lines in cells for line in lines for run in line) < _SHORT_ROW:
            row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit"))
        for cell, lines in zip(row.cells, cells, strict=True):
            _fill(cell, lines)


def _fill(cell: _Cell, lines: Sequence[Line]) -> None:
    for number, line in enumerate(lines):
        _write_line(cell.add_paragraph() if number else cell.paragraphs[0], line)


def _write_line(paragraph: Paragraph, line: Line) -> None:
    for text, style in line:
        run = paragraph.add_run(writable(text))
        if style != "plain":
            run._r.style = _style_id(style)  # by its id, since a look-up by name searches all the styles each time
