"""Which party of a contract a name means."""

from typing import NamedTuple

from qiyao.contracts.contract import Contract
from qiyao.contracts.cues import PartyNames
from qiyao.document import bare
from qiyao.schema.specs import MAIN_SIDES, SIDE_NAMES, Side, party_label

_SHORTEST_NAME = 2


class OurSide(NamedTuple):
    side: Side | None
    is_guess: bool = False
    """The contract holds our name, but it is not the one that was read for this side."""


def find_side(contract: Contract, we_are: str) -> OurSide:
    """By 甲方 or 乙方, a party's name, a part of it, or the contract's word for it. None unless just one party fits."""
    ours, text = bare(we_are), contract.document.view.text
    known = {*MAIN_SIDES, *(party.side for party in contract.parties)}
    names = {party.side: bare(str(party.name.value)) for party in contract.parties if party.name}
    mentions = [
        (side, bare(text[mention.start : mention.end]), mention.is_name)
        for mention in PartyNames(text).mentions
        for side in MAIN_SIDES
        if mention.party == side
    ]
    sure = [
        {side for side in known if ours in (side, SIDE_NAMES[side])},
        {side for side, name in names.items() if name == ours},
        {side for side, words, is_name in mentions if words == ours and not is_name},
    ]
    guesses: list[set[Side]] = []
    if len(ours) >= _SHORTEST_NAME and ours in bare(text) and ours not in SIDE_NAMES.values():
        sure.append({side for side, name in names.items() if ours in name})
        other_names = [(side, bare(s.text)) for side in known for s in contract.mentions(party_label(side, "name"))]
        other_names += [(side, words) for side, words, _ in mentions]
        guesses = [
            {side for side, name in names.items() if name in ours},  # the network left off a branch's name
            set(MAIN_SIDES) - names.keys() if names else set(),
            {side for side, name in other_names if ours in name},
        ]
    fitting = next(filter(None, sure + guesses), set())
    return OurSide(min(fitting), not any(sure)) if len(fitting) == 1 else OurSide(None)
