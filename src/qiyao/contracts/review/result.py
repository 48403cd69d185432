"""The result of a review."""

from dataclasses import dataclass, field
from typing import Any

from qiyao.contracts.contract import Contract
from qiyao.contracts.finding import Finding
from qiyao.contracts.review.draft import Unjudged
from qiyao.schema.specs import Side

UNJUDGED = "unjudged"
"""The code of the note by which a ledger keeps what a review could not judge."""


@dataclass(frozen=True, kw_only=True)
class ReviewFinding(Finding):
    name: str
    """Of its rule, in Chinese."""
    quote: str
    """The words of its spans."""
    suggestion: str
    """Wording to propose instead. It may be empty."""
    doubtful: bool = False
    """It rests on a value that a person should confirm."""


@dataclass(frozen=True)
class Review(Contract):
    """A contract with the findings of a review from one side. It is no legal opinion."""

    findings: tuple[ReviewFinding, ...] = field(default=(), repr=False)
    our_side: Side | None = None
    """None if the name fits no party, and then only the rules that need no side were applied."""
    open_questions: tuple[Unjudged, ...] = field(default=(), repr=False)
    """What the review could not judge, with the places."""

    @property
    def unjudged(self) -> tuple[str, ...]:
        """What the review could not judge, and why, in Chinese."""
        return tuple(question.reason for question in self.open_questions)

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"our_side": self.our_side, "unjudged": list(self.unjudged)}
