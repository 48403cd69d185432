"""Which of some companies a name in the news means.

A full name is a place, a brand, a trade and a legal form: 青岛 特锐德 电气 股份有限公司. A short name keeps the
brand, and may add the place before it or some of the trade after it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import pairwise

from qiyao.document import bare

_PROVINCES = (
    "北京 天津 上海 重庆 河北 山西 辽宁 吉林 黑龙江 江苏 浙江 安徽 福建 江西 山东 河南 湖北 湖南"
    " 广东 海南 四川 贵州 云南 陕西 甘肃 青海 内蒙古 广西 西藏 宁夏 新疆 中国"
)
_CITIES = (
    "深圳 广州 杭州 苏州 南京 宁波 成都 武汉 无锡 青岛 厦门 西安 长沙 合肥 珠海 常州 大连 沈阳"
    " 济南 郑州 福州 东莞 佛山 烟台 哈尔滨 长春 昆明 兰州 南通 昆山 江阴 中山 惠州 汕头 南昌 南宁"
    " 贵阳 太原 洛阳 唐山 石家庄 芜湖 绍兴 温州 台州 嘉兴 湖州 扬州 徐州 镇江 威海 潍坊 淄博 株洲"
    " 桂林 柳州 保定 包头 张家港 常熟 泉州 江门 海口 银川 乌鲁木齐 连云港 秦皇岛 宜昌 襄阳"
)
_PLACE = re.compile(rf"(?:(?:{'|'.join(_PROVINCES.split() + _CITIES.split())})[省市]?|.{{2,3}}[市县](?!场)){{1,2}}")
_FORM = re.compile("(?:集团|控股|股份|有限|责任|总?公司)+$")
_LISTING = re.compile("^(?:S?ST|N|XD|XR|DR|退市)(?=[^A-Z])|(?<=[^A-Z])(?:[ABH]股?|U?W?D?|退)$")
_SHORT_NAME, _LONGEST_SHORT_NAME = 4, 7
_NAMED_BY_TRADE = re.compile(
    ".*(?:医[药疗]|药业|制药|生物|能源|信息|智能|银行|证券|软件|传媒|网络|通[信讯]|食品|电[力气]).*|科技"
)
"""A company in such a trade has the trade in its short name: 华立股份 is not 华立科技."""
_GENERIC = re.compile(
    "(?:科技|电子|电气|能源|医药|药业|生物|环保|材料|信息|技术|智能|银行|证券|实业|发展|国际|投资|建设|股份|集团|新|中|国)+"
)


class Names:
    def __init__(self, full_names: Iterable[str], aliases: Mapping[str, str] | None = None) -> None:
        self._exact = {key: key for key in map(bare, full_names)}
        self._by_character: dict[str, set[str]] = defaultdict(set)
        for key in self._exact:
            for character in key:
                self._by_character[character].add(key)
        self._exact |= {bare(alias): bare(name) for alias, name in (aliases or {}).items()}
        self.match = lru_cache(maxsize=50_000)(self._match)

    def is_certain(self, name: str) -> bool:
        """Whether it is a full name or an alias, and so needs no guess."""
        return bare(name) in self._exact

    def _match(self, name: str) -> str | None:
        """The bare full name. None unless one company fits better than all the others."""
        key = bare(name)
        if known := self._exact.get(key) or self._exact.get(key := _LISTING.sub("", key)):
            return known
        stem = _FORM.sub("", key.removesuffix("科技") if len(key) == 4 else key)
        if len(stem.strip("省市")) < 2 or _GENERIC.fullmatch(stem):
            return None
        candidates = set.intersection(
            *(self._by_character.get(character, set()) for character in stem if character not in "省市")
        )
        ranked = sorted((cost, full) for full in candidates if (cost := _cost(key, stem, full)) is not None)
        return ranked[0][1] if ranked and (len(ranked) == 1 or ranked[0][0] < ranked[1][0]) else None


class NameFinder:
    """Finds companies in a text by full name, by alias, or by the first four characters after the place: 瓯力阀门."""

    def __init__(self, full_names: Iterable[str], aliases: Iterable[str]) -> None:
        spellings = set(map(bare, aliases))
        for full in full_names:
            body = _FORM.sub("", full)
            place = _PLACE.match(body)
            short = body[place.end() if place else 0 :][:_SHORT_NAME]
            spellings |= {full, short} if len(short) == _SHORT_NAME and not _GENERIC.fullmatch(short) else {full}
        self._by_start: dict[str, list[str]] = defaultdict(list)
        for spelling in sorted(spellings, key=len, reverse=True):
            self._by_start[spelling[:2]].append(spelling)

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """The start and the end of each name, the longest at each place."""
        places = [place for place, character in enumerate(text) if character.isalnum()]
        letters, end = "".join(text[place].upper()[0] for place in places), 0
        for start in range(len(letters) - 1):
            candidates = self._by_start.get(letters[start : start + 2]) if start >= end else None
            if candidates and (name := next((name for name in candidates if letters.startswith(name, start)), None)):
                end = start + len(name)
                yield places[start], places[end - 1] + 1


def _cost(short: str, stem: str, full: str) -> float | None:
    """How much of the full name the short one leaves out, or None if it is no short form of it."""
    body = _FORM.sub("", full)
    place = _PLACE.match(body)
    brand = place.end() if place and len(body) - place.end() > 1 else 0
    if short.endswith("公司") and len(short) > _LONGEST_SHORT_NAME:  # it may differ only in its form, 省 and 市
        return 0 if re.sub("[省市]", "", stem) in (re.sub("[省市]", "", body), body[brand:]) else None
    tail = short[len(stem) :]
    if tail not in full and tail not in ("股份", "公司"):
        return None
    if len(stem) == 2 and tail in ("", "股份", "公司") and _NAMED_BY_TRADE.fullmatch(body.partition(stem)[2]):
        return None
    starts = {0, brand} if brand else {0, 2, 3}  # the place may be a town that is not in the list
    fits = [places for places in _placings(stem, body) if places[0] in starts and _keeps_brand(places, brand, starts)]
    gaps = (sum(later > earlier + 1 for earlier, later in pairwise(places)) for places in fits)
    return min(gaps) + (len(body) - brand) / 100 if fits else None


def _keeps_brand(places: tuple[int, ...], brand: int, starts: set[int]) -> bool:
    return any(start in places and start + 1 in places for start in ([brand] if brand else starts))


def _placings(stem: str, body: str, start: int = 0) -> list[tuple[int, ...]]:
    """Each way in which the characters stand in the body in their order."""
    if not stem:
        return [()]
    places = [index for index in range(start, len(body)) if body[index] == stem[0]][:2]
    return [(index, *rest) for index in places for rest in _placings(stem[1:], body, index + 1)][:16]
