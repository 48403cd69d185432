"""The dates on which something falls due."""

import datetime
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.summaries import Summary
from qiyao.schema.types import json_value


class Due(NamedTuple):
    key: str
    """Tells it from the contract's other dues, whatever its date and amount become."""
    kind: str
    date: datetime.date
    what: str
    amount: Decimal | None
    doubtful: bool


def replace(connection: Connection, id: int, dues: Iterable[Due]) -> None:
    connection.execute("DELETE FROM dues WHERE contract = ?", [id])
    connection.executemany("INSERT INTO dues VALUES (?, ?, ?, ?, ?, ?, ?)", ([id, *json_value(due)] for due in dues))


def between(connection: Connection, first: datetime.date, last: datetime.date) -> Iterator[tuple[Due, str, Summary]]:
    """Of the contracts and supplements in force, by date. Each comes with a lasting name for its contract."""
    query = """SELECT key, dues.kind, date, what, amount, dues.doubtful,
            substr(digest, 1, 24) || '-' || part, summaries.*
        FROM dues JOIN summaries ON summaries.id = contract
            JOIN contracts ON contracts.id = contract JOIN sources ON sources.id = contracts.source
        WHERE date BETWEEN ? AND ? AND (standing = 'active' OR standing = 'supplement' AND dues.kind != 'payment')
        ORDER BY date, contract, dues.rowid"""
    for key, kind, day, what, amount, doubtful, name, *summary in connection.execute(query, json_value([first, last])):
        due = Due(key, kind, datetime.date.fromisoformat(day), what, amount and Decimal(amount), bool(doubtful))
        yield due, name, Summary(*summary)
