"""What rules read from a contract, beside the network's fields. What the contract does not state is None."""

import datetime
from dataclasses import asdict, dataclass, is_dataclass
from decimal import Decimal
from typing import Any, Literal

from qiyao.values import Duration, YearMonth

PaymentKind = Literal["deposit", "advance", "instalment", "balance", "retention", "periodic"]
Trigger = Literal["signing", "delivery", "acceptance", "invoice", "warranty_end", "date", "other"]
Severity = Literal["error", "warning", "note"]


def json_value(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(json_value, value))
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, datetime.date | YearMonth):
        return value.isoformat()
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else value


class Record:
    def to_json(self) -> dict[str, Any]:
        return {name: json_value(value) for name, value in vars(self).items()}


@dataclass(frozen=True, kw_only=True)
class Item(Record):
    name: str
    model: str | None = None
    unit: str | None = None
    quantity: Decimal | None = None
    unit_price: Decimal | None = None
    amount: Decimal | None = None
    tax_rate: Decimal | None = None
    start: int
    end: int


@dataclass(frozen=True, kw_only=True)
class Payment(Record):
    kind: PaymentKind
    trigger: Trigger
    days: int | None = None
    """After the trigger."""
    working_days: bool | None = None
    date: datetime.date | None = None
    share: Decimal | None = None
    """This payment's own, where the contract gives a running total or "the rest"."""
    amount: Decimal | None = None
    start: int
    end: int

    @property
    def delay(self) -> Duration | None:
        return Duration(self.days, "working_day" if self.working_days else "day") if self.days else None


@dataclass(frozen=True)
class Term(Record):
    value: str | bool | Decimal | datetime.date | Duration
    text: str
    start: int
    end: int
    derived: bool = False
    """The value was worked out from the text, which does not state it."""


@dataclass(frozen=True)
class Finding(Record):
    """Something for a reader to look at. It is no legal opinion."""

    code: str
    severity: Severity
    message: str
    spans: tuple[tuple[int, int], ...] = ()
    provision: str | None = None
