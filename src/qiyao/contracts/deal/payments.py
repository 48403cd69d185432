"""When money is due. A date is given only where the contract gives one."""

import re
from dataclasses import replace
from decimal import Decimal

from qiyao.contracts.deal.found import FoundPayment
from qiyao.contracts.deal.promises import RECURS, RETENTION, SETTLES, WHOLE, Promise, find_promises
from qiyao.contracts.deal.reading import Reading
from qiyao.values import DATE, DURATION, parse_duration

# Of several conditions, the first in this order starts the clock.
_TRIGGERS: dict[str, str] = {
    "warranty_end": (
        r"(?:质保|保修|保证|维[护保]|责任|三包|保质|免保|保用|保修.{1,3})期[^,]{0,8}?(?:满|结束|到期|过)|(?:质保|保修)(?:到期|结束)"
        r"|[保证修]金,期满"
    ),
    "acceptance": (
        "验收|[终初复校检]验|验[模货]|调试|试[机车航压]|接收证书|评审|[试联][模调]|竣工(?!结算)|(?:上线|清点)(?:完|后)"
    ),
    "delivery": (
        "[到发交提送收出供]货|货到|送[达到]|交[付齐稿车房]|签收|入库|[发装提取][车运船机]|搬入|(?:[料备])(?:全部)?进场|到店|[送货]齐|交出|提走|放货|装一车|进厂"
        "|出库|到[齐场厂校港站]|运[抵到]|提单|运单|先款|^现款"
    ),
    "signing": (
        "签[订定单署好]|(?<![图单表方师])签字|签约(?!合同价)|签合同|回签|订[立约]|生效|(?<!部)盖章|[下开]单"
        "|订[货车][时当]|今[日天收]"
    ),
    "invoice": "[发专普税见开收]票|票到",
}
_TRIGGER_PATTERNS = {trigger: re.compile(words) for trigger, words in _TRIGGERS.items()}
_NO_TRIGGER = re.compile(
    r"(?:到货|提货|发货|验收|交货)款|交付(?=[定订]金)|(?:报告|纪要|证书|[^下开签]单)[签生][署订字发成]"
)
_AFTERWARDS = re.compile(
    r",[^,]*(?:开[^,]{0,14}票|开具|出具|开[齐足给出]|寄|随货|同时|收[到妥齐]|到账后|[抵顶][作做最]|另[交冻]|最迟不)[^,]*"
)
_DELAY = re.compile(
    rf"(?<![前每压])(?<!每满)(?<!或满)({DURATION})(?!前|[以之]前|[以之]?内的|期?的?(?:银行|商业)?承兑|一[付交结]|期)|(次日)"
)
_COUNTED_FROM = re.compile(rf"[^,]*(?:[见收开]票|票到|月结|发票认证)[后之日起]{{0,3}}(?:{DURATION}).*")
_PAYEES_DELAY = re.compile(rf"(?:{DURATION})[以之]?内(?=[^,付]{{0,12}}(?:开[具出立]|送交|提[交供])[^,付]*,)")
_DEADLINE = re.compile(rf"({DATE})(?:[以之]?前|[支付一])|(?:不[晚迟超][于过]|最[迟晚])({DATE})")
_ADVANCE = re.compile("(?<![无不设])预[付存]|订金|定钱|首[付期款]|先[款付]")


def find_payments(reading: Reading) -> tuple[FoundPayment, ...]:
    found = find_promises(reading)
    promises = _without_echoes(found)
    payments = [_payment(promise, reading) for promise in promises]
    is_open_ended = not reading.contract.total and not any(WHOLE.search(promise.text) for promise in found)
    recurs = is_open_ended or any(RECURS.search(promise.text) for promise in found)
    if len(promises) == 1 and not promises[0].is_sized and recurs:
        return (replace(payments[0], kind="periodic"),)
    return tuple(_with_kinds(_with_shares(payments, promises, reading), promises))


def _without_echoes(promises: list[Promise]) -> list[Promise]:
    """Words without a size explain a payment that has one. Where none has, the sentence that says most is it."""
    sized = [promise for promise in promises if promise.is_sized]
    if not sized:
        return sorted(promises, key=_says, reverse=True)[:1] if any(map(_says, promises)) else []
    is_whole = any(promise.is_rest for promise in sized) or sum(promise.share or 0 for promise in sized) >= 1
    kept: list[Promise] = []
    for promise in promises:
        follows = kept and promise.start - kept[-1].end < 3
        if promise.is_sized or (follows and promise.sentence is kept[-1].sentence):
            kept.append(promise)
        elif follows and RETENTION.search(promise.text) and RETENTION.search(kept[-1].text):
            kept[-1].end = promise.end
        elif follows and SETTLES.search(promise.text) and not is_whole and not RECURS.search(promise.text):
            kept.append(replace(promise, is_rest=True))
            is_whole = True
    return kept


