"""The payments that an agreement asks for, each with its amount and its day as far as those are known."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from qiyao.contracts.contract import Contract
from qiyao.contracts.filing.timing import Billing, billing_of, months_named
from qiyao.contracts.records import Payment
from qiyao.ledger.money.periods import ONE_DAY, Day, counted_back, day_of, month_end, months_after, on_day, period_end
from qiyao.ledger.money.price import Price
from qiyao.ledger.money.tariff import Tariff, to_fen
from qiyao.schema.specs import PAYMENT_KINDS, TRIGGERS
from qiyao.values import percent

Events = Mapping[str, Day | None]
"""The day of each trigger, where it is known."""
_MOST_PERIODS = 1200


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
        day = _day_of(payment, events.get(payment.trigger))
        instalments.append(
            Instalment(f"{prefix}-{payment.id}", _describe(payment, day), amount, day, doubtful, payment)
        )
    return instalments


def as_framework_sets(framework: Contract, price: Price, events: Events) -> list[Instalment]:
    """For an order that names no payment. What the framework settles each month is, for one order, one payment."""
    lines = []
    for payment in (payment for payment in framework.payments if not payment.amount and not payment.date):
        amount = to_fen(price.counted * payment.share) if payment.share and price.counted else None
        day = _day_of(payment, events.get(payment.trigger))
        what = f"按框架协议：{_describe(payment, day)}"
        lines.append(Instalment(f"framework-{payment.id}", what, amount, day, doubtful=True))
    return lines


def periodic_instalments(contract: Contract, tariff: Tariff, first: date, last: date) -> Iterator[Instalment]:
    """One for each period between two days. The last period may be short."""
    periodic = [payment for payment in contract.payments if payment.kind == "periodic"]
    payment = next((payment for payment in periodic if payment.every), next(iter(periodic), None))
    named = months_named(contract, payment) if payment else []
    every = 12 // len(named) if len(named) in (1, 2, 3, 4) else (payment and payment.every) or tariff.months or 1
    is_doubtful = tariff.doubtful or len(periodic) != 1 or not payment or not payment.every or payment.doubtful
    billing = billing_of(contract, payment) if payment else None
    first, signed = max(first, tariff.first_period(every)), day_of(contract.signing_date)
    for number in range(_MOST_PERIODS):
        if (start := months_after(first, number * every)) > last:
            return
        end = min(months_after(first, (number + 1) * every) - ONE_DAY, last)
        if not (amount := tariff.charge(start, end)):
            continue
        day: Day | None = Day(start, doubtful=True)
        if payment and named:
            day = _day_in_year(named, payment, billing, start, end)
        elif payment and payment.date and payment.day in (None, payment.date.day) and not payment.delays:
            day = Day(_repeated(payment.date, every, tariff.first_period(every), start))
        elif payment:
            day = _day_in_period(payment, billing, start, end)
        if day and signed and day.date < signed.date:  # nothing can be due before it was agreed
            day = signed.doubted()
        what = f"{start} 至 {end} 的费用"
        yield Instalment(f"period-{start}", what, amount, day, is_doubtful, payment, period=(start, end))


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


def _day_of(payment: Payment, trigger: Day | None) -> Day | None:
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


def _day_in_period(payment: Payment, billing: Billing | None, start: date, end: date) -> Day | None:
    if payment.from_month_end:
        billing = "in_arrears"
    if payment.day:
        return Day(_named_day(payment.day, billing or ("ahead" if payment.before else "at_start"), start, end))
    if payment.trigger in ("invoice", "acceptance", "delivery") and not payment.before and not payment.from_month_end:
        return None
    if not (delay := payment.delays):
        return Day(end if billing in ("at_end", "in_arrears") else start, doubtful=not billing and not payment.before)
    if billing == "ahead" or (payment.before and billing != "at_start"):
        return counted_back(Day(start), *delay)
    if billing == "at_end":
        return counted_back(Day(end, doubtful=True), *delay)
    # 每期前5日内 counts from the period's first day, and so from the end of the period before.
    return period_end(Day(end if billing == "in_arrears" else start - ONE_DAY, doubtful=not billing), *delay)


def _named_day(day: int, billing: Billing, start: date, end: date) -> date:
    """The first such day from the period's start or after its end, or the last one before it or within it."""
    edge = {"ahead": start - ONE_DAY, "at_start": start, "at_end": end, "in_arrears": end + ONE_DAY}[billing]
    named = on_day(edge, day)
    if billing in ("ahead", "at_end"):
        return named if named <= edge else on_day(months_after(edge, -1), day)
    return named if named >= edge else on_day(months_after(edge, 1), day)


def _day_in_year(months: list[int], payment: Payment, billing: Billing | None, start: date, end: date) -> Day:
    """每年2月15日前 for a year from 1 March is most likely the February just before it."""
    day = payment.day or (payment.date.day if payment.date else 31)
    days = sorted(on_day(date(year, month, 1), day) for year in range(start.year - 1, end.year + 2) for month in months)
    if billing == "ahead":
        return Day(max(day for day in days if day < start))
    if billing == "in_arrears":
        return Day(min(day for day in days if day > end))
    first = min(day for day in days if day >= months_after(start, -1))
    return Day(first, doubtful=first < start)


def _repeated(first_due: date, every: int, first_start: date, start: date) -> date:
    passed = 12 * (start.year - first_start.year) + start.month - first_start.month
    return months_after(first_due, passed // every * every)


def _describe(payment: Payment, day: Day | None) -> str:
    name = PAYMENT_KINDS[payment.kind] + (f" {percent(payment.share)}" if payment.share else "")
    if day:
        return name
    if payment.trigger in ("date", "other"):
        return f"{name}（付款时间见原文）"
    return f"{name}（{TRIGGERS[payment.trigger]}{'前' if payment.before else '后'}{payment.shown_delay}）"
