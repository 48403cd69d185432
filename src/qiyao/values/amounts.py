"""Money and rates."""

import re
from decimal import ROUND_HALF_UP, Decimal

from qiyao.values.numerals import DIGITS, compact, parse_count

_CURRENCIES = {
    "CNY": "人民币|RMB|CNY",
    "HKD": r"港[币元]|HKD|HK\$",
    "TWD": r"新?台币|TWD|NTD|NT\$",
    "MOP": "澳门[币元]|MOP",
    "SGD": r"新加坡[币元]|SGD|(?<!U)S\$",
    "AUD": r"澳(?:大利亚)?[币元]|AUD|A\$",
    "CAD": r"加(?:拿大)?元|CAD|C\$",
    "USD": r"美[元金圆]|USD|(?:US)?\$",
    "EUR": "欧元|EUR|€",
    "GBP": "英镑|GBP|£",
    "JPY": "日[元圆币]|JPY",
    "KRW": "韩[元币]|KRW",
    "CHF": "瑞士法郎|CHF",
    "RUB": "卢布|RUB",
}
_CURRENCY = re.compile("|".join(f"(?P<{code}>{names})" for code, names in _CURRENCIES.items()))
_SCALES = {"": 1, "千": 10**3, "万": 10**4, "百万": 10**6, "千万": 10**7, "亿": 10**8}
_FIGURES = re.compile(r"([0-9]{1,3}(?:,[0-9]{3}){1,5}|[0-9]{1,15})(\.[0-9]{1,8})?(|千|[百千]?万|亿)元?")
_DIGIT = f"[{''.join(DIGITS)}]"
_WORDS = re.compile(rf"(?:([^元角分]+)元|([^元角分]+)$)?[零〇]?(?:({_DIGIT})角)?[零〇]?(?:({_DIGIT})分)?")
_POINT = re.compile(rf"(.+)点({_DIGIT}{{1,8}})(|万|亿)元?")
_CLOSING_DASH = re.compile(r"(?<=[0-9])[.,]?[-—–]+(?=元?$)")  # 41800.-
_CONTINENTAL = re.compile(r"[0-9]{1,3}(?:\.[0-9]{3})+,[0-9]{2}")  # 78.400,00
_CAPITALS = "零壹贰叁肆伍陆柒捌玖拾佰仟万亿元角分整"
_IN_AMOUNTS = {*_CAPITALS, *DIGITS, *"十百千圆正"}
_EMPTY_BOX = re.compile(r"[/×⊗ⓧX-]+[拾佰仟万亿元角分]?")

NUMBER = r"[0-9]{1,3}(?:,[0-9]{3}){1,4}(?:\.[0-9]{1,6})?|[0-9]{1,14}(?:\.[0-9]{1,6})?"
MONEY = (
    rf"(?<![0-9.])(?:(?:{NUMBER})(?:万?[美欧日港]?元|万(?![吨米件只张个套分]))|(?<=[¥$])(?:{NUMBER}))"
    "|[壹贰叁肆伍陆柒捌玖拾][零壹贰叁肆伍陆柒捌玖拾佰仟万亿]{0,24}(?:[元圆][零壹贰叁肆伍陆柒捌玖角分]{0,5}|(?<=[万仟]))"
    "|[一二两三四五六七八九十][零一二两三四五六七八九十百千万]{0,14}(?:元|(?<=[万千])(?![瓦克吨米件只张个套分一二三四五六七八九]))"
)
SHARE = (
    r"(?<![0-9.])[0-9]{1,3}(?:\.[0-9]{1,2})?%|百分之[零一二三四五六七八九十百壹贰叁肆伍陆柒捌玖拾佰点]{1,6}"
    r"|[一二两三四五六七八九]成(?:五|(?![果品本交]))|(?<![成过到])一半"
)


def parse_number(text: str) -> Decimal | None:
    """A quantity or a unit price in figures, with all its places."""
    return Decimal(text.replace(",", "")) if re.fullmatch(NUMBER, text) else None


