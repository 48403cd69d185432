"""What is needed of a document to place it in a family, and the keys by which its relatives find it."""

import re
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

from rapidfuzz.distance import Levenshtein

from qiyao.contracts.contract import Contract
from qiyao.contracts.filing import marks, titles
from qiyao.document import bare
from qiyao.ledger.money.periods import Day, day_of
from qiyao.schema.specs import AGREEMENTS
from qiyao.schema.types import json_value

Role = Literal["agreement", "change", "paper"]
Event = tuple[str, str, bool, bool]
"""A trigger, its date, whether that is doubtful, and whether a person entered it."""

_EVENT_KEYS = {"delivery": "delivered_on", "acceptance": "accepted_on", "invoice": "invoiced_on"}
_FORM = re.compile("[省市]|股份|有限|责任|公司")
_LOOK_ALIKES = str.maketrans("OI", "01")  # to OCR, and to people
_NUMERAL = re.compile("[0-9〇一二三四五六七八九十]")
_SHORTEST_TELLING_NUMBER, _SHORTEST_NAME, _SHORTEST_MISREAD_NAME = 8, 4, 8


@dataclass(frozen=True)
class Facts:
    """Names, numbers and titles are bare: folded and unpunctuated."""

    id: int
    type: str
    names: list[str]
    """Of the parties."""
    numbers: list[str]
    """Those that it gives as its own."""
    has_own_number: bool
    """An order or a supplement may instead bear the number of the contract that it belongs to."""
    cited_numbers: list[str]
    quoted_numbers: list[str]
    """Any others in its text."""
    title: str | None
    cited_title: str | None
    signed: str | None
    cited_date: str | None
    term: list[str | None]
    total: str | None
    quantities: list[str | None]
    events: list[Event]
    payment_terms: str
    """A digest, or empty if it has none. An order without its own follows its framework's."""
    stage: marks.Stage
    version: int
    is_scan: bool
    length: int
    """Of the text. A row of an imported table has none."""
    digest: str
    chosen_standing: str | None
    chosen_parent: int | None
    is_unlinked: bool
    """A person has said that it belongs to no other document."""

    @property
    def role(self) -> Role:
        if self.chosen_standing == "attachment":
            return "paper"
        if self.chosen_standing in ("active", "ended"):
            return "agreement"
        if self.chosen_standing == "supplement" or self.type in ("supplement", "termination"):
            return "change"
        return "agreement" if self.type in AGREEMENTS else "paper"

    @property
    def is_row(self) -> bool:
        return not self.length


def facts_of(id: int, contract: Contract) -> Facts:
    def text(key: str) -> str | None:
        found: str | None = json_value(contract.value(key))
        return found

    def keys(*spellings: str | None) -> list[str]:
        return list(dict.fromkeys(filter(None, (bare(spelling or "") for spelling in spellings))))

    def codes(*spellings: str | None) -> list[str]:
        return keys(*(bare(spelling or "").translate(_LOOK_ALIKES) for spelling in spellings))

    type, wording = titles.type_of(contract), bare(contract.text)
    cited = codes(text("cited_number"), text("amends"))
    if type not in AGREEMENTS:
        cited = codes(*cited, *marks.quoted_numbers(contract, "agreement"))
    of_order = codes(*marks.quoted_numbers(contract, "order")[:1]) if type == "order" else []
    numbers = codes(text("contract_number"), *(span.text for span in contract.mentions("contract_number")), *of_order)
    cited = [number for number in cited if number not in of_order]
    total = contract.total.value if contract.total else None
    return Facts(
        id=id,
        type=type,
        names=keys(*(party.name.value for party in contract.parties if party.name)),
        numbers=[number for number in numbers if number not in cited],
        has_own_number=type in ("contract", "framework") or bool(cited or of_order),
        cited_numbers=cited,
        quoted_numbers=[key for key in codes(*marks.quoted_numbers(contract)) if key not in numbers + cited],
        title=bare(text("title") or "") or None,
        cited_title=bare(text("cited_title") or "") or None,
        signed=text("signing_date") or text("event_date"),
        cited_date=text("cited_date"),
        term=[text("start_date"), text("end_date")],
        total=json_value(contract.value("new_total") or contract.value("added_amount") or total),
        quantities=[json_value(item.quantity) for item in contract.items[:20]],
        events=_events(contract, type),
        payment_terms=_digest(str([p.values_to_json() for p in contract.payments])) if contract.payments else "",
        stage=marks.stage_of(contract),
        version=marks.version_number(contract),
        is_scan=contract.document.confidence(0, len(contract.text)) < 1,
        length=len(wording),
        digest=_digest(wording),
        chosen_standing=contract.value("standing"),
        chosen_parent=contract.value("parent"),
        is_unlinked="parent" in contract.corrected and not contract.value("parent"),
    )


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def _events(contract: Contract, type: str) -> list[Event]:
    stated = {trigger: contract.answer(key) for trigger, key in _EVENT_KEYS.items()}
    events = {
        trigger: (day, field.origin == "person")
        for trigger, field in stated.items()
        if field and (day := day_of(field))
    }
    if type in ("invoice", "acceptance_note"):
        named, signed = contract.answer("event_date"), day_of(contract.signing_date)
        trigger = "acceptance" if titles.is_acceptance(contract) else "delivery"
        if named and named.runs_from in _EVENT_KEYS:
            trigger = str(named.runs_from)
        own = signed.date if signed else marks.last_date(contract)
        if day := day_of(named) or (Day(own, doubtful=True) if own else None):
            events.setdefault("invoice" if type == "invoice" else trigger, (day, False))
        if type == "acceptance_note" and (arrived := marks.arrival_day(contract)):
            events.setdefault("delivery", (Day(arrived, doubtful=True), False))
    return [(trigger, day.date.isoformat(), day.doubtful, entered) for trigger, (day, entered) in events.items()]


def is_telling(number: str) -> bool:
    """HD-CG-2026-031 is hardly any other contract's number, but 001 and 2026-001 are."""
    return len(number) >= _SHORTEST_TELLING_NUMBER and not number.isdecimal()


def are_same_company(one: str, other: str, may_be_misread: bool) -> bool:
    """But for the place, the legal form or a name in English. OCR may misread a character, but 第二 is not 第三."""
    first, second = sorted((_FORM.sub("", one), _FORM.sub("", other)), key=len)
    is_part = second.endswith(first) or (first in second and second.replace(first, "").isascii())
    if first == second or (len(first) >= _SHORTEST_NAME and is_part):
        return _NUMERAL.findall(first) == _NUMERAL.findall(second)
    is_close = len(first) >= _SHORTEST_MISREAD_NAME and Levenshtein.distance(first, second) == 1
    return may_be_misread and is_close and _NUMERAL.findall(first) == _NUMERAL.findall(second)


def compare_parties(one: Facts, other: Facts) -> tuple[int, int]:
    """How many parties the two share, and how many more they would share if they were between the same parties."""
    is_scan = one.is_scan or other.is_scan
    shared = sum(any(are_same_company(name, theirs, is_scan) for theirs in other.names) for name in one.names)
    return shared, max(min(len(one.names), len(other.names), 2) - shared, 0)


def party_keys(facts: Facts, **values: str | None) -> list[str]:
    """Each value with each party, so that one name that was misread does not hide a relative."""
    stems = [_FORM.sub("", name) for name in facts.names]
    return [f"{stem}|{label}|{value}" for stem in stems for label, value in values.items() if value]
