"""The payments that were made or received."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.encoding import storable
from qiyao.schema.types import json_value

UNDATED_NOTE = "已付合计，未注明日期"


@dataclass(frozen=True)
class PaymentMade:
    id: int
    contract: int
    """The document on which it was entered."""
    date: datetime.date | None
    """None for a total that was entered under 已付."""
    amount: Decimal
    """In the contract's currency. A refund is negative."""
    instalment: str | None = None
    """The key of the instalment that it pays. Without one, it pays the earliest."""
    note: str = ""
    who: str = ""
    batch: str | None = None
    """Shared by the payments of one import or one settling, so that they can be taken back together."""


def _select(connection: Connection, condition: str, *values: object) -> list[PaymentMade]:
    rows = connection.execute(f"SELECT * FROM payments_made WHERE {condition} ORDER BY date, id", values)
    return [
        PaymentMade(id, contract, day and datetime.date.fromisoformat(day), Decimal(amount), *others)
        for id, contract, day, amount, *others in rows
    ]


def of_contracts(connection: Connection, ids: Iterable[int]) -> list[PaymentMade]:
    return _select(connection, "contract IN (SELECT value FROM json_each(?))", str(list(ids)))


def of_batch(connection: Connection, batch: str) -> list[PaymentMade]:
    return _select(connection, "batch = ?", storable(batch))


def insert(connection: Connection, payment: PaymentMade) -> int:
    """Its `id` is ignored. Returns the one that it gets."""
    row = [storable(value) if isinstance(value, str) else value for value in list(json_value(payment).values())[1:]]
    return connection.execute("INSERT INTO payments_made VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0


def delete(connection: Connection, id: int) -> None:
    connection.execute("DELETE FROM payments_made WHERE id = ?", [id])


def move(connection: Connection, contract: int, heir: int) -> None:
    connection.execute("UPDATE payments_made SET contract = ? WHERE contract = ?", [heir, contract])


def set_undated(connection: Connection, contract: int, amount: Decimal, who: str) -> None:
    connection.execute("DELETE FROM payments_made WHERE contract = ? AND date ISNULL", [contract])
    if amount:
        insert(connection, PaymentMade(0, contract, None, amount, None, UNDATED_NOTE, who))
