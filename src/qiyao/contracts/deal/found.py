"""Items and payments as the rules work on them, before they are scored and become records."""

import datetime
from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True, kw_only=True)
class FoundItem:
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
class FoundPayment:
    kind: str
    trigger: str
    days: int | None = None
    working_days: bool | None = None
    date: datetime.date | None = None
    share: Decimal | None = None
    amount: Decimal | None = None
    start: int
    end: int
