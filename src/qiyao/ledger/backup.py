"""A whole copy of a ledger, in the format that it has, so that a backup before an upgrade is a way back."""

from contextlib import closing
from datetime import datetime
from functools import partial
from pathlib import Path

from qiyao.errors import LedgerError
from qiyao.exports.files import write_whole
from qiyao.ledger.storage import connection as file


def backup_name(ledger: Path) -> str:
    return f"{ledger.stem}-备份-{datetime.now():%Y%m%d-%H%M%S}.qiyao"


def back_up(ledger: Path, target: Path) -> Path:
    if target.exists():
        raise LedgerError(f"{target} 已经存在。备份不会覆盖任何文件，请另取一个名字")
    with file.explaining_database_errors(ledger), closing(file.connect(ledger)) as connection:
        file.format_version(connection, ledger)  # raises if it is no ledger
        return write_whole(partial(file.copy_to, connection), target)
