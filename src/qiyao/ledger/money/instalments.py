"""The payments that an agreement asks for, each with its amount and its day as far as those are known."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from qiyao.contracts.contract import Contract
from qiyao.contracts.filing.timing import billing_of
from qiyao.contracts.filing.wording import payment_name
from qiyao.contracts.records import Payment
from qiyao.ledger.money.periods import Day, counted_back, month_end, months_after, on_day, period_end
from qiyao.ledger.money.price import Price
from qiyao.ledger.money.tariff import Tariff, to_fen
from qiyao.schema.specs import TRIGGERS
from qiyao.values import percent

Events = Mapping[str, Day | None]
"""The day of each trigger, where it is known."""


@dataclass(frozen=True)
class Instalment:
    key: str
    """Tells it from the contract's others, whatever its date and amount become."""
    what: str
    amount: Decimal | None
    day: Day | None
    doubtful: bool = False
    payment: Payment | None = None
    """The record that it follows from."""
    since: date | None = None
    """For a renewed term, the day on which that starts. Until then nothing is owed."""
    period: tuple[date, date] | None = None
    """The first and the last day that a rent or a fee pays for."""


def total_of(instalments: Iterable[Instalment]) -> Decimal:
    return sum((instalment.amount for instalment in instalments if instalment.amount), Decimal(0))


def single_instalments(contract: Contract, price: Price, events: Events, prefix: str = "payment") -> list[Instalment]:
    """Those that are paid once. A 押金 that was read as a payment is left out."""
    pledge = contract.answer("security_deposit")
    instalments = []
    for payment in contract.payments:
        is_pledge = pledge and payment.start <= pledge.start < payment.end and payment.amount == pledge.value
        if payment.kind == "periodic" or (is_pledge and payment.origin != "person"):
            continue
        amount, doubtful = payment.amount or None, payment.doubtful
        if not amount and payment.share and price.counted:
            amount, doubtful = to_fen(price.counted * payment.share), doubtful or price.doubtful
        day = due_day(payment, events.get(payment.trigger))
        instalments.append(
            Instalment(f"{prefix}-{payment.id}", _describe(contract, payment, day), amount, day, doubtful, payment)
        )
    return instalments


def as_framework_sets(framework: Contract, price: Price, events: Events) -> list[Instalment]:
    """For an order that names no payment. What the framework settles each month is, for one order, one payment."""
    lines = []
    for payment in (payment for payment in framework.payments if not payment.amount and not payment.date):
        amount = to_fen(price.counted * payment.share) if payment.share and price.counted else None
        day = due_day(payment, events.get(payment.trigger))
        what = f"按框架协议：{_describe(framework, payment, day)}"
        lines.append(Instalment(f"framework-{payment.id}", what, amount, day, doubtful=True))
    return lines


def cut_short(instalment: Instalment, tariff: Tariff | None, last: date) -> Instalment:
    """Without the rent or the fee for the days after `last`."""
    if not (tariff and instalment.amount and instalment.period) or instalment.period[1] <= last:
        return instalment
    start, end = instalment.period
    amount = instalment.amount - tariff.charge(start, end) + tariff.charge(start, last)
    return replace(instalment, what=f"{start} 至 {last} 的费用（提前终止）", amount=max(amount, Decimal(0)))


def rescaled(instalment: Instalment, price: Price) -> Instalment:
    """A payment that is a share of the price, at a new price."""
    payment = instalment.payment
    if not payment or payment.amount or not payment.share or not price.counted:
        return instalment
    return replace(
        instalment, amount=to_fen(price.counted * payment.share), doubtful=instalment.doubtful or price.doubtful
    )


def due_day(payment: Payment, trigger: Day | None) -> Day | None:
    """Of a payment that is made once, given the day of its trigger."""
    if payment.date:
        return Day(payment.date)
    if not trigger:
        return None
    delay = payment.delays
    if payment.before:
        return counted_back(trigger, *delay) if delay else trigger
    if payment.day and not delay:  # 到货次月15日前
        return trigger._replace(date=on_day(months_after(trigger.date, 1), payment.day), doubtful=True)
    if payment.from_month_end:
        trigger = trigger._replace(date=month_end(trigger.date))
    return period_end(trigger, *delay) if delay else trigger


def _describe(contract: Contract, payment: Payment, day: Day | None) -> str:
    name = payment_name(contract, payment) + (f" {percent(payment.share)}" if payment.share else "")
    return name if day else f"{name}（{shown_timing(contract, payment)}）"


def shown_timing(contract: Contract, payment: Payment) -> str:
    """When a payment without a date falls due, such as 验收后10日 or 月结60日."""
    event = None if payment.trigger in ("date", "other") else TRIGGERS[payment.trigger]
    if payment.from_month_end and not payment.before and (payment.delays or not payment.day):
        return f"月结{payment.shown_delay}" + (f"，从{event}当月的月底起算" if event else "")
    if payment.day and not payment.delays and not payment.before:
        day = "月底前" if payment.day == 31 else f"{payment.day}日前"
        if payment.kind == "periodic":
            return f"次月{day}" if billing_of(contract, payment) == "in_arrears" else f"每期{day}"
        if event:
            return f"{event}次月{day}"
    return f"{event}{'前' if payment.before else '后'}{payment.shown_delay}" if event else "付款时间见原文"
