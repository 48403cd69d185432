"""An agreement's dates other than payments: expiry, notice, delivery and the end of the warranty."""

from collections.abc import Iterator
from datetime import date
from typing import Any, NamedTuple

from qiyao.contracts.contract import Contract
from qiyao.contracts.field import Field
from qiyao.ledger.money.instalments import Events
from qiyao.ledger.money.periods import Day, counted_back, day_of, period_end
from qiyao.ledger.money.term import Term, renewals
from qiyao.values import Duration


class Deadline(NamedTuple):
    key: str
    kind: str
    day: Day
    what: str
    since: date | None = None
    """For a renewed term, the day on which that starts."""


def deadlines(contract: Contract, supplements: list[Contract], term: Term, events: Events) -> Iterator[Deadline]:
    """A term that a supplement states again replaces the contract's."""
    yield from _expiry(contract, term, None)
    for renewed in renewals(contract, term):
        yield from _expiry(contract, renewed, renewed.start.date if renewed.start else None)
    if not events.get("delivery") and (delivery := _delivery_deadline([contract, *supplements])):
        yield Deadline("delivery", "delivery", delivery, "交付期限")
    if over := events.get("warranty_end"):
        yield Deadline("warranty_end", "warranty_end", over, f"质保期 {contract.value('warranty_period')} 届满")


def warranty_end(contract: Contract, events: Events) -> Day | None:
    """From the event that the contract names or, where it names none, from acceptance or else delivery."""
    warranty = contract.answer("warranty_period")
    if not warranty:
        return None
    if warranty.runs_from in ("signing", "delivery", "acceptance"):
        return _after(events.get(warranty.runs_from), warranty)
    return _after(events.get("acceptance") or events.get("delivery"), warranty)


def _after(event: Day | None, length: Field[Any]) -> Day | None:
    return (
        period_end(event.doubted(length.doubtful), length.value)
        if event and isinstance(length.value, Duration)
        else None
    )


def _expiry(contract: Contract, term: Term, since: date | None) -> Iterator[Deadline]:
    if not term.end:
        return
    renews, suffix = contract.value("renewal"), f"-{since}" if since else ""
    what = "到期后自动续约" if renews else "合同到期"
    if since:
        what += f"（已于 {since} 自动续约）"
    elif not contract.end_date and contract.value("duration"):
        what += f"（按期限 {contract.value('duration')} 推算）"
    yield Deadline(f"expiry{suffix}", "expiry", term.end, what, since)
    notice = contract.answer("renewal_notice")
    if notice and notice.value and (day := counted_back(term.end.doubted(notice.doubtful), notice.value)):
        what = f"{'不续约' if renews else '续约'}须提前 {notice.value} 通知对方"
        yield Deadline(f"renewal_notice{suffix}", "renewal_notice", day, what, since)


def _delivery_deadline(documents: list[Contract]) -> Day | None:
    """The last that is stated. A length of time that a person typed runs from signing."""
    for document in reversed(documents):
        if deadline := document.answer("delivery_deadline"):
            from_signing = deadline.runs_from == "signing" or not deadline.text
            day = day_of(deadline) or (_after(day_of(document.signing_date), deadline) if from_signing else None)
            return day and day.doubted(document is not documents[0])
    return None
