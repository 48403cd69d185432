"""Give each payment its parts, and work out the shares that its words leave to arithmetic."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from math import prod
from typing import Any

from qiyao.contracts.deal.found import LEAST_CERTAINTY, LIKELY, SENTENCE_END, Draft, Found, likeliest, part_name
from qiyao.contracts.deal.parsing import day_of_month, length_of, months_of, period_of, share_of
from qiyao.contracts.deal.sums import amount_of
from qiyao.contracts.field import UNSURE
from qiyao.contracts.records import Payment
from qiyao.runtime import Prediction

Values = dict[str, Any]
Worded = tuple[Draft, Prediction]
"""A payment's parts, and its whole wording."""

_EITHER_EVENT = re.compile("以[^,。;]{0,4}[先后早晚][到至达发者]|孰[先后早晚]|先到者?为准")  # 以先到为准
_PAID = re.compile("(?<![除减含去])已经?(?:于[^,。]{1,12})?[预支]?[付交收缴](?![付验货]|到[^,]*发票)")  # 已付定金
_NAMES_DEPOSIT, _PAYS_DEPOSIT = re.compile("(?<![除减含的])定金"), re.compile("(?<!已)(?<!已支)[付交]定金")
_SCHEDULE_REACH = 120  # characters between two payments of one schedule
_SCHEDULE_GAP = 250  # characters after which a payment belongs to another part of the document
_SHARED_REACH = 300
_WHEN, _HOW_MUCH = {"event", "delay", "date", "day"}, {"share", "amount", "rest", "whole"}
_OF_ITS_OWN = {"amount", "share_of_work", "every"}  # parts of a payment beside the price
_DOUBT = 0.8  # the share of a certainty that each doubt leaves
_SCORED_CLASSES = "kind", "trigger", "cumulative", "before"


def find_payments(found: Found) -> list[Payment]:
    wordings = _joined(found.likely("pay.text"), found)
    pairs = zip(_drafts(wordings, found), wordings, strict=True)
    schedule, others = _parted(
        [(draft, wording) for draft, wording in pairs if draft.certainty > LEAST_CERTAINTY], found
    )
    rows, is_complete = _settled(schedule, found)
    read = [(draft, row, is_complete) for (draft, _), row in zip(schedule, rows, strict=True)]
    read += [(draft, _values(draft, wording, found), False) for draft, wording in others]
    payments = []
    for id, (draft, row, adds_up) in enumerate(read, 1):
        payment = found.record(Payment, id, _doubted(draft, row, len(read) > 1 and not adds_up), row, adds_up)
        payments.append(_shaded_if_unclear(payment, draft, found))
    return payments


def _parted(worded: list[Worded], found: Found) -> tuple[list[Worded], list[Worded]]:
    """The schedule of the price, and any further payments.

    If the first payments that stand together make up the price, they are the schedule. A later share is then an annex's
    or a restatement, and a later sentence without money is no payment.
    """
    gaps = (later.start - earlier.end for (_, earlier), (_, later) in pairwise(worded))
    together = next((count for count, gap in enumerate(gaps, 1) if gap > _SCHEDULE_GAP), None)
    if not together or not _settled(worded[:together], found)[1]:
        return worded, []
    later = [(draft, wording) for draft, wording in worded[together:] if "share" not in draft.parts]
    return worded[:together], [(draft, wording) for draft, wording in later if draft.parts.keys() & _OF_ITS_OWN]


def _settled(pairs: list[Worded], found: Found) -> tuple[list[Values], bool]:
    """The values of one schedule's payments, and whether they make up the price."""
    drafts, wordings = [draft for draft, _ in pairs], [wording for _, wording in pairs]
    rows = [_values(draft, wording, found) for draft, wording in pairs]
    _settle_shares(rows, drafts, wordings, found)
    _settle_kinds(rows, wordings, found)
    return rows, _is_complete(rows, found)


def _shaded_if_unclear(payment: Payment, draft: Draft, found: Found) -> Payment:
    """Of two alternative events the other may be the one that counts, and what is paid already is not due."""
    text = found.view.text
    if not (_EITHER_EVENT.search(text, draft.start, draft.end + 12) or _PAID.search(text, draft.start, draft.end)):
        return payment
    return payment.with_fields({name: replace(f, score=min(f.score, UNSURE)) for name, f in payment.fields.items()})


def _joined(wordings: list[Prediction], found: Found) -> list[Prediction]:
    """Two halves of a sentence are one payment if one says how much and the other when: `剩下六万八，验收后付`."""

    def names(wording: Prediction) -> set[str]:
        return {part_name(p) for p in found.of_record("pay", wording.start, wording.end) if p.score > LIKELY} - {"text"}

    joined = wordings[:1]
    for wording in wordings[1:]:
        last = joined[-1]
        first, second = names(last), names(wording)
        is_half = not (first & _WHEN and second & _WHEN) and not (
            first & _HOW_MUCH and second & _HOW_MUCH and second & _WHEN
        )
        if is_half and not first & second and found.view.text[last.end : wording.start] in ("", ",", "\t", " "):
            timed = wording if second & _WHEN else last
            joined[-1] = replace(timed, start=last.start, end=wording.end, score=timed.score * _DOUBT)
        else:
            joined.append(wording)
    return joined


