"""The dates on which something falls due, and what is still to be paid on them."""

import datetime
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal, NamedTuple

from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.encoding import storable
from qiyao.ledger.storage.search import Filter, condition_of
from qiyao.schema.types import json_value

_COLUMNS = "key, kind, date, what, amount, unpaid, is_open, doubtful, since, record"
_ORDER = "ORDER BY date, contract, position"
_STARTED = "ifnull(since, '') <= :today"
_DATED = f"is_open AND date <= :last AND (kind = 'payment' OR date >= :first) AND {_STARTED}"
_UNDATED = f"is_open AND date ISNULL AND {_STARTED}"
Period = Literal["overdue", "coming", "undated"]
_PERIODS: dict[Period | None, str] = {
    None: "1",
    "overdue": "kind = 'payment' AND date < :today",
    "coming": "date >= :today",
    "undated": "date ISNULL",
}


@dataclass(frozen=True)
class Due:
    key: str
    """Tells it from the contract's other dues, whatever its date and amount become."""
    kind: str
    date: datetime.date | None
    """None while it hangs on an event."""
    what: str
    amount: Decimal | None
    unpaid: Decimal | None
    is_open: bool
    doubtful: bool
    since: datetime.date | None = None
    """The first day of the renewed term that it belongs to."""
    record: int | None = None
    """The id of the contract's payment that it follows from."""


class Window(NamedTuple):
    first: datetime.date
    """An unpaid payment is in the window however long before this it fell due."""
    today: datetime.date
    last: datetime.date
    period: Period | None = None
    """Just this part of it."""


def _due(key: str, kind: str, day: Any, what: str, amount: Any, unpaid: Any, *others: Any) -> Due:
    is_open, doubtful, since, record = others
    day, since = (text and datetime.date.fromisoformat(text) for text in (day, since))
    money = amount and Decimal(amount), unpaid and Decimal(unpaid)
    return Due(key, kind, day, what, *money, bool(is_open), bool(doubtful), since, record)


def replace(connection: Connection, id: int, dues: Iterable[Due]) -> None:
    connection.execute("DELETE FROM dues WHERE contract = ?", [id])
    rows = ([id, position, *json_value(due).values()] for position, due in enumerate(dues))
    connection.executemany(f"INSERT INTO dues VALUES ({', '.join('?' * 12)})", rows)


def instalments(connection: Connection, id: int, today: datetime.date) -> list[Due]:
    """Paid or not, in the order in which payments settle them."""
    query = f"SELECT {_COLUMNS} FROM dues WHERE contract = :id AND kind = 'payment' AND {_STARTED} ORDER BY position"
    return [_due(*row) for row in connection.execute(query, {"id": id, "today": today.isoformat()})]


def _within(window: Window, chosen: Filter, kind: str | None, our_keys: set[str]) -> tuple[str, dict[str, Any]]:
    condition, values = condition_of(chosen, our_keys)
    values |= json_value(window._asdict()) | {"due_kind": kind and storable(kind)}
    of_kind = f"{'kind = :due_kind' if kind else 1} AND {_PERIODS[window.period]}"
    return (
        of_kind if chosen == Filter() else f"{of_kind} AND +contract IN (SELECT id FROM summaries WHERE {condition})",
        values,
    )


def listed(
    connection: Connection,
    window: Window,
    chosen: Filter,
    kind: str | None,
    our_keys: set[str],
    offset: int,
    limit: int,
) -> Iterator[tuple[int, Due]]:
    """By date, and then those without one. Each comes with its contract. A negative limit is none."""
    condition, values = _within(window, chosen, kind, our_keys)
    for part in _DATED, _UNDATED:
        rows = f"FROM dues INDEXED BY open_dues WHERE {part} AND {condition}"
        query = f"SELECT contract, {_COLUMNS} {rows} {_ORDER} LIMIT :limit OFFSET :offset"
        taken = 0
        for contract, *row in connection.execute(query, values | {"limit": limit, "offset": offset}):
            taken += 1
            yield contract, _due(*row)
        if taken == limit:
            return
        offset = (
            0 if taken or not offset else offset - connection.execute(f"SELECT count(*) {rows}", values).fetchone()[0]
        )
        limit -= taken


def count(connection: Connection, window: Window, chosen: Filter, kind: str | None, our_keys: set[str]) -> int:
    condition, values = _within(window, chosen, kind, our_keys)
    queries = (
        f"SELECT count(*) FROM dues INDEXED BY open_dues WHERE {part} AND {condition}" for part in (_DATED, _UNDATED)
    )
    return sum(connection.execute(query, values).fetchone()[0] for query in queries)
