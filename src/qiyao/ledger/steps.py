"""Several decisions that a person takes in one step. They are saved together, or not at all."""

from dataclasses import dataclass, replace
from typing import Literal

from qiyao.contracts.decisions import apply_decisions
from qiyao.contracts.records import NEW, RECORD_TYPES
from qiyao.errors import InvalidValueError, NotFoundError
from qiyao.ledger import editing
from qiyao.ledger.editing import Decision
from qiyao.ledger.entry import load_stored
from qiyao.ledger.refresh import refresh
from qiyao.ledger.storage import contracts, decisions, settings
from qiyao.ledger.storage.connection import Connection
from qiyao.schema.specs import MAIN_SIDES, PARTY_DETAILS, SPECS, party_label

Swappable = Literal["all", "names", "banks"]
SWAPPED_DETAILS: dict[Swappable, list[str]] = {
    "all": [detail.label for detail in PARTY_DETAILS],
    "names": ["name"],
    "banks": ["bank", "account_name", "account_number"],
}


@dataclass(frozen=True)
class Swap:
    details: Swappable
    revision: int | None
    who: str


@dataclass(frozen=True)
class NewRecord:
    group: str
    """`items`, `payments` or another list of a contract's JSON."""
    parts: dict[str, str]
    """By label, as a person would type them."""
    who: str


def swap_parties(connection: Connection, id: int, swap: Swap) -> None:
    """Between 甲方 and 乙方. A doubtful value stays doubtful, since nobody has checked its characters."""
    editing.check_revision(connection, id, swap.revision)
    reading, decided = load_stored(connection, id)
    contract = apply_decisions(reading, decided)
    for detail in SWAPPED_DETAILS[swap.details]:
        keys = [party_label(side, detail) for side in MAIN_SIDES]
        if not any(map(contract.answers, keys)):
            continue
        for key, other in zip(keys, reversed(keys), strict=True):
            fields = [replace(field, label=key, spec=SPECS[key], origin="person") for field in contract.answers(other)]
            is_as_read = [field.value for field in fields] == [field.value for field in reading.answers(key)]
            decisions.save_fields(connection, id, key, "confirm" if is_as_read else "correct", fields)
            before, after = editing.state_of(contract, key), editing.state_of(contract, other)
            decisions.note(connection, id, key, "correct", before, after, swap.who)
    refresh(connection, id, settings.load(connection))
    contracts.next_revision(connection, id)


def add_record(connection: Connection, id: int, record: NewRecord) -> None:
    if record.group not in RECORD_TYPES:
        raise NotFoundError(f"没有 {record.group} 这一项")
    typed = {label: text for label, text in record.parts.items() if text.strip()}
    if not typed:
        raise InvalidValueError("请至少填写一项")
    key = f"{record.group}/{NEW}"
    for label, text in typed.items():
        editing.decide(connection, id, Decision(f"{key}/{label}", "correct", None, record.who, text))
        key = decisions.history(connection, id, 1)[0].key  # the first part gave the record its id
