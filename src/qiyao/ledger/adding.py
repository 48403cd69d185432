"""Put files into the ledger and read them again, each in a transaction of its own, and take contracts out."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Literal, Protocol

from qiyao.batch.sources import Parcel, Source
from qiyao.contracts.by_name.fields import with_named_fields
from qiyao.contracts.contract import Contract
from qiyao.contracts.field import UNSURE
from qiyao.contracts.records import Record
from qiyao.errors import DamagedError, UnreadableError
from qiyao.ledger.accounts import record_accounts
from qiyao.ledger.counterparties import record_signers
from qiyao.ledger.entry import Stored, load_stored
from qiyao.ledger.family.links import unfile_document
from qiyao.ledger.money.booking import book, head_of
from qiyao.ledger.record_ids import with_ids_kept
from qiyao.ledger.refresh import refresh
from qiyao.ledger.storage import contracts, decisions, filings, payments, settings, sources, text_index
from qiyao.ledger.storage.connection import Connection, writing
from qiyao.ledger.storage.sources import StoredSource

Outcome = Literal["added", "updated", "known", "failed"]
OUTCOMES: dict[Outcome, str] = {"added": "新增", "updated": "重新读取", "known": "已在台账", "failed": "失败"}


@dataclass(frozen=True)
class Added:
    source: str
    outcome: Outcome
    id: int | None = None
    problems: tuple[str, ...] = ()
    trace: tuple[str, ...] = ()


class Reader(Protocol):
    @property
    def version(self) -> str:
        """Tells this release and model from any other."""

    def extract_each(self, sources: Iterable[Source | Parcel]) -> Iterator[list[Contract]]: ...


def digest_of(contents: list[bytes]) -> str:
    return sha256(b"".join(sha256(content).digest() for content in contents)).hexdigest()


def add(connection: Connection, found: Iterable[Source], reader: Reader) -> Iterator[Added]:
    """Content that this reader has read whole is passed over, so a run that was killed goes on where it stopped."""
    settled: deque[Added] = deque()
    waiting: deque[tuple[Source, str]] = deque()

    def unread() -> Iterator[Source]:
        for source in found:
            try:
                digest = digest_of(source.contents())
            except UnreadableError as error:
                settled.append(Added(source.name, "failed", None, (str(error),)))
                continue
            if known := _known(connection, sources.by_digest(connection, digest), source.name, reader.version):
                settled.extend(known)
            else:
                waiting.append((source, digest))
                yield source

    for readings in reader.extract_each(unread()):
        while settled:
            yield settled.popleft()
        yield from _add_read(connection, *waiting.popleft(), readings, reader.version)
    yield from settled


def reread(connection: Connection, stored: list[StoredSource], reader: Reader) -> Iterator[Added]:
    """From the files that the ledger holds. A contract that was deleted from a file of several stays deleted."""

    def parcel(source: StoredSource) -> Parcel:
        files = sources.files(connection, source.id)
        return Parcel(source.name, files, are_photos=len(files) > 1, refusal="" if files else "已从台账里删除")

    for source, readings in zip(stored, reader.extract_each(map(parcel, stored)), strict=True):
        with writing(connection):
            now = sources.by_digest(connection, source.digest)
            outcomes = _store(connection, now, readings, reader.version, restores=False) if now else []
        yield from outcomes


def _known(connection: Connection, source: StoredSource | None, name: str, version: str) -> list[Added]:
    ids = contracts.ids_by_part(connection, source.id) if source and source.reader == version else {}
    return [Added(name, "known", id) for id in ids.values()] if source and len(ids) >= source.parts else []


def _add_read(
    connection: Connection, source: Source, digest: str, readings: list[Contract], version: str
) -> list[Added]:
    if readings[0].status == "failed":
        return [_outcome(readings[0], "failed")]
    try:
        if digest_of(contents := source.contents()) != digest:
            raise UnreadableError("文件在读取期间被改动，请重新添加")
    except UnreadableError as error:
        return [Added(source.name, "failed", None, (str(error),))]
    with writing(connection):
        return store_file(connection, contents, readings, version)


def store_file(connection: Connection, contents: list[bytes], readings: list[Contract], version: str) -> list[Added]:
    """Inside a transaction."""
    digest, name = digest_of(contents), readings[0].source
    source = sources.by_digest(connection, digest) or sources.insert(connection, digest, name, contents)
    return _known(connection, source, name, version) or _store(connection, source, readings, version, restores=True)


def _store(
    connection: Connection, source: StoredSource, readings: list[Contract], version: str, restores: bool
) -> list[Added]:
    ids, is_whole = contracts.ids_by_part(connection, source.id), all(reading.status == "ok" for reading in readings)
    if readings[0].status == "failed":
        return [_outcome(readings[0], "failed", next(iter(ids.values()), None))]
    if source.reader and not is_whole:  # a whole reading never gives way to a partial one
        kept = ("这次没有读全，台账里保留原来的结果", *(p for reading in readings for p in reading.problems))
        return [Added(readings[0].source, "known", id, kept) for id in ids.values()]
    sources.mark_read(connection, source.id, readings[0].source, version if is_whole else "", len(readings))
    outcomes = []
    for part, reading in enumerate(readings, 1):
        if part in ids:
            if len(readings) != source.parts:
                doubt_decisions(connection, ids[part], reading)
            outcomes.append(_replace_reading(connection, ids[part], reading))
        elif restores or part > source.parts:
            id = contracts.insert(connection, source.id, part)
            _save(connection, id, Stored(reading, decisions.load(connection, id, reading.document)))
            outcomes.append(_outcome(reading, "added", id))
    for part, id in ids.items():
        if part > len(readings) and not decisions.has_any(connection, id):
            _delete(connection, id)
    return outcomes


def doubt_decisions(connection: Connection, id: int, reading: Contract) -> None:
    """The file is now cut into other contracts, so what a person decided may have been meant for another of them."""
    decided = decisions.load(connection, id, reading.document)
    for key, fields in decided.fields.items():
        action = "correct" if key in decided.corrected else "confirm"
        decisions.save_fields(connection, id, key, action, [replace(field, score=UNSURE) for field in fields])


def _outcome(reading: Contract, outcome: Outcome, id: int | None = None) -> Added:
    return Added(reading.source, outcome, id, reading.problems, reading.trace)


def _replace_reading(connection: Connection, id: int, reading: Contract) -> Added:
    old: tuple[Record, ...] = ()
    with suppress(DamagedError):
        old = load_stored(connection, id).reading.records
    decided = decisions.load(connection, id, reading.document)
    records = with_ids_kept(reading.records, old, list(decided.records.values()))
    contracts.next_revision(connection, id)
    decisions.note(connection, id, "", "reread", None, None, "qiyao")
    _save(connection, id, Stored(replace(reading, records=records), decided))
    return _outcome(reading, "updated", id)


def _save(connection: Connection, id: int, stored: Stored) -> None:
    """A model's own fields become columns of the ledger, and the columns that are read by name are filled."""
    current = settings.load(connection)
    stored = stored._replace(reading=with_named_fields(stored.reading, current.read_columns))
    names = dict.fromkeys(field.label for field in stored.reading.values if field.spec.group == "own")
    if new := [name for name in names if name not in current.columns]:
        settings.save(connection, current := replace(current, columns=current.columns + new))
    contracts.save_reading(connection, id, stored.reading)
    refresh(connection, id, current, stored, is_fresh=True)


def remove(connection: Connection, id: int) -> None:
    """With its decisions, its history and, unless it holds another contract, its file. Inside a transaction."""
    source = sources.of_contract(connection, id)
    _delete(connection, id)
    sources.delete_if_unused(connection, source.id)
    text_index.purge(connection)


def _delete(connection: Connection, id: int) -> None:
    """Payments stay with the contract: on the version that counts, or on the one that counts from now on."""
    current, nobody = settings.load(connection), Contract("", "ok")
    heirs = [head_of(connection, id).id, *filings.versions(connection, id)]
    linked = [
        other
        for other in filings.seeking(connection, id)
        if (filings.load(connection, other) or {})["chosen_parent"] == id
    ]
    touched = unfile_document(connection, id)
    for heir in [heir for heir in heirs if heir != id][:1]:
        payments.move(connection, id, heir)
        touched.add(heir)
    record_accounts(connection, id, nobody)
    record_signers(connection, id, nobody, current.our_keys)
    contracts.delete(connection, id)
    book(connection, touched)
    for other in linked:
        decisions.delete(connection, other, "parent")
        with suppress(DamagedError):
            refresh(connection, other, current)
