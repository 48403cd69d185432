"""The events in the news that `watch` has found."""

import json
from typing import Any

from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.encoding import to_text


def insert(connection: Connection, digest: str, party_key: str, content: dict[str, Any]) -> None:
    """Unless one with this digest is there."""
    connection.execute("INSERT OR IGNORE INTO alerts VALUES (?, ?, ?)", [digest, party_key, to_text(content)])


def latest(connection: Connection, count: int) -> list[tuple[str, dict[str, Any]]]:
    """Each with its party's key."""
    rows = connection.execute("SELECT party, content FROM alerts ORDER BY rowid DESC LIMIT ?", [count])
    return [(party_key, json.loads(content)) for party_key, content in rows]
