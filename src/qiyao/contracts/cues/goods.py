"""Where the goods may be named: a table's column of names, and the words of the title."""

import re
from collections.abc import Iterator

from qiyao.document import GAP, HAN

HEADER, NAME_COLUMN, OTHER_COLUMN, TITLE_WORD = 1, 2, 3, 4

_NAME_HEADER = re.compile(
    "名称|品名|品种|品类|货名|货物|货品|产品|商品|物料|物资|材料|设备|项目|标的|品目|内容|种类|树种"
)
_NOT_A_NAME_HEADER = re.compile("编[号码]|代码|型号$|厂|单位|地|价|量|期")
_FIGURES_HEADER = re.compile("数量|单价|金额|总价|规格|价格|重量|单位")
_TITLE = re.compile(
    rf"^([{HAN}]{{2,24}}?)(?:买卖|采购|购销|销售|[订定收][购货]|供[货应销需]|租赁|加工|[定订]作|承揽|[进出]口)?(?:框架)?(?:合同|协议|合约)书?(?![{HAN}])",
    re.MULTILINE,
)
_ROW = re.compile(rf"^[^\n\t{GAP} ]*[\t{GAP} ].*", re.MULTILINE)
_LONGEST_CELL = 40


def goods(text: str) -> Iterator[tuple[int, int, int]]:
    if title := _TITLE.search(text, 0, 300):
        # The longest ending of the title that the body repeats: 生鲜乳, out of 河北省生鲜乳购销合同.
        endings = (title[1][start:] for start in range(len(title[1]) - 1))
        if word := next(
            (word for word in endings if re.search(f"{word}(?!.{{0,6}}合同)", text[title.end() : 6000])), None
        ):
            yield from ((*match.span(), TITLE_WORD) for match in re.finditer(word, text))
    yield from _tables(text)


def _tables(text: str) -> Iterator[tuple[int, int, int]]:
    column, width, separator, last_end = None, 0, "\t", 0
    for row in _ROW.finditer(text):
        line = row[0]
        splitter = "\t" if "\t" in line else f"[{GAP} ]"
        cells = re.split(splitter, line)
        if len(cells) > 2 and _FIGURES_HEADER.search(line) and not re.search("[0-9]{2}|[:。]", line):
            names = (
                i for i, cell in enumerate(cells) if _NAME_HEADER.search(cell) and not _NOT_A_NAME_HEADER.search(cell)
            )
            column, width, separator = (
                next(names, column if row.start() - last_end < 30 else None),
                len(cells),
                splitter,
            )
            yield *row.span(), HEADER
        elif column is not None and row.start() - last_end < 120 and splitter == separator and 2 * len(cells) > width:
            start = row.start() + sum(len(cell) + 1 for cell in cells[:column])
            yield *row.span(), OTHER_COLUMN
            if column < len(cells) and len(cells[column]) < _LONGEST_CELL:
                yield start, start + len(cells[column]), NAME_COLUMN
        else:
            continue
        last_end = row.end()
