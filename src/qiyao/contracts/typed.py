"""A mention's value, read with the words around it."""

import re
from datetime import date
from decimal import Decimal
from typing import Any

from qiyao.contracts.contract import Span
from qiyao.contracts.labels import kind_of
from qiyao.document import View, tidy
from qiyao.values import YearMonth, currency_near, parse_amount, parse_count, parse_date, parse_rate

_METHODS = {"arbitration": "仲裁", "litigation": "诉|法院", "mediation": "调"}
_UNIT = re.compile(r"(?:[(/]|单位:? ?)[^()\n\t]{0,6}?(万?)(?:美?元|USD|EUR|JPY|HKD|GBP|RMB|CNY)")
_TABLE_REACH = 6000


def value_of(span: Span, view: View, start_date: date | YearMonth | None) -> Any:
    kind, (start, end) = kind_of(span.label), view.from_original(span.start, span.end)
    written = view.text[start:end]
    if kind.endswith("_date"):
        return parse_date(written, after=start_date if kind == "end_date" else None)
    if kind.startswith("total"):
        return _amount(view.text, start, end)
    if kind == "dispute_method":
        return next((method for method, words in _METHODS.items() if re.search(words, written)), "negotiation")
    if kind == "tax_included":
        return not re.search("[不未免另]|税前|除外", written)
    if kind == "tax_rate":
        return parse_rate(written)
    if kind == "copies":
        return parse_count(written)
    return tidy(span.text).replace(" ", "") if kind in ("account_number", "tax_id", "postcode") else tidy(span.text)


def currency_of(span: Span, view: View) -> str | None:
    start, end = view.from_original(span.start, span.end)
    near = currency_near(view.text[max(start - 16, 0) : start], view.text[start:end], view.text[end : end + 8])
    unit = _stated_unit(view.text, start, end)
    return near or (currency_near("", unit[0], "") if unit else None)


def _amount(text: str, start: int, end: int) -> Decimal | None:
    unit = None if "¥" in text[max(start - 2, 0) : start] else _stated_unit(text, start, end)
    return parse_amount(text[start:end], scale=10_000 if unit and unit[1] else 1)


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
