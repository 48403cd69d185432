"""Printed lines back into paragraphs, and into the rows of tables that have no rules."""

import re
from dataclasses import dataclass, field

from qiyao.readers.layout.lines import SPACE, TAB, Line, Piece

_NUMBERING = re.compile(
    r"第.{1,4}[条章节]|[一二三四五六七八九十]{1,3} ?[、．.]|[（(] ?[\d一二三四五六七八九十a-z]{1,2} ?[）)]"
    r"|\d{1,2}[、．.)）](?!\d)|[1-9]\d?(?:\.\d{1,2})+(?![\d%％]| ?[元万米吨倍])|[①-⑳□☑•●]|附件"
)
_KEY = re.compile(r"[^，。；、,;\d]{2,16}[：:]")
_KEY_IN_PROSE = re.compile(r"[^：:]*[：:].*[，。；]|[^：:]*[大小]写")
_AWAITS_A_VALUE = re.compile(r"(?:[：:]|电话|传真|[账帐]号|号码)$")
_CODE = re.compile(r"[0-9A-Z][0-9A-Z-]{5}")  # the start of an account, a phone number or a licence's
_HALF_A_KEY = re.compile(r" [\u4e00-\u9fff]$")
_UNBREAKABLE = re.compile(r"[!-~]+|[（“《]?.[，。；：、）”》]?")
_FILLED_BLANK = re.compile(r"\d_?\|_?(?:[年月日%％份]|万?元(?![\u4e00-\u9fff]))|[年月于第]\|_?\d")
_NUMERAL = r"[\d〇○零一二三四五六七八九十]"
# As under a signature: 2024年3月5日 or 二〇二四年三月.
_DATE_LINE = re.compile(rf"{_NUMERAL}{{4}} ?年 ?{_NUMERAL}{{1,2}} ?月(?: ?{_NUMERAL}{{1,3}} ?日)?")
_BEFORE_A_DATE = ("于", "至", "自", "在", "为", "：")
_DRAWN = re.compile(r"[\u2500-\u2524\u252b]")  # a table typed in box-drawing characters marks its own columns
_LONE = re.compile(r"(?:[\u4e00-\u9fff] +)*[\u4e00-\u9fff]")
FIGURE = re.compile(r"[-¥￥$]?[,.]?\d+(?:[,.]\d+)*[,.]?[%％元]?")
"""A number, or the part of one that a line holds."""
_WHOLE_NUMBER = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?")
_SENTENCE_END = tuple("。；;！？")
_ALIGNED = 0.6  # ems
_NARROWEST_LETTER, _WIDEST_LETTER = 0.55, 0.75  # ems
_MOST_LEADING = 3.2  # ems from one line of a paragraph to the next
_CUT_FIGURE_ROOM = 4.0  # ems: a narrow cell breaks a figure at its comma or point, well short of the edge
_NARROW_CELL = 8.0  # ems
_CELL_PADDING = 2.0  # ems between the fullest line of a cell and the next column


@dataclass
class Placed:
    """A line with the right edge at which its page or cell wraps."""

    line: Line
    edge: float


@dataclass
class _Cell:
    order: list[int]
    first: Piece
    last: Piece


@dataclass
class Row:
    """A paragraph is a row of one cell."""

    last: Placed
    cells: list[_Cell] = field(default_factory=list)
    in_columns: bool = False
    indented: bool = False
    """Whether its first column is empty."""

    @property
    def order(self) -> list[int]:
        order = ([TAB] if self.indented else []) + self.cells[0].order
        for cell in self.cells[1:]:
            order += ([TAB] if self.in_columns else [SPACE, SPACE]) + cell.order
        return order


def flow(lines: list[Placed]) -> list[Row]:
    rows: list[Row] = []
    for index, placed in enumerate(lines):
        line = placed.line
        if _DRAWN.match(line.text):
            rows.append(Row(placed, _cells(line.pieces)))
            continue
        if rows and _continue(rows[-1], placed):
            rows[-1].last = placed
            continue
        neighbours = [other.line for other in lines[max(index - 2, 0) : index + 3] if other is not placed]
        starts = [piece.left for other in neighbours for piece in _columns(other)[1:]]
        row = Row(placed, _cells(_columns(line)))
        aligned = [any(abs(cell.first.left - start) < _ALIGNED * line.em for start in starts) for cell in row.cells]
        row.in_columns = any(aligned[1:]) or (len(row.cells) > 2 and not re.search("[，。；]", line.text))
        row.indented = aligned[0] and line.left > placed.edge * 0.4
        rows.append(row)
    return rows


