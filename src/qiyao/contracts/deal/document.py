"""What the document is as a whole: its type, its kind of deal and of price, and its parties' roles."""

from collections.abc import Iterator
from typing import Any

from qiyao.contracts.deal.found import LIKELY, Found, likeliest
from qiyao.contracts.deal.labels import OPENING, TELLS_PRICE_BASIS
from qiyao.contracts.field import Field
from qiyao.schema.specs import AGREEMENTS, KINDS, MAIN_SIDES, PRICE_BASES, party_label

_SURE_CHANGE = 0.8


def find_type(found: Found) -> Field[Any]:
    """Whatever its opening says, a document that cites a contract and ends or changes it does just that."""
    document_type, certainty = likeliest(found.labelled(OPENING), "type")
    if document_type in ("contract", "supplement") and found.parts("cites") and (changes := found.parts("change")):
        shown = "termination" if found.likely("change.ended_on") else "supplement"
        if shown != document_type and max(change.score for change in changes) > _SURE_CHANGE:
            document_type, certainty = shown, LIKELY
    return found.judgement("document_type", document_type, certainty)


def find_kinds(found: Found, document_type: Field[Any]) -> Iterator[Field[Any]]:
    opening = found.labelled(OPENING)
    if document_type.value not in AGREEMENTS:
        return
    kind, certainty = likeliest(opening, "kind", ruled_out=("none", "supplement"))
    if document_type.value in ("supplement", "termination"):
        kind, certainty = "supplement", opening[0].classes.get("kind:supplement", 0)
    if kind in KINDS:
        yield found.judgement("kind", kind, certainty)
    prices = [span for label in TELLS_PRICE_BASIS for span in found.likely(label)[:3]]
    basis, certainty = likeliest(opening + prices, "price_basis", _impossible_bases(found))
    if basis in PRICE_BASES:
        yield found.judgement("price_basis", basis, certainty)


def _impossible_bases(found: Found) -> list[str]:
    """Each basis needs its kind of figure somewhere in the text."""
    total = found.contract.total
    is_possible = {
        "fixed": total or any(map(found.likely, ("item.amount", "pay.amount", "term.principal"))),
        "estimate": total or found.labelled("term.ceiling"),
        "periodic": found.of_record("rate"),
        "unit_prices": not total,
    }
    return [basis for basis, possible in is_possible.items() if not possible]


def find_roles(found: Found) -> Iterator[Field[Any]]:
    """Of the further parties, and of a main party that is a guarantor. Any other main party's follows from who pays."""
    for party in found.contract.parties:
        role, certainty = likeliest(found.labelled(OPENING), f"role_{party.side}")
        if role and (party.side not in MAIN_SIDES or role == "guarantor"):
            yield found.judgement(party_label(party.side, "role"), role, certainty)
