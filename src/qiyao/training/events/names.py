"""Invent company names of the shapes that news has."""

import csv
from collections.abc import Iterator
from pathlib import Path
from random import Random

from qiyao.training.corpus.lines import read_lines

_BRANDS = 6000
_FOREIGN_SOUNDS = "阿埃艾安奥巴贝比波伯布达戴德迪多恩尔法菲弗福格哈赫霍吉加卡凯科克库拉莱兰雷里利林隆卢鲁伦罗洛马迈曼梅蒙米莫姆纳尼纽诺欧帕佩普奇乔瑞萨塞森施斯索塔泰特托瓦威韦维沃西希夏逊雅亚伊因英泽兹"  # noqa: E501
_FOREIGN_ENDINGS = ("", "", "", "", "公司", "集团", "航空", "航空公司", "银行", "汽车", "能源", "制药")
_LATIN_SYLLABLES = [consonant + vowel for consonant in ("", "br", "st", *"bcdfgklmnprstvxz") for vowel in "aeiou"]


def invented_names(values: Path) -> Iterator[str]:
    random = Random(0)
    brands, trades = (read_lines(values / f"company_{part}.txt") for part in ("brand", "trade"))
    cities = [row[1] for row in csv.reader(read_lines(values / "cities.csv")) if row[1].endswith("市")]
    towns = [row[1] for row in csv.reader(read_lines(values / "areas.csv")) if row[1].endswith(("市", "县"))]
    for brand in random.sample(brands, min(len(brands), _BRANDS)):
        trade, city, town = random.choice(trades), random.choice(cities), random.choice(towns)
        yield brand + random.choice(["", trade[:2], trade[:2], "集团", "公司", "股份", "金融", "贷"])
        yield f"{random.choice([city, city[:-1]])}{brand}{trade}{random.choice(['', '股份'])}有限公司"
        if random.random() < 1 / 3:
            yield f"{city[:-1]}{brand}{trade[:2]}{random.choice(['', '', '', '厂', '集团', '公司'])}"
        if random.random() < 1 / 3:
            start = random.choice([town + brand, town + brand, f"{brand}({city[:-1]})"])
            yield start + trade + random.choice(["有限公司", "有限公司", "有限责任公司", "公司"])
        if random.random() < 1 / 3:
            yield _foreign(random)


def _foreign(random: Random) -> str:
    """Such as 科尔维特集团 or Brelano."""
    length = random.randint(2, 4)
    if random.random() < 1 / 3:
        return "".join(random.choices(_LATIN_SYLLABLES, k=length)).title() + random.choice(["", "n", "x", "公司"])
    return "".join(random.choices(_FOREIGN_SOUNDS, k=length)) + random.choice(_FOREIGN_ENDINGS)
