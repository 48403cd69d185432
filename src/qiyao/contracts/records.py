"""What a contract has many of: items and payments. Each is a record of fields."""

import datetime
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

from qiyao.contracts.field import DOUBTFUL_BELOW, Field, Origin
from qiyao.schema.specs import ITEM_PARTS, PAYMENT_PARTS, Spec
from qiyao.schema.types import json_value
from qiyao.values import Duration

T = TypeVar("T")


class _Part(Generic[T]):
    """A typed attribute for the value of the record's field of the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, record: "Record | None", owner: type) -> T:
        return cast(T, self if record is None else record.value(self._name))


@dataclass(frozen=True)
class Record:
    """What the contract does not state is None. A record that a person added has no place in the text."""

    group: ClassVar[str]
    """Its list in the JSON."""
    chinese: ClassVar[str]
    parts: ClassVar[dict[str, Spec]]

    id: int
    """Among the contract's records of its group. In a ledger it outlasts a new reading."""
    fields: dict[str, Field[Any]]
    start: int = 0
    end: int = 0

    @property
    def key(self) -> str:
        """How a decision addresses it."""
        return f"{self.group}/{self.id}"

    @property
    def score(self) -> float:
        return min((field.score for field in self.fields.values()), default=1.0)

    @property
    def doubtful(self) -> bool:
        return self.score < DOUBTFUL_BELOW

    @property
    def origin(self) -> Origin:
        """`person` once a person has decided all of it."""
        return next((field.origin for field in self.fields.values() if field.origin != "person"), "person")

    @property
    def decided(self) -> dict[str, Field[Any]]:
        return {label: field for label, field in self.fields.items() if field.origin == "person"}

    def value(self, label: str) -> Any:
        field = self.fields.get(label)
        return self.parts[label].default if field is None or field.value is None else field.value

    def with_fields(self, fields: dict[str, Field[Any]]) -> Self:
        return replace(self, fields=self.fields | fields)

    def values_to_json(self) -> dict[str, Any]:
        return {label: json_value(self.value(label)) for label in self.parts}

    def to_json(self) -> dict[str, Any]:
        about = {"start": self.start, "end": self.end, "id": self.id, "score": self.score, "origin": self.origin}
        return self.values_to_json() | about


class Item(Record):
    group, chinese, parts = "items", "标的明细", ITEM_PARTS

    name = _Part[str]()
    model = _Part[str | None]()
    unit = _Part[str | None]()
    quantity = _Part[Decimal | None]()
    unit_price = _Part[Decimal | None]()
    amount = _Part[Decimal | None]()
    tax_rate = _Part[Decimal | None]()


class Payment(Record):
    group, chinese, parts = "payments", "付款安排", PAYMENT_PARTS

    kind = _Part[str]()
    trigger = _Part[str]()
    days = _Part[int | None]()
    """After the trigger."""
    working_days = _Part[bool | None]()
    date = _Part[datetime.date | None]()
    share = _Part[Decimal | None]()
    """This payment's own, where the contract gives a running total or "the rest"."""
    amount = _Part[Decimal | None]()

    @property
    def delay(self) -> Duration | None:
        return Duration(self.days, "working_day" if self.working_days else "day") if self.days else None


RECORD_TYPES: dict[str, type[Record]] = {record_type.group: record_type for record_type in (Item, Payment)}