def _drafts(wordings: list[Prediction], found: Found) -> Iterator[Draft]:
    """A part just outside a wording belongs to it, if no sentence ends between them."""
    text, shared = found.view.text, _shared_delays(wordings, found)
    for before, wording, after in zip([None, *wordings], wordings, [*wordings[1:], None], strict=False):
        floor = before.end if before else max(wording.start - _SCHEDULE_REACH, 0)
        ceiling = after.start if after else wording.end + _SCHEDULE_REACH
        own = found.parts("pay", wording.start, wording.end)
        beside = [
            part
            for part in found.parts("pay", floor, wording.start) + found.parts("pay", wording.end, ceiling)
            if not SENTENCE_END.search(text[min(part.end, wording.end) : max(part.start, wording.start)])
            and part_name(part) not in map(part_name, own)
        ]
        if not any(part_name(part) == "delay" for part in own + beside):
            beside += [delay for delay in shared if abs(delay.start - wording.start) < _SHARED_REACH][:1]
        draft = found.draft("pay", wording.start, wording.end, own + beside, ignored="event every day share_of_work")
        classes = prod(likeliest([wording], group)[1] for group in _SCORED_CLASSES)
        yield replace(draft, certainty=draft.certainty * wording.score * classes * LIKELY ** len(beside))


def _shared_delays(wordings: list[Prediction], found: Found) -> list[Prediction]:
    """Those that are stated once for all instalments: `各期款项均在条件成就后10日内支付`."""
    starts, text = [wording.start for wording in wordings], found.view.text
    return [
        delay
        for delay in found.likely("pay.delay")
        if not (index := bisect_right(starts, delay.start)) or wordings[index - 1].end <= delay.start
        if re.search("[各每][期笔次]|均", text[max(delay.start - 40, 0) : delay.start])
    ]


def _values(draft: Draft, wording: Prediction, found: Found) -> Values:
    def text(name: str) -> str:
        return found.text(draft.parts.get(name))

    kind, trigger, before, month_end = (likeliest([wording], g)[0] for g in ("kind", "trigger", "before", "month_end"))
    delay, date = length_of(text("delay")), found.date(draft.parts.get("date"))
    return {
        "kind": kind,
        "trigger": "other" if trigger == "date" and not date else trigger,  # 每月5日前 names no date
        "days": delay and delay.days,
        "working_days": delay and delay.unit == "working_day",
        "date": date,
        "share": share_of(text("share")),
        "amount": amount_of(draft.parts.get("amount"), found),
        "months": months_of(delay),
        "every": period_of(text("every")) if kind == "periodic" else None,
        "day": day_of_month(text("day")),
        "before": before == "yes" or None,
        "from_month_end": month_end == "yes" or None,
    }


def _settle_shares(rows: list[Values], drafts: list[Draft], wordings: list[Prediction], found: Found) -> None:
    """`支付至90%` is a running total, and `余款` what the others leave. Both need the shares before them."""
    paid: Decimal | None = Decimal(0)
    for index, (row, draft, wording) in enumerate(zip(rows, drafts, wordings, strict=True)):
        stated = row["share"]
        overshoots = bool(stated and paid and paid < stated < 1 < paid + stated and "至" in found.text(wording))
        if stated and (overshoots or likeliest([wording], "cumulative")[0] == "yes"):
            row["share"] = stated - paid if paid is not None and stated > paid else None
            paid = stated
            continue
        if not stated and "rest" in draft.parts and paid and paid < 1 and row["kind"] != "periodic":
            later = [other["share"] for other in rows[index + 1 :]]
            row["share"] = 1 - paid - sum(later) if all(later) and paid + sum(later) < 1 else None
        elif not stated and "whole" in draft.parts and len(rows) == 1:
            row["share"] = Decimal(1)
        paid = paid + row["share"] if paid is not None and row["share"] else None
    for row in rows:
        if row["share"] and row["share"] == round(row["share"], 2):
            row["share"] = round(row["share"], 2)  # 0.30, and not 0.3


def _settle_kinds(rows: list[Values], wordings: list[Prediction], found: Found) -> None:
    """The network sees one window, and a schedule has one balance: its last payment before any retention."""
    for row, wording, later, next_wording in zip(
        rows, wordings, [*rows[1:], None], [*wordings[1:], None], strict=False
    ):
        goes_on = next_wording is not None and next_wording.start - wording.end < _SCHEDULE_REACH
        has_money = later is not None and (later["share"] or later["amount"])
        if row["kind"] == "balance" and later and goes_on and has_money and later["kind"] in ("instalment", "balance"):
            row["kind"] = (
                likeliest([wording], "kind", ruled_out=("balance", "retention", "periodic"))[0] or "instalment"
            )
        if row is rows[0] and row["kind"] == "instalment" and row["before"]:
            row["kind"] = "advance"
        if len(rows) > 1 and (_NAMES_DEPOSIT if row is rows[0] else _PAYS_DEPOSIT).search(found.text(wording)):
            row["kind"] = "deposit"
        if len(rows) == 1 and (row["kind"], row["trigger"]) == ("balance", "signing"):
            row["kind"] = "advance"


def _doubted(draft: Draft, row: Values, is_open: bool) -> Draft:
    """Less certain in a schedule that does not add up, and with a delay of years, which may be a warranty's."""
    doubts = is_open + ((row["months"] or 0) >= 12) + (row["trigger"] == "other" and not row["day"])
    return replace(draft, certainty=draft.certainty * _DOUBT**doubts)


def _is_complete(rows: list[Values], found: Found) -> bool:
    """The shares make 100%, or the amounts the total."""
    shares, amounts = ([row[name] for row in rows] for name in ("share", "amount"))
    total = found.contract.total
    return (all(shares) and sum(shares) == 1) or (all(amounts) and total is not None and sum(amounts) == total.value)
