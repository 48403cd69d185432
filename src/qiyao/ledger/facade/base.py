"""The open file, its transactions and its settings."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from qiyao.batch.api import Location
from qiyao.batch.sources import is_among
from qiyao.contracts.by_name.names import checked_names
from qiyao.contracts.review.rules_file import parse_rules, rules_text
from qiyao.errors import InvalidValueError, LedgerError
from qiyao.ledger import named_columns, settings_edits
from qiyao.ledger.counterparties import regroup
from qiyao.ledger.filtering import resolved
from qiyao.ledger.findings import record_all_findings
from qiyao.ledger.migrations import open_current
from qiyao.ledger.refresh import refresh
from qiyao.ledger.settings_edits import SettingsEdit
from qiyao.ledger.storage import connection as file
from qiyao.ledger.storage import contracts, settings, summaries
from qiyao.ledger.storage.search import Filter
from qiyao.ledger.storage.settings import Settings
from qiyao.schema.types import OWN_TYPES


class OpenLedger:
    def __init__(self, path: Location, *, create: bool = False) -> None:
        self.path = Path(path)
        if create:
            file.create_file(self.path)
        with file.explaining_database_errors(self.path):
            self._connection = open_current(self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _reading(self) -> Iterator[file.Connection]:
        with file.explaining_database_errors(self.path), file.snapshot(self._connection):
            yield self._connection

    @contextmanager
    def _writing(self, keep: bool = True) -> Iterator[file.Connection]:
        with file.explaining_database_errors(self.path), file.writing(self._connection, keep):
            yield self._connection

    def _filter(self, given: dict[str, Any]) -> Filter:
        return resolved(self._connection, given, self.settings)

    def _refuse_own_file(self, path: Path) -> None:
        if is_among(path, file.own_files(self.path)):
            raise LedgerError(f"{path} 就是台账文件本身，请换一个文件")

    @property
    def settings(self) -> Settings:
        with self._reading() as connection:
            return settings.load(connection)

    def configure(self, **changes: Any) -> None:
        """Set any of `our_names`, `columns`, `column_types`, `read_columns`, `aliases` and `review_rules`.

        A new column is read from the contracts by its name, unless `read_columns` is given without it.
        """
        with self._writing() as connection:
            self._configure(connection, changes)
        self._fill_columns()

    def read_columns(self, names: str | Iterable[str]) -> None:
        """Have these columns, and read them by their names from every contract, now and as more are added."""
        with self._writing() as connection:
            now, wanted = settings.load(connection), checked_names(names)
            columns = list(dict.fromkeys([*now.columns, *wanted]))
            self._configure(connection, {"columns": columns, "read_columns": [*now.read_columns, *wanted]})
            if unread := [name for name in wanted if name not in settings.load(connection).read_columns]:
                raise InvalidValueError(f"“{unread[0]}”不能从合同里读：已付和“是否”类型的列只能人工填写")
        self._fill_columns()

    def _fill_columns(self) -> None:
        with file.explaining_database_errors(self.path):
            named_columns.fill(self._connection)

    def edit_settings(self, edit: SettingsEdit) -> None:
        """Change one entry, and leave the others as they are now."""
        with self._writing() as connection:
            self._configure(connection, settings_edits.prepare(connection, edit))
        self._fill_columns()

    def set_rules(self, path: Location | None, *, name: str = "") -> None:
        """Keep a company's rules file, and review every contract by it. None removes it, and what it found.

        A mistake in it raises `QiyaoError`, whose message calls the file by `name` and gives the line.
        """
        self.configure(review_rules=None if path is None else rules_text(Path(path), name))

    def _configure(self, connection: file.Connection, changes: dict[str, Any]) -> None:
        old = settings.load(connection)
        new = replace(old, **changes)
        if any(isinstance(names, str) for names in (new.our_names, new.columns, new.read_columns)):
            raise InvalidValueError("our_names、columns 和 read_columns 要给列表，而不是一个字符串")
        if unknown := set(new.column_types.values()) - set(OWN_TYPES):
            raise InvalidValueError(f"没有 {'、'.join(unknown)} 这种列类型。可以用：{'、'.join(OWN_TYPES)}")
        parse_rules(new.review_rules or "")  # raises at a mistake
        new = named_columns.with_read_columns(old, new, is_told="read_columns" in changes)
        settings.save(connection, new)
        named_columns.forget(connection, [name for name in old.read_columns if name not in new.read_columns], new)
        for spec in set(old.own_fields) ^ set(new.own_fields):
            for id in contracts.having_field(connection, spec.key):
                refresh(connection, id, new)
        if old.our_keys != new.our_keys:
            regroup(connection, old.our_keys ^ new.our_keys, new.our_keys)
            summaries.assign_sides(connection, new.our_keys)
            contracts.mark_changed(connection, contracts.every_id(connection))
        has_other_sides = new.review_rules is not None and old.our_keys != new.our_keys
        if old.review_rules != new.review_rules or has_other_sides:
            record_all_findings(connection, new)
