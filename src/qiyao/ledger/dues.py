"""When something falls due. A date that hangs on an event is given only once that event has a date."""

from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from qiyao.contracts.contract import Contract
from qiyao.contracts.field import Field
from qiyao.contracts.records import Payment
from qiyao.ledger.storage.dues import Due
from qiyao.ledger.storage.settings import PAID
from qiyao.schema.specs import PAYMENT_KINDS
from qiyao.values import Duration, YearMonth, percent

DUE_KINDS = {
    "expiry": "合同到期",
    "renewal_notice": "不续约通知",
    "delivery": "交付",
    "warranty_end": "质保期满",
    "payment": "付款",
}
_TRIGGER_DATES = {
    "signing": "signing_date",
    "delivery": "delivered_on",
    "acceptance": "accepted_on",
    "invoice": "invoiced_on",
}
_LONGEST_DAYS = 36_500


class _Day(NamedTuple):
    date: date
    doubtful: bool


def dues_of(contract: Contract) -> Iterator[Due]:
    yield from _expiry(contract)
    if delivery := _delivery_deadline(contract):
        yield _due("delivery", delivery, "交付期限")
    if warranty_end := _warranty_end(contract):
        yield _due("warranty_end", warranty_end, f"质保期 {contract.value('warranty_period')} 届满")
    triggers = {trigger: _day_of(contract.answer(key)) for trigger, key in _TRIGGER_DATES.items()}
    yield from _payments(contract, triggers | {"warranty_end": warranty_end})


def _due(kind: str, day: _Day, what: str) -> Due:
    return Due(kind, kind, day.date, what, None, day.doubtful)


def _day_of(field: Field[Any] | None) -> _Day | None:
    return _Day(field.value, field.doubtful) if field and isinstance(field.value, date) else None


def _shifted(day: date, length: Duration, sign: int = 1) -> date | None:
    if length.days > _LONGEST_DAYS:
        return None
    if length.unit == "working_day":
        roll: Any = "backward" if sign > 0 else "forward"
        return date.fromisoformat(str(np.busday_offset(day, sign * length.count, roll)))
    return day + timedelta(sign * length.count) if length.unit == "day" else length.months_after(day, sign)


def _counted_from(start: _Day | None, length: Field[Any] | None, sign: int = 1) -> _Day | None:
    if start and length and isinstance(length.value, Duration) and (day := _shifted(start.date, length.value, sign)):
        return _Day(day, start.doubtful or length.doubtful)
    return None


def _expiry(contract: Contract) -> Iterator[Due]:
    ends = contract.end_date or contract.answer("derived_end_date")
    if not ends or not ends.value:
        return
    last = _Day(ends.value.last_day if isinstance(ends.value, YearMonth) else ends.value, ends.doubtful)
    what = "到期后自动续约" if contract.value("renewal") else "合同到期"
    yield _due("expiry", last, f"{what}（按期限 {contract.value('duration')} 推算）" if ends.derived else what)
    if notice := _counted_from(last, contract.answer("renewal_notice"), -1):
        yield _due("renewal_notice", notice, f"不续约须提前 {contract.value('renewal_notice')} 通知对方")


def _delivery_deadline(contract: Contract) -> _Day | None:
    """A length of time that a person typed runs from signing."""
    deadline = contract.answer("delivery_deadline")
    if not deadline or contract.value("delivered_on") or contract.value("accepted_on"):
        return None
    from_signing = deadline.runs_from == "signing" or not deadline.text
    return _day_of(deadline) or (_counted_from(_day_of(contract.signing_date), deadline) if from_signing else None)


def _warranty_end(contract: Contract) -> _Day | None:
    """From acceptance or, where the warranty does not wait for that, from delivery."""
    warranty, start = contract.answer("warranty_period"), contract.answer("accepted_on")
    if warranty and not start and warranty.runs_from != "acceptance":
        start = contract.answer("delivered_on")
    return _counted_from(_day_of(start), warranty)


def _payments(contract: Contract, triggers: dict[str, _Day | None]) -> Iterator[Due]:
    """What has been paid settles the earliest payments first."""
    total, entered = contract.total, contract.answer(PAID.key)
    paid = entered.value if entered and isinstance(entered.value, Decimal) else Decimal(0)
    for payment in contract.payments:
        if payment.kind == "periodic":
            continue
        owed, doubtful = payment.amount, payment.doubtful or bool(entered and entered.doubtful)
        if not owed and payment.share and total and total.value:
            owed, doubtful = round(total.value * payment.share, 2), doubtful or total.doubtful
        if owed:
            owed, paid = owed - paid, max(paid - owed, Decimal(0))
        if (day := _payment_day(payment, triggers.get(payment.trigger))) and (owed is None or owed > 0):
            yield Due(f"payment-{payment.id}", "payment", day.date, _describe(payment), owed, doubtful or day.doubtful)


def _payment_day(payment: Payment, trigger: _Day | None) -> _Day | None:
    if payment.date:
        return _Day(payment.date, False)
    if not trigger or not payment.delay:
        return trigger
    day = _shifted(trigger.date, payment.delay)
    return _Day(day, trigger.doubtful) if day else None


def _describe(payment: Payment) -> str:
    share = f" {percent(payment.share)}" if payment.share else ""
    return PAYMENT_KINDS[payment.kind] + share + ("（工作日未扣除法定节假日）" if payment.working_days else "")
