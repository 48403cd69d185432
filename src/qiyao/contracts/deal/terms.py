"""The values that stand alone: terms, and what a document cites or changes."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any, cast

from qiyao.contracts.deal.found import LIKELY, SENTENCE_END, Found, likeliest
from qiyao.contracts.deal.labels import TIMED
from qiyao.contracts.deal.parsing import length_of, share_of
from qiyao.contracts.deal.sums import amount_of
from qiyao.contracts.field import Event, Field
from qiyao.contracts.prose import Reading
from qiyao.runtime import Prediction
from qiyao.schema.specs import AGREEMENTS, SPECS
from qiyao.values import Duration

Parser = Callable[[Prediction, Found], Any]

_LEAST_SCORE = 0.25  # a document has one of each, so its likeliest mention is mostly right
_SIGNED = "(?:签[订定署字约]|生效|订立)"
_DEBT_STAYS = re.compile(
    "(?:不|未|并非)[^,]{0,4}(?:[免豁]除|[减豁]免|放弃)|(?:仍|继续)[^,]{0,12}(?:付|清偿|偿还|结清)"
)  # 不予免除
_FROM_SIGNING = re.compile(f"(?:{_SIGNED}|盖章)[^,。]{{0,4}}[起始]")  # 自签订之日起
_AFTER_SIGNING = re.compile(f"{_SIGNED}.{{0,6}}$")  # 合同生效后


def _length(span: Prediction, found: Found) -> Duration | None:
    return length_of(found.text(span))


def _day(span: Prediction, found: Found) -> Any:
    return found.date(span)


def _deadline(span: Prediction, found: Found) -> Any:
    return (
        found.date(span)
        if re.search("月.*[日号底末]|年.*月|[0-9][-./][0-9]|[0-9]{8}", found.text(span))
        else _length(span, found)
    )


def _is_waived(span: Prediction, found: Found) -> bool | None:
    """Words about a debt may as well say that it stays."""
    before = SENTENCE_END.split(found.view.text[max(span.start - 40, 0) : span.start])[-1]
    after = SENTENCE_END.split(found.view.text[span.end : span.end + 40])[0]
    return None if _DEBT_STAYS.search(before + found.text(span) + after) else True


def _quoted(span: Prediction, found: Found) -> str:
    return found.words(span).tidied


def _currency(span: Prediction, found: Found) -> Any:
    return SPECS["currency"].type.parse(found.words(span))


def _share(span: Prediction, found: Found) -> Decimal | None:
    return share_of(found.text(span))


def _surety(span: Prediction, found: Found) -> Decimal | None:
    """A sum, or a share of the total."""
    share, total = re.search("%|分之", found.text(span)) and _share(span, found), found.contract.total
    return round(share * total.value, 2) if share and total and total.value else amount_of(span, found)


def _change_of_price(span: Prediction, found: Found) -> Decimal | None:
    amount = amount_of(span, found)
    return -amount if amount and span.label == "change.reduced_amount" else amount


_OF_ANY_DOCUMENT: dict[str, tuple[str, Parser]] = {
    "currency": ("term.currency", _currency),
    "net_amount": ("term.net_amount", amount_of),
    "tax_amount": ("term.tax_amount", amount_of),
    "cited_title": ("cites.title", _quoted),
    "cited_date": ("cites.date", _day),
    "duration": ("term.duration", _length),
    "renewal": ("term.renewal", _is_waived),
    "renewal_period": ("term.renewal_period", _length),
    "renewal_notice": ("term.renewal_notice", _length),
    "delivery_deadline": ("term.delivery_deadline", _deadline),
    "warranty_period": ("term.warranty_period", _length),
    "forum": ("term.forum", _quoted),
    "security_deposit": ("term.security_deposit", _surety),
    "performance_bond": ("term.performance_bond", _surety),
    "interest_rate": ("term.interest_rate", _share),
    "principal": ("term.principal", amount_of),
    "ceiling": ("term.ceiling", amount_of),
}
"""For each field, the network's labels and the parser."""
_OF_A_CHANGE: dict[str, tuple[str, Parser]] = {
    "amends": ("cites.number", _quoted),
    "new_total": ("change.new_total", amount_of),
    "added_amount": ("change.added_amount change.reduced_amount", _change_of_price),
    "new_rate": ("change.new_rate", amount_of),
    "new_end_date": ("change.new_end_date", _day),
    "extension": ("change.extension", _length),
    "effective_date": ("change.effective_date", _day),
    "ended_on": ("change.ended_on", _day),
    "waiver": ("change.waiver", _is_waived),
}
_CITED_NUMBER: dict[str, tuple[str, Parser]] = {"cited_number": ("cites.number", _quoted)}


def find_terms(found: Found, document_type: str) -> Iterator[Field[Any]]:
    wanted = _OF_ANY_DOCUMENT | (_OF_A_CHANGE if document_type in ("supplement", "termination") else _CITED_NUMBER)
    if document_type not in AGREEMENTS:  # a note that gives both days is of the acceptance
        events = "event.accepted_on", "event.delivered_on", "event.invoiced_on"
        wanted["event_date"] = next(filter(found.likely, events), events[0]), _day
    for label, (sources, parse) in wanted.items():
        spans = [span for source in sources.split() for span in found.labelled(source)]
        if field := _likeliest_value(label, [(span, parse(span, found)) for span in spans], found):
            yield field


def _likeliest_value(label: str, mentions: list[tuple[Prediction, Any]], found: Found) -> Field[Any] | None:
    """A mention of another value makes it less sure."""
    parsed = [(span, value) for span, value in mentions if value is not None and span.score > _LEAST_SCORE]
    if not parsed:
        return None
    span, value = max(parsed, key=lambda mention: mention[0].score * mention[0].edges)
    rival = max((other.score for other, other_value in mentions if other_value != value), default=0)
    event = likeliest([span], "runs_from")[0] if isinstance(value, Duration) and label in TIMED else "none"
    runs_from = None if event == "none" else cast(Event, event)
    return found.field(label, value, span, span.score * span.edges * (1 - LIKELY * rival), runs_from=runs_from)


def runs_from(label: str, reading: Reading, start: int, end: int) -> Event | None:
    """The event that starts a length of time which a person has selected, by the words around it."""
    text = reading.contract.text
    if label == "duration":
        at, _ = reading.prose.from_original(start, end)
        return "signing" if _FROM_SIGNING.search(reading.prose.text[max(at - 40, 0) : at + 40]) else None
    if label == "delivery_deadline":
        return "signing" if _AFTER_SIGNING.search(text[max(start - 12, 0) : start]) else None
    if label == "warranty_period":
        return "acceptance" if "验收" in text[max(start - 24, 0) : end + 24] else None
    return None
