"""The result for one contract."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any, Generic, Literal, Self, TypeVar, overload

from qiyao.contracts.field import Field, Span
from qiyao.contracts.finding import Finding
from qiyao.contracts.records import RECORD_TYPES, Attribute, FreePeriod, Item, Payment, Penalty, Rate, Record, Rise
from qiyao.document import Document
from qiyao.schema.specs import MAIN_SIDES, SIDE_NAMES, Side, own_key, party_label
from qiyao.values import YearMonth

T = TypeVar("T")
R = TypeVar("R", bound=Record)
Status = Literal["ok", "partial", "failed"]


class _Answer(Generic[T]):
    """A typed attribute for the field of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, holder: None, owner: type) -> Self: ...
    @overload
    def __get__(self, holder: "Contract | Party", owner: type) -> Field[T] | None: ...
    def __get__(self, holder: "Contract | Party | None", owner: type) -> Self | Field[T] | None:
        return self if holder is None else holder.answer(self._name)


@dataclass(frozen=True)
class Party:
    """A view of the contract's fields that belong to one side."""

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

    def answer(self, detail: str) -> Field[Any] | None:
        return self.contract.answer(party_label(self.side, detail))

    @property
    def chinese(self) -> str:
        return SIDE_NAMES[self.side]

    @property
    def role(self) -> str:
        """`buyer`, `seller`, `guarantor` or `other`."""
        if stated := self.answer("role"):
            return str(stated.value)
        if self.side not in MAIN_SIDES or not self.contract.buyer:
            return "other"
        return "buyer" if self.side == self.contract.buyer else "seller"


@dataclass(frozen=True)
class Contract:
    """A field that was not found is None."""

    source: str
    status: Status
    problems: tuple[str, ...] = ()
    document: Document = field(default=Document(""), repr=False, compare=False)
    part: int | None = None
    """Counted from 1, where the file holds several contracts."""
    values: tuple[Field[Any], ...] = field(default=(), repr=False)
    """The fields of every group: elements, terms, who pays, and a user's own."""
    records: tuple[Record, ...] = field(default=(), repr=False)
    elements: tuple[Span, ...] = field(default=(), repr=False)
    clauses: tuple[Span, ...] = field(default=(), repr=False)
    misses: tuple[Span, ...] = field(default=(), repr=False)
    """Where the text seems to state what was not read. The label is a field's key, or `items` or `payments`."""
    findings: tuple[Finding, ...] = field(default=(), repr=False)
    corrected: frozenset[str] = field(default=frozenset(), repr=False)
    """The keys of the fields that a person has changed."""
    trace: tuple[str, ...] = field(default=(), repr=False)
    """The stack frames of a fault in qiyao itself. They hold none of the contract's text."""

    document_type = _Answer[str]()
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
    def failed(cls, source: str, reason: str) -> "Contract":
        return Contract(source, "failed", (reason,))

    @cached_property
    def _by_key(self) -> dict[str, list[Field[Any]]]:
        by_key: dict[str, list[Field[Any]]] = {}
        for value in self.values:
            by_key.setdefault(value.spec.key, []).append(value)
        return by_key

    def answers(self, key: str) -> list[Field[Any]]:
        """One field at most, except for `subject` and `dispute_method`. A user's own has the key `column:NAME`."""
        return list(self._by_key.get(key, ()))

    def own(self, name: str) -> Field[Any] | None:
        """A field of the user's own, such as one that was asked for by name."""
        return self.answer(own_key(name))

    def answer(self, key: str) -> Field[Any] | None:
        return self._by_key[key][0] if key in self._by_key else None

    def value(self, key: str) -> Any:
        return found.value if (found := self.answer(key)) else None

    def missed(self, *keys: str) -> list[Span]:
        return [miss for miss in self.misses if miss.label in keys]

    def mentions(self, *labels: str) -> list[Span]:
        """Where the network found these labels, unless a person has corrected it."""
        return [span for span in self.elements if span.label in labels and span.label not in self.corrected]

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def fields(self) -> tuple[Field[Any], ...]:
        """The elements' values, and a user's own fields."""
        return tuple(value for value in self.values if value.spec.group in ("element", "own"))

    @property
    def terms(self) -> dict[str, Field[Any]]:
        return {value.label: value for value in self.values if value.spec.group == "term"}

    @property
    def references(self) -> dict[str, Field[Any]]:
        """What the document cites and changes, and the sums that are not its price."""
        return {value.label: value for value in self.values if value.spec.group == "reference"}

    def _records(self, kind: type[R]) -> tuple[R, ...]:
        return tuple(record for record in self.records if isinstance(record, kind))

    @property
    def items(self) -> tuple[Item, ...]:
        return self._records(Item)

    @property
    def payments(self) -> tuple[Payment, ...]:
        return self._records(Payment)

    @property
    def rates(self) -> tuple[Rate, ...]:
        return self._records(Rate)

    @property
    def free_periods(self) -> tuple[FreePeriod, ...]:
        return self._records(FreePeriod)

    @property
    def rises(self) -> tuple[Rise, ...]:
        return self._records(Rise)

    @property
    def penalties(self) -> tuple[Penalty, ...]:
        return self._records(Penalty)

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return self._records(Attribute)

    @property
    def open_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.status == "open"]

    @property
    def buyer(self) -> Side | None:
        side: Side | None = self.value("buyer")
        return side

    @property
    def parties(self) -> list[Party]:
        """The sides of which anything is known."""
        known = {value.spec.side for value in self.values}
        return [Party(side, self) for side in SIDE_NAMES if side in known]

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
        buyer, kind = self.answer("buyer"), self.document_type
        return {
            "source": self.source,
            "part": self.part,
            "status": self.status,
            "problems": list(self.problems),
            "text": self.text,
            "document_type": {"value": kind.value if kind else None, "score": kind.score if kind else 0.0},
            "buyer": self.buyer,
            "buyer_score": buyer.score if buyer else None,
            "parties": [{"side": party.side, "role": party.role} for party in self.parties],
            "fields": _by_label(self.fields),
            "elements": [span.to_json() for span in self.elements],
            "clauses": [span.to_json() for span in self.clauses],
            "terms": _by_label(self.terms.values()),
            "references": _by_label(self.references.values()),
            **{group: [r.to_json() for r in self.records if r.group == group] for group in RECORD_TYPES},
            "misses": [miss.to_json() for miss in self.misses],
            "findings": [finding.to_json() for finding in self.findings],
            **({"trace": list(self.trace)} if self.trace else {}),
        }


def _by_label(fields: Iterable[Field[Any]]) -> dict[str, Any]:
    by_label: dict[str, Any] = {}
    for answer in fields:
        if answer.spec.several:
            by_label.setdefault(answer.label, []).append(answer.to_json())
        else:
            by_label.setdefault(answer.label, answer.to_json())  # ours comes before a user's of the same label
    return by_label
