"""The SQLite file: its format, its transactions and its settings."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

from qiyao.document import bare
from qiyao.errors import LedgerError

FORMAT_VERSION = 1
_APPLICATION = 0x51594C47  # "QYLG"
_WAIT_SECONDS = 60

Ledger = sqlite3.Connection


@contextmanager
def open_ledger(path: Path, create: bool = False) -> Iterator[Ledger]:
    """Readers never wait for a writer, and a killed writer leaves the last whole transaction."""
    if not create and not path.is_file():
        raise LedgerError(f"找不到台账 {path}。请先用 qiyao add 添加合同，或用 --ledger 指定台账文件")
    try:
        with closing(sqlite3.connect(path, _WAIT_SECONDS, isolation_level=None, check_same_thread=False)) as ledger:
            ledger.row_factory = sqlite3.Row
            _prepare(ledger, path)
            yield ledger
    except sqlite3.Error as error:
        raise LedgerError(f"无法读写台账 {path}：{error}") from error


def _prepare(ledger: Ledger, path: Path) -> None:
    def is_empty() -> bool:
        return not ledger.execute("SELECT 1 FROM sqlite_schema").fetchone()

    if is_empty():
        ledger.execute("PRAGMA journal_mode = WAL")
        with writing(ledger):
            schema = (files("qiyao.ledger") / "schema.sql").read_text("utf-8")
            stamps = [f"PRAGMA application_id = {_APPLICATION}", f"PRAGMA user_version = {FORMAT_VERSION}"]
            for statement in [*schema.split(";\n"), *stamps] if is_empty() else []:
                ledger.execute(statement)
    if ledger.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
        raise LedgerError(f"{path} 不是 qiyao 的台账")
    if (version := ledger.execute("PRAGMA user_version").fetchone()[0]) != FORMAT_VERSION:
        raise LedgerError(f"台账 {path} 的格式版本是 {version}，本程序只能读取 {FORMAT_VERSION}，请升级 qiyao")


@contextmanager
def writing(ledger: Ledger) -> Iterator[None]:
    ledger.execute("BEGIN IMMEDIATE")
    with ledger:
        yield


@contextmanager
def snapshot(ledger: Ledger) -> Iterator[None]:
    """Several reads that see one state of the ledger."""
    ledger.execute("BEGIN")
    with ledger:
        yield


def to_text(content: Any) -> str:
    return json.dumps(content, ensure_ascii=False).encode(errors="replace").decode()


def setting(ledger: Ledger, name: str) -> Any:
    """`our_names` and `columns` are lists, and `aliases` maps a name in the news to a party's full name."""
    row = ledger.execute("SELECT content FROM settings WHERE name = ?", [name]).fetchone()
    return json.loads(row[0]) if row else {"our_names": [], "columns": ["经办人", "已付", "备注"], "aliases": {}}[name]


def change_setting(ledger: Ledger, name: str, content: Any) -> None:
    ledger.execute("REPLACE INTO settings VALUES (?, ?)", [name, to_text(content)])


def our_keys(ledger: Ledger) -> set[str]:
    return {bare(name) for name in setting(ledger, "our_names")} - {""}
