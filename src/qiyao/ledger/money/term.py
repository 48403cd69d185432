"""An agreement's first and last day, as its supplements and its renewals leave them."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from qiyao.contracts.contract import Contract
from qiyao.ledger.money.periods import ONE_DAY, Day, day_of, last_day_of, months_after, period_end
from qiyao.schema.types import LONGEST_DAYS
from qiyao.values import Duration, YearMonth

_ONE_YEAR = Duration(1, "year")
_YEARS_OF_RENEWALS, _MOST_RENEWALS = 10, 600


class Term(NamedTuple):
    start: Day | None
    end: Day | None


def term_of(contract: Contract) -> Term:
    start, signed = day_of(contract.start_date), day_of(contract.signing_date)
    if contract.start_date and isinstance(month := contract.start_date.value, YearMonth):
        start = Day(date(month.year, month.month, 1), contract.start_date.doubtful)
    end = last_day_of(contract.end_date or contract.answer("derived_end_date"))
    derived, length = contract.answer("derived_end_date"), contract.value("duration")
    if end and signed and not start and derived and derived.origin != "person" and isinstance(length, Duration):
        # A term that runs from signing is a period in the law's sense, unlike one with a named first day.
        return Term(signed.doubted(), period_end(signed.doubted(end.doubtful), length))
    return Term(start or (signed and signed.doubted()), end)


def amended_term(term: Term, supplement: Contract, is_doubtful: bool) -> Term:
    end = last_day_of(supplement.answer("new_end_date"))
    extension = supplement.answer("extension")
    if not end and term.end and extension and (last := _extended(term.end.date, extension.value)):
        end = Day(last, term.end.doubtful or extension.doubtful)
    if not end and (own := last_day_of(supplement.end_date)) and not (term.end and own.date <= term.end.date):
        end = own.doubted()  # a renewal may state a term of its own
    return Term(term.start, end.doubted(is_doubtful)) if end else term


def renewals(contract: Contract, term: Term) -> Iterator[Term]:
    """The terms for which the contract would renew itself, for ten years from now or from its end."""
    renews, period = contract.answer("renewal"), contract.answer("renewal_period")
    if not term.end or not renews or not renews.value:
        return
    length = period.value if period and period.value else _ONE_YEAR
    last = term.end.doubted(renews.doubtful or not period or period.doubtful)
    horizon = months_after(max(last.date, date.today()), 12 * _YEARS_OF_RENEWALS)
    for _ in range(_MOST_RENEWALS):
        if last.date >= horizon or not (end := _extended(last.date, length)):
            return
        yield Term(last._replace(date=last.date + ONE_DAY), last := last._replace(date=end))


def _extended(last: date, length: Duration | None) -> date | None:
    return length.last_day(last + ONE_DAY) if length and length.days <= LONGEST_DAYS else None
