"""The values of parts that the network found. Their label says what they are, so these parsers may be lenient."""

import re
from decimal import Decimal
from functools import lru_cache

from qiyao.values import (
    COUNT,
    DURATION,
    NUMBER,
    Duration,
    parse_amount,
    parse_count,
    parse_duration,
    parse_number,
    parse_rate,
)
from qiyao.values.numerals import compact

_NEXT_UNIT = {"万": "千", "千": "百", "百": "十"}
_SPOKEN_END = re.compile("([万千百])[一二两三四五六七八九](?=元?$)")  # 六万八 is 68,000
_FINE_SHARE = re.compile(r"([万千])分之(.+)|(.+)([%‰‱])")
_PARTS_PER = {"%": 100, "千": 1000, "‰": 1000, "万": 10_000, "‱": 10_000}
_PERIODS = {"半年": 6, "季": 3, "年": 12, "半个?月": None, "月": 1}
_PER = {"[日天]": "day", "周|星期": "week", "月": "month"}


def _without_slips(text: str) -> str:
    """Compact, and with the zeros that OCR took for letters: `18490O`."""
    return re.sub("(?<=[0-9])O+(?![A-Z])", lambda zeros: "0" * len(zeros[0]), compact(text))


def sum_of(text: str) -> Decimal | None:
    """Also as it is spoken: `三万块`, `六万八`, `3万5`."""
    text = re.sub(r"块钱?$", "元", re.sub("/.*", "", _without_slips(text)))
    if mixed := re.fullmatch("([0-9]+)万([1-9])千?元?", text):
        text = f"{mixed[1]}.{mixed[2]}万"
    return parse_amount(_SPOKEN_END.sub(lambda end: end[0] + _NEXT_UNIT[end[1]], text))


@lru_cache(maxsize=1024)  # arithmetic tries the same figures in many combinations
def number_of(text: str) -> Decimal | None:
    """A quantity or a unit price, with all its places. `35×2` is 70."""
    text = _without_slips(text)
    if product := re.fullmatch(rf"({NUMBER})[×*X]({NUMBER})", text):
        return Decimal(product[1].replace(",", "")) * Decimal(product[2].replace(",", ""))
    figures = re.fullmatch(rf"[^0-9]*({NUMBER})(?![.,]?[0-9万千])[^0-9]*", text)
    if figures:
        return parse_number(figures[1])
    number = sum_of(text)
    return number and Decimal(f"{number.normalize():f}")


def share_of(text: str) -> Decimal | None:
    """Also `万分之五` and `3‰`."""
    text = compact(text).replace("成半", "成五")
    if fine := _FINE_SHARE.fullmatch(text):
        number = number_of(fine[2] or fine[3])
        return number and (number / _PARTS_PER[fine[1] or fine[4]]).normalize()
    return parse_rate(f"{text}%" if re.fullmatch(r"[1-9][0-9]*(?:\.[0-9]+)?", text) else text)


def length_of(text: str) -> Duration | None:
    """Also `一年半`, `48小时` and `五个租赁年度`."""
    text = re.sub(r"[【】\[\]]", "", compact(text))
    if (half := re.fullmatch(rf"({COUNT})(?:(年)半|个半月)", text)) and (count := parse_count(half[1])):
        return Duration(12 * count + 6, "month") if half[2] else Duration(30 * count + 15, "day")
    if (hours := re.fullmatch(rf"({COUNT})个?小时", text)) and (count := parse_count(hours[1])):
        return None if count % 24 else Duration(count // 24, "day")
    text = re.sub("个(?:租赁|合同|整)?年度?", "年", re.sub("(?<![个历然半])月$", "个月", text))
    within = re.search(DURATION, text)
    return parse_duration(text) or (parse_duration(within[0]) if within else None)


def months_of(length: Duration | None) -> int | None:
    return length.count * {"month": 1, "year": 12}[length.unit] if length and length.unit in ("month", "year") else None


def period_of(text: str) -> int | None:
    """In months: `按季` is 3, and `每两年` 24."""
    by_word = next((months for word, months in _PERIODS.items() if re.search(word, text)), None)
    return months_of(length_of(text)) or by_word


def month_in_term(text: str) -> int | None:
    """Counted from 0: `第二年` is 12, and `第7个月` 6."""
    if ordinal := re.search(rf"第\s?({COUNT}).*?([年月])", text):
        count = parse_count(ordinal[1])
        return count and (count - 1) * (12 if ordinal[2] == "年" else 1)
    return {"首": 0, "头": 0, "前": 0, "次": 12}.get(text[:1]) if "年" in text else None


def day_of_month(text: str) -> int | None:
    """The month's end is 31."""
    if day := re.search(rf"({COUNT})[日号]?$", compact(text)):
        count = parse_count(day[1])
        return count if count and count <= 31 else None
    return 31 if re.search("[底末]|最后", text) else None


def unit_of_penalty(text: str) -> str | None:
    return next((unit for word, unit in _PER.items() if re.search(word, text)), "time" if text else None)
