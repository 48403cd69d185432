"""Items that sentences give, such as `购买玉米50吨，每吨2400元`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import islice

from qiyao.contracts.deal.columns import UNIT
from qiyao.contracts.deal.found import FoundItem
from qiyao.contracts.deal.reading import Reading
from qiyao.document import HAN
from qiyao.values import COUNT, MONEY, NUMBER, myriads, parse_amount, parse_count, parse_number

_QUANTITY = rf"(?<![0-9.])(?P<count>{NUMBER}万?|{COUNT}) ?(?P<unit>{UNIT})"
_SUM = rf"(?:人民币|[¥$]|[A-Z]{{3}} ?)?(?P<price>{NUMBER})(?P<scale>万)?"
_RIGHT_AFTER = re.compile(
    rf"(?:\([^()]{{1,24}}\)|[^,。;\n]{{1,14}}?(?=[0-9]+{UNIT},?每))?[,:\t]?"
    rf"(?:数量|共计?|总计|约|为|[:×*])* ?{_QUANTITY}"
)
_RIGHT_BEFORE = re.compile(rf"(?<![0-9.每]){_QUANTITY}的?$")
_STATED_QUANTITY = re.compile(
    rf"(?:数量|[总购货供售用]量|面积|[共计印约]|暂[定估]|实测)[为约:\t]{{0,3}}{_QUANTITY}(?!内|[,。]?[甲乙双])"
)
_PRICES = [
    re.compile(
        rf"每(?P<per>{UNIT})(?:每?[月年日天])?[^,。;0-9]{{0,6}}?{_SUM}"
        r"(?:[美欧日]?元(?![0-9])|(?![0-9]|[,.][0-9])(?![^,。; ]))"
    ),
    re.compile(rf"{_SUM}[美欧日]?元[/每](?P<per>{UNIT})"),
    re.compile(rf"(?:单价|一(?P<per>{UNIT}))(?:\([^()]{{1,8}}\))?[均为是:\t]{{0,3}}{_SUM}[美欧日]?元"),
]
_AMOUNT = re.compile(rf"[^。;0-9]{{0,12}}?(?:计|金额|共|总[价额]|价款|合同价)[^。;0-9]{{0,8}}?({MONEY})")
_MODEL = re.compile(r"[^。;]{0,12}?(?:型号|规格|牌号)[为:]?([A-Z0-9][-A-Z0-9./×*]+)")
_LISTED = re.compile(
    rf"(?<=[:;、,。\n).0-9])([{HAN}A-Z]{{1,12}}?)[约共]?(?=(?:(?:{NUMBER}){UNIT}[,(]?(?:每{UNIT}|单价|[0-9.]+元/)|每{UNIT}(?:每月)?[0-9]))"
)
_IN_TURN = re.compile(rf"单价(?:依次|分别)[为是]((?:(?:{NUMBER})元?[、和及]?)+)")
_NOT_A_NAME = re.compile("数量|[甲乙双]方|[共计为的每按价费收超另加者时则均]|总量|面积|^[印约]$")
_NOT_A_PRICE = re.compile("违约|赔|[扣罚加减]|超[出过]|押金|运费|逾期")
_MOST_NAMES, _MOST_MENTIONS, _REACH = 40, 12, 90


def items_in_prose(reading: Reading) -> Iterator[FoundItem]:
    text = reading.prose.text
    subjects = [text[slice(*reading.place(subject))] for subject in reading.contract.subject]
    listed = (name[1] for name in _LISTED.finditer(text) if not _NOT_A_NAME.search(name[1]))
    unknown = (name for name in listed if not any(subject in name or name in subject for subject in subjects))
    names = list(filter(None, dict.fromkeys([*subjects, *unknown])))[:_MOST_NAMES]
    others = re.compile("|".join(["[。;\n]", *map(re.escape, names)]))
    items = (_item(reading, name, others, alone=len(names) == 1) for name in names)
    is_sale = any(re.search("[购买卖销供订]", title.text) for title in reading.contract.answers("title"))
    # The floor area of a building site or an office to clean is no quantity bought.
    found = [item for item in items if item and (item.unit_price or is_sale)]
    return _priced_in_turn(sorted(found, key=lambda item: item.start), text)


def _priced_in_turn(items: list[FoundItem], text: str) -> Iterator[FoundItem]:
    """`单价依次为8.5元、6元、46元`."""
    listed = _IN_TURN.search(text)
    prices = [parse_number(price) for price in re.findall(NUMBER, listed[1])] if listed else []
    if len(prices) != len(items):
        return iter(items)
    return (replace(item, unit_price=price) for item, price in zip(items, prices, strict=True))


def _item(reading: Reading, name: str, others: re.Pattern[str], alone: bool) -> FoundItem | None:
    """The first quantity and price that follow a mention of the name. The only name may take them from anywhere."""
    text = reading.prose.text
    mentions = list(islice(re.finditer(re.escape(name), text), _MOST_MENTIONS))
    shortened = re.compile(rf"{re.escape(name[-2:])}(?=每|单价)")  # 差压变送器 is 变送器 by the time it is priced
    stretches = []
    for mention in [*mentions, *islice(shortened.finditer(text), _MOST_MENTIONS)]:
        stop = others.search(text, mention.end(), mention.end() + _REACH)
        stretches.append((mention.end(), stop.start() if stop else mention.end() + _REACH))
    counts = (
        _RIGHT_AFTER.match(text, mention.end())
        or _RIGHT_BEFORE.search(text, max(mention.start() - 12, 0), mention.start())
        for mention in mentions
    )
    stretches += [(0, len(text))] * alone
    quantity = next(filter(None, counts), None) or next(_found([_STATED_QUANTITY], text, stretches), None)
    unit = quantity["unit"] if quantity else None
    prices = (p for p in _found(_PRICES, text, stretches) if not _NOT_A_PRICE.search(text, p.start() - 12, p.end()))
    price = next((p for p in prices if not unit or (p["per"] or unit)[0] == unit[0]), None)
    count = _count(quantity["count"]) if quantity else None
    if not price and (not quantity or not count):
        return None
    amount, model = price and _AMOUNT.match(text, price.end()), _MODEL.match(text, mentions[0].end())
    first = quantity or price or mentions[0]
    nearest = min(mentions, key=lambda mention: abs(mention.end() - first.start()))
    parts = [part for part in (nearest, quantity, price) if part and abs(part.start() - nearest.start()) < _REACH]
    start, end = reading.prose.to_original(min(part.start() for part in parts), max(part.end() for part in parts))
    unit_price = _count(price["price"] + (price["scale"] or "")) if price else None
    stated = parse_amount(amount[1]) if amount else None
    return FoundItem(
        name=reading.prose.quote(*nearest.span()),
        model=reading.prose.quote(*model.span(1)) if model else None,
        unit=reading.prose.quote(*quantity.span("unit")) if quantity else price["per"] if price else None,
        quantity=count,
        unit_price=unit_price,
        amount=stated if (alone and not count) or (count and unit_price and stated == count * unit_price) else None,
        start=start,
        end=end,
    )


def _found(patterns: list[re.Pattern[str]], text: str, stretches: list[tuple[int, int]]) -> Iterator[re.Match[str]]:
    for stretch in stretches:
        yield from sorted(
            (m for pattern in patterns for m in pattern.finditer(text, *stretch)), key=lambda m: m.start()
        )


def _count(text: str) -> Decimal | None:
    if (number := parse_number(text.removesuffix("万"))) is not None:
        return myriads(number) if text.endswith("万") else number
    return None if (count := parse_count(text)) is None else Decimal(count)
