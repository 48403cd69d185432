"""The result for one contract."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, Generic, Literal, Self, TypeVar, overload

from qiyao.contracts.labels import ELEMENTS, LIST_LABELS, Side, party_label
from qiyao.contracts.records import Finding, Item, Payment, Term, json_value
from qiyao.document import Box, Document
from qiyao.values import YearMonth

T = TypeVar("T")
Status = Literal["ok", "partial", "failed"]

DOUBTFUL_BELOW = 0.9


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
    """The answer for a label, with the mention that it rests on."""

    value: T | None
    """None where the text cannot be parsed."""
    currency: str | None = None

    @property
    def doubtful(self) -> bool:
        return self.score < DOUBTFUL_BELOW

    def to_json(self) -> dict[str, Any]:
        currency = {"currency": self.currency} if self.currency else {}
        content = {"value": json_value(self.value), **currency, **super().to_json()}
        del content["label"]
        return content


class _Answer(Generic[T]):
    """A typed attribute for the field of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, holder: None, owner: type) -> Self: ...
    @overload
    def __get__(self, holder: "Contract | Party", owner: type) -> Field[T] | None: ...
    def __get__(self, holder: "Contract | Party | None", owner: type) -> Self | Field[T] | None:
        return self if holder is None else next(iter(holder.answers(self._name)), None)


@dataclass(frozen=True)
class Party:
    side: Side
    contract: "Contract" = field(repr=False)

    name = _Answer[str]()
    tax_id = _Answer[str]()
    representative = _Answer[str]()
    address = _Answer[str]()
    postcode = _Answer[str]()
    phone = _Answer[str]()
    fax = _Answer[str]()
    bank = _Answer[str]()
    account_name = _Answer[str]()
    account_number = _Answer[str]()
    copies = _Answer[int]()

    def answers(self, detail: str) -> list[Field[Any]]:
        return self.contract.answers(party_label(self.side, detail))


@dataclass(frozen=True)
class Contract:
    """A field that was not found is None."""

    source: str
    status: Status
    problems: tuple[str, ...] = ()
    text: str = field(default="", repr=False)
    buyer: Side | None = None
    fields: tuple[Field[Any], ...] = field(default=(), repr=False)
    elements: tuple[Span, ...] = field(default=(), repr=False)
    clauses: tuple[Span, ...] = field(default=(), repr=False)
    terms: dict[str, Term] = field(default_factory=dict, repr=False)
    items: tuple[Item, ...] = field(default=(), repr=False)
    payments: tuple[Payment, ...] = field(default=(), repr=False)
    findings: tuple[Finding, ...] = field(default=(), repr=False)
    document: Document | None = field(default=None, repr=False, compare=False)

    title = _Answer[str]()
    contract_number = _Answer[str]()
    signing_date = _Answer[date | YearMonth]()
    signing_place = _Answer[str]()
    start_date = _Answer[date | YearMonth]()
    end_date = _Answer[date | YearMonth]()
    total_in_figures = _Answer[Decimal]()
    total_in_words = _Answer[Decimal]()
    tax_included = _Answer[bool]()
    tax_rate = _Answer[Decimal]()
    invoice_type = _Answer[str]()
    copies = _Answer[int]()

    @classmethod
    def failed(cls, source: str, reason: str) -> Self:
        return cls(source, "failed", (reason,))

    def answers(self, label: str) -> list[Field[Any]]:
        """The fields with a label: one at most, except for `subject` and `dispute_method`."""
        return [answer for answer in self.fields if answer.label == label]

    @property
    def own_labels(self) -> list[str]:
        """Of the fields that a user's own model adds."""
        return [answer.label for answer in self.fields if answer.label not in ELEMENTS]

    @property
    def party_a(self) -> Party:
        return Party("A", self)

    @property
    def party_b(self) -> Party:
        return Party("B", self)

    @property
    def subject(self) -> list[Field[str]]:
        return self.answers("subject")

    @property
    def dispute_method(self) -> list[Field[str]]:
        return self.answers("dispute_method")

    @property
    def total(self) -> Field[Decimal] | None:
        """The price in figures or, where that is missing or unreadable, in words."""
        totals = [total for total in (self.total_in_figures, self.total_in_words) if total]
        return min(totals, key=lambda total: total.value is None, default=None)

    def to_json(self) -> dict[str, Any]:
        """The record that `qiyao extract --format jsonl` prints."""
        fields: dict[str, Any] = {}
        for answer in self.fields:
            if answer.label in LIST_LABELS:
                fields.setdefault(answer.label, []).append(answer.to_json())
            else:
                fields[answer.label] = answer.to_json()
        return {
            "source": self.source,
            "status": self.status,
            "problems": list(self.problems),
            "text": self.text,
            "buyer": self.buyer,
            "fields": fields,
            "elements": [span.to_json() for span in self.elements],
            "clauses": [span.to_json() for span in self.clauses],
            "terms": {label: term.to_json() for label, term in self.terms.items()},
            "items": [item.to_json() for item in self.items],
            "payments": [payment.to_json() for payment in self.payments],
            "findings": [finding.to_json() for finding in self.findings],
        }
