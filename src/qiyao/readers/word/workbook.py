"""An embedded Excel workbook, as far as the document shows it: a range of its active sheet."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import date
from decimal import ROUND_HALF_UP, Context, Decimal
from io import BytesIO
from itertools import islice
from typing import Any, NamedTuple

from openpyxl import load_workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils import range_boundaries

from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.package import DAMAGED, ZIP_ERRORS, Element
from qiyao.readers.word.colours import WHITE, blends_in
from qiyao.readers.word.markup import attribute, find, number
from qiyao.readers.word.parts import Part
from qiyao.readers.word.pieces import Grid, GridCell, Piece, Unread, erased
from qiyao.values.numerals import spell_capitals

_LAST_COLUMN, _LAST_ROW = 16384, 1048576
_LITERAL = r'(?:"[^"]*"|[¥￥$€£]|\\.)*'
_NUMBER_FORMAT = re.compile(  # such as "¥"#,##0.00"元"
    rf"(?P<before>{_LITERAL})(?P<whole>[#,0]*[#0])(?:\.(?P<decimals>0+))?(?P<percent>%?)(?P<after>{_LITERAL})"
)
_PADDING_OR_COLOUR = re.compile(r"[_*].|\[[^]]*\]")


class _Range(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


def read_workbook(data: bytes, main: Part) -> list[Piece]:
    """`main` is the workbook part of that file. It tells what openpyxl's streaming reader leaves out."""
    try:
        with warnings.catch_warnings(action="ignore"):  # of the features that openpyxl would not save again
            return _read(data, main)
    except (*ZIP_ERRORS, LookupError, TypeError, SyntaxError, ArithmeticError) as error:
        raise UnreadableError(DAMAGED) from error


def _read(data: bytes, main: Part) -> list[Piece]:
    active = list(main.root.iter("{*}sheet"))[
        number(attribute(find(main.root, "bookViews", "workbookView"), "activeTab"))
    ]
    if not (part := main.linked(attribute(active, "id"))) or find(part.root, "sheetData") is None:
        return [Unread("嵌入的 Excel 图表没有读取")]
    main.root_of("sharedStrings")  # so that the limits are checked before openpyxl reads it
    with closing(load_workbook(BytesIO(data), read_only=True, data_only=True, rich_text=True)) as workbook:
        sheet: Any = workbook[active.get("name", "")]
        sheet.reset_dimensions()  # many programs write them wrong
        shown = _range(attribute(find(main.root, "oleSize"), "ref") or "A:XFD")
        pieces: list[Piece] = [Grid(list(_rows(sheet, part.root, shown)))]
    if any(_lacks_result(formula) for formula in part.root.iter("{*}f")):
        pieces.insert(0, Unread("嵌入的表格里有公式还没有计算结果。请在 Word 里双击它，再保存"))
    return pieces


def _lacks_result(formula: Element) -> bool:
    cell = formula.getparent()
    result = find(cell, "v")
    return result is None or (not result.text and attribute(cell, "t") != "str")


def _range(reference: str) -> _Range:
    left, top, right, bottom = range_boundaries(reference)
    return _Range(left or 1, top or 1, right or _LAST_COLUMN, min(bottom or _LAST_ROW, _LAST_ROW))


def _is_hidden(line: Element) -> bool:
    return line.get("hidden") in ("1", "true")


def _rows(sheet: Any, markup: Element, shown: _Range) -> Iterator[list[GridCell]]:
    """Rows and columns that are hidden or empty are left out."""
    hidden_rows = {number(row.get("r")) for row in filter(_is_hidden, markup.iter("{*}row"))}
    hidden_columns = {
        column
        for group in filter(_is_hidden, markup.iter("{*}col"))
        for column in range(number(group.get("min")), min(number(group.get("max")), _LAST_COLUMN) + 1)
    }
    merged = (_range(merge.get("ref", "")) for merge in markup.iter("{*}mergeCell"))
    last_columns = {(merge.top, merge.left): merge.right for merge in merged}
    filled: dict[int, dict[int, list[Piece]]] = {}
    passed = 0
    for row in islice(sheet.iter_rows(), shown.top - 1, shown.bottom):
        limits.MARKUP_TAGS.check(passed := passed + len(row))
        for cell in row[shown.left - 1 : shown.right]:
            if cell.value is None:
                continue
            if cell.row not in hidden_rows and cell.column not in hidden_columns:
                filled.setdefault(cell.row, {})[cell.column] = _content(cell)
    columns = sorted({column for cells in filled.values() for column in cells})
    limits.CHARACTERS.check(len(columns) * len(filled))
    for row_number, cells in filled.items():
        grid_row: list[GridCell] = []
        covered = 0
        for place, column in enumerate(columns):
            if column <= covered:
                grid_row[-1] = grid_row[-1]._replace(columns=grid_row[-1].columns + 1)
            else:
                grid_row.append(GridCell(cells.get(column, []), place))
                covered = last_columns.get((row_number, column), 0)
        yield grid_row


def _content(cell: Any) -> list[Piece]:
    runs = cell.value if isinstance(cell.value, CellRichText) else [shown_value(cell.value, cell.number_format)]
    pieces: list[Piece] = []
    for run in runs:
        font = run.font if isinstance(run, TextBlock) else cell.font
        if font.strike:
            pieces.append(erased("struck", str(run)))
        elif _is_white(font.color) and (not cell.fill.fill_type or _is_white(getattr(cell.fill, "fgColor", None))):
            pieces.append(erased("covered", str(run)))
        else:
            pieces.append(str(run))
    return pieces


def _is_white(colour: Any) -> bool:
    if colour is None or colour.tint:
        return False
    return blends_in(colour.rgb[-6:], WHITE) if colour.type == "rgb" else (colour.type, colour.value) == ("theme", 0)


def shown_value(value: object, number_format: str) -> str:
    """As Excel shows it, in the usual formats. In any other, a number is written in full."""
    if number_format == ";;;":
        return ""
    if isinstance(value, date):
        return f"{value.year}年{value.month}月{value.day}日"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    exact = Decimal(f"{value:.15g}")
    if "DBNum2" in number_format and exact == int(exact) and 0 <= exact < 10**12:
        return spell_capitals(int(exact)) + "".join(re.findall('"(元整?)"', number_format)[:1])
    parts = _NUMBER_FORMAT.fullmatch(_PADDING_OR_COLOUR.sub("", number_format.split(";")[0]).strip())
    if not parts:
        return f"{exact:f}"
    step = Decimal(1).scaleb(-len(parts["decimals"] or ""))
    rounded = (exact * (100 if parts["percent"] else 1)).quantize(step, context=Context(400, ROUND_HALF_UP))
    grouping = "," if "," in parts["whole"] else f"0{parts['whole'].count('0')}"
    return re.sub(r'["\\]', "", f"{parts['before']}{rounded:{grouping}f}{parts['percent']}{parts['after']}").strip()
