"""An amount's scale and currency, where they stand beside it or above it: `总价（万元）`, `单位：美元`."""

import re
from decimal import Decimal

from qiyao.values.amounts import currency_near, parse_amount

_OPENS_UNIT = r"(?:[(/]|单位:? ?)"
_MONEY_UNIT = "(?:美?元|USD|EUR|JPY|HKD|GBP|RMB|CNY)"
_UNIT = re.compile(rf"{_OPENS_UNIT}[^()\n\t]{{0,6}}?(?P<myriads>万?){_MONEY_UNIT}")
_TABLE_REACH = 6000


def amount_at(folded: str, start: int, end: int) -> Decimal | None:
    """The amount that stands in a range of the text, multiplied out if it is counted in 万元."""
    has_sign = "¥" in folded[max(start - 2, 0) : start]
    unit = None if has_sign else _stated_unit(folded, start, end)
    return parse_amount(folded[start:end], scale=10_000 if unit and unit["myriads"] else 1)


def currency_at(folded: str, start: int, end: int) -> str | None:
    """The ISO code for the amount that stands in a range of the text, if the text around it names one."""
    if near := currency_near(folded[max(start - 16, 0) : start], folded[start:end], folded[end : end + 8]):
        return near
    unit = _stated_unit(folded, start, end)
    return currency_near("", unit[0], "") if unit else None


def _stated_unit(text: str, start: int, end: int) -> re.Match[str] | None:
    """`(万元)` or the like: right after a number, last in its key, or last in the head of its table."""
    if after := _UNIT.match(text, end + (text[end : end + 1] == " ")):
        return after
    floor = max(start - _TABLE_REACH, 0)
    *above, line = text[floor:start].split("\n")
    context = re.split("[。;]", line)[-1][-20:]
    if "\t" in line:
        context = line
        while above and "\t" in above[-1]:
            context = above.pop() + "\n" + context
        context = (above[-1][-20:] if above else "") + "\n" + context
    return next(reversed(list(_UNIT.finditer(context))), None)
