"""Who owes what for a breach, and the clauses that favour one side."""

from collections.abc import Iterator
from dataclasses import replace
from math import prod

from qiyao.contracts.deal.found import Draft, Found, likeliest
from qiyao.contracts.deal.parsing import share_of, unit_of_penalty
from qiyao.contracts.deal.sums import amount_of
from qiyao.contracts.records import Attribute, Penalty

_CAP_REACH = 40  # characters after a penalty's wording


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
        values = {
            **{group: name for group, (name, _) in classes.items()},
            "share": share_of(found.text(draft.parts.get("share"))),
            "amount": amount_of(draft.parts.get("amount"), found),
            "per": unit_of_penalty(found.text(draft.parts.get("per"))),
            "base": base and found.view.quote(base.start, base.end),
            "cap": share_of(found.text(draft.parts.get("cap"))),
        }
        yield found.record(Penalty, id, replace(draft, certainty=certainty), values)


def find_attributes(found: Found) -> Iterator[Attribute]:
    for id, wording in enumerate(found.likely("clause.text"), 1):
        (kind, of_kind), (side, of_side) = (likeliest([wording], group) for group in ("attribute", "favours"))
        draft = Draft(wording.start, wording.end, {}, wording.score * of_kind * of_side)
        yield found.record(Attribute, id, draft, {"kind": kind, "favours": side})
