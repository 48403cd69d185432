"""What a rule of the review is given, and what it gives back."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from qiyao.contracts.checks.evidence import Place, spans
from qiyao.contracts.contract import Contract, Party
from qiyao.contracts.cues import PartyNames
from qiyao.contracts.cues.roles import Mention
from qiyao.contracts.field import Field
from qiyao.contracts.prose import Reading
from qiyao.contracts.records import Record
from qiyao.contracts.review.rules import Rule, Rules
from qiyao.document import HAN, tidy
from qiyao.schema.specs import MAIN_SIDES, SIDE_NAMES, Side, party_label
from qiyao.values import percent

PAYER, PAYEE = "\ue000", "\ue001"
"""Characters of private use, which stand for the two sides in a pattern."""

_TITLE = re.compile(rf"(?<![{HAN}])([{HAN}]{{2,5}})(?<!名称|全称|公司)(?:\([^()\n]*\))?: ?$")
_SENTENCE_END = re.compile("[。;\n\t]")
_PHRASE_END = re.compile("[,。;\n\t]")
_REACH = 80
_LONGEST_OPENING, _MOST_OPENINGS = 30, 10


class Objection(NamedTuple):
    message: str
    spans: tuple[Place, ...] = ()
    doubtful: bool = False


class Unjudged(NamedTuple):
    """A rule lacks what it needs, so that its silence would mislead."""

    reason: str
    spans: tuple[Place, ...] = ()
    """The words that a person should read instead."""


Results = Iterator[Objection | Unjudged]


def objection(message: str, *evidence: Field[Any] | Record, also: tuple[Field[Any] | None, ...] = ()) -> Objection:
    """It quotes the evidence. It is doubtful if that is, or if a value is that it `also` rests on."""
    return Objection(message, spans(*evidence), any(value.doubtful for value in (*evidence, *also) if value))


class Draft(Reading):
    def __init__(self, contract: Contract, side: Side | None, rules: Rules) -> None:
        super().__init__(contract)
        if self.document.glyphs is not None:
            self.view = self.prose  # a printed page breaks its sentences into lines
        self.side, self.rules = side, rules
        self.role = Party(side, contract).role if side else "other"
        self.buyer = contract.answer("buyer")

    @cached_property
    def _mentions(self) -> list[Mention]:
        """With the titles that a draft coins for itself, as in `物流商:某某公司`."""
        text, known = self.view.text, PartyNames(self.view.text).mentions
        taken = {offset for mention in known for offset in range(mention.start, mention.end)}
        coined = []
        for party in self.contract.parties:
            for name in self.contract.mentions(party_label(party.side, "name"))[:1]:
                start, _ = self.view.from_original(name.start, name.end)
                if title := _TITLE.search(text, max(start - _REACH, 0), start):
                    places = (match.span() for match in re.finditer(title[1], text))
                    free = (place for place in places if taken.isdisjoint(range(*place)))
                    coined += [Mention(*place, party.side, is_name=False, is_heading=False) for place in free]
        return sorted(known + coined)

    def parties_named(self, start: int, end: int) -> list[Mention]:
        """By title or by name, in a range of the view."""
        first, last = (bisect_right(self._mentions, edge, key=lambda mention: mention.end) for edge in (start, end))
        return self._mentions[first:last]

    def with_roles(self, start: int, end: int) -> str:
        """A range of the view, with `PAYER` or `PAYEE` for each title and name of the two sides."""
        pieces = []
        for mention in self.parties_named(start, end):
            if mention.party in MAIN_SIDES:
                pieces += [
                    self.view.text[start : mention.start],
                    PAYER if mention.party == self.contract.buyer else PAYEE,
                ]
                start = mention.end
        return "".join(pieces) + self.view.text[start:end]

    @property
    def price(self) -> Field[Decimal] | None:
        """The total or, failing that, an estimate or a loan's principal."""
        prices = self.contract.total, self.contract.answer("ceiling"), self.contract.answer("principal")
        return next((price for price in prices if price and price.value), None)

    def share_of_price(self, amount: Decimal | None) -> Decimal | None:
        return amount / self.price.value if amount and self.price and self.price.value else None

    def limit(self, code: str, name: str) -> Decimal:
        return Decimal(self.rules[code].limits[name])

    def sentence_around(self, span: Place) -> Place:
        """For a value that says too little when it is quoted alone."""
        return self._widened(span, _SENTENCE_END)

    def phrase_around(self, span: Place) -> str:
        """The folded words from comma to comma."""
        return self.view.text[slice(*self.view.from_original(*self._widened(span, _PHRASE_END)))]

    def _widened(self, span: Place, edge: re.Pattern[str]) -> Place:
        start, end = self.view.from_original(*span)
        if start == end:
            return span
        before = edge.split(self.view.text[max(start - _REACH, 0) : start])[-1]
        after = edge.split(self.view.text[end : end + _REACH])[0]
        return self.view.to_original(start - len(before), end + len(after))

    def opening(self, start: int, end: int) -> str:
        """Enough of a range for a person to find it."""
        words = tidy(self.contract.text[start:end])
        return words if len(words) <= _LONGEST_OPENING else words[:_LONGEST_OPENING] + "…"

    def openings(self, places: Iterable[Place]) -> str:
        """Quotes the first few and counts all, since a message is repeated at each of its places."""
        quoted = list(dict.fromkeys(f"“{self.opening(*place)}”" for place in places))
        return "".join(quoted[:_MOST_OPENINGS]) + (f"等 {len(quoted)} 处" if len(quoted) > _MOST_OPENINGS else "")

    @cached_property
    def _titles(self) -> dict[str, str]:
        """What the draft mostly calls each side: 乙方, or 卖方."""
        mentions = (mention for mention in self._mentions if not mention.is_name)
        counts = Counter((m.party, self.view.text[m.start : m.end]) for m in mentions if m.party in MAIN_SIDES)
        commonest = dict(title for title, _ in reversed(counts.most_common()))
        return {side: commonest.get(side, name) for side, name in SIDE_NAMES.items()}

    def suggestion(self, rule: Rule) -> str:
        """The rule's wording, with the draft's titles and the company's limits filled in."""
        words = {name: percent(v) if isinstance(v, Decimal) else str(v) for name, v in rule.limits.items()}
        others = [side for side in MAIN_SIDES if side != self.side]
        words["我方"] = self._titles[self.side] if self.side else "我方"
        words["对方"] = self._titles[others[0]] if len(others) == 1 else "对方"
        return re.sub(r"\{(\w+)\}", lambda name: words.get(name[1], name[0]), rule.suggestion)
