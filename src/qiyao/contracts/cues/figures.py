"""What a figure may be: the heading of its table column, and its part in quantity × price = amount."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from qiyao.document import GAP, Table

_HEADINGS = [
    re.compile(pattern)
    for pattern in (
        "税率",
        "税额|编[号码]|代码|序号|日期|时间|备注|厂|产地|品牌|比例|类别",  # none of an item's parts
        "单价|价格|[租运]价|标准|元/|PRICE",
        "金额|[总合]价|[小合总]计|总[额值]|价款|费用?(?:\\(|$)|AMOUNT|TOTAL",
        "[数重用程货]量|面积|[件台人天套份吨]数|QTY|QUANTITY",
        "单位|UNIT",
        "名称|品名|货名|项目|内容|DESCRIPTION",
        "规格|型号|MODEL|SPEC",
        "品|货物|物[料资]|材料|设备|标的|种",
    )
]
"""The first that a heading holds names its column."""
_UNKNOWN_COLUMN, _RAGGED_ROW = len(_HEADINGS) + 1, len(_HEADINGS) + 2
COLUMN_CODES, PRODUCT_CODES = _RAGGED_ROW + 1, 4

_ROW = re.compile(rf"^[^\n\t{GAP} ]*[\t{GAP} ].*", re.MULTILINE)
_NO_HEADER = re.compile("[0-9]{3}|[。;]|:.*:")
_MOST_BETWEEN_ROWS = 120  # characters, as of a wrapped cell or a page's footer

_NUMBER = re.compile(r"[0-9]{1,3}(?:,[0-9]{3}){1,4}(?:\.[0-9]+)?|[0-9]{1,12}(?:\.[0-9]+)?")
_FACTORS_AMONG, _FACTOR_REACH = 4, 60  # the numbers, and the characters, before a product


def guessed_cells(text: str) -> Iterator[tuple[int, int, int]]:
    """Each cell under a row of headings, with a code for its heading."""
    codes: list[int] = []
    last_end = 0
    for row in _ROW.finditer(text):
        cells = row[0].split("\t") if "\t" in row[0] else re.split(f"[{GAP} ]", row[0])
        if headings := _heading_codes(row[0], cells):
            codes = headings
        elif not codes or row.start() - last_end > _MOST_BETWEEN_ROWS or 2 * len(cells) <= len(codes):
            continue
        elif len(codes) - len(cells) in (0, codes[-1] in (2, _UNKNOWN_COLUMN)):  # a last column of remarks may be empty
            start = row.start()
            for cell, code in zip(cells, codes, strict=False):
                yield start, start + len(cell), code
                start += len(cell) + 1
        else:
            yield *row.span(), _RAGGED_ROW
        last_end = row.end()


def read_cells(text: str, tables: Sequence[Table]) -> Iterator[tuple[int, int, int]]:
    """The same for cells that a reader saw, which may be merged or hold many lines. A table may go on in the next."""
    codes: dict[int, int] = {}
    for table in tables:
        if max((cell.column + cell.columns for row in table for cell in row), default=0) != len(codes):
            codes = {}
        for row in table:
            cells = [text[cell.start : cell.end].replace("\n", "") for cell in row]
            if headings := _heading_codes("\t".join(cells), cells):
                for cell, code in zip(row, headings, strict=True):
                    if cell.start < cell.end or cell.column not in codes:  # a second row of headings leaves gaps
                        codes |= dict.fromkeys(range(cell.column, cell.column + cell.columns), code)
            else:
                yield from ((cell.start, cell.end, codes[cell.column]) for cell in row if cell.column in codes)


def _heading_codes(row: str, cells: list[str]) -> list[int]:
    """Empty unless the row is one of headings."""
    if _NO_HEADER.search(row):
        return []
    codes = [
        next((code for code, heading in enumerate(_HEADINGS, 1) if heading.search(cell)), _UNKNOWN_COLUMN)
        for cell in cells
    ]
    named = [code for code in codes if code != _UNKNOWN_COLUMN]
    has_figure = any(cell[:1].isdigit() for cell in cells)
    return codes if len(set(named)) > 1 and 2 * len(named) >= len(codes) and not has_figure else []


def products(text: str) -> Iterator[tuple[int, int, int]]:
    """Two numbers and their product, which follows them closely, with the codes 1, 2 and 3."""
    numbers = [(*number.span(), float(number[0].replace(",", ""))) for number in _NUMBER.finditer(text)]
    for index, (start, end, product) in enumerate(numbers):
        before = [
            number for number in numbers[max(index - _FACTORS_AMONG, 0) : index] if start - number[1] < _FACTOR_REACH
        ]
        for second, first in combinations(reversed(before), 2):
            exact = first[2] * second[2]
            is_rounded = product > 50 and abs(exact - product) < 0.51
            if (
                is_rounded
                or (exact > 50 and abs(exact / 10_000 - product) < 1e-6)
                or ("." in text[start:end] and exact == product > 1)
            ):
                yield from ((*first[:2], 1), (*second[:2], 2), (start, end, 3))
                break
