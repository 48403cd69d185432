"""Amounts and dates as people write them."""

import re
from datetime import date
from decimal import Decimal
from random import Random

from qiyao.values.numerals import spell_capitals, spell_count

_NUMERALS = "〇一二三四五六七八九"
DATE_STYLES = [
    *["{y}年{m}月{d}日"] * 6,
    *["{y} 年 {m} 月 {d} 日", "{y}年{m:02}月{d:02}日"] * 2,
    "{y}  年  {m}  月  {d}  日",
    "{y}年 {m} 月 {d} 日",
    "{y}.{m}.{d}",
    "{y}.{m:02}.{d:02}",
    "{y}-{m:02}-{d:02}",
    "{y}-{m}-{d}",
    "{y}/{m}/{d}",
    "{Y}年{M}月{D}日",
]
RARE_DATE_STYLES = [
    "{y}{m:02}{d:02}",
    "{y} {m:02} {d:02}",
    "{y}年{m}月{d}号",
    "{y}年{m}月",
    "【{y}】年【{m}】月【{d}】日",
]


def spell_date(day: date, style: str) -> str:
    year = "".join(_NUMERALS[int(digit)] for digit in str(day.year))
    return style.format(y=day.year, m=day.month, d=day.day, Y=year, M=spell_count(day.month), D=spell_count(day.day))


def spell_in_words(amount: Decimal, random: Random) -> str:
    yuan, cents = divmod(int(amount * 100), 100)
    jiao, fen = divmod(cents, 10)
    whole = spell_capitals(yuan) + random.choice("元元元元圆")
    whole = whole.replace("叁", "参") if random.random() < 0.05 else whole
    if not cents:
        return whole + random.choice(["整"] * 7 + ["正", ""])
    return (
        whole
        + (spell_capitals(jiao) + "角" if jiao else "零")
        + (spell_capitals(fen) + "分" if fen else random.choice(["", "整"]))
    )


def spell_in_figures(amount: Decimal, like: str, random: Random) -> str:
    """`like` with its number replaced, and its unit kept."""
    if "万" in like:
        number = f"{(amount / 10_000).normalize():f}"
    else:
        places = 2 if amount % 1 or random.random() < 0.5 else 0
        number = f"{amount:{random.choice([',', ''])}.{places}f}"
    return re.sub(r"\d[\d,，.．]*", number, like, count=1)
