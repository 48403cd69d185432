"""The rule on which court hears a dispute."""

import re
from typing import Any

from qiyao.contracts.checks.evidence import spans
from qiyao.contracts.contract import Party
from qiyao.contracts.field import UNSURE, Field, Span
from qiyao.contracts.review.draft import Draft, Results, Unjudged, objection
from qiyao.document import HAN, bare, tidy
from qiyao.schema.specs import TERMS

_COURT = re.compile("(?:[向由到在至]|提[交请])((?:(?![向由到至])[^,:]){0,40}?法院)")
_BY_ROLE_IN_SUIT = re.compile("被告|原告|起诉方|守约方|各自")
_BY_SIGNING = re.compile("本?(?:合同|协议)?(?:签[订约署定]|订立)地")
_BY_SEAT = re.compile("所在地|住所地?|注册地|营业地|经营地|履行地|交[货付]地")
_NO_PLACE = re.compile(
    f"{_BY_SIGNING.pattern}点?的?|有管辖权的?|(?:第.|[初中高]级|基层|互联网|海事)?(?:人民)?法[院庭].*|当地"
)
_PROVINCE = re.compile("^.{2,3}省|^.{2,8}自治区")
_DIVISION = re.compile(rf"([{HAN}]{{2,}}?)(?:自治[州县]|新区|[市区县旗盟]|$)")  # 杭州市, 余杭区
_STREET = "[东西南北中]?(?:路|街(?!道)|大[道街])"  # 南京路 is not in 南京


def forum_away(draft: Draft) -> Results:
    forum = draft.contract.answer("forum") or _court_in_clause(draft)
    court = bare(str(forum.value)) if forum else ""
    if not forum or "仲裁" in court or _BY_ROLE_IN_SUIT.search(court):
        return
    sides = _sides_named(forum, draft) or _sides_seated(court, draft)
    if sides is None:
        yield Unjudged(f"看不出“{forum.value}”是不是在对方所在地", spans(forum))
    elif sides and draft.side not in sides:
        found = objection(f"争议由“{forum.value}”管辖，那是对方所在地的法院，我方要到对方那里打官司", forum)
        yield found._replace(spans=tuple(map(draft.sentence_around, found.spans)))


def _court_in_clause(draft: Draft) -> Field[Any] | None:
    """Where the network found the clause, and no forum in it."""
    for sentence in draft.sentences("dispute"):
        if court := _COURT.search(draft.prose.text, *sentence.span()):
            evidence = Span.within(draft.document, "", *draft.prose.to_original(*court.span(1)), UNSURE)
            return Field.of(TERMS["forum"], tidy(evidence.text), evidence, "rule")
    return None


def _sides_named(forum: Field[Any], draft: Draft) -> set[str]:
    """By title or by name: 乙方所在地人民法院."""
    start, end = draft.view.from_original(forum.start, forum.end)
    sides = {mention.party for mention in draft.parties_named(start, end)}
    if sides or not (seat := _BY_SEAT.search(draft.view.text, start, end)):
        return sides
    whose = bare(draft.view.text[start : seat.start()])
    return {party.side for party in draft.contract.parties if whose and party.name and whose in bare(party.name.text)}


def _sides_seated(court: str, draft: Draft) -> set[str] | None:
    """The sides in the narrowest place that the court's name shares with any. None if that cannot be told."""
    places = _places(court)
    if not places and _BY_SIGNING.search(court):
        places = _places(bare(draft.contract.value("signing_place") or ""))
    elif not places:
        return set()  # any court that has jurisdiction
    if not places or _BY_SEAT.search(court):
        return None
    parties = draft.contract.parties
    for place in reversed(places):
        if sides := {party.side for party in parties if re.search(f"{place}(?!{_STREET})", _seat(party))}:
            return set(sides)
    return set() if all(party.address for party in parties if party.side != draft.side) else None


def _places(name: str) -> list[str]:
    """From the city down to the district."""
    return _DIVISION.findall(_PROVINCE.sub("", _NO_PLACE.sub("", name)))


def _seat(party: Party) -> str:
    """A company's name mostly begins with its city."""
    return " ".join(bare(field.text) for field in (party.address, party.name) if field)