def _says(promise: Promise) -> int:
    cues = _DELAY, _DELAY, _DEADLINE, RECURS, WHOLE, SETTLES, *_TRIGGER_PATTERNS.values()
    return sum(bool(cue.search(promise.text)) for cue in cues)


def _payment(promise: Promise, reading: Reading) -> FoundPayment:
    text = _conditions(promise)
    deadline, delays = _DEADLINE.search(text), list(_DELAY.finditer(text))
    due = reading.date(deadline[1] or deadline[2]) if deadline and not RECURS.search(text) else None
    events = _NO_TRIGGER.sub(lambda words: "" if words[0].endswith("款") else words[0][:-2], text)
    trigger = next((trigger for trigger, pattern in _TRIGGER_PATTERNS.items() if pattern.search(events)), "other")
    if trigger == "warranty_end":
        delays = [delay for delay in delays if not re.match("[届期]?满|[质保]", text[delay.end() :])]
    delay = parse_duration(delays[-1][1] or "1日") if delays and not due else None
    start, end = reading.prose.to_original(*reading.prose.trimmed(promise.start, promise.end))
    return FoundPayment(
        kind="instalment",
        trigger="date" if due else trigger,
        days=delay.days if delay else None,
        working_days=delay.unit == "working_day" if delay else None,
        date=due,
        share=promise.share,
        amount=promise.amount,
        start=start,
        end=end,
    )


def _conditions(promise: Promise) -> str:
    """The promise without what follows from it, such as the invoice that the payee then sends."""
    paid = list(re.finditer("付|[结转给汇]清|转账|汇|定金|退还|返还", promise.text))
    cut = paid[0].end() if paid else len(promise.text)
    text = promise.text[:cut] + _AFTERWARDS.sub(lambda part: part[0] * ("付" in part[0]), promise.text[cut:])
    text = _PAYEES_DELAY.sub("", text)
    counted = _COUNTED_FROM.search(text)
    return counted[0] if counted else text


def _with_shares(payments: list[FoundPayment], promises: list[Promise], reading: Reading) -> list[FoundPayment]:
    """`付至90%` and `余款` as shares of their own, where the other shares are known."""
    paid: Decimal | None = Decimal(0)
    shares: list[Decimal | None] = []
    for promise in promises:
        share = promise.share
        if share and promise.is_cumulative:
            share, paid = (share - paid if paid is not None and share > paid else None), share
        else:
            paid = paid + share if share and paid is not None else None
        shares.append(share)
    unknown = [index for index, share in enumerate(shares) if share is None]
    rest = 1 - sum(share for share in shares if share)
    if len(unknown) == 1 and rest > 0:
        alone = len(promises) == 1 and _is_everything(promises[0], reading)
        if alone or (promises[unknown[0]].is_rest and len(promises) > 1):
            shares[unknown[0]] = Decimal(rest)
    return [
        replace(payment, share=share and share.quantize(_places(share)))
        for payment, share in zip(payments, shares, strict=True)
    ]


def _places(share: Decimal) -> Decimal:
    return min(Decimal("0.01"), Decimal(1).scaleb(int(share.normalize().as_tuple().exponent)))


def _is_everything(promise: Promise, reading: Reading) -> bool:
    total = reading.contract.total
    if promise.amount and total:
        return promise.amount == total.value
    is_part = promise.is_rest or re.search("定金|预[付存]|订金|首[付期款]|租金", promise.text)
    return not RECURS.search(promise.text) and bool(WHOLE.search(promise.text) or (total and not is_part))


def _with_kinds(payments: list[FoundPayment], promises: list[Promise]) -> list[FoundPayment]:
    kinds = [
        _named_kind(payment, promise, index == 0)
        for index, (payment, promise) in enumerate(zip(payments, promises, strict=True))
    ]
    last = max((index for index, kind in enumerate(kinds) if kind != "retention"), default=None)
    return [
        replace(payment, kind=kind or ("balance" if index == last else "instalment"))
        for index, (payment, kind) in enumerate(zip(payments, kinds, strict=True))
    ]


def _named_kind(payment: FoundPayment, promise: Promise, is_first: bool) -> str | None:
    text = promise.text
    if re.search("定金(?![抵顶])", text) and not promise.is_rest:
        return "deposit"
    if RETENTION.search(text) or payment.trigger == "warranty_end":
        return "retention"
    each_batch = re.match("每[批次车]", promise.sentence[0]) and not promise.is_cumulative
    if each_batch or (RECURS.search(text) and not (promise.is_rest and not re.search("每|按[月季]", text))):
        return "periodic"
    if payment.trigger == "signing" or (_ADVANCE.search(text) and is_first):
        return "advance"
    return None
