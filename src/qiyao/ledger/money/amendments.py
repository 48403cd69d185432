"""Lay a supplement's payments over a contract's, and make the payments add up to the price."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from qiyao.contracts.contract import Contract
from qiyao.contracts.filing.marks import last_date
from qiyao.contracts.filing.timing import dates_beside, is_for_increase, moved_payments, ordinal_beside
from qiyao.ledger.money.instalments import Instalment, rescaled, total_of
from qiyao.ledger.money.periods import Day
from qiyao.ledger.money.price import Price
from qiyao.ledger.money.tariff import to_fen

REST = "rest"
_ROUNDING = Decimal("0.05")


def with_dates_moved(current: list[Instalment], supplement: Contract) -> tuple[list[Instalment], Contract]:
    """Apply each sentence that moves one of these payments, and return the supplement without what was read there."""
    result = list(current)
    for move in moved_payments(supplement):
        old = next((line for line in current if line.day and line.day.date == move.old and line in result), None)
        there = [record for record in supplement.payments if move.start <= record.start < move.end]
        # Several payments there split the old one, and a person's word goes before this rule.
        if (
            old
            and len(there) < 2
            and not any(record.decided or record.amount not in (None, old.amount) for record in there)
        ):
            result[result.index(old)] = _in_place_of(old, replace(old, day=Day(move.new, doubtful=True)))
            values = [
                f
                for f in supplement.values
                if not (move.start <= f.start < move.end and f.value == move.new and f.origin != "person")
            ]
            records = [record for record in supplement.records if record not in there]
            supplement = replace(supplement, values=tuple(values), records=tuple(records))
    return result, supplement


def amended_instalments(
    current: list[Instalment], stated: list[Instalment], supplement: Contract, price: Price, increase: Decimal
) -> list[Instalment]:
    """Each payment that the supplement states is for its increase of the price, or takes the place of an earlier one.

    What was due before the supplement stays as it was, unless the supplement names it.
    """
    signed = supplement.value("signing_date")
    made = signed if isinstance(signed, date) else last_date(supplement) or date.min
    result, unplaced = list(current), []
    for new in (_as_share_of(increase, line, supplement) for line in stated):
        if old := _named_by_date(new, [line for line in result if line in current], supplement):
            result[result.index(old)] = _in_place_of(old, new)
        elif new.amount or new.day:
            unplaced.append(new)

    if not increase and supplement.total and supplement.total.value not in (None, price.amount, total_of(stated)):
        # The price may have risen by an amount that was not understood, so no earlier payment gives way.
        return result + [replace(new, doubtful=True) for new in unplaced]
    if for_increase := _paying_for(increase, unplaced):
        unplaced = [new for new in unplaced if new not in for_increase]
    elif increase:
        result = [rescaled(line, price) if line in current and not _was_due(line, made) else line for line in result]

    for new in list(unplaced):
        if old := _named_by_place(new, current, result, supplement) or _likeliest(
            new, [line for line in result if line in current], made
        ):
            result[result.index(old)] = _in_place_of(old, new)
            unplaced.remove(new)
    # What is left reschedules the last payments, as far as the price has no room for it.
    excess = min(total_of([*result, *for_increase, *unplaced]) - (price.counted or 0), total_of(unplaced))
    if price.counted and excess > 0:
        # A share restates the schedule, and only a sum can reschedule what is overdue.
        by_shares = all(new.payment and not new.payment.amount for new in unplaced)
        fixed = [line for line in result if by_shares and _was_due(line, made)]
        result = fixed + reduced([line for line in reversed(result) if line not in fixed], excess)[::-1]
    return result + for_increase + [replace(new, doubtful=True) for new in unplaced]


def reduced(instalments: list[Instalment], excess: Decimal) -> list[Instalment]:
    """With an amount taken from the first ones."""
    kept = []
    for line in instalments:
        if excess <= 0 or not line.amount:
            kept.append(line)
        elif line.amount > excess:
            kept.append(replace(line, amount=line.amount - excess, doubtful=line.doubtful or excess > _ROUNDING))
        excess -= line.amount or 0
    return kept


def adding_up(instalments: list[Instalment], price: Price, may_reduce: bool) -> list[Instalment]:
    """What the payments leave of the price is owed too, though nobody can say when."""
    if price.counted is None:
        return instalments
    rest = price.counted - total_of(instalments)
    unknown = [line for line in instalments if line.amount is None]
    if rest < 0:
        if may_reduce or -rest <= _ROUNDING:
            return reduced(instalments[::-1], -rest)[::-1]
        return [replace(line, doubtful=True) for line in instalments]
    if not rest:
        return [line for line in instalments if line not in unknown]
    if len(unknown) == 1 or (not unknown and instalments and rest <= _ROUNDING):
        last = (unknown or instalments)[-1]
        filled = replace(last, amount=(last.amount or 0) + rest, doubtful=last.doubtful or price.doubtful)
        return [filled if line is last else line for line in instalments]
    what = "其余价款（付款时间见原文）" if instalments else "合同价款（没有读到付款时间）"
    return [*instalments, Instalment(REST, what, rest, None, price.doubtful)]


def _as_share_of(increase: Decimal, line: Instalment, supplement: Contract) -> Instalment:
    payment = line.payment
    if increase > 0 and payment and payment.share and not payment.amount and is_for_increase(supplement, payment):
        return replace(line, amount=to_fen(increase * payment.share))
    return line


def _was_due(line: Instalment, made: date) -> bool:
    """Where the supplement has no date, only what was due on signing."""
    if made == date.min:
        return bool(line.payment and line.payment.trigger == "signing")
    return bool(line.day and line.day.date < made)


def _in_place_of(old: Instalment, new: Instalment) -> Instalment:
    what = old.what.partition("（")[0] if new.day else new.what
    return replace(new, key=old.key, what=f"{what}（已按补充协议变更）", amount=new.amount or old.amount)


def _named_by_date(new: Instalment, current: list[Instalment], supplement: Contract) -> Instalment | None:
    """由1月15日变更为2月26日 names the payment of 1月15日."""
    named = dates_beside(supplement, new.payment) if new.payment else set()
    own_day = new.day and new.day.date
    moved = [line for line in current if line.day and line.day.date in named - {own_day}]
    return min(moved, key=lambda line: line.amount != new.amount, default=None)


def _named_by_place(
    new: Instalment, before: list[Instalment], now: list[Instalment], supplement: Contract
) -> Instalment | None:
    """第三期 is the third that there was, unless another payment of the supplement has taken its place."""
    place = ordinal_beside(supplement, new.payment) if new.payment else None
    if not place or place > len(before) or not before:
        return None
    named = before[place - 1 if place > 0 else place]
    return next((line for line in now if line.key == named.key and line.payment is named.payment), None)


def _paying_for(increase: Decimal, stated: list[Instalment]) -> list[Instalment]:
    if increase <= 0:
        return []
    if total_of(stated) == increase:
        return [line for line in stated if line.amount]
    if exact := [line for line in stated if line.amount == increase]:
        return exact[:1]
    if len(stated) == 1 and not stated[0].amount:  # 增加的价款于3月1日前支付
        return [replace(stated.pop(), amount=increase, doubtful=True)]
    return []


def _likeliest(new: Instalment, current: list[Instalment], made: date) -> Instalment | None:
    """One of the same amount or, where the supplement gives none, of the same kind."""

    def is_alike(line: Instalment) -> bool:
        if new.amount:
            return line.amount == new.amount
        return bool(line.payment and new.payment and line.payment.kind == new.payment.kind)

    alike = [line for line in current if is_alike(line)]
    restated = [line for line in alike if line.day and new.day and line.day.date == new.day.date]
    still_ahead = [line for line in alike if not _was_due(line, made)]
    return next(iter(restated or still_ahead or alike[::-1]), None)