def _continue(row: Row, placed: Placed) -> bool:
    """Add a line to the row above it if it is that row's overflow, as a paragraph's or else as its cells'."""
    if row.in_columns and _is_prose_with_gaps(row, placed.line):
        row.in_columns = False
    return _continue_paragraph(row, placed) or _continue_cells(row, placed)


def _is_prose_with_gaps(row: Row, line: Line) -> bool:
    """Whether the row breaks off at the right edge in mid-sentence, and the line goes on from the left margin.

    Gaps line up by chance, as those after 第十二条 and 第十三条 do.
    """
    last, above = row.cells[-1].last, row.last.line
    if line.pieces[1:] or line.left > above.left + _ALIGNED * line.em or last.text.endswith(_SENTENCE_END):
        return False
    is_clause = len(row.cells) == 2 and _NUMBERING.fullmatch(row.cells[0].first.text)
    is_unfinished = "，" in last.text or last.text.count("（") > last.text.count("）")
    is_no_cell = line.text.endswith(_SENTENCE_END) or line.right > row.cells[1].first.left
    is_last_value = _is_value_of(last, line) and not _is_value_of(row.cells[0].last, line)
    is_full = _wraps_onto(last, row.last.edge - above.right, line.pieces[0], line.em)
    return bool(is_full and _is_near(row, line) and (is_clause or is_last_value or (is_unfinished and is_no_cell)))


def _is_value_of(key: Piece, line: Line) -> bool:
    """Whether a line starts with the long number that a piece such as 账号： waits for."""
    return bool(_AWAITS_A_VALUE.search(key.text) and _CODE.match(line.text))


def _cells(pieces: list[Piece]) -> list[_Cell]:
    return [_Cell(list(piece.order), piece, piece) for piece in pieces]


def _columns(line: Line) -> list[Piece]:
    """The pieces, with a spaced-out key (电  话：), the value of a key and a filled-in date held together."""
    columns: list[Piece] = []
    for piece in line.pieces:
        last = columns[-1] if columns else None
        spaced_key = last and re.fullmatch(r"(?:\D  )*\D", last.text) and re.fullmatch(r"\D(?:[：:（(].*)?", piece.text)
        dangling = last and last.text[-1] in "：:" and not _KEY.match(piece.text) and len(piece.text) > 1
        filled_in = last and _FILLED_BLANK.search(f"{last.text[-2:]}|{piece.text[:2]}")
        if last and (spaced_key or dangling or filled_in) and piece.left - last.right < 5 * line.em:
            order = [*last.order, SPACE, SPACE, *piece.order]
            columns[-1] = Piece(order, f"{last.text}  {piece.text}", last.left, piece.right)
        else:
            columns.append(piece)
    return columns


def is_cut_figure(start: str, rest: str) -> bool:
    """Whether two figures make one number, and are not each a number alone: 197,20 and 0.00."""
    if not FIGURE.fullmatch(start) or not FIGURE.fullmatch(rest):
        return False
    start, rest = start.lstrip("-¥￥$"), rest.rstrip("%％元")
    return bool(_WHOLE_NUMBER.fullmatch(start + rest)) and not all(map(_WHOLE_NUMBER.fullmatch, (start, rest)))


def runs_on(above: Placed, below: Placed) -> bool:
    """Whether a cell's line is the overflow of the one above it."""
    return _wraps_onto(above.line.pieces[-1], above.edge - above.line.right, below.line.pieces[0], below.line.em)


def _wraps_onto(last: Piece, room: float, piece: Piece, em: float) -> bool:
    """Whether a line ended because the start of the next did not fit in the `room` that was left."""
    if FIGURE.fullmatch(piece.text) and FIGURE.fullmatch(last.text):
        return _figure_wraps(last.text, piece.text, room / em)
    is_key = _KEY.match(piece.text) and not _KEY_IN_PROSE.match(piece.text) and not _HALF_A_KEY.search(last.text)
    if is_key or _NUMBERING.match(piece.text) or (last.text.endswith("日") and re.match(r"\d{4}年", piece.text)):
        return False
    if _DATE_LINE.fullmatch(piece.text) and not last.text.endswith(_BEFORE_A_DATE):
        return room < em
    if last.text[-1].isdigit() and piece.text[0].isdigit():
        return room < em
    return room < (min(_first_word_width(piece, em), 14) + 0.5) * em


