"""An agreement's term, price and instalments, as each supplement in turn leaves them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from qiyao.contracts.contract import Contract
from qiyao.contracts.filing.marks import date_in_heading
from qiyao.contracts.filing.titles import kind_of
from qiyao.contracts.filing.wording import INTEREST, REPAYMENT
from qiyao.ledger.money import amendments
from qiyao.ledger.money.deadlines import warranty_end
from qiyao.ledger.money.instalments import (
    Events,
    Instalment,
    as_framework_sets,
    single_instalments,
    total_of,
)
from qiyao.ledger.money.periods import ONE_DAY, Day, day_of
from qiyao.ledger.money.price import agreeing_with_total, amended_price, before_supplements, price_of, sum_over
from qiyao.ledger.money.recurring import periodic_instalments, settled_periodically
from qiyao.ledger.money.tariff import Step, Tariff, tariff_of
from qiyao.ledger.money.term import Term, amended_term, renewals, term_of
from qiyao.ledger.storage.payments import PaymentMade


class Change(NamedTuple):
    """A supplement or a termination."""

    id: int
    document: Contract
    doubtful: bool
    """Nobody has confirmed that it belongs to this contract."""


@dataclass(frozen=True)
class Family:
    contract: Contract
    changes: list[Change] = field(default_factory=list)
    """The earliest first."""
    events: Events = field(default_factory=dict)
    """The days of delivery, acceptance and invoice."""
    payments: list[PaymentMade] = field(default_factory=list)
    marked_ended: date | None = None
    """The day on which a person said that it has ended."""
    framework: Contract | None = None
    """Of an order that names no payment."""


class Deal:
    """The term, the rates, the price and the single payments, as each supplement in turn leaves them."""

    def __init__(self, family: Family) -> None:
        self.contract = contract = family.contract
        self.term = term_of(contract)
        tariff = tariff_of(contract, self.term.start.date) if self.term.start else None
        self.tariff = agreeing_with_total(tariff, contract, self.term)
        documents = [change.document for change in family.changes]
        self.price = before_supplements(price_of(contract, self.term, self.tariff), contract, documents)
        self.events = trigger_days(contract, family.events)
        self.singles = single_instalments(contract, self.price, self.events)
        if family.framework and not contract.payments:
            self.singles = as_framework_sets(family.framework, self.price, self.events)
        self.is_amended = False
        spread = None if self.tariff else self._price_spread_evenly()
        self.tariff, self.is_spread = self.tariff or spread, bool(spread)

    def amend(self, change: Change) -> None:
        self.singles, supplement = amendments.with_dates_moved(self.singles, change.document)
        was, sum_before = self.price, sum_over(self.term, self.tariff)
        old_end = self.term.end
        self.term = amended_term(self.term, supplement, change.doubtful)
        self._amend_tariff(change, old_end if old_end != self.term.end else None)
        if self.tariff and (supplement.free_periods or supplement.rises):
            effective = day_of(supplement.answer("effective_date")) or day_of(supplement.signing_date)
            self.tariff = self.tariff.with_terms_of(supplement, effective.date if effective else self.tariff.start)
        sum_after = sum_over(self.term, self.tariff)
        is_by_rate = sum_before is not None and sum_after is not None and not self.is_spread
        periodic_change = (sum_after or Decimal(0)) - (sum_before or 0) if is_by_rate else Decimal(0)
        self.price = amended_price(was, supplement, periodic_change, f"第 {change.id} 号补充协议", change.doubtful)

        events = {**self.events, "signing": day_of(supplement.signing_date)}
        stated = single_instalments(supplement, self.price, events, f"supplement-{change.id}")
        stated = [replace(line, doubtful=line.doubtful or change.doubtful) for line in stated]
        increase = (self.price.counted or Decimal(0)) - (was.counted or 0)
        self.singles = amendments.amended_instalments(self.singles, stated, supplement, self.price, increase)
        self.is_amended = self.is_amended or bool(increase or stated)

    def instalments(self) -> list[Instalment]:
        if self.price.basis == "none":
            return []
        singles, periodic = self.singles, self._periodic(self.term)
        if self.price.basis == "ceiling" or self.contract.value("price_basis") == "unit_prices":
            singles = [line for line in singles if line.amount]  # the others are terms for its orders
        if self.price.basis == "principal":  # interest comes on top of the principal
            singles = singles + periodic if total_of(singles + periodic) == self.price.counted else singles
            repayments = list(map(_as_repayment, singles))
            repayments = repayments or [Instalment("principal", "到期还本", None, self.term.end, self.price.doubtful)]
            return amendments.adding_up(repayments, self.price, self.is_amended)
        if periodic and self.price.counted:
            singles, periodic = _with_first_periods_paid_singly(singles, periodic, self.price.counted)
            if total_of(singles + periodic) != self.price.counted:
                periodic = [replace(line, doubtful=True) for line in periodic]
        lines = amendments.adding_up(singles + periodic, self.price, self.is_amended or bool(periodic))
        if not periodic and lines and lines[-1].key == amendments.REST:
            lines[-1] = settled_periodically(lines[-1], self.contract, self.events)
        return lines + list(self._open_ended()) + list(self._renewed())

    def _periodic(self, term: Term) -> list[Instalment]:
        if not self.tariff or not term.start or not term.end:
            return []
        if self.price.basis != "periodic" and total_of(self.singles) >= (self.price.counted or 1):
            return []  # the rate only explains a price that is paid in instalments
        lines = periodic_instalments(self.contract, self.tariff, term.start.date, term.end.date)
        return [replace(line, doubtful=line.doubtful or term.start.doubtful) for line in lines]

    def _renewed(self) -> Iterator[Instalment]:
        for term in renewals(self.contract, self.term):
            for line in self._periodic(term):
                since = term.start.date if term.start else None
                yield replace(line, what=f"{line.what}（自动续约）", doubtful=True, since=since)

    def _open_ended(self) -> Iterator[Instalment]:
        has_rate = self.tariff or any(rate.amount for rate in self.contract.rates)
        if has_rate and self.price.counted is None and not (self.term.start and self.term.end):
            yield Instalment(amendments.REST, "定期费用（填上合同的起止日期后按期列出）", None, None, True)

    def _price_spread_evenly(self) -> Tariff | None:
        """A fixed price that is only said to be paid 按季度."""
        start, end = self.term
        is_regular = [payment.kind for payment in self.contract.payments if payment.every] == ["periodic"]
        if not (start and end and is_regular and self.price.counted) or self.singles:
            return None
        if self.price.basis != "fixed" or kind_of(self.contract) in ("construction", "sale", "processing"):
            return None  # these are paid by what was done in each period
        scale = Decimal(10**6)  # a charge is rounded to the fen, and the count of months must not be
        months = Tariff(start.date, ((Step(start.date, scale, 1),),)).charge(start.date, end.date) / scale
        return (
            Tariff(start.date, ((Step(start.date, self.price.counted / months, 1),),), doubtful=True)
            if months
            else None
        )

    def _amend_tariff(self, change: Change, old_end: Day | None) -> None:
        """A new rate holds from the day that is named, or for the time that is added, or else from signing."""
        supplement = change.document
        stated, rate = supplement.answer("new_rate"), next((rate for rate in supplement.rates if rate.amount), None)
        amount = (stated and stated.value) or (rate and rate.amount)
        if not self.tariff or not amount:
            return
        is_extended = old_end and self.term.end and old_end.date < self.term.end.date
        first = (
            day_of(supplement.answer("effective_date"))
            or (Day(rate.from_date) if rate and rate.from_date else None)
            or day_of(supplement.start_date)
            or (Day(old_end.date + ONE_DAY) if old_end and is_extended else None)
            or ((signed := day_of(supplement.signing_date)) and signed.doubted())
            or Day(self.tariff.start, doubtful=True)
        )
        months = rate.months if rate and rate.amount == amount else self.tariff.months
        is_doubtful = change.doubtful or first.doubtful or (stated.doubtful if stated else True)
        self.tariff = self.tariff.with_rate(first.date, amount, months, is_doubtful)
        self.is_spread = False


def trigger_days(contract: Contract, known: Events) -> Events:
    """Accepted goods have been delivered, by that day at the latest. A heading's date stands in for signing."""
    accepted = known.get("acceptance")
    delivered = known.get("delivery") or (accepted and accepted.doubted())
    signed = day_of(contract.signing_date)
    if not contract.signing_date and "signing_date" not in contract.corrected and (day := date_in_heading(contract)):
        signed = Day(day, doubtful=True)
    events = {**known, "delivery": delivered, "signing": signed}
    return events | {"warranty_end": warranty_end(contract, events)}


def _as_repayment(line: Instalment) -> Instalment:
    """A loan's periods, and the payments of its supplements, do not know that they repay it."""
    return replace(line, what=REPAYMENT) if line.day and not line.what.startswith(INTEREST) else line


def _with_first_periods_paid_singly(
    singles: list[Instalment], periodic: list[Instalment], price: Decimal
) -> tuple[list[Instalment], list[Instalment]]:
    """首期租金于签约时支付 is the first period's rent, and no more money."""
    if len(singles) == 1 and singles[0].amount is None:
        return [], [replace(periodic[0], day=singles[0].day or periodic[0].day, doubtful=True), *periodic[1:]]
    excess = min(total_of(singles + periodic) - price, total_of(singles))
    return singles, amendments.reduced(periodic, excess)
