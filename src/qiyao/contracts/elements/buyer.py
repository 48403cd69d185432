"""Which party pays."""

from typing import Any

from qiyao.contracts.cues import PartyNames
from qiyao.contracts.field import UNSURE, Field, nowhere
from qiyao.schema.specs import SPECS

_BY_WORDING = 0.97


def find_buyer(party_names: PartyNames, labels: set[str]) -> Field[Any] | None:
    """Where the wording does not say, the only account given is the payee's, and otherwise 甲方 mostly pays."""
    if party_names.buyer:
        side = party_names.buyer
    elif "party_a_account_number" in labels and "party_b_account_number" not in labels:
        side = "B"
    elif labels & {"payment", "total_in_figures", "total_in_words"}:
        side = "A"
    else:
        return None
    return Field.of(SPECS["buyer"], side, nowhere(buyer_score(side, party_names)), "rule", derived=True)


def buyer_score(side: str, party_names: PartyNames) -> float:
    return _BY_WORDING if side == party_names.buyer else UNSURE
