"""Payments that come round: a rent or a fee for each period, and a price that is settled month by month."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from qiyao.contracts.contract import Contract
from qiyao.contracts.filing.timing import Billing, billing_of, months_named, names_first_period, time_ahead
from qiyao.contracts.records import Payment
from qiyao.ledger.money.instalments import Events, Instalment, due_day, shown_timing
from qiyao.ledger.money.periods import ONE_DAY, Day, counted_back, day_of, month_end, months_after, on_day, period_end
from qiyao.ledger.money.tariff import Tariff

_MOST_PERIODS = 1200


def periodic_instalments(contract: Contract, tariff: Tariff, first: date, last: date) -> Iterator[Instalment]:
    """One for each period between two days. The last period may be short."""
    schedule, signed = _Schedule(contract, tariff), day_of(contract.signing_date)
    is_first = first <= schedule.first_start  # which a renewed term's first period is not
    first = max(first, schedule.first_start)
    for number in range(_MOST_PERIODS):
        if (start := months_after(first, number * schedule.every)) > last:
            return
        end = min(months_after(first, (number + 1) * schedule.every) - ONE_DAY, last)
        if not (amount := tariff.charge(start, end)):
            continue
        day = (schedule.first_day(signed) if is_first else None) or schedule.day_for(start, end)
        is_first = False
        if day and signed and day.date < signed.date:  # nothing can be due before it was agreed
            day = signed.doubted()
        what = f"{start} 至 {end} 的费用"
        yield Instalment(f"period-{start}", what, amount, day, schedule.doubtful, schedule.main, period=(start, end))


def settled_periodically(rest: Instalment, contract: Contract, events: Events) -> Instalment:
    """What is left of a fixed price, with the timing of 当月对账，次月25日前支付 if the contract has such a term."""
    periodic = _periodic_payments(contract)
    if not periodic:
        return rest
    payment = periodic[0]
    event = events.get(payment.trigger if payment.trigger in ("acceptance", "invoice") else "delivery")
    is_monthly = len(periodic) == 1 and payment.every in (None, 1) and not payment.share and not payment.date
    day = None
    if event and is_monthly and payment.day and not payment.delays:
        day = _day_in_period(payment, billing_of(contract, payment), event.date, month_end(event.date))
    elif event and is_monthly and payment.from_month_end:
        day = due_day(payment, event)
    what = f"{rest.what.partition('（')[0]}（定期结算，{shown_timing(contract, payment)}）"
    return replace(rest, what=what, day=day and day.doubted(), doubtful=rest.doubtful or payment.doubtful)


def _periodic_payments(contract: Contract) -> list[Payment]:
    return [payment for payment in contract.payments if payment.kind == "periodic"]


class _Schedule:
    """How long a contract's periods are, and when each is paid for."""

    def __init__(self, contract: Contract, tariff: Tariff) -> None:
        self._contract = contract
        periodic = _periodic_payments(contract)
        self.main = main = next((payment for payment in periodic if payment.every), next(iter(periodic), None))
        named = months_named(contract, main) if main else []
        self.every = 12 // len(named) if len(named) in (1, 2, 3, 4) else (main and main.every) or tariff.months or 1
        self.first_start = tariff.first_period(self.every)
        self._opening = next((payment for payment in periodic if self._is_opening(payment, len(periodic) > 1)), None)
        self._regular = [p for p in periodic if p is not self._opening and p.every in (None, self.every)]
        if main and main is not self._opening and (named or main.day or main.date or main.delays):
            self._regular = [main]
        is_plain = len(periodic) == 1 and main and main.every and not main.doubtful
        self.doubtful = tariff.doubtful or not is_plain

    def first_day(self, signed: Day | None) -> Day | None:
        """Where the first period has a term of its own."""
        opening = self._opening
        return due_day(opening, signed if opening.trigger == "signing" else None) if opening else None

    def day_for(self, start: date, end: date) -> Day | None:
        """Where that is unsure, the earliest that it may be, so that no overdue rent looks not yet due."""
        if self._regular:
            return min(filter(None, (self._day_by(payment, start, end) for payment in self._regular)), default=None)
        ahead = time_ahead(self._contract, self._opening) if self._opening else None
        unsure = Day(start, doubtful=True)
        return counted_back(unsure, ahead) if ahead else unsure

    def _is_opening(self, payment: Payment, has_others: bool) -> bool:
        """Whether it times only the first period, as 首期于签约后3日内支付 does."""
        if payment.before or (payment.day and not payment.date):
            return False
        is_first = names_first_period(self._contract, payment)
        if payment.trigger == "signing":
            return is_first or not (billing_of(self._contract, payment) or months_named(self._contract, payment))
        return is_first and (has_others or bool(payment.date and time_ahead(self._contract, payment)))

    def _day_by(self, payment: Payment, start: date, end: date) -> Day | None:
        billing = billing_of(self._contract, payment)
        if named := months_named(self._contract, payment):
            return _day_in_year(named, payment, billing, start, end)
        if payment.date and payment.day in (None, payment.date.day) and not payment.delays:
            return Day(_repeated(payment.date, self.every, self.first_start, start))
        return _day_in_period(payment, billing, start, end)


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
