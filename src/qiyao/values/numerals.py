"""Whole numbers in Arabic, ordinary Chinese and financial Chinese numerals."""

import re

from qiyao.document import fold

DIGITS = {
    character: value
    for value, characters in enumerate(
        ["0零〇", "1一壹", "2二贰两弍貮俩", "3三叁参弎", "4四肆", "5五伍", "6六陆", "7七柒", "8八捌", "9九玖"]
    )
    for character in characters
}
_UNITS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}
_GROUPS = {"亿": 10**8, "万": 10**4}
COUNT = (
    "(?:[0-9]{1,6}"
    "|[一二两三四五六七八九十壹贰叁肆伍陆柒捌玖拾][零一二两三四五六七八九十百千万壹贰叁肆伍陆柒捌玖拾佰仟]{0,8})(?:\\([0-9]{1,4}\\))?"
)
_DIGIT = f"[{''.join(DIGITS)}]"
_TERM = re.compile(rf"([零〇0]*?)({_DIGIT}?)([{''.join(_UNITS)}]|$)")


def compact(text: str) -> str:
    """Folded, and without the padding that forms leave inside a value."""
    return re.sub(r"[\s_*\u200b\ufeff]", "", fold(text))


def parse_count(text: str) -> int | None:
    """`12`, `十二`, `壹拾贰` and `叁拾万零陆仟` as numbers."""
    text = compact(text).replace("廿", "二十").replace("卅", "三十")
    if twice := re.fullmatch(r"([^()]+)\(([^()]+)\)", text):  # 两(2)
        first, second = map(parse_count, twice.groups())
        return first if first == second else None
    if re.fullmatch(r"[0-9]{1,18}", text):
        return int(text)
    if not 0 < len(text) < 60:
        return None
    for name, size in _GROUPS.items():
        head, found, tail = text.partition(name)
        if found:
            high, low = parse_count(head), parse_count(tail or "零")
            if high is None or low is None or low >= size:
                return None
            if low and len(tail) == 1:  # 一万五 is 15,000 in speech and 10,005 by the book
                return None
            return high * size + low
    return _below_ten_thousand(text)


def _below_ten_thousand(text: str) -> int | None:
    total, last_unit, position = 0, 10_000, 0
    while position < len(text):
        term = _TERM.match(text, position)
        if not term:
            return None
        zeros, digit, unit = term[1], DIGITS.get(term[2]), _UNITS.get(term[3], 1)
        if unit >= last_unit or (digit is None and unit != 10):
            return None
        if unit == 1 and digit and not zeros and 10 < last_unit < 10_000:  # 三百五, as above
            return None
        total += unit * (1 if digit is None else digit)
        last_unit, position = unit, term.end()
    return total


def spell_capitals(number: int) -> str:
    """107005 as `壹拾万柒仟零伍`."""
    for size, unit in (10**8, "亿"), (10**4, "万"), (1000, "仟"), (100, "佰"), (10, "拾"):
        if number >= size:
            high, low = divmod(number, size)
            return spell_capitals(high) + unit + ("零" * (low < size // 10) + spell_capitals(low) if low else "")
    return "零壹贰叁肆伍陆柒捌玖"[number]


def spell_count(number: int) -> str:
    """12 as `十二`."""
    spelt = spell_capitals(number).translate(str.maketrans("壹贰叁肆伍陆柒捌玖拾佰仟", "一二三四五六七八九十百千"))
    return spelt[1:] if spelt.startswith("一十") else spelt
