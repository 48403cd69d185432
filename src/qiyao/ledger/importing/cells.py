"""Read the cells of a table as values. What could be read in two ways is refused."""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal

from qiyao.document import fold
from qiyao.errors import InvalidValueError
from qiyao.ledger.importing.columns import Column
from qiyao.values import YearMonth, currency_near, parse_amount, parse_date

DayOrder = Literal["YMD", "DMY", "MDY"]
_ORDERS: tuple[DayOrder, ...] = "YMD", "DMY", "MDY"

_BLANK = re.compile(r"[-—–/\\_.\s]*|无|暂无|待定|长期|N/?A|NULL|NONE|NAN")
_TIME = re.compile(r"[\sT]+[0-9]{1,2}:[0-9]{2}.*")
_UNORDERED = re.compile(r"([0-9]{1,2})[-./]([0-9]{1,2})[-./]([0-9]{4}|[0-9]{1,2})")  # 03/04/2026, 25/11/20
_YEAR_FIRST = re.compile(r"[0-9]{4}[-./][0-9]{1,2}[-./][0-9]{1,2}")
_FIRST_SHORT_YEAR = 69  # of the last century, as in POSIX
_SERIAL = re.compile(r"[2-6][0-9]{4}(?:\.[0-9]+)?")  # Excel's days, from 1954 to 2091
_EXCEL_EPOCH = date(1899, 12, 30)
_EXPONENT = re.compile(r"[0-9](?:\.[0-9]+)?E\+?[0-9]{1,2}")
_NEGATIVE = re.compile(r"([¥$]?)[-−](.+)|\(([^()]*[0-9])\)|(.*[0-9])-")
_DOTTED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")
_RANGE = re.compile(r"起?\s*(?:至|到|~|—+|–|--|\s-\s|-(?=[0-9]{4}[./年]))\s*")


def is_blank(cell: str) -> bool:
    return bool(_BLANK.fullmatch(fold(cell)))


def day_order(cells: Iterable[str]) -> DayOrder | None:
    """Of a column with dates like 03/04/2026 or 25/11/20, where others such as 25/04/2026 or 2025/11/03 tell it."""
    days = [_without_time(day) for cell in cells for day in _RANGE.split(fold(cell).strip("自从止 "))]
    unordered = [day for day in days if _readings(day)]
    orders = [order for order in _ORDERS if all(order in _readings(day) for day in unordered)]
    # A workbook's own dates all come as 2025-11-03, however they were typed, so only the same separator tells.
    spelt_out = {_separators(day) for day in days if _YEAR_FIRST.fullmatch(day)}
    if "YMD" in orders and all(_separators(day) in spelt_out for day in unordered):
        return "YMD"
    return orders[0] if len(orders) == 1 else None


def _without_time(cell: str) -> str:
    return _TIME.sub("", fold(cell)).strip().lstrip("'")


def _separators(day: str) -> str:
    return re.sub("[0-9]", "", day)


def _readings(day: str) -> dict[DayOrder, str]:
    """Three numbers as year-month-day, in each order that they allow."""
    readings: dict[DayOrder, str] = {}
    if not (numbers := _UNORDERED.fullmatch(day)):
        return readings
    for order in _ORDERS:
        year, month, day_of_month = (numbers[order.index(part) + 1] for part in "YMD")
        if len(year) == 2:
            year = ("19" if int(year) >= _FIRST_SHORT_YEAR else "20") + year
        if len(year) == 4 and 1 <= int(month) <= 12 and 1 <= int(day_of_month) <= 31:
            readings[order] = f"{year}-{month}-{day_of_month}"
    return readings


def read_date(cell: str, order: DayOrder | None) -> date | YearMonth:
    text = _without_time(cell)
    if _SERIAL.fullmatch(text):
        return _EXCEL_EPOCH + timedelta(int(float(text)))
    readings = _readings(text)
    if order and order in readings:
        text = readings[order]
    if value := parse_date(re.sub("^(?=[0-9]{2}年)", "20", text)):
        return value
    problem = "分不清年、月、日的顺序" if readings and not order else "读不成日期"
    raise InvalidValueError(f"{problem}，请写成 2026-03-04")


def read_term(cell: str, order: DayOrder | None) -> tuple[date | YearMonth, date | YearMonth]:
    days = _RANGE.split(fold(cell).strip("自从止 "))
    if len(days) != 2:
        raise InvalidValueError("读不成起止日期，请写成 2026-01-01 至 2026-12-31")
    return read_date(days[0], order), read_date(days[1], order)


def read_amount(cell: str, column: Column) -> tuple[Decimal, str | None]:
    """With the currency that the cell or its header names. A cell's own unit goes before the header's."""
    text, sign = "".join(fold(cell).split()).lstrip("'+"), 1
    if negative := _NEGATIVE.fullmatch(text):
        text, sign = "".join(filter(None, negative.groups())), -1
    if _EXPONENT.fullmatch(text):
        text = f"{Decimal(text):f}"
    if column.scale == 1 and _DOTTED_THOUSANDS.fullmatch(text):
        raise InvalidValueError("分不清是小数还是千位分隔，请写成 1234.00 或 1.23")
    if (amount := parse_amount(text.removesuffix("¥"), column.scale)) is None:
        raise InvalidValueError("读不成金额，请写成 398500 或 39.85万")
    return sign * amount, currency_near("", text, "") or column.currency


def read_number(cell: str) -> str:
    if _EXPONENT.fullmatch(fold(cell)):
        raise InvalidValueError("被 Excel 改成了科学记数法，请把这一列设为文本后重新填写")
    return cell.lstrip("'")


def read_direction(cell: str) -> str:
    is_paid, is_received = (bool(re.search(words, fold(cell))) for words in ("付|支|采购|PAY", "收|销售|RECEIV"))
    if is_paid == is_received:
        raise InvalidValueError("看不出是应付还是应收")
    return "payable" if is_paid else "receivable"


def read_currency(cell: str) -> str:
    if not (code := "CNY" if fold(cell) in ("元", "¥") else currency_near("", fold(cell), "")):
        raise InvalidValueError("不是认得的币种，请写成 人民币、美元 或 USD")
    return code
