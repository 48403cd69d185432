"""Each contract's reading, its findings and its revision."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from qiyao.contracts.contract import Contract
from qiyao.contracts.finding import Finding
from qiyao.errors import NotFoundError
from qiyao.ledger.storage import text_index
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.encoding import decode_reading, encode_reading, storable, to_text


class Change(NamedTuple):
    revision: int
    """Of the ledger as a whole."""
    id: int
    removed: bool


def every_id(connection: Connection) -> list[int]:
    return [id for (id,) in connection.execute("SELECT id FROM contracts ORDER BY id")]


def ids_by_part(connection: Connection, source: int) -> dict[int, int]:
    return dict(
        connection.execute("SELECT part, id FROM contracts WHERE source = ? ORDER BY part", [source]).fetchall()
    )


def having_field(connection: Connection, key: str) -> list[int]:
    """The contracts that have a value for a field, read or decided."""
    query = "SELECT contract FROM decisions WHERE key = ? UNION SELECT contract FROM readings WHERE instr(content, ?)"
    return [id for (id,) in connection.execute(query, [key, to_text(key)])]


def insert(connection: Connection, source: int, part: int) -> int:
    return connection.execute("INSERT INTO contracts (source, part) VALUES (?, ?)", [source, part]).lastrowid or 0


def delete(connection: Connection, id: int) -> None:
    """With every row that refers to it."""
    text_index.remove(connection, id)
    connection.execute("DELETE FROM contracts WHERE id = ?", [id])
    mark_changed(connection, [id])


def revision(connection: Connection, id: int) -> int:
    if not (row := connection.execute("SELECT revision FROM contracts WHERE id = ?", [id]).fetchone()):
        raise NotFoundError(f"台账里没有第 {id} 号合同")
    return int(row["revision"])


def next_revision(connection: Connection, id: int) -> None:
    connection.execute("UPDATE contracts SET revision = revision + 1 WHERE id = ?", [id])


def save_reading(connection: Connection, id: int, reading: Contract) -> None:
    text_index.remove(connection, id)
    connection.execute("REPLACE INTO readings VALUES (?, ?, ?, ?)", [id, *encode_reading(reading)])
    text_index.add(connection, id)


def load_reading(connection: Connection, id: int) -> Contract:
    row = connection.execute("SELECT text, content, glyphs FROM readings WHERE contract = ?", [id]).fetchone()
    return decode_reading(*row)


def text_of(connection: Connection, id: int) -> str:
    row = connection.execute("SELECT CAST(text AS BLOB) FROM readings WHERE contract = ?", [id]).fetchone()
    return str(row[0].decode(errors="replace"))


def save_findings(connection: Connection, id: int, findings: Iterable[Finding]) -> None:
    connection.execute("DELETE FROM findings WHERE contract = ?", [id])
    rows = (
        [id, position, f.id, f.code, f.severity, storable(f.message), to_text(f.spans), f.provision, f.status]
        for position, f in enumerate(findings)
    )
    connection.executemany("INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)


def load_findings(connection: Connection, id: int) -> list[Finding]:
    query = """SELECT code, severity, message, spans, provision, id, status FROM findings
        WHERE contract = ? ORDER BY position"""
    return [
        Finding(code, severity, message, tuple(map(tuple, json.loads(spans))), *others)
        for code, severity, message, spans, *others in connection.execute(query, [id])
    ]


def mark_changed(connection: Connection, ids: Iterable[int]) -> None:
    connection.executemany("REPLACE INTO changes (contract) VALUES (?)", ([id] for id in ids))


def ledger_revision(connection: Connection) -> int:
    return int(connection.execute("SELECT ifnull(max(revision), 0) FROM changes").fetchone()[0])


def changes_since(connection: Connection, revision: int, limit: int) -> list[Change]:
    query = """SELECT changes.revision, contract, id ISNULL FROM changes LEFT JOIN contracts ON id = contract
        WHERE changes.revision > ? ORDER BY changes.revision LIMIT ?"""
    return [Change(number, id, bool(gone)) for number, id, gone in connection.execute(query, [revision, limit])]
