"""When something falls due. A date that hangs on an event is given only once that event has a date."""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from qiyao.contracts.contract import Contract
from qiyao.contracts.records import Payment
from qiyao.exports.sheets import PAYMENT_KINDS
from qiyao.ledger.entry import COLUMN_PREFIX
from qiyao.ledger.stored import Decisions
from qiyao.values import Duration, YearMonth, parse_amount, percent

DUE_KINDS = {
    "expiry": "合同到期",
    "renewal_notice": "不续约通知",
    "delivery": "交付",
    "warranty_end": "质保期满",
    "payment": "付款",
}
_PAID = COLUMN_PREFIX + "已付"
_WITHOUT_HOLIDAYS = "（工作日未扣除法定节假日）"
_LONGEST_DAYS = 36_500


class Due(NamedTuple):
    kind: str
    date: date
    what: str
    amount: Decimal | None = None


def _after(day: date | None, delay: Any, sign: int = 1) -> date | None:
    if not day or not isinstance(delay, Duration) or delay.days > _LONGEST_DAYS:
        return None
    if delay.unit == "working_day":
        return date.fromisoformat(str(np.busday_offset(day, sign * delay.count, "backward" if sign > 0 else "forward")))
    return day + timedelta(sign * delay.count) if delay.unit == "day" else delay.months_after(day, sign)


def dues_of(contract: Contract, decisions: Decisions) -> Iterator[Due]:
    terms = {label: term.value for label, term in contract.terms.items()}
    days = {key: date.fromisoformat(day) for key, day in decisions.items() if key.endswith("_on") and day}
    signed = contract.signing_date and contract.signing_date.value
    signed = signed if isinstance(signed, date) else None
    ends = contract.end_date.value if contract.end_date else terms.get("derived_end_date")
    if isinstance(ends := ends.last_day if isinstance(ends, YearMonth) else ends, date):
        derived = "" if contract.end_date else f"（按期限 {terms.get('duration')} 推算）"
        yield Due("expiry", ends, ("到期后自动续约" if terms.get("renewal") else "合同到期") + derived)
        if notice := _after(ends, terms.get("renewal_notice"), -1):
            yield Due("renewal_notice", notice, f"不续约须提前 {terms['renewal_notice']} 通知对方")
    if not days.keys() & {"delivered_on", "accepted_on"} and (deadline := _delivery_deadline(contract, signed)):
        yield Due("delivery", deadline, "交付期限")
    warranty_end = _warranty_end(contract, days)
    if warranty_end:
        yield Due("warranty_end", warranty_end, f"质保期 {terms['warranty_period']} 届满")
    triggers = {"signing": signed, "warranty_end": warranty_end, "delivery": days.get("delivered_on")}
    triggers |= {"acceptance": days.get("accepted_on"), "invoice": days.get("invoiced_on")}
    yield from _payments(contract, triggers, parse_amount(decisions.get(_PAID) or "") or Decimal(0))


def _delivery_deadline(contract: Contract, signed: date | None) -> date | None:
    if not (term := contract.terms.get("delivery_deadline")) or isinstance(term.value, date):
        return term.value if term and isinstance(term.value, date) else None
    from_signing = not term.text or re.search(
        "(?:签[订定署字约]|生效).{0,6}$", contract.text[max(term.start - 12, 0) : term.start]
    )
    return _after(signed, term.value) if from_signing else None


def _warranty_end(contract: Contract, days: dict[str, date]) -> date | None:
    """From acceptance or, where the warranty's sentence does not name that, from delivery."""
    if not (term := contract.terms.get("warranty_period")):
        return None
    waits = "验收" in contract.text[max(term.start - 24, 0) : term.end + 24]
    return _after(days.get("accepted_on") or (None if waits else days.get("delivered_on")), term.value)


def _payments(contract: Contract, triggers: dict[str, date | None], paid: Decimal) -> Iterator[Due]:
    """What has been paid settles the earliest payments first."""
    total = contract.total and contract.total.value
    for payment in contract.payments:
        amount = payment.amount or (round(total * payment.share, 2) if total and payment.share else None)
        if payment.kind == "periodic":
            continue
        owed, paid = (amount - paid, max(paid - amount, Decimal(0))) if amount else (None, paid)
        if (day := _payment_date(payment, triggers.get(payment.trigger))) and (owed is None or owed > 0):
            what = PAYMENT_KINDS[payment.kind] + (f" {percent(payment.share)}" if payment.share else "")
            yield Due("payment", day, what + _WITHOUT_HOLIDAYS * bool(payment.working_days), owed)


def _payment_date(payment: Payment, trigger: date | None) -> date | None:
    return payment.date or (_after(trigger, payment.delay) if payment.days else trigger)
