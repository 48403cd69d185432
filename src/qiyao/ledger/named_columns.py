"""Fill the own columns that are read by their names, in the contracts that the ledger already holds."""

from contextlib import suppress
from dataclasses import replace

from qiyao.contracts.by_name.fields import with_named_fields, without_named_fields
from qiyao.contracts.by_name.names import checked_names
from qiyao.contracts.contract import Contract
from qiyao.document import bare
from qiyao.errors import DamagedError, NotFoundError
from qiyao.ledger.entry import load_stored
from qiyao.ledger.refresh import refresh
from qiyao.ledger.storage import contracts, settings
from qiyao.ledger.storage.connection import Connection, snapshot, writing
from qiyao.ledger.storage.settings import PAID, Settings
from qiyao.schema.specs import own_key

_NOTE_PROGRESS_EVERY = 50  # contracts


def with_read_columns(old: Settings, new: Settings, is_told: bool) -> Settings:
    """A new column is read, unless one is told which are. A note, or a yes or no, is for people to fill in."""
    added = [name for name in new.columns if name not in old.columns and name not in Settings().columns]
    wanted = new.read_columns if is_told else [*new.read_columns, *added]
    readable = [name for name in new.columns if name != PAID.label and new.column_types.get(name) != "yes_no"]
    read = [name for name in readable if name in wanted and bare(name)]
    checked_names(read)
    unfilled = {name: old.unfilled_after.get(name) if name in old.read_columns else 0 for name in read}
    return replace(new, read_columns=read, unfilled_after={n: id for n, id in unfilled.items() if id is not None})


def forget(connection: Connection, names: list[str], current: Settings) -> None:
    """Take out what was read by these names. What people entered stays. Inside a transaction."""
    for id in {id for name in names for id in contracts.having_field(connection, own_key(name))}:
        with suppress(DamagedError):
            reading = load_stored(connection, id).reading
            _replace(connection, id, reading, without_named_fields(reading, names), current)


def fill(connection: Connection) -> None:
    """Each contract has a transaction of its own, so others can go on working. A killed run is taken up again."""
    with snapshot(connection):
        unfilled = settings.load(connection).unfilled_after
        ids = [id for id in contracts.every_id(connection) if id > min(unfilled.values())] if unfilled else []
    for count, id in enumerate(ids, 1):
        with suppress(DamagedError, NotFoundError):  # it is filled when it is read again, or is gone
            _fill_contract(connection, id, [name for name, after in unfilled.items() if id > after])
        if count % _NOTE_PROGRESS_EVERY == 0:
            unfilled = _note_progress(connection, unfilled, id)
    if unfilled:
        _note_progress(connection, unfilled, None)


def _fill_contract(connection: Connection, id: int, names: list[str]) -> None:
    """The network runs outside the transaction. If the contract or the columns changed meanwhile, it runs again."""
    with snapshot(connection):
        revision, reading = contracts.revision(connection, id), load_stored(connection, id).reading
    filled = with_named_fields(reading, names)
    with writing(connection):
        current = settings.load(connection)
        if revision != contracts.revision(connection, id) or not set(names) <= set(current.read_columns):
            reading = load_stored(connection, id).reading
            filled = with_named_fields(reading, current.read_columns)
        _replace(connection, id, reading, filled, current)


def _replace(connection: Connection, id: int, old: Contract, new: Contract, current: Settings) -> None:
    if new != old:
        contracts.save_reading(connection, id, new)
        contracts.next_revision(connection, id)
        refresh(connection, id, current)


def _note_progress(connection: Connection, unfilled: dict[str, int], done: int | None) -> dict[str, int]:
    """`done` is the last contract that was filled, or None after all. A column that was set anew meanwhile is left."""
    with writing(connection):
        current = settings.load(connection)
        others = {name: after for name, after in current.unfilled_after.items() if unfilled.get(name) != after}
        mine = current.unfilled_after.keys() - others.keys()
        left = {} if done is None else {name: max(unfilled[name], done) for name in mine}
        settings.save(connection, replace(current, unfilled_after=others | left))
    return left
