"""Bring a ledger's file to the current format. Each migration is numbered by the format that it leads to."""

import logging
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from qiyao.errors import LedgerError
from qiyao.ledger.migrations.format_2 import to_format_2
from qiyao.ledger.refresh import refresh
from qiyao.ledger.storage import connection as file
from qiyao.ledger.storage import contracts, settings
from qiyao.ledger.storage.connection import Connection

log = logging.getLogger(__name__)

MIGRATIONS: dict[int, Callable[[Connection, int], None]] = {2: to_format_2}
"""Each takes the format that the file had when it was opened, which is 0 for a new one."""
FORMAT_VERSION = max(MIGRATIONS)


def open_current(path: Path) -> Connection:
    """A file of an older format that cannot be written stays as it is, and a temporary copy is migrated."""
    with ExitStack() as on_error:
        connection = file.connect(path)
        on_error.callback(connection.close)
        if (version := file.format_version(connection, path)) > FORMAT_VERSION:
            raise LedgerError(f"台账 {path} 的格式版本是 {version}，本程序最高只能读取 {FORMAT_VERSION}，请升级 qiyao")
        if file.is_writable(path):
            file.use_write_ahead_log(connection)
            if version < FORMAT_VERSION:
                _migrate(connection, path)
        elif version < FORMAT_VERSION:
            original, connection = connection, file.temporary_copy(connection)
            original.close()
            on_error.callback(connection.close)
            _migrate(connection, path)
            file.forbid_writing(connection)
        on_error.pop_all()
    return connection


def _migrate(connection: Connection, path: Path) -> None:
    """In one transaction, so that a kill leaves the old format whole."""
    with file.writing(connection):
        version = file.format_version(connection, path)  # another process may have come first
        if 0 < version < FORMAT_VERSION:
            log.warning("正在把台账 %s 升级到新格式，合同多时要等几分钟", path)
        pending = [migration for number, migration in MIGRATIONS.items() if number > version]
        for migration in pending:
            migration(connection, version)
        current = settings.load(connection)
        for id in contracts.every_id(connection) if pending else ():
            refresh(connection, id, current)
        file.stamp(connection, FORMAT_VERSION)
    if version:
        file.compact(connection)  # free pages may hold the text of contracts that were deleted
