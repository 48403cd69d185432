"""Who owes what for a breach, and the clauses that favour one side."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from math import prod

from qiyao.contracts.deal.found import Draft, Found, likeliest
from qiyao.contracts.deal.parsing import length_of, number_of, share_of, unit_of_penalty
from qiyao.contracts.deal.sums import amount_of
from qiyao.contracts.records import Attribute, Penalty

_CAP_REACH = 40  # characters after a penalty's wording
DAYS_IN = {"month": 30, "week": 7, "day": 1}
_PRICE = "(?:(?:合同|协议|订单)总?(?:价款?|金额|额)|总(?:价款?|金额|货款)|(?:货款|价款)总额)"
_TIMES = "[0-9]+(?:[.][0-9]+)?|[一二两双三四五六七八九十]"
_MULTIPLE_OF_PRICE = re.compile(f"{_PRICE}的?(?P<after>{_TIMES})倍|(?P<before>{_TIMES})倍[于的]?{_PRICE}")


def find_penalties(found: Found) -> Iterator[Penalty]:
    wordings = [span for span in found.likely("penalty.text") if found.parts("penalty", span.start, span.end)]
    for id, (wording, following) in enumerate(zip(wordings, [*wordings[1:], None], strict=False), 1):
        reach = min(wording.end + _CAP_REACH, following.start) if following else wording.end + _CAP_REACH
        caps = [part for part in found.parts("penalty", wording.end, reach) if part.label == "penalty.cap"]
        parts = found.parts("penalty", wording.start, wording.end) + caps
        draft = found.draft("penalty", wording.start, wording.end, parts, ignored="base")
        classes = {group: likeliest([wording], group) for group in ("owed_by", "cause")}
        certainty = draft.certainty * wording.score * prod(probability for _, probability in classes.values())
        base = draft.parts.get("base")
        per, every = _period(found.text(draft.parts.get("per")))
        values = {
            **{group: name for group, (name, _) in classes.items()},
            "share": share_of(found.text(draft.parts.get("share"))) or _multiple_of_price(found.text(wording)),
            "amount": amount_of(draft.parts.get("amount"), found),
            "per": per,
            "every": every,
            "base": base and found.view.quote(base.start, base.end),
            "cap": share_of(found.text(draft.parts.get("cap"))),
        }
        yield found.record(Penalty, id, replace(draft, certainty=certainty), values)


def _period(words: str) -> tuple[str | None, int | None]:
    """Its unit, and how many of them if that is more than one. 每7天 is a week, and 每10日 is ten days."""
    if not (length := length_of(words)):
        return unit_of_penalty(words), None
    unit, days = next((unit, days) for unit, days in DAYS_IN.items() if length.days % days == 0)
    return unit, length.days // days if length.days > days else None


def _multiple_of_price(words: str) -> Decimal | None:
    """合同总价的两倍 is a share of 200%. A multiple of anything else, such as a rate of interest, is no share."""
    if not (multiple := _MULTIPLE_OF_PRICE.search(words)):
        return None
    return number_of((multiple["after"] or multiple["before"]).replace("双", "2"))


def find_attributes(found: Found) -> Iterator[Attribute]:
    for id, wording in enumerate(found.likely("clause.text"), 1):
        (kind, of_kind), (side, of_side) = (likeliest([wording], group) for group in ("attribute", "favours"))
        draft = Draft(wording.start, wording.end, {}, wording.score * of_kind * of_side)
        yield found.record(Attribute, id, draft, {"kind": kind, "favours": side})
