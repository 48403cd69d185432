"""Checks of amounts, rates and shares."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import pairwise

from qiyao.contracts.checks.evidence import SURE, spans, sure
from qiyao.contracts.finding import Finding
from qiyao.contracts.labels import TOTALS
from qiyao.contracts.prose import Reading
from qiyao.contracts.records import Item
from qiyao.document import fold
from qiyao.values import NUMBER, SHARE, Money, find_money, parse_number, percent

_BETWEEN_SPELLINGS = re.compile(r"[元圆整正 】]*(?:[(,]|.{0,3}[大小]写)(?:[(),:¥\s【即为]|[大小]写|金额|人民币|RMB)*")
_CUT_BEFORE = re.compile(r"[0-9零壹贰叁肆伍陆柒捌玖拾佰仟十百千万⊗×/],?\s?$")
_CUT_AFTER = re.compile(r"\s?[0-9零壹贰叁肆伍陆柒捌玖拾佰仟十百千万]")
_DISCOUNT = re.compile("折[扣后让]|[0-9一二三四五六七八九]折|优惠|让利|下浮|抹零|取整|减免")
_NUMBER = re.compile(NUMBER)
_ROUNDING = 1  # yuan, as contracts often round a sum to the yuan
_CLEAR = 0.9  # OCR confidence

_VAT_REFORM, _VAT_LAW = date(2016, 5, 1), date(2026, 1, 1)
_NEVER_FLAGGED = {Decimal(rate) / 100 for rate in ("0", "0.5", "1", "1.5", "2", "3", "5", "6")}
_IN_FORCE = {  # from each day until the next
    _VAT_REFORM: (17, 13, 11),
    date(2017, 7, 1): (17, 11),
    date(2018, 5, 1): (16, 10),
    date(2019, 4, 1): (13, 9),
}


def amount_mismatch(reading: Reading) -> Iterator[Finding]:
    contract = reading.contract
    overruled = [span for span in contract.elements if span.label in TOTALS and span.label in contract.corrected]
    pairs = [
        pair
        for pair in _side_by_side(reading)
        if not any(money.start < span.end and span.start < money.end for money in pair for span in overruled)
    ]
    for figures, words in pairs or _totals(reading):
        is_clear = all(reading.document.confidence(*money[:2]) > _CLEAR for money in (figures, words))
        if is_clear and max(figures.value, words.value) / min(figures.value, words.value) not in (1, 10_000):
            message = f"小写金额 {figures.value:,.2f} 与大写金额 {words.value:,.2f} 不一致"
            places = tuple(money[:2] for money in (figures, words) if money.start < money.end)
            yield Finding("amount-mismatch", "error", message, places)


def _side_by_side(reading: Reading) -> Iterator[tuple[Money, Money]]:
    """Figures, and the words right beside them, where no words in the contract agree with those figures."""
    text = reading.view.text
    mentions = find_money(text)
    spelt = {money.value for money in mentions if money.in_words}
    paired = {money for pair in pairwise(mentions) if pair[0].value == pair[1].value for money in pair}
    for first, second in pairwise(mentions):
        figures, words = (second, first) if first.in_words else (first, second)
        if figures.in_words or not words.in_words or figures.value in spelt or words in paired:
            continue
        is_cut = any(
            _CUT_BEFORE.search(text, max(m.start - 3, 0), m.start) or _CUT_AFTER.match(text, m.end)
            for m in (first, second)
        )
        if _BETWEEN_SPELLINGS.fullmatch(text, first.end, second.start) and not is_cut:
            placed = (Money(*reading.view.to_original(*money[:2]), *money[2:]) for money in (figures, words))
            yield next(placed), next(placed)


def _totals(reading: Reading) -> Iterator[tuple[Money, Money]]:
    figures, words = reading.contract.total_in_figures, reading.contract.total_in_words
    is_sure = all(span.score >= SURE for span in reading.contract.mentions(*TOTALS))
    if is_sure and figures and words and figures.value and words.value and figures.currency == words.currency:
        yield Money(figures.start, figures.end, figures.value, False), Money(words.start, words.end, words.value, True)


def _numbers(text: str) -> set[Decimal]:
    return {number for match in _NUMBER.findall(text) if (number := parse_number(match))}


def _is_explained(item: Item, product: Decimal, reading: Reading) -> bool:
    """By another number in the row (months, a fee, a tax rate), or by another unit (吨 against 元/公斤)."""
    row, amount = reading.view.text[slice(*reading.view.from_original(item.start, item.end))], item.amount or 0
    results = {product * scale for scale in (1000, 2000, Decimal("0.001"), Decimal("0.0001"), 10_000, 10**6)}
    for number in _numbers(row) | {rate.value * 100 for rate in reading.contract.answers("tax_rate") if rate.value}:
        results |= {product * number, product + number, product - number, product * number / 100}
        results |= {product * (1 + number / 100), product / (1 + number / 100), product * number / 10}
        results.add(product + number * (item.quantity or 0))
    return any(abs(result - amount) < _ROUNDING for result in results - {product})


def row_arithmetic(reading: Reading) -> Iterator[Finding]:
    for item in reading.contract.items:
        if not (item.quantity and item.unit_price and item.amount):
            continue
        product = item.quantity * item.unit_price
        slack = max(item.quantity / 200 if item.unit_price % 1 else 0, 0.5 if item.amount % 1 == 0 else 0.01)
        if (
            abs(product - item.amount) > slack
            and product / 11 < item.amount < product * 11
            and not _is_explained(item, product, reading)
        ):
            around = reading.contract.text[max(item.start - 300, 0) : item.end + 300]
            is_discounted = item.amount < product and _DISCOUNT.search(around)
            if not is_discounted and reading.document.confidence(item.start, item.end) > _CLEAR:
                working = f"{item.quantity:f} × {item.unit_price:f} = {product:,.2f}"
                message = f"{item.name}：{working}，但金额写的是 {item.amount:,.2f}"
                yield Finding("item-arithmetic", "error", message, spans(item))


def row_sum(reading: Reading) -> Iterator[Finding]:
    contract = reading.contract
    is_read_alike = len({bool(figure) for item in contract.items for figure in (item.quantity, item.unit_price)}) == 1
    amounts = [item.amount for item in contract.items if item.amount and is_read_alike]
    if not contract.total or not (total := sure(contract.total)) or not 0 < len(amounts) == len(contract.items):
        return
    added, rows = sum(amounts), spans(*contract.items) or ((0, 0),)
    first, last = rows[0][0], rows[-1][1]
    if abs(added - total) < _ROUNDING or reading.document.confidence(first, last) < _CLEAR:
        return
    edges = [max(first - 300, 0), *(edge for row in rows for edge in row), last + 600]
    around = fold(" ".join(contract.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)))
    unread = [number for number in _numbers(around) if number > 99]
    numbers = {number * scale for number in _numbers(around) for scale in (1, 10_000)}
    is_explained = (
        abs(total - added) in numbers | set(amounts)  # freight, tax, or a row that stands twice
        or any(abs(total - added) - number in numbers for number in unread[:200])
        or not total / 2 < added < total * 2  # monthly fees, or a table of something else
        or any(abs(added * (100 + rate) / 100 - total) < _ROUNDING for rate in (1, 3, 5, 6, 9, 10, 11, 13, 16, 17))
        or (added > total and _DISCOUNT.search(around))
        or (added < total and added in numbers and re.search("另|加上|以及|其中", around))
    )
    if not is_explained:
        message = f"明细金额相加为 {added:,.2f}，与合同金额 {total:,.2f} 不一致"
        yield Finding("item-arithmetic", "error", message, ((first, last), *spans(contract.total)))


def tax_arithmetic(reading: Reading) -> Iterator[Finding]:
    contract = reading.contract
    net, tax = contract.terms.get("net_amount"), contract.terms.get("tax_amount")
    if not (net and tax and isinstance(net.value, Decimal) and isinstance(tax.value, Decimal) and contract.total):
        return
    total, rate = sure(contract.total), sure(contract.tax_rate)
    is_one_breakdown = abs(net.start - tax.start) < 150 and reading.prose.text.count("不含税") < 4
    if not total or not is_one_breakdown or not total / 2 < net.value < 2 * total or net.value == total:
        return
    if abs(net.value + tax.value - total) > Decimal("0.02"):
        message = f"不含税金额 {net.value:,.2f} 加税额 {tax.value:,.2f} 不等于合同金额 {total:,.2f}"
        yield Finding("tax-arithmetic", "error", message, spans(net, tax, contract.total))
    rates = {span.text for span in contract.mentions("tax_rate")} | {item.tax_rate for item in contract.items}
    is_one_rate = len({item.tax_rate for item in contract.items} - {None, rate}) == 0 and len(rates - {None, rate}) <= 1
    if rate and contract.tax_rate and is_one_rate and abs(net.value * rate - tax.value) > _ROUNDING:
        message = f"不含税金额按 {percent(rate)} 算出的税额是 {net.value * rate:,.2f}，但写的是 {tax.value:,.2f}"
        yield Finding("tax-arithmetic", "error", message, spans(net, contract.tax_rate, tax))


def tax_rate(reading: Reading) -> Iterator[Finding]:
    contract = reading.contract
    field, signed = contract.tax_rate, contract.signing_date
    if not (field and signed and signed.value and sure(signed) and (rate := sure(field))) or rate in _NEVER_FLAGGED:
        return
    day = date(signed.value.year, signed.value.month, 1)
    if day >= _VAT_REFORM and (not contract.total or contract.total.currency == "CNY"):
        current = _IN_FORCE[max(since for since in _IN_FORCE if since <= day)]
        if rate * 100 not in current:
            provision = "增值税法第十条、第十一条" if day >= _VAT_LAW else "增值税暂行条例第二条及调整税率的公告"
            rates = "、".join(f"{number}%" for number in (*current, 6))
            message = f"{signed.value} 签订时没有 {percent(rate)} 这一档增值税税率（当时为 {rates} 等）"
            yield Finding("tax-rate", "warning", message, spans(field, signed), provision)


def payment_sum(reading: Reading) -> Iterator[Finding]:
    payments, total = reading.contract.payments, sure(reading.contract.total)
    if len(payments) < 2 or any(payment.kind == "periodic" for payment in payments):
        return
    places = spans(*payments) or ((0, 0),)
    first, last = places[0][0], places[-1][1]
    text = reading.prose.text[slice(*reading.prose.from_original(first, last))]
    shares, amounts = [p.share for p in payments if p.share], [p.amount for p in payments if p.amount]
    around = reading.contract.text[max(first - 100, 0) : last + 100]
    if len(shares) == len(payments) and sum(shares) != 1 and max(shares) < 1:
        # A share that the rules did not take for a payment might be the missing one.
        unread = len(re.findall(SHARE, around)) - len(re.findall("税", around)) > len(shares)
        unread |= bool(re.search("[余尾]|[付结]清", reading.contract.text[last : last + 40]))
        if not (unread and sum(shares) < 1) and not re.search("各[支付]|[或每抵]|其中", text):
            yield Finding(
                "payment-sum",
                "error",
                f"各期付款比例合计 {percent(sum(shares, Decimal(0)))}，不是 100%",
                spans(*payments),
            )
    elif len(set(amounts)) == len(payments) and total and not shares:
        is_off = _ROUNDING <= abs(sum(amounts) - total) < total / 2 and len(text) < 120 * len(payments)
        if is_off and not re.search("各[支付]|[或每抵另☑]|其中|已[付收]", text):
            message = f"各期付款合计 {sum(amounts):,.2f}，与合同金额 {total:,.2f} 不一致"
            yield Finding("payment-sum", "error", message, spans(*payments))


def deposit_cap(reading: Reading) -> Iterator[Finding]:
    total = sure(reading.contract.total)
    for payment in reading.contract.payments:
        share = payment.share or (payment.amount / total if payment.amount and total else 0)
        if payment.kind == "deposit" and Decimal("0.2") < share < 1:
            message = f"定金占合同金额的 {percent(round(Decimal(share), 3))}，超过 20% 的部分不产生定金的效力"
            yield Finding("deposit-cap", "warning", message, spans(payment), "民法典第五百八十六条")
