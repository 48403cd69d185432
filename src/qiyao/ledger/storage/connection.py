"""The SQLite file: opening it, its transactions, and copies of it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from qiyao.errors import LedgerError

Connection = sqlite3.Connection
DatabaseError = sqlite3.DatabaseError

_APPLICATION = 0x51594C47  # "QYLG"
_WAIT_SECONDS = 60
_OWNER_ONLY = 0o600


def own_files(path: Path) -> list[Path]:
    """No other code may open these: closing any handle on one drops all the locks that this process holds on it."""
    real = path.resolve()
    return [real.with_name(real.name + ending) for ending in ("", "-wal", "-shm")]


def is_writable(path: Path) -> bool:
    """SQLite must also be able to put its log beside the file."""
    real = path.resolve()
    return os.access(real, os.W_OK) and os.access(real.parent, os.W_OK)


def create_file(path: Path) -> None:
    """Empty, and readable by its owner alone. SQLite gives its log the same rights."""
    try:
        path.touch(_OWNER_ONLY, exist_ok=False)
    except OSError as error:
        if not isinstance(error, FileExistsError):
            reason = "文件夹不存在" if isinstance(error, FileNotFoundError) else error.strerror
            raise LedgerError(f"无法创建 {path}：{reason}") from error


def connect(path: Path) -> Connection:
    """Readers never wait for a writer, and a killed writer leaves the last whole transaction."""
    if not path.is_file():
        raise LedgerError(f"找不到台账 {path}。请先用 qiyao add 添加合同，或用 --ledger 指定台账文件")
    read_only = "mode=ro" if own_files(path)[1].exists() else "immutable=1"  # or SQLite would want to create the log
    return _connect(f"{path.resolve().as_uri()}?{'mode=rw' if is_writable(path) else read_only}")


def _connect(address: str) -> Connection:
    connection = sqlite3.connect(
        address, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    connection.row_factory = sqlite3.Row
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA wal_autocheckpoint = 1")  # the file itself stays whole, even if qiyao is killed
    return connection


def format_version(connection: Connection, path: Path) -> int:
    """0 for an empty file."""
    if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
        return 0
    if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
        raise LedgerError(f"{path} 不是 qiyao 的台账")
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def stamp(connection: Connection, version: int) -> None:
    connection.execute(f"PRAGMA application_id = {_APPLICATION}")
    connection.execute(f"PRAGMA user_version = {version:d}")


def use_write_ahead_log(connection: Connection) -> None:
    connection.execute("PRAGMA journal_mode = WAL")


def forbid_writing(connection: Connection) -> None:
    connection.execute("PRAGMA query_only = ON")


def empty_log(connection: Connection) -> None:
    """The log keeps old pages, and so the text of a deleted contract."""
    connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def compact(connection: Connection) -> None:
    """Write the file anew, without its free pages and whatever they still hold."""
    connection.execute("VACUUM")
    empty_log(connection)


def temporary_copy(connection: Connection) -> Connection:
    """SQLite deletes it when it is closed."""
    connection.backup(copy := _connect(""))
    return copy


def copy_to(connection: Connection, path: Path) -> None:
    """One state of the ledger as a single file, while others go on writing."""
    path.chmod(_OWNER_ONLY)
    with closing(_connect(path.resolve().as_uri())) as copy:
        connection.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")


@contextmanager
def writing(connection: Connection, keep: bool = True) -> Iterator[None]:
    """Unless it is kept, the work is only a trial, and is undone."""
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield
        if not keep:
            connection.rollback()


@contextmanager
def snapshot(connection: Connection) -> Iterator[None]:
    """Several reads that see one state of the ledger."""
    if connection.in_transaction:
        yield
        return
    connection.execute("BEGIN")
    with connection:
        yield


@contextmanager
def explaining_database_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "").startswith("SQLITE_READONLY"):
            raise LedgerError(f"台账 {path} 或它所在的文件夹是只读的，可以查看和导出，不能修改") from error
        raise LedgerError(f"无法读写台账 {path}：{error}") from error
