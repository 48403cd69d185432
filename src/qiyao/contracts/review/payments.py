"""Rules on when money is paid: too early by us, or too late to us."""

from datetime import date
from decimal import Decimal

from qiyao.contracts.checks.evidence import spans
from qiyao.contracts.records import Payment
from qiyao.contracts.review.draft import Draft, Results, Unjudged, objection
from qiyao.contracts.review.unread import unread_payments
from qiyao.schema.specs import TRIGGERS
from qiyao.values import Duration, percent

NOTHING_DELIVERED = "loan", "guarantee", "labour", "confidentiality"
_PAID_AHEAD = "deposit", "advance"
_AFTER_PERFORMANCE = "delivery", "acceptance", "invoice"


def prepayment(draft: Draft) -> Results:
    if not _applies(draft, "buyer"):
        return
    early = [payment for payment in draft.contract.payments if _is_before_delivery(payment, draft)]
    shares = [_share(payment, draft) for payment in early]
    paid, limit = sum(filter(None, shares), Decimal(0)), draft.limit("prepayment", "share")
    if paid > limit:
        message = (
            f"对方交付之前，我方就要付合同价款的 {percent(round(min(paid, Decimal(1)), 3))}，超过 {percent(limit)}"
        )
        by_amount = any(payment.amount and not payment.share for payment in early)
        yield objection(message, *early, also=(draft.buyer, draft.price if by_amount else None))
    elif None in shares:
        unmeasured = (payment for payment in early if _share(payment, draft) is None)
        yield Unjudged("有一笔款项要在交付前支付，但算不出它占合同价款的比例", spans(*unmeasured))
    else:
        others = (payment for payment in draft.contract.payments if not _is_before_delivery(payment, draft))
        untimed = [payment for payment in others if _is_untimed(payment, draft)]
        if untimed and paid + sum(_share(payment, draft) or 1 for payment in untimed) > limit:
            yield Unjudged(f"看不出{draft.openings(spans(*untimed))}是不是在交付之前", spans(*untimed))
        yield from _doubts(draft)


def slow_payment(draft: Draft) -> Results:
    if not _applies(draft, "seller"):
        return
    limit = draft.limit("slow-payment", "days")
    slow = [payment for payment in draft.contract.payments if _days_waited(payment, draft) > limit]
    for payment in slow:
        yield objection(f"我方要到{_when(payment)}才能收款，账期超过 {limit} 天", payment, also=(draft.buyer,))
    if not slow:
        yield from _doubts(draft)


def _applies(draft: Draft, role: str) -> bool:
    """Where it is not known who pays, it may."""
    return draft.contract.value("kind") not in NOTHING_DELIVERED and (draft.role == role or not draft.buyer)


def _doubts(draft: Draft) -> Results:
    if not draft.contract.payments:
        yield Unjudged("没有读出付款安排")
    elif unread := tuple(unread_payments(draft)):
        yield Unjudged(f"{draft.openings(unread)}没有读成付款安排", unread)
    if doubtful := [payment for payment in draft.contract.payments if payment.doubtful]:
        yield Unjudged("读出的付款安排没有超限，但把握不大，请对照原文", spans(*doubtful))


def _is_before_delivery(payment: Payment, draft: Draft) -> bool:
    deadline = draft.contract.value("delivery_deadline")
    if draft.role != "buyer" or payment.kind == "retention":
        return False
    if payment.trigger == "delivery":  # rent and fees are commonly paid ahead of each period
        return bool(payment.before) and (payment.kind != "periodic" or draft.contract.value("kind") == "sale")
    if payment.kind == "periodic" or payment.trigger in ("acceptance", "warranty_end"):
        return False
    if payment.kind in _PAID_AHEAD:
        return True
    if payment.trigger == "signing":
        return not (isinstance(deadline, Duration) and (payment.days or 0) > deadline.days)
    return isinstance(deadline, date) and payment.date is not None and payment.date < deadline


def _is_untimed(payment: Payment, draft: Draft) -> bool:
    """It hangs on an event that has no name here, or on a day that cannot be set against a day of delivery."""
    if payment.kind in ("retention", "periodic"):
        return False
    has_deadline = isinstance(draft.contract.value("delivery_deadline"), date)
    return payment.trigger == "other" or (payment.trigger == "date" and not has_deadline)


def _share(payment: Payment, draft: Draft) -> Decimal | None:
    """One payment that states no figure is whatever the others leave, unless it is only a first instalment."""

    def stated(payment: Payment) -> Decimal | None:
        return payment.share or draft.share_of_price(payment.amount)

    if stated(payment) or payment.amount or payment.kind in _PAID_AHEAD:
        return stated(payment)
    others = [stated(other) for other in draft.contract.payments if other is not payment]
    return None if None in others else max(1 - sum(filter(None, others), Decimal(0)), Decimal(0))


def _days_waited(payment: Payment, draft: Draft) -> int:
    """Calendar days from our performance to the payment, or 0 if that is not stated. 月结90天 counts as 90."""
    deadline = draft.contract.value("delivery_deadline")
    if draft.role != "seller" or payment.kind in ("retention", *_PAID_AHEAD) or payment.before:
        return 0
    if payment.date and isinstance(deadline, date) and not payment.delays:
        return (payment.date - deadline).days
    if payment.trigger in ("signing", "warranty_end"):
        return 0
    return sum(delay.days * 7 // 5 if delay.unit == "working_day" else delay.days for delay in payment.delays)


def _when(payment: Payment) -> str:
    if not payment.delays:
        return f" {payment.date} "
    event = TRIGGERS[payment.trigger] if payment.trigger in _AFTER_PERFORMANCE else "约定的时点"
    return f"{event}{'当月月底' if payment.from_month_end else ''}后 {payment.shown_delay}"
