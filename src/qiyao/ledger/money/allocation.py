"""Set the payments that were made against the instalments."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal

from qiyao.ledger.money.instalments import Instalment
from qiyao.ledger.storage.payments import PaymentMade


@dataclass
class Account:
    """An instalment with what has been paid of it."""

    instalment: Instalment
    receipts: list[tuple[date | None, Decimal]] = field(default_factory=list)

    @property
    def paid(self) -> Decimal:
        return sum((amount for _, amount in self.receipts), Decimal(0))

    @property
    def unpaid(self) -> Decimal | None:
        """An instalment of unknown amount is settled by any payment that names it."""
        if self.instalment.amount is None:
            return Decimal(0) if self.receipts else None
        return self.instalment.amount - self.paid


def allocate(
    instalments: list[Instalment], payments: Iterable[PaymentMade]
) -> tuple[list[Account], list[tuple[date | None, Decimal]]]:
    """A payment goes to the instalment that it names, and otherwise to the earliest. Returns what is left over too."""
    accounts = {line.key: Account(line) for line in _in_order(instalments)}
    unnamed = []
    for payment in _net_of_refunds(payments):
        amount = payment.amount
        if account := accounts.get(payment.instalment or ""):
            taken = amount if account.instalment.amount is None else min(amount, account.unpaid or Decimal(0))
            account.receipts.append((payment.date, taken))
            amount -= taken
        unnamed.append((payment.date, amount))

    left_over, waiting = [], [account for account in reversed(accounts.values()) if account.unpaid]
    for day, amount in unnamed:
        while amount and waiting:
            taken = min(amount, waiting[-1].unpaid or Decimal(0))
            waiting[-1].receipts.append((day, taken))
            amount -= taken
            if not waiting[-1].unpaid:
                waiting.pop()
        if amount:
            left_over.append((day, amount))
    return list(accounts.values()), left_over


def _in_order(instalments: list[Instalment]) -> list[Instalment]:
    """By date. One without a date keeps its place after the one before it in the contract."""
    places, day = {}, date.min
    for line in instalments:
        day = line.day.date if line.day else day
        places[line.key] = line.since or date.min, day
    return sorted(instalments, key=lambda line: places[line.key])


def _net_of_refunds(payments: Iterable[PaymentMade]) -> list[PaymentMade]:
    """By date. A refund takes back the latest payments."""
    by_date = sorted(payments, key=lambda payment: (payment.date or date.min, payment.id))
    refunded, kept = Decimal(0), []
    for payment in reversed(by_date):
        amount = payment.amount - refunded
        refunded = max(-amount, Decimal(0))
        if amount > 0 or not payment.amount:
            kept.append(replace(payment, amount=max(amount, Decimal(0))))
    return kept[::-1]
