"""Calendar dates."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import date

from qiyao.document import fold
from qiyao.values.numerals import DIGITS, compact, parse_count

_MONTHS = ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"]
_CHINESE = re.compile(
    r"(?:(?:公元)?(民国)?([^年]+)年)?([^年月]+)月份?(?:([^日号]+)[日号]?)?(?:[0-9零].{0,5}[时分点]|止)?"
)
_NUMERIC = re.compile(r"([0-9]{4})(?:[-./ 、,·]+([0-9]{1,2})(?:[-./ 、,·]+([0-9]{1,2}))?|([0-9]{2})([0-9]{2}))日?")
_YEAR_LAST = re.compile(r"([0-9]{1,2})[-./]([0-9]{1,2})[-./]([0-9]{4})")
_ENGLISH = re.compile(
    rf"(?:([0-9]{{1,2}})(?:ST|ND|RD|TH)?)?[-,]?({'|'.join(_MONTHS)})[A-Z]*[-.,]?"
    r"(?:([0-9]{1,2})(?:ST|ND|RD|TH)?,?)?([0-9]{4})"
)
_NUMERAL = "[0-9〇零一二三四五六七八九十]"
DATE = (
    rf"(?<!{_NUMERAL})(?:(?:{_NUMERAL}{{4}}年)?{_NUMERAL}{{1,2}}月(?:{_NUMERAL}{{1,3}}[日号]|[底末])"
    r"|20[0-9]{2}[-./][0-9]{1,2}[-./][0-9]{1,2})"
)


@dataclass(frozen=True)
class YearMonth:
    """A date that states no day."""

    year: int
    month: int

    @property
    def last_day(self) -> date:
        return date(self.year, self.month, monthrange(self.year, self.month)[1])

    def isoformat(self) -> str:
        return f"{self.year:04}-{self.month:02}"

    __str__ = isoformat


def parse_date(text: str, after: date | YearMonth | None = None) -> date | YearMonth | None:
    """A date in any usual spelling. One without a year, as ends `2023年3月1日至12月31日`, follows `after`."""
    parts = _parts(text)
    if not parts:
        return None
    year, month, day = parts
    if year is None and after:
        year = after.year + ((month, day or 31) < (after.month, getattr(after, "day", 1)))
    if year is None or not 1900 <= year <= 2200:
        return None
    try:
        checked = date(year, month, 1 if day is None else day)
    except ValueError:
        return None
    return YearMonth(year, month) if day is None else checked


def is_impossible_date(text: str) -> bool:
    """Spelt like a date, but in no calendar: 2023年2月30日."""
    parts = _parts(text)
    return bool(parts and parts[0] and 1900 <= parts[0] <= 2200 and parse_date(text) is None)


def _parts(text: str) -> tuple[int | None, int, int | None] | None:
    packed = re.sub(r"[【】\[\]()]", "", compact(text))
    spaced = re.sub(r"[\s_]+", " ", fold(text)).strip()
    if numeric := _NUMERIC.fullmatch(spaced) or _NUMERIC.fullmatch(packed):
        day = numeric[3] or numeric[5]
        return int(numeric[1]), int(numeric[2] or numeric[4]), int(day) if day else None
    if english := _ENGLISH.fullmatch(packed):
        day = english[1] or english[3]
        return int(english[4]), _MONTHS.index(english[2]) + 1, int(day) if day else None
    if year_last := _YEAR_LAST.fullmatch(packed):
        low, high = sorted([int(year_last[1]), int(year_last[2])])
        return (int(year_last[3]), low, high) if high > 12 or high == low else None  # 03/04/2024 is ambiguous
    return _chinese_parts(packed)


def _chinese_parts(text: str) -> tuple[int | None, int, int | None] | None:
    chinese = _CHINESE.fullmatch(text.replace("元月", "一月").replace("O", "〇").removeprefix("同年"))
    if not chinese:
        return None
    year, month, day = _year(chinese[2] or ""), parse_count(chinese[3]), parse_count(chinese[4] or "")
    if month is None or (chinese[2] and year is None) or (chinese[4] and day is None):
        return None
    return year + 1911 if year and chinese[1] else year, month, day


def _year(text: str) -> int | None:
    if 0 < len(text) <= 4 and all(character in DIGITS for character in text):
        return int("".join(str(DIGITS[character]) for character in text))
    return parse_count(text)
