"""What links each document to others, and the keys by which they find each other without a search."""

import json
from collections.abc import Iterable
from hashlib import blake2b
from typing import Any

from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.encoding import to_text

_CROWD = 40
"""A key that more documents offer, such as our own name, tells nothing."""
_OFFERS = f"""(SELECT count(*) FROM
    (SELECT 1 FROM link_keys AS offer WHERE offer.key = own.key AND offer.is_sought = 0 LIMIT {_CROWD + 2}))"""


def _hashes(keys: Iterable[str]) -> set[int]:
    return {int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=8).digest(), signed=True) for key in keys}


def load_json(connection: Connection, id: int) -> str | None:
    row = connection.execute("SELECT content FROM filings WHERE contract = ?", [id]).fetchone()
    return str(row[0]) if row else None


def load(connection: Connection, id: int) -> dict[str, Any] | None:
    return json.loads(stored) if (stored := load_json(connection, id)) else None


def has_same(connection: Connection, id: int, content: dict[str, Any]) -> bool:
    return load_json(connection, id) == to_text(content)


def delete(connection: Connection, id: int) -> None:
    connection.execute("DELETE FROM filings WHERE contract = ?", [id])


def save(connection: Connection, id: int, content: dict[str, Any], offered: list[str], sought: list[str]) -> None:
    """Its versions are forgotten."""
    delete(connection, id)
    connection.execute("INSERT INTO filings VALUES (?, ?)", [id, to_text(content)])
    rows = [(id, is_sought, key) for is_sought, keys in enumerate((offered, sought)) for key in _hashes(keys)]
    connection.executemany("INSERT INTO link_keys VALUES (?, ?, ?)", rows)


def latest_offering(connection: Connection, keys: Iterable[str]) -> set[int]:
    """Of the documents that offer one of these keys, the last few for each."""
    query = f"SELECT contract FROM link_keys WHERE key = ? AND is_sought = 0 ORDER BY contract DESC LIMIT {_CROWD}"
    return {id for key in _hashes(keys) for (id,) in connection.execute(query, [key])}


def _keys(connection: Connection, id: int, is_sought: bool, most_offers: int) -> list[int]:
    """Those of a document's keys that another seeks or offers in turn, unless they are too common."""
    query = f"""SELECT key FROM link_keys AS own WHERE contract = :id AND is_sought = :is_sought AND CASE
        WHEN EXISTS (SELECT 1 FROM link_keys WHERE key = own.key AND is_sought = NOT :is_sought AND contract != :id)
        THEN {_OFFERS} <= :most END"""
    return [key for (key,) in connection.execute(query, {"id": id, "is_sought": is_sought, "most": most_offers})]


def _having(connection: Connection, keys: list[int], is_sought: bool) -> set[int]:
    query = "SELECT contract FROM link_keys WHERE key = ? AND is_sought = ?"
    return {id for key in keys for (id,) in connection.execute(query, [key, is_sought])}


def sought_by(connection: Connection, id: int) -> set[int]:
    return _having(connection, _keys(connection, id, True, _CROWD), False) - {id}


def seeking(connection: Connection, id: int) -> set[int]:
    """The documents that find this one, and those for which it is the one that makes a key too common."""
    return _having(connection, _keys(connection, id, False, _CROWD + 1), True) - {id}


def versions(connection: Connection, id: int) -> dict[int, float]:
    """With how alike each is."""
    return dict(connection.execute("SELECT other, likeness FROM versions WHERE contract = ?", [id]).fetchall())


def save_versions(connection: Connection, id: int, likenesses: dict[int, float]) -> None:
    pairs = [(*pair, score) for other, score in likenesses.items() if score for pair in ((id, other), (other, id))]
    connection.executemany("INSERT INTO versions VALUES (?, ?, ?)", pairs)
