"""Where a text speaks of money, whatever the money is for."""

import re
from decimal import Decimal
from typing import NamedTuple

from qiyao.values.amounts import parse_amount

_CAPITALS = "壹贰叁肆伍陆柒捌玖拾"
_NUMBER = re.compile(
    rf"(?P<words>[{_CAPITALS}][{_CAPITALS}零佰仟万亿]{{0,30}}[拾佰仟万亿元圆][{_CAPITALS}零元圆角分]{{0,8}}[整正]?)"
    r"|[1-9](?<![0-9./-].)(?P<rest>[0-9]{0,2}(?:,[0-9]{3}){1,4}|[0-9]{0,9})(?P<cents>\.[0-9]{1,6})?(?![0-9])"
    r"(?P<myriad>[ \x1f]?万)?(?=(?P<yuan>[ \x1f]?美?元)?)"
)
_SIGN = re.compile(r"(?:[¥$€]|人民币|RMB|USD)[: \x1f]{0,2}$")


class Money(NamedTuple):
    start: int
    end: int
    value: Decimal
    in_words: bool


def find_money(folded: str) -> list[Money]:
    """Amounts in words or with a sign of money, and the bare numbers that repeat them."""
    numbers, amounts = [], set()
    for match in _NUMBER.finditer(folded):
        if words := match["words"]:
            value, marked = parse_amount(words), len(words) > 2
        elif len(match[0]) > 2 or match["yuan"]:
            value = Decimal(match[0].rstrip(" \x1f万").replace(",", "")) * (10_000 if match["myriad"] else 1)
            has_cents = len(match["cents"] or "") == 3 and len(match["rest"]) > 1
            marked = bool(match["yuan"] or has_cents or _SIGN.search(folded, max(match.start() - 5, 0), match.start()))
        else:
            continue
        if value:
            numbers.append(Money(*match.span(), value, bool(words)))
            if marked:
                amounts.add(value)
    return [number for number in numbers if number.value in amounts]
