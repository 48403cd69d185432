"""The ledger as programs use it. The command and the web service go through this class too."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, Self

from qiyao.batch.api import Location, as_paths
from qiyao.batch.pool import Pool
from qiyao.batch.sources import Source, find_sources, is_among
from qiyao.errors import InvalidValueError, LedgerError
from qiyao.exports import files
from qiyao.ledger import adding, calendar, editing, export, overview, photo_sets, settings_edits, steps
from qiyao.ledger.adding import Added, Reader
from qiyao.ledger.backup import back_up
from qiyao.ledger.editing import Decision
from qiyao.ledger.entry import Entry, load_entries, load_entry
from qiyao.ledger.migrations import open_current
from qiyao.ledger.refresh import refresh
from qiyao.ledger.settings_edits import SettingsEdit
from qiyao.ledger.steps import NewRecord, Swap
from qiyao.ledger.storage import connection as file
from qiyao.ledger.storage import contracts, decisions, settings, sources
from qiyao.ledger.storage.search import Query
from qiyao.ledger.storage.settings import Settings
from qiyao.ledger.watch import Hit, recent_hits, watch
from qiyao.news.files import Report, read_reports
from qiyao.news.finder import events_many
from qiyao.schema.types import OWN_TYPES

__all__ = ["Decision", "Entry", "Ledger"]


class Ledger:
    """One open ledger file. Use it in a `with` block, and from one thread at a time."""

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
    def _writing(self) -> Iterator[file.Connection]:
        with file.explaining_database_errors(self.path), file.writing(self._connection):
            yield self._connection

    # Settings

    @property
    def settings(self) -> Settings:
        with self._reading() as connection:
            return settings.load(connection)

    def configure(self, **changes: Any) -> None:
        """Set any of `our_names`, `columns`, `column_types` and `aliases`."""
        with self._writing() as connection:
            self._configure(connection, changes)

    def edit_settings(self, edit: SettingsEdit) -> None:
        """Change one entry, and leave the others as they are now."""
        with self._writing() as connection:
            self._configure(connection, settings_edits.prepare(connection, edit))

    def _configure(self, connection: file.Connection, changes: dict[str, Any]) -> None:
        old = settings.load(connection)
        new = replace(old, **changes)
        if unknown := set(new.column_types.values()) - set(OWN_TYPES):
            raise InvalidValueError(f"没有 {'、'.join(unknown)} 这种列类型。可以用：{'、'.join(OWN_TYPES)}")
        settings.save(connection, new)
        for spec in set(old.own_fields) ^ set(new.own_fields):
            for id in contracts.having_field(connection, spec.key):
                refresh(connection, id, new)
        if old.our_keys != new.our_keys:
            contracts.mark_changed(connection, contracts.every_id(connection))

    # Adding and removing

    def add(
        self,
        paths: Location | Iterable[Location],
        *,
        photos: bool = False,
        model: Location | None = None,
        jobs: int = 1,
    ) -> list[Added]:
        """Files, folders and zip archives, as `extract_many` takes them."""
        with Pool(None if model is None else Path(model), jobs) as pool:
            return list(self.add_sources(self.find_sources(as_paths(paths), photos), pool))

    def find_sources(self, paths: Iterable[Path], photos: bool = False) -> list[Source]:
        """What some paths hold, apart from the ledger itself."""
        return list(find_sources(paths, photos, without=file.own_files(self.path)))

    def add_sources(self, found: Iterable[Source], reader: Reader) -> Iterator[Added]:
        with file.explaining_database_errors(self.path):
            yield from adding.add(self._connection, found, reader)

    def reread(self, ids: Iterable[int] | None = None, *, model: Location | None = None, jobs: int = 1) -> list[Added]:
        """Read stored files again. By default, those that another release or model read, or that were read in part."""
        with Pool(None if model is None else Path(model), jobs) as pool:
            return list(self.reread_sources(self.sources_to_reread(ids, pool), pool))

    def sources_to_reread(self, ids: Iterable[int] | None, reader: Reader) -> list[sources.StoredSource]:
        with self._reading() as connection:
            if ids is None:
                return [source for source in sources.every_source(connection) if source.reader != reader.version]
            return list(dict.fromkeys(sources.of_contract(connection, id) for id in ids))

    def reread_sources(self, stored: list[sources.StoredSource], reader: Reader) -> Iterator[Added]:
        with file.explaining_database_errors(self.path):
            yield from adding.reread(self._connection, stored, reader)

    def merge_photos(self, ids: list[int], reader: Reader) -> list[Added]:
        """Make one contract of several that are photos, in this order. The first keeps its number."""
        with file.explaining_database_errors(self.path):
            return photo_sets.merge(self._connection, ids, reader)

    def split_photos(self, id: int, starts: list[int], reader: Reader) -> list[Added]:
        """Start another contract at each of these photos, counted from 1."""
        with file.explaining_database_errors(self.path):
            return photo_sets.split(self._connection, id, starts, reader)

    def remove(self, id: int, *, revision: int | None = None) -> None:
        """With its file, its decisions and its history. Nothing of its text stays in the ledger's file."""
        with self._writing() as connection:
            editing.check_revision(connection, id, revision)
            adding.remove(connection, id)
        with file.explaining_database_errors(self.path):
            file.empty_log(self._connection)

    # Reading

    def ids(self) -> list[int]:
        with self._reading() as connection:
            return contracts.every_id(connection)

    def entry(self, id: int) -> Entry:
        with self._reading() as connection:
            return load_entry(connection, id, self.settings)

    def entries(self) -> Iterator[Entry]:
        """All of them as they stand now, lazily. Finish with it before changing the ledger."""
        with self._reading() as connection:
            yield from load_entries(connection, self.ids(), self.settings)

    def search(self, words: str = "", **query: Any) -> overview.SearchResult:
        """It also takes `view`, `kind`, `order`, `descending`, `offset` and `limit`."""
        with self._reading() as connection:
            return overview.find_contracts(connection, Query(words, **query), self.settings.our_keys)

    def history(self, id: int, limit: int = 200) -> list[decisions.HistoryRow]:
        with self._reading() as connection:
            return decisions.history(connection, id, limit)

    def changes(self, since: int = 0, limit: int = 1000) -> list[contracts.Change]:
        """The contracts that changed after a revision of the ledger, each once and the earliest first."""
        with self._reading() as connection:
            return contracts.changes_since(connection, since, limit)

    def source(self, id: int) -> sources.StoredSource:
        """What is known of a contract's file, without loading it."""
        with self._reading() as connection:
            return sources.of_contract(connection, id)

    def original(self, id: int) -> tuple[str, list[bytes]]:
        """The name and the content of a contract's file, or of each of its photos."""
        with self._reading() as connection:
            source = sources.of_contract(connection, id)
            return source.name, sources.files(connection, source.id)

    def due(self, days: int = calendar.DAYS_AHEAD, *, today: date | None = None) -> list[calendar.DueLine]:
        with self._reading() as connection:
            return calendar.coming(connection, today or date.today(), days, self.settings.our_keys)

    # Deciding

    def decide(self, id: int, decision: Decision) -> Entry:
        with self._writing() as connection:
            editing.decide(connection, id, decision)
            return self.entry(id)

    def add_record(self, id: int, record: NewRecord) -> Entry:
        """An item, a payment or the like, with all of its parts or not at all."""
        with self._writing() as connection:
            steps.add_record(connection, id, record)
            return self.entry(id)

    def swap(self, id: int, swap: Swap) -> Entry:
        """Exchange details that were read for the wrong party."""
        with self._writing() as connection:
            steps.swap_parties(connection, id, swap)
            return self.entry(id)

    def confirm(self, id: int, key: str, *, who: str) -> Entry:
        return self.decide(id, Decision(key, "confirm", None, who))

    def correct(self, id: int, key: str, text: str, *, who: str) -> Entry:
        """`text` is as a person would type it, and nothing clears the value."""
        return self.decide(id, Decision(key, "correct", None, who, text))

    # News

    def watch(self, paths: Location | Iterable[Location]) -> tuple[list[Hit], list[str]]:
        """The counterparties' events in files of news, and what is amiss with each row or file that was not read."""
        named, problems = {str(path): path for path in as_paths(paths)}, list[str]()
        for path in named.values():
            self._refuse_own_file(path)
        return self.watch_reports(read_reports(named, problems.append, events_many)), problems

    def watch_reports(self, reports: Iterable[Report]) -> list[Hit]:
        with file.explaining_database_errors(self.path):
            return list(watch(self._connection, reports, self.settings))

    def hits(self, count: int = 200) -> list[Hit]:
        """The latest that `watch` found."""
        with self._reading() as connection:
            return recent_hits(connection, count, self.settings.our_keys)

    # Files

    def export(self, path: Location, entries: Iterable[Entry] | None = None) -> Path:
        """As .xlsx, .csv, .jsonl or .html. Returns where the file went."""
        self._refuse_own_file(Path(path))
        with self._reading():
            chosen = self.entries() if entries is None else entries
            return files.export(chosen, Path(path), export.ledger_columns(self.settings))

    def training_records(self) -> Iterator[dict[str, Any]]:
        with self._reading() as connection:
            reviewed = load_entries(connection, decisions.decided_contracts(connection), self.settings)
            yield from export.training_records(reviewed, self.settings.own_fields)

    def backup(self, path: Location) -> Path:
        """Write a whole copy to a new file. It is safe while others use the ledger."""
        return back_up(self.path, Path(path))

    def _refuse_own_file(self, path: Path) -> None:
        if is_among(path, file.own_files(self.path)):
            raise LedgerError(f"{path} 就是台账文件本身，请换一个文件")
