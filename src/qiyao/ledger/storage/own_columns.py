"""The values of the user's own columns, across all contracts."""

from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.encoding import to_text


def is_read_by_model(connection: Connection, key: str) -> bool:
    return bool(connection.execute("SELECT 1 FROM readings WHERE instr(content, ?)", [to_text(key)]).fetchone())


def rename(connection: Connection, old_key: str, new_key: str) -> None:
    for table in "decisions", "history":
        connection.execute(f"UPDATE {table} SET key = ? WHERE key = ?", [new_key, old_key])