def _first_word_width(piece: Piece, em: float) -> float:
    """In ems. Latin letters are as wide as the piece leaves room for beside its Chinese characters."""
    word = _UNBREAKABLE.match(piece.text)
    letters = sum(map(str.isascii, word[0])) if word else 0
    if not word or not letters:
        return len(word[0]) if word else 1
    narrow = sum(map(str.isascii, piece.text))
    width = ((piece.right - piece.left) / em - (len(piece.text) - narrow)) / narrow
    return len(word[0]) - letters + letters * min(max(width, _NARROWEST_LETTER), _WIDEST_LETTER)


def _figure_wraps(start: str, rest: str, room: float) -> bool:
    """A full line of digits runs on, unless the two cannot be one number, as 1,200.00 and 300.00 cannot."""
    if is_cut_figure(start, rest):
        return room < _CUT_FIGURE_ROOM
    digits = (start + rest).strip("-¥￥$%％元")
    is_two_amounts = re.search(r"\.\d\d$", start) and len(rest) > 2
    return room < 1 and not is_two_amounts and bool(digits.isdigit() or _WHOLE_NUMBER.fullmatch(digits))


def _append(cell: _Cell, piece: Piece) -> None:
    between_words = re.fullmatch(r"[A-Za-z,.][A-Za-z]", cell.last.text[-1] + piece.text[0])
    cell.order += [SPACE] * bool(between_words) + piece.order
    cell.last = piece


def _is_near(row: Row, line: Line) -> bool:
    """The top of a new page is near the foot of the last."""
    above = row.last.line
    return line.middle - above.middle < _MOST_LEADING * line.em and abs(line.em - above.em) < 0.2 * line.em


def _stands_apart(row: Row, line: Line) -> bool:
    """Whether a line is no cell's overflow, though a cell looks full, as any does that has a narrow gap after it."""
    if _DATE_LINE.fullmatch(line.text):
        return not any(cell.last.text.endswith(_BEFORE_A_DATE) for cell in row.cells)
    if not line.pieces[1:] and _KEY.match(line.text) and line.text.endswith("。"):
        return True
    # 甲方：…  乙方：… needs no second row to show that it has two columns.
    has_columns = row.in_columns or all(_KEY.match(cell.first.text) for cell in row.cells)
    return not has_columns and line.right < row.cells[-1].first.left


def _continue_cells(row: Row, placed: Placed) -> bool:
    """Where every piece of a line is the overflow of the cell above it, add each to that cell."""
    line = placed.line
    if len(row.cells) < 2 or not _is_near(row, line) or (not row.in_columns and "，" in row.last.line.text):
        return False
    if _stands_apart(row, line):
        return False
    edges = [cell.first.left - _CELL_PADDING * line.em / 2 for cell in row.cells[1:]] + [row.last.edge]
    overflows = []
    for piece in line.pieces:
        for cell, edge in zip(row.cells, edges, strict=True):
            under = cell.first.left - _ALIGNED * line.em < piece.left < cell.first.right
            fits = under and piece.right < edge + _CELL_PADDING * line.em / 2
            if fits and _wraps_onto(cell.last, edge - cell.last.right - line.em / 2, piece, line.em):
                overflows.append((cell, piece))
                break
        else:
            return False
    if len(overflows) == len(row.cells) > 2:
        return False
    for cell, piece in overflows:
        _append(cell, piece)
    return True


def _is_stacked(above: Placed, line: Line) -> bool:
    """One word, set down the page or a narrow cell. With room beside them, 甲 方 and 乙 方 are two lines."""
    if not _LONE.fullmatch(above.line.text) or not _LONE.fullmatch(line.text):
        return False
    return len(above.line.text) == len(line.text) == 1 or above.edge - above.line.left < _NARROW_CELL * line.em


def _continue_paragraph(row: Row, placed: Placed) -> bool:
    line, above, cell = placed.line, row.last.line, row.cells[-1]
    indent = (line.left - row.cells[0].first.left) / line.em
    if row.in_columns or not _is_near(row, line) or indent > 8:
        return False
    has_ended = cell.last.text.endswith((*_SENTENCE_END, "：", ":")) and not _is_value_of(cell.last, line)
    if has_ended and indent > -_ALIGNED:
        return False
    if not _is_stacked(row.last, line) and not _wraps_onto(
        cell.last, row.last.edge - above.right, line.pieces[0], line.em
    ):
        return False
    _append(cell, line.pieces[0])
    row.cells += _cells(line.pieces[1:])
    return True
