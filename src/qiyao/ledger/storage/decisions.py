"""What people decided, and the history of it."""

import json
from datetime import date, datetime
from typing import Any, NamedTuple

from qiyao.contracts.decisions import Decisions
from qiyao.contracts.field import Field
from qiyao.contracts.records import RECORD_TYPES, Record
from qiyao.document import Document
from qiyao.ledger.storage import encoding
from qiyao.ledger.storage.connection import Connection


class HistoryRow(NamedTuple):
    key: str
    action: str
    before: Any
    after: Any
    who: str
    at: str


def load(connection: Connection, id: int, document: Document) -> Decisions:
    decisions = Decisions()
    for key, action, stored in connection.execute(
        "SELECT key, action, content FROM decisions WHERE contract = ?", [id]
    ):
        group, content = key.partition("/")[0], json.loads(stored)
        if action == "dismiss":
            decisions.dismissed.add(key)
        elif group in RECORD_TYPES:
            record = encoding.decode_decided_record(group, content, document)
            decisions.records[key] = record
            if action == "remove":
                decisions.removed.add(key)
        else:
            decisions.fields[key] = encoding.decode_decided_fields(key, content, document)
            if action == "correct":
                decisions.corrected.add(key)
    return decisions


def save_fields(connection: Connection, id: int, key: str, action: str, fields: list[Field[Any]]) -> None:
    _save(connection, id, key, action, encoding.encode_decided_fields(fields))


def save_record(connection: Connection, id: int, action: str, record: Record, document: Document) -> None:
    _save(connection, id, record.key, action, encoding.encode_decided_record(record, document))


def save_dismissal(connection: Connection, id: int, key: str) -> None:
    _save(connection, id, key, "dismiss", None)


def _save(connection: Connection, id: int, key: str, action: str, content: Any) -> None:
    connection.execute("REPLACE INTO decisions VALUES (?, ?, ?, ?)", [id, key, action, encoding.to_text(content)])


def delete(connection: Connection, id: int, key: str) -> None:
    connection.execute("DELETE FROM decisions WHERE contract = ? AND key = ?", [id, key])


def decided_contracts(connection: Connection) -> list[int]:
    return [id for (id,) in connection.execute("SELECT DISTINCT contract FROM decisions ORDER BY contract")]


def has_any(connection: Connection, id: int) -> bool:
    """A payment that was entered counts as one."""
    query = "SELECT 1 FROM decisions WHERE contract = :id UNION ALL SELECT 1 FROM payments_made WHERE contract = :id"
    return bool(connection.execute(query, {"id": id}).fetchone())


def has(connection: Connection, id: int, key: str) -> bool:
    return bool(connection.execute("SELECT 1 FROM decisions WHERE contract = ? AND key = ?", [id, key]).fetchone())


def last_decided_on(connection: Connection, id: int, key: str) -> date | None:
    (at,) = connection.execute("SELECT max(at) FROM history WHERE contract = ? AND key = ?", [id, key]).fetchone()
    return datetime.fromisoformat(at).date() if at else None


def note(connection: Connection, id: int, key: str, action: str, before: Any, after: Any, who: str) -> None:
    """`before` and `after` are JSON."""
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    row = [id, key, action, encoding.to_text(before), encoding.to_text(after), encoding.storable(who), now]
    connection.execute("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def history(connection: Connection, id: int, limit: int) -> list[HistoryRow]:
    """The latest first."""
    query = "SELECT key, action, before, after, who, at FROM history WHERE contract = ? ORDER BY rowid DESC LIMIT ?"
    return [
        HistoryRow(key, action, json.loads(before), json.loads(after), who, at)
        for key, action, before, after, who, at in connection.execute(query, [id, limit])
    ]
