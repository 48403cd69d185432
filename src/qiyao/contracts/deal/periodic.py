"""Rents and fees by the period, with their free periods and rises."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from qiyao.contracts.deal.found import SENTENCE_END, Draft, Found, likeliest, part_name
from qiyao.contracts.deal.parsing import length_of, month_in_term, months_of, number_of, period_of, share_of
from qiyao.contracts.deal.sums import amount_of
from qiyao.contracts.records import FreePeriod, Rate, Rise
from qiyao.runtime import Prediction

_MONTHS = {"month": 1, "quarter": 3, "half_year": 6, "year": 12}
_LEADING = "name", "from", "to"  # parts that stand before their rate's amount
_LEAST_SCORE = 0.15  # these parts are rare, so the network is slow to claim them
_STATED_PERIOD = re.compile(
    r"(?:[每按/]个?|一个?)(月|季|半年|年)|(月|季|年)度?(?:租|[^\W\d]{0,3}费)"
)  # 每季, 元/月, 年租金
_REACH = 60  # characters between two parts of one record


def find_rates(found: Found) -> Iterator[Rate]:
    priced = [(draft, amount) for draft in _drafts("rate", found) if (amount := _rate_amount(draft, found))]
    for id, (draft, amount) in enumerate(priced, 1):
        name = draft.parts.get("name")
        period, certainty = _period(draft.parts.get("amount") or draft.parts["unit_price"], found)
        values: dict[str, Any] = {
            "name": name and found.view.quote(name.start, name.end),
            "amount": amount,
            "months": _MONTHS.get(period),
        }
        values |= _start(draft, found) | {"to_date": found.date(draft.parts.get("to"))}
        yield found.record(Rate, id, replace(draft, certainty=draft.certainty * certainty), values)


def find_free_periods(found: Found) -> Iterator[FreePeriod]:
    rows = []
    for draft in _drafts("free", found):
        length = length_of(found.text(draft.parts.get("duration")).replace("首月", "一个月"))
        values = {"from_date": found.date(draft.parts.get("from")), "to_date": found.date(draft.parts.get("to"))}
        if length or values["to_date"]:
            months = months_of(length)
            rows.append((draft, values | {"months": months, "days": length.days if length and not months else None}))
    return (found.record(FreePeriod, id, *row) for id, row in enumerate(rows, 1))


def find_rises(found: Found) -> Iterator[Rise]:
    rows = []
    for draft in _drafts("rise", found):
        share, amount = share_of(found.text(draft.parts.get("share"))), amount_of(draft.parts.get("amount"), found)
        if share or amount:
            every = period_of(found.text(draft.parts.get("every")))
            rows.append((draft, {"share": share, "amount": amount, "every": every} | _start(draft, found)))
    return (found.record(Rise, id, *row) for id, row in enumerate(rows, 1))


def _period(amount: Prediction, found: Found) -> tuple[str, float]:
    """The one that is written right after the amount or last before it, and otherwise the network's."""
    text = found.view.text
    before = SENTENCE_END.split(text[max(amount.start - _REACH, 0) : amount.start])[-1]
    stated = [*_STATED_PERIOD.finditer(before), _STATED_PERIOD.match(text, amount.end)]
    if not (words := [match[1] or match[2] for match in stated if match]):
        return likeliest([amount], "period")
    period = {"月": "month", "季": "quarter", "半年": "half_year", "年": "year"}[words[-1]]
    return period, amount.classes.get(f"period:{period}", 0)


def _start(draft: Draft, found: Found) -> dict[str, Any]:
    start = draft.parts.get("from")
    return {"from_date": found.date(start), "from_month": month_in_term(found.text(start))}


def _rate_amount(draft: Draft, found: Found) -> Decimal | None:
    price, quantity = (number_of(found.text(draft.parts.get(name))) for name in ("unit_price", "quantity"))
    return amount_of(draft.parts.get("amount"), found) or (price and quantity and round(price * quantity, 2))


def _drafts(record: str, found: Found) -> Iterator[Draft]:
    groups: list[list[Prediction]] = []
    for part in found.parts(record, least=_LEAST_SCORE):
        if groups and _goes_on(groups[-1], part, found):
            groups[-1].append(part)
        else:
            groups.append([part])
    return (found.draft(record, group[0].start, group[-1].end, group, ignored="name") for group in groups)


def _goes_on(group: list[Prediction], part: Prediction, found: Found) -> bool:
    """A record ends where a part comes again, and with the sentence that gives its amount."""
    names, between = {part_name(earlier) for earlier in group}, found.view.text[group[-1].end : part.start]
    is_priced = bool(names & {"amount", "share"})
    if is_priced and (SENTENCE_END.search(between) or (part_name(part) in _LEADING and "," in between)):
        return False
    return part_name(part) not in names and len(between) < _REACH
