"""The files that were added. A source is a file, or one contract's photos, and is known by its content."""

from typing import NamedTuple

from qiyao.errors import NotFoundError
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.encoding import storable

TABLE_READER = "table"
"""Stands for the reader of a row that was imported, and so has no file."""
_COLUMNS = "sources.id, digest, name, reader, parts"


class StoredSource(NamedTuple):
    id: int
    digest: str
    name: str
    reader: str
    parts: int


def by_digest(connection: Connection, digest: str) -> StoredSource | None:
    row = connection.execute(f"SELECT {_COLUMNS} FROM sources WHERE digest = ?", [digest]).fetchone()
    return StoredSource(*row) if row else None


def of_contract(connection: Connection, id: int) -> StoredSource:
    query = f"SELECT {_COLUMNS} FROM sources JOIN contracts ON source = sources.id WHERE contracts.id = ?"
    if not (row := connection.execute(query, [id]).fetchone()):
        raise NotFoundError(f"台账里没有第 {id} 号合同")
    return StoredSource(*row)


def every_file(connection: Connection) -> list[StoredSource]:
    rows = connection.execute(f"SELECT {_COLUMNS} FROM sources WHERE reader != ? ORDER BY id", [TABLE_READER])
    return [StoredSource(*row) for row in rows]


def files(connection: Connection, source: int) -> list[bytes]:
    rows = connection.execute("SELECT data FROM files WHERE source = ? ORDER BY position", [source])
    return [data for (data,) in rows]


def insert(connection: Connection, digest: str, name: str, contents: list[bytes]) -> StoredSource:
    """As yet unread."""
    statement = "INSERT INTO sources (digest, name, reader, parts) VALUES (?, ?, '', 0)"
    id = connection.execute(statement, [digest, storable(name)]).lastrowid or 0
    connection.executemany("INSERT INTO files VALUES (?, ?, ?)", ([id, *file] for file in enumerate(contents)))
    return StoredSource(id, digest, name, "", 0)


def mark_read(connection: Connection, source: int, name: str, reader: str, parts: int) -> None:
    statement = "UPDATE sources SET name = ?, reader = ?, parts = ? WHERE id = ?"
    connection.execute(statement, [storable(name), reader, parts, source])


def delete_if_unused(connection: Connection, source: int) -> None:
    statement = "DELETE FROM sources WHERE id = :id AND NOT EXISTS (SELECT 1 FROM contracts WHERE source = :id)"
    connection.execute(statement, {"id": source})


def lasting_name(connection: Connection, id: int) -> str:
    """Of a contract. It is the same in any ledger that holds its file."""
    query = """SELECT substr(digest, 1, 24) || '-' || part FROM sources JOIN contracts ON source = sources.id
        WHERE contracts.id = ?"""
    return str(connection.execute(query, [id]).fetchone()[0])
