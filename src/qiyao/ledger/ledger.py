"""The ledger as programs use it. The command and the web service go through this class too."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from qiyao.batch.api import Location, as_paths
from qiyao.batch.pool import Pool
from qiyao.batch.sources import Source, find_sources
from qiyao.contracts.review.result import Review
from qiyao.errors import ConflictError, InvalidValueError
from qiyao.exports.files import SUFFIXES
from qiyao.ledger import adding, editing, export, overview, photo_sets, steps
from qiyao.ledger.adding import Added, Reader
from qiyao.ledger.backup import back_up
from qiyao.ledger.editing import Decision
from qiyao.ledger.entry import Entry, load_entries, load_entry
from qiyao.ledger.facade.money import MoneyMethods
from qiyao.ledger.facade.parties import PartyMethods
from qiyao.ledger.family.view import FamilyView, family_view
from qiyao.ledger.findings import review_entry
from qiyao.ledger.money.paying import NewPayment
from qiyao.ledger.steps import NewRecord, Swap
from qiyao.ledger.storage import connection as file
from qiyao.ledger.storage import contracts, decisions, search, sources
from qiyao.ledger.storage.search import Order, Page

__all__ = ["Decision", "Entry", "Ledger", "NewPayment"]


class Ledger(MoneyMethods, PartyMethods):
    """One open ledger file. Use it in a `with` block, and from one thread at a time.

    Where a method takes `filter`, its keywords are the fields of `Filter`.
    """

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
        self._fill_columns()  # in case that was cut short

    def reread(self, ids: Iterable[int] | None = None, *, model: Location | None = None, jobs: int = 1) -> list[Added]:
        """Read stored files again. By default, those that another release or model read, or that were read in part."""
        with Pool(None if model is None else Path(model), jobs) as pool:
            return list(self.reread_sources(self.sources_to_reread(ids, pool), pool))

    def sources_to_reread(self, ids: Iterable[int] | None, reader: Reader) -> list[sources.StoredSource]:
        with self._reading() as connection:
            if ids is None:
                return [source for source in sources.every_file(connection) if source.reader != reader.version]
            stored = dict.fromkeys(sources.of_contract(connection, id) for id in ids)
            return [source for source in stored if source.reader != sources.TABLE_READER]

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

    def ids(self, **filter: Any) -> list[int]:
        with self._reading() as connection:
            return search.matching_ids(connection, self._filter(filter), self.settings.our_keys)

    def entry(self, id: int) -> Entry:
        with self._reading() as connection:
            return load_entry(connection, id, self.settings)

    def entries(self, **filter: Any) -> Iterator[Entry]:
        """As they stand now, lazily. Finish with it before changing the ledger."""
        with self._reading() as connection:
            yield from load_entries(connection, self.ids(**filter), self.settings)

    def search(
        self,
        words: str = "",
        *,
        order: Order = "id",
        descending: bool = True,
        offset: int = 0,
        limit: int = 50,
        **filter: Any,
    ) -> overview.SearchResult:
        with self._reading() as connection:
            chosen, page = self._filter(filter | {"words": words}), Page(order, descending, offset, limit)
            return overview.find_contracts(connection, chosen, page, self.settings.our_keys)

    def family(self, id: int, *, offset: int = 0, limit: int = 50) -> FamilyView:
        """Of the contract that a document is or belongs to. `offset` and `limit` page a framework's orders."""
        with self._reading() as connection:
            contracts.revision(connection, id)  # raises if there is no such contract
            return family_view(connection, id, offset, limit)

    def review(self, id: int, we_are: str = "") -> Review:
        """A contract of the ledger as a draft, by the ledger's rules. By default we are the ledger's own company."""
        with self._reading():
            entry = self.entry(id)
            return review_entry(entry, we_are or entry.our_side or "", self.settings)

    def history(self, id: int, limit: int = 200) -> list[decisions.HistoryRow]:
        with self._reading() as connection:
            return decisions.history(connection, id, limit)

    def changes(self, since: int = 0, limit: int = 1000) -> list[contracts.Change]:
        """The contracts that changed after a revision of the ledger, each once and the earliest first."""
        with self._reading() as connection:
            if since > contracts.ledger_revision(connection):
                raise ConflictError("台账还没有这个版本号，它可能是从备份恢复的。请用 since=0 重新同步")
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

    # Deciding

    def decide(self, id: int, decision: Decision) -> Entry:
        with self._writing() as connection:
            stored = editing.decide(connection, id, decision)
            return load_entry(connection, id, self.settings, stored)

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

    # Files

    def export(self, path: Location, entries: Iterable[Entry] | None = None, **filter: Any) -> Path:
        """As .xlsx, .csv, .jsonl or .html. Returns where the file went."""
        self._refuse_own_file(Path(path))
        if Path(path).suffix.lower() not in SUFFIXES:
            raise InvalidValueError(f"文件名要以 {'、'.join(SUFFIXES)} 结尾")
        with self._reading():
            return export.write_ledger(
                self.entries(**filter) if entries is None else entries, Path(path), self.settings
            )

    def training_records(self) -> Iterator[dict[str, Any]]:
        with self._reading() as connection:
            reviewed = load_entries(connection, decisions.decided_contracts(connection), self.settings)
            yield from export.training_records(reviewed, self.settings.own_fields)

    def backup(self, path: Location) -> Path:
        """Write a whole copy to a new file. It is safe while others use the ledger."""
        return back_up(self.path, Path(path))
