"""What a rent or a periodic fee comes to over any days, with its steps, rises and free periods."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from qiyao.contracts.contract import Contract
from qiyao.contracts.records import FreePeriod, Rate, Rise
from qiyao.ledger.money.periods import ONE_DAY, months_after

_FEN = Decimal("0.01")
_MOST_MONTHS = 1200
_HIGHEST_RATE = Decimal(10) ** 16


def to_fen(amount: Decimal) -> Decimal:
    return amount.quantize(_FEN, ROUND_HALF_UP)


class Step(NamedTuple):
    """A rate from one day on."""

    first: date
    amount: Decimal
    months: int | None
    """That the amount pays for. None for a rate by the day."""


@dataclass(frozen=True)
class Tariff:
    start: date
    """Months are counted from this day, and part of a month is charged by its days."""
    fees: tuple[tuple[Step, ...], ...]
    """Each with its steps by date. The first is the main fee, which rises, is waived and is amended."""
    rises: Mapping[date, Rise] = field(default_factory=dict)
    free: tuple[tuple[date, date], ...] = ()
    doubtful: bool = False

    def first_period(self, every: int) -> date:
        """Quarters and half years start after whole free months. Years, and anything with a second fee, do not wait."""
        day = self.start
        for first, last in sorted(self.free):
            day = last + ONE_DAY if first <= day <= last else day
        return day if every < 12 and len(self.fees) == 1 and day.day == self.start.day else self.start

    @property
    def months(self) -> int | None:
        """For which the main fee is stated."""
        return self.fees[0][0].months

    def with_rate(self, first: date, amount: Decimal, months: int | None, doubtful: bool) -> "Tariff":
        main = (*(step for step in self.fees[0] if step.first < first), Step(first, amount, months))
        return replace(self, fees=(main, *self.fees[1:]), doubtful=self.doubtful or doubtful)

    def with_terms_of(self, supplement: Contract, effective: date) -> "Tariff":
        """With its free periods and its rises. Those without a date count from its new rate, or from `effective`."""
        first = self.fees[0][-1].first if supplement.value("new_rate") else effective
        free = filter(None, (_free_days(period, first) for period in supplement.free_periods))
        rises = _rises_by_day(supplement, first)
        kept = {day: rise for day, rise in self.rises.items() if day <= first or not rises}
        return replace(self, free=(*self.free, *free), rises=kept | rises, doubtful=True)

    def charge(self, first: date, last: date) -> Decimal:
        """For these days, both included."""
        fees = [self._risen, *self.fees[1:]]
        changes = {step.first for steps in fees for step in steps}
        changes.update(day for since, until in self.free for day in (since, until + ONE_DAY))
        total = Decimal(0)
        for month_start, next_month in self._months(first, last):
            since, until = max(first, month_start), min(last + ONE_DAY, next_month)
            for day, later in pairwise(sorted({since, until, *(day for day in changes if since < day < until)})):
                is_free = any(free_from <= day <= free_to for free_from, free_to in self.free)
                for steps in fees[1:] if is_free else fees:
                    total += _cost(steps, day, (later - day).days, (next_month - month_start).days)
        return to_fen(total)

    def _months(self, first: date, last: date) -> Iterator[tuple[date, date]]:
        passed = max(12 * (first.year - self.start.year) + first.month - self.start.month - 1, 0)
        for number in range(passed, _MOST_MONTHS):
            month = months_after(self.start, number), months_after(self.start, number + 1)
            if month[0] > last:
                return
            if month[1] > first:
                yield month

    @cached_property
    def _risen(self) -> tuple[Step, ...]:
        """The main fee. Each rise builds on the rate before it, unless the contract states the rate from that day."""
        stated = {step.first: step for step in self.fees[0]}
        steps: list[Step] = []
        for day in sorted({*stated, *self.rises}):
            if day in stated:
                steps.append(stated[day])
            elif steps:
                was, rise = steps[-1], self.rises[day]
                amount = was.amount * (1 + rise.share) if rise.share else was.amount + (rise.amount or 0)
                steps.append(Step(day, to_fen(min(amount, _HIGHEST_RATE)), was.months))
        return tuple(steps)


def tariff_of(contract: Contract, start: date) -> Tariff | None:
    """From the contract's rates or, lacking them, from a periodic payment of a stated amount."""
    fees = _fees([rate for rate in contract.rates if rate.amount], start)
    basis = [*contract.rates, *contract.rises, *contract.free_periods]
    if not fees:
        payment = next((p for p in contract.payments if p.kind == "periodic" and p.amount and p.every), None)
        if not payment or not payment.amount:
            return None
        fees, basis = ((Step(start, payment.amount, payment.every),),), [*basis, payment]
    free = [_free_days(period, start) for period in contract.free_periods]
    is_doubtful = any(record.doubtful for record in basis) or None in free or len(fees) > 1
    used = {step.amount / (step.months or 1) for steps in fees for step in steps}
    is_doubtful |= any(rate.amount / (rate.months or 1) not in used for rate in contract.rates if rate.amount)
    return Tariff(start, fees, _rises_by_day(contract, start), tuple(filter(None, free)), is_doubtful)


def _rises_by_day(contract: Contract, start: date) -> dict[date, Rise]:
    rises: dict[date, Rise] = {}
    for rise in contract.rises:
        first = rise.from_date or months_after(start, rise.from_month or rise.every or 12)
        rises |= {months_after(first, months): rise for months in range(0, _MOST_MONTHS, rise.every or _MOST_MONTHS)}
    return rises


def _cost(steps: tuple[Step, ...], day: date, days: int, days_of_month: int) -> Decimal:
    step = next((step for step in reversed(steps) if step.first <= day), None)
    if not step:
        return Decimal(0)
    return step.amount * days / (step.months * days_of_month if step.months else 1)


def _fees(rates: list[Rate], start: date) -> tuple[tuple[Step, ...], ...]:
    """Rates of one name are the steps of one fee. 年租金 after 月租金 only says it again."""
    fees: dict[str, dict[date, Step]] = {}
    following = start
    for rate in rates:
        name = (rate.name or "").lstrip("每年季度月日半")
        steps = fees.setdefault(next((known for known in fees if name in known or known in name), name), {})
        if rate.from_month is not None and not rate.from_date:
            first = months_after(start, rate.from_month)
        else:
            first = rate.from_date or (following if steps else start)
        steps.setdefault(first, Step(first, rate.amount or Decimal(0), rate.months))
        following = rate.to_date + ONE_DAY if rate.to_date else first
    return tuple(tuple(steps[first] for first in sorted(steps)) for steps in fees.values())


def _free_days(period: FreePeriod, start: date) -> tuple[date, date] | None:
    first = period.from_date or start
    if period.to_date:
        return first, period.to_date
    if period.months:
        return first, months_after(first, period.months) - ONE_DAY
    return (first, first + timedelta(period.days - 1)) if period.days else None
