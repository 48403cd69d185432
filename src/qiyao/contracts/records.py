"""What a contract has many of: items, payments, rates, penalties and the like. Each is a record of fields."""

import datetime
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

from qiyao.contracts.field import DOUBTFUL_BELOW, Field, Origin
from qiyao.schema.specs import (
    ATTRIBUTE_PARTS,
    FREE_PERIOD_PARTS,
    ITEM_PARTS,
    PAYMENT_PARTS,
    PENALTY_PARTS,
    RATE_PARTS,
    RISE_PARTS,
    Spec,
)
from qiyao.schema.types import json_value
from qiyao.values import Duration

T = TypeVar("T")
NEW = "new"
"""In a decision's key, in place of a record's id: a record that is not there yet."""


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
    months = _Part[int | None]()
    """The delay, where it is given in months. Unless `days` just repeat it, they follow the months."""
    every = _Part[int | None]()
    """In months, for a periodic payment."""
    day = _Part[int | None]()
    """Of the month. 31 is any month's last day."""
    before = _Part[bool | None]()
    """It is paid ahead of its trigger, by the delay if there is one."""
    from_month_end = _Part[bool | None]()
    """月结: the delay runs from the end of the trigger's month."""

    @property
    def days_repeat_months(self) -> bool:
        """Whether `days` is the same delay again: 90 for three months, or 365 for a year."""
        months = self.months or 0
        years, odd_months = divmod(months, 12)
        spellings = [Duration(months, "month")] + ([] if odd_months else [Duration(years, "year")])
        return months > 0 and any(self.days == length.days for length in spellings)

    @property
    def delay(self) -> Duration | None:
        return Duration(self.days, "working_day" if self.working_days else "day") if self.days else None

    @property
    def delays(self) -> list[Duration]:
        """Its months and then its days, as in 满一年后10日内. Empty if there is none."""
        months = [Duration(self.months, "month")] if self.months else []
        return [*months, self.delay] if self.delay and not self.days_repeat_months else months

    @property
    def shown_delay(self) -> str:
        return "又".join(map(str, self.delays))


class Rate(Record):
    """A rent or a fee for each period."""

    group, chinese, parts = "rates", "定期费用", RATE_PARTS

    name = _Part[str | None]()
    amount = _Part[Decimal | None]()
    """For one period."""
    months = _Part[int | None]()
    """Of that period. None for a rate by the day."""
    from_date = _Part[datetime.date | None]()
    to_date = _Part[datetime.date | None]()
    from_month = _Part[int | None]()
    """Counted from 0 in the term: 第二年 is 12."""


class FreePeriod(Record):
    group, chinese, parts = "free_periods", "免租期", FREE_PERIOD_PARTS

    from_date = _Part[datetime.date | None]()
    to_date = _Part[datetime.date | None]()
    months = _Part[int | None]()
    days = _Part[int | None]()


class Rise(Record):
    """Of a rate: by a share or by an amount, once or every so many months."""

    group, chinese, parts = "rises", "递增", RISE_PARTS

    share = _Part[Decimal | None]()
    amount = _Part[Decimal | None]()
    every = _Part[int | None]()
    from_date = _Part[datetime.date | None]()
    from_month = _Part[int | None]()
    """Counted from 0 in the term: 第二年 is 12."""


class Penalty(Record):
    group, chinese, parts = "penalties", "违约金", PENALTY_PARTS

    owed_by = _Part[str]()
    """A side, or `either`."""
    cause = _Part[str]()
    share = _Part[Decimal | None]()
    amount = _Part[Decimal | None]()
    per = _Part[str | None]()
    """`day`, `week`, `month` or `time`. None for a penalty that is owed once."""
    every = _Part[int | None]()
    """How many of those make one period, where that is more than one: 10 for 每10日."""
    base = _Part[str | None]()
    """What the share is of, in the contract's words."""
    cap = _Part[Decimal | None]()
    """A share."""


class Attribute(Record):
    """A clause that a draft's review asks about."""

    group, chinese, parts = "attributes", "特别条款", ATTRIBUTE_PARTS

    kind = _Part[str]()
    favours = _Part[str]()
    """A side, or `either`."""


RECORD_TYPES: dict[str, type[Record]] = {
    record_type.group: record_type for record_type in (Item, Payment, Rate, FreePeriod, Rise, Penalty, Attribute)
}