def myriads(number: Decimal) -> Decimal:
    """`33.6` 万 as `336000`."""
    return Decimal(f"{number.scaleb(4):f}")


def percent(fraction: Decimal) -> str:
    return f"{(fraction * 100).normalize():f}%"


def parse_amount(text: str, scale: int = 1) -> Decimal | None:
    """An amount in figures or words, to the fen. `scale` applies to a bare number, as under `总价（万元）`."""
    text = compact(text).replace("圆", "元").replace("美分", "分")
    text = _CURRENCY.sub(lambda currency: "元" * (currency.start() > 0), text).replace("元元", "元")
    text = re.sub(r"[()【】\[\]]", "", text).lstrip("¥").rstrip("整正")
    text = _CLOSING_DASH.sub("", text)
    text = _CONTINENTAL.sub(lambda number: number[0].replace(".", "").replace(",", "."), text)
    if figures := _FIGURES.fullmatch(text):
        unit = scale if text[-1].isdigit() else _SCALES[figures[3]]
        amount: Decimal | None = Decimal(figures[1].replace(",", "") + (figures[2] or "")) * unit
    else:
        amount = _in_words(text)
    return None if amount is None else amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


def is_misprint_of(words: str, amount: Decimal) -> bool:
    """The words would spell the amount, but for one character that is no numeral: `柒值元` for 700.

    A wrong numeral is never a misprint, since it may be a real difference.
    """
    words = compact(words)
    strangers = [place for place, character in enumerate(words) if character not in _IN_AMOUNTS]
    if len(strangers) != 1:
        return False
    before, after = words[: strangers[0]], words[strangers[0] + 1 :]
    return any(parse_amount(before + capital + after) == amount for capital in _CAPITALS)


def _in_words(text: str) -> Decimal | None:
    text = re.sub("(?<=元)角?分?$|(?<=角)分$", "", text)  # a form's boxes, left empty
    text = _EMPTY_BOX.sub(lambda box: "零" + box[0].lstrip("/×⊗ⓧX-"), text) if not text.isascii() else text
    if (point := _POINT.fullmatch(text)) and (whole := parse_count(point[1])) is not None:
        return Decimal(f"{whole}.{''.join(str(DIGITS[digit]) for digit in point[2])}") * _SCALES[point[3]]
    if not text or not (words := _WORDS.fullmatch(text)):
        return None
    yuan = parse_count(words[1] or words[2] or "零")
    if yuan is None or yuan >= 10**16:
        return None
    return yuan + Decimal(10 * DIGITS.get(words[3], 0) + DIGITS.get(words[4], 0)) / 100


def currency_near(before: str, text: str, after: str) -> str | None:
    """The ISO code of the currency that an amount names, or that stands right after or before it."""
    named = _CURRENCY.search(compact(text)) or _CURRENCY.match(compact(after).lstrip("("))
    if named:
        return named.lastgroup
    key = re.split(r"[0-9,。;]", compact(before))[-1]
    earlier = [currency.lastgroup for currency in _CURRENCY.finditer(key)]
    return earlier[-1] if earlier else "CNY" if key.endswith("¥") else None


def parse_rate(text: str) -> Decimal | None:
    """`13%`, `百分之十三`, `13个点`, `三成` and `0.13` as a fraction."""
    text = re.sub("(?<=^.)成(五?)$", r"十\1%", compact(text).replace("一半", "五成").replace("之百", "之一百"))
    if re.fullmatch(r"0\.[0-9]{1,4}", text):
        return Decimal(text)
    percent = re.fullmatch(r"百分之(.+)|(.+?)(?:%|个?点)", re.sub(r"[()【】\[\]]", "", text))
    if not percent:
        return Decimal(0) if text in ("0", "零", "零税率", "免税") else None
    number = parse_amount(percent[1] or percent[2])
    return (number / 100).normalize() if number is not None and number <= 100 else None
