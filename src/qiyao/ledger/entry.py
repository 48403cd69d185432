"""A contract in the ledger: what was read, with what people decided and what the other contracts say of it."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from qiyao.contracts.checks.evidence import spans
from qiyao.contracts.contract import Contract, Party
from qiyao.contracts.decisions import Decisions, apply_decisions, with_statuses
from qiyao.contracts.finding import Finding
from qiyao.errors import DamagedError
from qiyao.ledger.accounts import changed_account_findings
from qiyao.ledger.overview import Direction, direction_of, side_of
from qiyao.ledger.storage import contracts, decisions, sources, summaries
from qiyao.ledger.storage.connection import Connection, DatabaseError
from qiyao.ledger.storage.settings import Settings
from qiyao.schema.specs import EVENT_DATES, Side
from qiyao.schema.types import json_value


@dataclass(frozen=True, kw_only=True)
class Entry(Contract):
    id: int
    revision: int
    standing: str = "active"
    """Only an active contract's amount counts."""
    parent: int | None = None
    """The contract that this one amends, or that took its place."""
    our_side: Side | None = None
    decided: tuple[str, ...] = ()
    """The keys of what people have decided."""

    @property
    def direction(self) -> Direction | None:
        return direction_of(self.our_side, self.buyer)

    @property
    def our_party(self) -> Party | None:
        return Party(self.our_side, self) if self.our_side else None

    @property
    def counterparty(self) -> Party | None:
        return {"A": self.party_b, "B": self.party_a}.get(self.our_side or "")

    @property
    def columns(self) -> dict[str, Any]:
        """The values of the user's own fields, by name."""
        return {field.label: field.value for field in self.values if field.spec.group == "own"}

    def to_json(self) -> dict[str, Any]:
        names = ("id", "revision", "standing", "parent", "our_side", "direction", "decided")
        own = {name: json_value(getattr(self, name)) for name in names}
        columns = {name: json_value(value) for name, value in self.columns.items()}
        return (
            super().to_json() | own | {"columns": columns} | {key: json_value(self.value(key)) for key in EVENT_DATES}
        )


class Stored(NamedTuple):
    reading: Contract
    decisions: Decisions


def load_stored(connection: Connection, id: int) -> Stored:
    contracts.revision(connection, id)  # raises if there is no such contract
    try:
        reading = contracts.load_reading(connection, id)
        return Stored(reading, decisions.load(connection, id, reading.document))
    except (ValueError, LookupError, TypeError, ArithmeticError, zlib.error, DatabaseError) as error:
        raise DamagedError(
            f"第 {id} 号合同在台账里的记录已损坏，可用 qiyao reread {id} 从存着的原文件重新读取"
        ) from error


def load_entry(connection: Connection, id: int, settings: Settings) -> Entry:
    """It runs no rule and no check, so it says what the list and the dues say."""
    reading, decided = load_stored(connection, id)
    contract, summary = apply_decisions(reading, decided, settings.own_fields), summaries.get(connection, id)
    entry = Entry(
        **{field.name: getattr(contract, field.name) for field in fields(contract)},
        id=id,
        revision=contracts.revision(connection, id),
        standing=summary.standing,
        parent=summary.parent,
        our_side=side_of(summary, settings.our_keys),
        decided=tuple(decided.all_keys()),
    )
    across_contracts = [*changed_account_findings(connection, id, entry, settings.our_keys), *_duplicate(entry)]
    findings = *with_statuses(across_contracts, decided.dismissed), *contracts.load_findings(connection, id)
    return replace(entry, findings=findings)


def load_entries(connection: Connection, ids: list[int], settings: Settings) -> Iterator[Entry]:
    """A damaged record costs only itself: it comes as a `failed` entry."""
    for id in ids:
        try:
            yield load_entry(connection, id, settings)
        except DamagedError as error:
            name = sources.of_contract(connection, id).name
            yield Entry(name, "failed", (str(error),), id=id, revision=contracts.revision(connection, id))


def _duplicate(entry: Entry) -> Iterator[Finding]:
    if entry.standing == "superseded" and entry.parent:
        message = f"与第 {entry.parent} 号是同一份合同，金额不重复计入"
        yield Finding("duplicate", "note", message, spans(*entry.answers("contract_number")))
