"""The one form of all that is said about a contract: a value with its evidence, its score and its origin."""

from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from qiyao.document import Box, Document
from qiyao.schema.specs import Spec
from qiyao.schema.types import json_value

T = TypeVar("T")
Origin = Literal["model", "rule", "person"]
Event = Literal["signing", "start", "order", "payment", "delivery", "acceptance", "other"]

DOUBTFUL_BELOW = 0.9
UNSURE = 0.6
"""The highest score for a value that rules had to mend or could not confirm."""


@dataclass(frozen=True)
class Span:
    """A mention of an element, or a clause. `text` is `contract.text[start:end]`."""

    label: str
    text: str
    start: int
    end: int
    score: float
    page: int | None = None
    boxes: tuple[Box, ...] = ()

    @staticmethod
    def within(document: Document, label: str, start: int, end: int, score: float) -> "Span":
        boxes = document.boxes(start, end)
        return Span(label, document.text[start:end], start, end, score, boxes[0].page if boxes else None, boxes)

    def to_json(self) -> dict[str, Any]:
        content = {name: getattr(self, name) for name in ("label", "text", "start", "end", "score", "page")}
        return content | {"boxes": self.boxes} if self.boxes else content


@dataclass(frozen=True, kw_only=True)
class Field(Span, Generic[T]):
    """A value, with the words that it rests on. Its `text` is empty if it rests on none, as when a person typed it."""

    value: T | None
    """None where the text cannot be parsed."""
    spec: Spec = field(repr=False, compare=False)
    origin: Origin = "model"
    currency: str | None = None
    derived: bool = False
    """The value was worked out from the text, which does not state it."""
    runs_from: Event | None = None
    """For a length of time, the event that starts it."""

    @staticmethod
    def of(spec: Spec, value: Any, evidence: Span, origin: Origin, **more: Any) -> "Field[Any]":
        """With the place and the score of `evidence`."""
        place = evidence.text, evidence.start, evidence.end, evidence.score, evidence.page, evidence.boxes
        return Field(spec.label, *place, value=value, spec=spec, origin=origin, **more)

    @property
    def doubtful(self) -> bool:
        return self.score < DOUBTFUL_BELOW

    def to_json(self) -> dict[str, Any]:
        content = {"value": json_value(self.value)}
        if self.currency:
            content["currency"] = self.currency
        content |= super().to_json() | {"origin": self.origin}
        del content["label"]
        if self.spec.group in ("term", "reference"):
            content["derived"] = self.derived
        if self.runs_from:
            content["runs_from"] = self.runs_from
        return content


def nowhere(score: float) -> Span:
    """The evidence for a value that has no place in the text."""
    return Span("", "", 0, 0, score)
