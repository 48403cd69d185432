"""What was owed on any day, kept so that a report is one pass over an index."""

from collections.abc import Iterable
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise
from typing import Any, NamedTuple

from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.encoding import in_fen
from qiyao.ledger.storage.search import Filter, condition_of

UNPAID = "9999"
AGES = 30, 90, 180, 365
"""The last day of each band of overdue days, but for the oldest."""
_IS_OPEN = "closed > :as_of AND opened <= :as_of"


class Part(NamedTuple):
    """Of an instalment. It is owed from one day until another. Days are in ISO form, and empty where unknown."""

    due: str | None
    opened: str
    closed: str
    amount: Decimal
    doubtful: bool


def replace(connection: Connection, id: int, parts: Iterable[Part]) -> None:
    """With the direction, the currency and the counterparty of the contract's summary."""
    connection.execute("DELETE FROM balances WHERE contract = ?", [id])
    connection.executemany(
        "INSERT INTO balances SELECT id, direction, currency, party, ?, ?, ?, ?, ? FROM summaries WHERE id = ?",
        ([part.due, part.opened, part.closed, in_fen(part.amount), part.doubtful, id] for part in parts),
    )


def _chosen(as_of: date, chosen: Filter, our_keys: set[str]) -> tuple[str, dict[str, Any]]:
    condition, values = condition_of(chosen, our_keys)
    among = "1" if chosen == Filter() else f"contract IN (SELECT id FROM summaries WHERE {condition})"
    return among, values | {"as_of": as_of.isoformat()}


def by_party(connection: Connection, as_of: date, chosen: Filter, our_keys: set[str]) -> list[Any]:
    """Rows of a name, a direction and a currency, and then fen: paid, doubtful, undated, not yet due, and each band."""
    among, values = _chosen(as_of, chosen, our_keys)
    edges = [f"'{as_of - timedelta(min(days, as_of.toordinal() - 1))}'" for days in (0, *AGES)]
    bands = [f"due < {later} AND due >= {earlier}" for later, earlier in pairwise(edges)]
    columns = ["doubtful", "due ISNULL", f"due >= {edges[0]}", *bands, f"due < {edges[-1]}"]
    sums = ", ".join(f"total(fen) FILTER (WHERE {column} AND {_IS_OPEN})" for column in columns)
    query = f"""SELECT (SELECT name FROM spellings WHERE key = balances.party), direction, currency,
            total(fen) FILTER (WHERE closed <= :as_of), {sums}
        FROM balances WHERE {among} GROUP BY party, direction, currency"""
    return connection.execute(query, values).fetchall()


def by_month(connection: Connection, as_of: date, chosen: Filter, our_keys: set[str]) -> list[Any]:
    """Rows of a month, a direction, a currency and the fen that fall due in it, from that day on."""
    among, values = _chosen(as_of, chosen, our_keys)
    query = f"""SELECT substr(due, 1, 7), direction, currency, total(fen) FROM balances
        WHERE substr(due, 1, 7) >= substr(:as_of, 1, 7) AND due >= :as_of AND {_IS_OPEN} AND {among} GROUP BY 1, 2, 3"""
    return connection.execute(query, values).fetchall()
