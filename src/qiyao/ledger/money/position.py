"""Where an agreement stands with its whole family: what it counts, what is paid and owed, and whether it has ended."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from qiyao.contracts.contract import Contract
from qiyao.contracts.field import UNSURE
from qiyao.contracts.filing.titles import type_of
from qiyao.ledger.money.allocation import Account, allocate
from qiyao.ledger.money.deadlines import Deadline, deadlines
from qiyao.ledger.money.deal import Change, Deal, Family, trigger_days
from qiyao.ledger.money.instalments import Instalment, cut_short, single_instalments
from qiyao.ledger.money.periods import Day, day_of
from qiyao.ledger.money.price import Price
from qiyao.ledger.money.term import Term, amended_term

_RESTATED = "warranty_period", "renewal", "renewal_period", "renewal_notice"


@dataclass(frozen=True)
class Position:
    price: Price
    ends: Day | None
    is_ended: bool
    accounts: list[Account]
    left_over: list[tuple[date | None, Decimal]]
    """Paid beyond the instalments."""
    deadlines: list[Deadline]


def position_of(family: Family) -> Position:
    family = replace(family, contract=_with_restated_terms(family))
    contract, deal = family.contract, Deal(family)
    terminations = [change for change in family.changes if type_of(change.document) == "termination"]
    for change in family.changes:
        if change not in terminations:
            deal.amend(change)
    if not terminations and not family.marked_ended:
        dates = list(deadlines(contract, [change.document for change in family.changes], deal.term, deal.events))
        return Position(deal.price, deal.term.end, False, *allocate(deal.instalments(), family.payments), dates)

    ending = terminations[-1] if terminations else None
    last = _last_day(family, ending)
    owed = _owed_after_ending(family, deal, ending, last)
    price = Price(None, deal.price.currency, "none")
    if ending:
        price = price.noting(f"按第 {ending.id} 号解除协议终止", ending.doubtful)
    accounts, left_over = allocate(owed, family.payments)
    if unpaid := sum(account.unpaid or 0 for account in accounts):
        price = price.noting(f"不再计入金额，但还有 {unpaid:,} 没有结清", doubtful=False)
    return Position(price, last, True, accounts, left_over, [])


def orphan_position(family: Family) -> Position:
    """Of a supplement whose contract is not in the ledger. It counts nothing, but its dates must not be missed."""
    supplement = family.contract
    is_doubtful = bool(supplement.document_type and supplement.document_type.doubtful)
    price = Price(None, (supplement.total and supplement.total.currency) or "CNY", "none", is_doubtful)
    events = trigger_days(supplement, family.events)
    term = amended_term(Term(None, None), supplement, is_doubtful=True)
    stated = [replace(line, doubtful=True) for line in single_instalments(supplement, price, events) if line.amount]
    dates = list(deadlines(supplement, [], term, events))
    return Position(price, term.end, False, *allocate(stated, family.payments), dates)


def _with_restated_terms(family: Family) -> Contract:
    """The contract with the warranty and the renewal that its supplements give, unless a person has set them on it."""
    terms = {}
    for change in family.changes:
        for term in filter(None, map(change.document.answer, _RESTATED)):
            if term.label not in family.contract.corrected:
                terms[term.label] = replace(term, score=min(term.score, UNSURE)) if change.doubtful else term
    return replace(family.contract, values=(*terms.values(), *family.contract.values)) if terms else family.contract


def _last_day(family: Family, ending: Change | None) -> Day:
    named = day_of(family.contract.answer("ended_on"))
    if ending and not named:
        days = (day_of(ending.document.answer(key)) for key in ("ended_on", "effective_date", "signing_date"))
        named = next(filter(None, days), None)
    return (named or Day(family.marked_ended or date.today(), True)).doubted(bool(ending and ending.doubtful))


def _owed_after_ending(family: Family, deal: Deal, ending: Change | None, last: Day) -> list[Instalment]:
    """What was earned and is not waived, what had been paid of the rest, and what the termination itself sets."""
    is_waived = family.contract.value("waiver") or (ending and ending.document.value("waiver"))
    settlement = []
    if ending:
        events = {"signing": day_of(ending.document.signing_date)}
        stated = single_instalments(ending.document, Price(None, "", "none"), events, f"supplement-{ending.id}")
        settlement = [replace(line, what="解除协议约定的款项", doubtful=True) for line in stated if line.amount]

    earlier = [made for made in family.payments if not settlement or not made.date or made.date < last.date]
    overdue, paid_anyway = [], []
    for account in allocate(deal.instalments(), earlier)[0]:
        line = account.instalment
        if _is_earned(line, last.date) and not is_waived and not settlement:
            line = cut_short(line, deal.tariff, last.date)
            overdue.append(replace(line, since=None, doubtful=line.doubtful or last.doubtful))
        elif account.paid:
            paid_anyway.append(replace(line, since=None, amount=account.paid))
    return overdue + paid_anyway + settlement


def _is_earned(line: Instalment, last: date) -> bool:
    """A rent or a fee is owed for a period that had begun by the last day, and anything else if it was due by then."""
    if line.period:
        return line.period[0] <= last
    return bool(line.day and line.day.date <= last)
