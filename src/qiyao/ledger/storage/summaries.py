"""A row for each contract with what lists show of it, and what links it to others."""

from dataclasses import dataclass

from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.encoding import storable


@dataclass(frozen=True)
class Summary:
    """A `…_key` is bare: folded and unpunctuated."""

    id: int
    source: str
    title: str | None
    number: str | None
    party_a: str | None
    party_b: str | None
    buyer: str | None
    kind: str | None
    total: str | None
    currency: str | None
    signed: str | None
    ends: str | None
    doubtful: int
    findings: int
    number_key: str | None
    amends_key: str | None
    deal_key: str | None
    """The parties, the title and the total together."""
    a_key: str | None
    b_key: str | None
    words_key: str
    """What search looks through beside the text."""
    is_scan: bool
    chosen_standing: str | None
    chosen_parent: int | None
    standing: str = "active"
    parent: int | None = None


def _select(connection: Connection, condition: str, *values: object) -> list[Summary]:
    return [Summary(*row) for row in connection.execute(f"SELECT * FROM summaries WHERE {condition}", values)]


def save(connection: Connection, summary: Summary) -> None:
    row = [storable(value) if isinstance(value, str) else value for value in vars(summary).values()]
    connection.execute(f"REPLACE INTO summaries VALUES ({', '.join('?' * len(row))})", row)


def find(connection: Connection, id: int) -> Summary | None:
    return next(iter(_select(connection, "id = ?", id)), None)


def get(connection: Connection, id: int) -> Summary:
    """Of a contract that is known to be there."""
    return _select(connection, "id = ?", id)[0]


def children(connection: Connection, id: int) -> list[Summary]:
    return _select(connection, "parent = ?", id)


def with_number_or_deal(connection: Connection, number_key: str | None, deal_key: str | None = None) -> list[Summary]:
    return _select(connection, "number_key = ? OR deal_key = ?", number_key, deal_key)


def amending(connection: Connection, number_key: str | None) -> list[Summary]:
    return _select(connection, "amends_key = ?", number_key)


def of_party(connection: Connection, party_key: str) -> list[Summary]:
    return _select(connection, "a_key = ? OR b_key = ? ORDER BY id", party_key, party_key)


def party_keys(connection: Connection) -> set[str]:
    rows = connection.execute("SELECT a_key FROM summaries UNION SELECT b_key FROM summaries")
    return {key for (key,) in rows if key}


def set_standing(connection: Connection, id: int, standing: str, parent: int | None) -> None:
    connection.execute("UPDATE summaries SET standing = ?, parent = ? WHERE id = ?", [standing, parent, id])
