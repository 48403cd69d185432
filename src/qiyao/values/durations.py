"""Lengths of time."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from qiyao.values.numerals import COUNT, compact, parse_count

Unit = Literal["day", "working_day", "month", "year"]

_WORKING_DAYS = "个?(?:银行|法定)?(?:工作[日天]|营业日)"
_UNITS = rf"{_WORKING_DAYS}|个?(?:日历|自然)?[日天]|个?(?:周(?![年岁])|星期)|个(?:自然|日历)?月|个?[周学]?年"
DURATION = (
    rf"(?<![0-9〇零一二三四五六七八九十百月.])(?!(?<=第).{{1,3}}个?[月年周])"
    rf"(?:(?![0-9]{{4}}){COUNT}(?:{_UNITS})(?![0-9一二三四五六七八九十]+月)|半年|半个?月)"
)
"""A pattern for folded text. It passes over the year and the day of a date."""

_DAYS = {"day": 1, "working_day": 1, "month": 30, "year": 365}
_CHINESE = {"day": "日", "working_day": "个工作日", "month": "个月", "year": "年"}


@dataclass(frozen=True)
class Duration:
    count: int
    unit: Unit

    @property
    def days(self) -> int:
        """By the trade's custom, a month is 30 days."""
        return self.count * _DAYS[self.unit]

    def last_day(self, first: date) -> date | None:
        """Of a term that starts on `first`. None for working days, which depend on each year's holidays."""
        if self.unit == "working_day" or first.year + self.days // 360 > 9000:
            return None
        if self.unit == "day":
            return first + timedelta(self.count - 1)
        later = self.months_after(first)
        return later - timedelta(later.day == first.day)

    def months_after(self, day: date, sign: int = 1) -> date:
        """The same day of a later or earlier month or, where that month lacks it, its last."""
        months = sign * self.count * (12 if self.unit == "year" else 1)
        year, month = divmod(12 * day.year + day.month - 1 + months, 12)
        return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))

    def __str__(self) -> str:
        return f"{self.count}{_CHINESE[self.unit]}"


def parse_duration(text: str) -> Duration | None:
    text = compact(text)
    if text.startswith("半"):
        return Duration(6, "month") if text.endswith("年") else Duration(15, "day")
    parts = re.fullmatch(rf"({COUNT})({_UNITS})", text)
    if not parts or not (count := parse_count(parts[1])):
        return None
    if re.fullmatch(_WORKING_DAYS, parts[2]):
        return Duration(count, "working_day")
    if parts[2].endswith(("月", "年")):
        return Duration(count, "month" if parts[2].endswith("月") else "year")
    return Duration(count * (7 if parts[2].endswith(("周", "星期")) else 1), "day")
