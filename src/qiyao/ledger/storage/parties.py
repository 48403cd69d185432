"""Who signed each contract, and which spellings of names are one company."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.encoding import storable
from qiyao.ledger.storage.search import bounded

_NOT_OURS = "party NOT IN (SELECT value FROM json_each(:ours))"


class Signer(NamedTuple):
    key: str
    name: str
    code: str | None


def replace_signers(connection: Connection, id: int, signers: Iterable[Signer]) -> set[str]:
    """Returns the keys of the spellings that have come or gone, or that have gained or lost a credit code."""
    before = {
        Signer(*row) for row in connection.execute("SELECT key, name, code FROM signers WHERE contract = ?", [id])
    }
    now = {signer._replace(name=storable(signer.name)) for signer in signers}
    connection.execute("DELETE FROM signers WHERE contract = ?", [id])
    elsewhere = "SELECT 1 FROM signers WHERE key = ? AND code IS ?"
    changed = {s.key for s in before ^ now if not connection.execute(elsewhere, [s.key, s.code]).fetchone()}
    connection.executemany("INSERT OR IGNORE INTO signers VALUES (?, ?, ?, ?)", ([id, *signer] for signer in now))
    return changed


def written_name(connection: Connection, key: str) -> str | None:
    """As a contract spells it. None once no contract does."""
    row = connection.execute("SELECT name FROM signers WHERE key = ?", [key]).fetchone()
    return str(row[0]) if row else None


def codes_of(connection: Connection, key: str) -> list[str]:
    """It jumps through the index, code by code."""
    codes: list[str] = []
    query = "SELECT code FROM signers WHERE key = ? AND code > ? ORDER BY code LIMIT 1"
    while row := connection.execute(query, [key, codes[-1] if codes else ""]).fetchone():
        codes.append(row[0])
    return codes


def keys_with_code(connection: Connection, code: str) -> list[str]:
    keys: list[str] = []
    query = "SELECT key FROM signers WHERE code = ? AND key > ? ORDER BY key LIMIT 1"
    while row := connection.execute(query, [code, keys[-1] if keys else ""]).fetchone():
        keys.append(row[0])
    return keys


def merges(connection: Connection) -> dict[str, str]:
    return dict(connection.execute("SELECT key, joins FROM merges").fetchall())


def set_merge(connection: Connection, key: str, joins: str | None) -> None:
    connection.execute("DELETE FROM merges WHERE key = ?", [key])
    if joins:
        connection.execute("INSERT INTO merges VALUES (?, ?)", [key, joins])


def set_spelling(connection: Connection, key: str, name: str | None, party: str) -> None:
    """Without a name, the spelling is forgotten, with all that was kept about it."""
    if name:
        connection.execute("REPLACE INTO spellings VALUES (?, ?, ?)", [key, name, party])
    else:
        connection.execute("DELETE FROM spellings WHERE key = ?", [key])
        connection.execute("DELETE FROM merges WHERE ? IN (key, joins)", [key])


def party_of(connection: Connection, key: str) -> str | None:
    """The key of the company's main spelling."""
    row = connection.execute("SELECT party FROM spellings WHERE key = ?", [key]).fetchone()
    return str(row[0]) if row else None


def spellings_of(connection: Connection, party: str) -> dict[str, str]:
    """Names by key, the main one first."""
    query = "SELECT key, name FROM spellings WHERE party = ? ORDER BY key != party, key"
    return dict(connection.execute(query, [party]).fetchall())


def every_spelling(connection: Connection) -> dict[str, str]:
    return dict(connection.execute("SELECT key, name FROM spellings").fetchall())


def commonest_names(connection: Connection, limit: int) -> list[str]:
    query = (
        "SELECT (SELECT name FROM spellings WHERE key = signers.key) FROM signers GROUP BY key ORDER BY count(*) DESC"
    )
    return [name for (name,) in connection.execute(f"{query} LIMIT ?", [limit])]


def page(connection: Connection, words_key: str, our_keys: set[str], offset: int, limit: int) -> tuple[int, list[str]]:
    """How many companies have these characters in a spelling, and a page of their keys, by their count of documents."""
    values = {"words": words_key, "ours": json.dumps(list(our_keys))} | bounded(offset, limit)
    found = f"SELECT party FROM spellings WHERE instr(key, :words) AND {_NOT_OURS} GROUP BY party"
    documents = "SELECT count(*) FROM spellings JOIN signers USING (key) WHERE party = found.party"
    rows = connection.execute(
        f"SELECT party FROM ({found}) AS found ORDER BY ({documents}) DESC, party LIMIT :limit OFFSET :offset", values
    ).fetchall()
    return connection.execute(f"SELECT count(*) FROM ({found})", values).fetchone()[0], [party for (party,) in rows]
