"""The index by which any two or more characters of a contract's text are found."""

from itertools import pairwise

from qiyao.document import bare
from qiyao.ledger.storage.connection import Connection


def pairs_of(text: str) -> str:
    return " ".join(map("".join, pairwise(bare(text))))


def _stored_pairs(connection: Connection, id: int) -> list[tuple[int, str]]:
    rows = connection.execute("SELECT CAST(text AS BLOB) FROM readings WHERE contract = ?", [id])
    return [(id, pairs_of(text.decode(errors="replace"))) for (text,) in rows]


def add(connection: Connection, id: int) -> None:
    connection.executemany("INSERT INTO texts (rowid, pairs) VALUES (?, ?)", _stored_pairs(connection, id))


def remove(connection: Connection, id: int) -> None:
    statement = "INSERT INTO texts (texts, rowid, pairs) VALUES ('delete', ?, ?)"
    connection.executemany(statement, _stored_pairs(connection, id))


def purge(connection: Connection) -> None:
    """`remove` only notes that a text is gone, and it could be put together again until the index is merged."""
    connection.execute("INSERT INTO texts (texts) VALUES ('optimize')")
