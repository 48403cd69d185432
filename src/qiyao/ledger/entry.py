"""A contract in the ledger: what was read, with what people decided and what the other contracts say of it."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from qiyao.contracts.checks.evidence import spans
from qiyao.contracts.contract import Contract, Party
from qiyao.contracts.decisions import Decisions, apply_decisions, with_statuses
from qiyao.contracts.field import UNSURE, Field, nowhere
from qiyao.contracts.finding import Finding, finding_id
from qiyao.errors import DamagedError
from qiyao.ledger.accounts import changed_account_findings
from qiyao.ledger.money.findings import money_findings
from qiyao.ledger.overview import Counted, Direction, counted_of
from qiyao.ledger.storage import contracts, decisions, dues, filings, parties, payments, sources, summaries
from qiyao.ledger.storage.connection import Connection, DatabaseError
from qiyao.ledger.storage.dues import Due
from qiyao.ledger.storage.payments import PaymentMade
from qiyao.ledger.storage.settings import PAID, Settings
from qiyao.ledger.storage.summaries import Summary
from qiyao.schema.specs import DOCUMENT_TYPE, EVENT_DATES, SPECS, Side
from qiyao.schema.types import json_value
from qiyao.values import YearMonth, parse_date


@dataclass(frozen=True, kw_only=True)
class Entry(Contract):
    id: int
    revision: int
    standing: str = "active"
    """Only an active contract's amount counts."""
    parent: int | None = None
    """The document that it belongs to. The field `parent` has the link's score."""
    counted: Counted | None = None
    amount_doubtful: bool = False
    """What it counts, or that it counts nothing, rests on a value that awaits a person."""
    note: str = ""
    """How the amount that counts came about, where the document does not just say it."""
    currency: str | None = None
    ends: date | None = None
    """As supplements and a termination leave it."""
    instalments: tuple[Due, ...] = ()
    payments_made: tuple[PaymentMade, ...] = ()
    our_side: Side | None = None
    direction: Direction | None = None
    party_name: str | None = None
    """The main spelling of the counterparty's name."""
    decided: tuple[str, ...] = ()
    """The keys of what people have decided."""

    @property
    def paid(self) -> Decimal:
        return sum((payment.amount for payment in self.payments_made), Decimal("0.00"))

    @property
    def unpaid(self) -> Decimal:
        return sum((line.unpaid for line in self.instalments if line.unpaid), Decimal("0.00"))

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
        names: tuple[str, ...] = ("id", "revision", "standing", "parent", "our_side", "direction", "decided")
        names += ("counted", "note", "ends", "paid", "unpaid", "instalments", "payments_made")
        link = self.answer("parent")
        own = {name: json_value(getattr(self, name)) for name in names} | {"parent_score": link and link.score}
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


def load_entry(connection: Connection, id: int, settings: Settings, stored: Stored | None = None) -> Entry:
    """It runs no rule and no check, so it says what the list and the dues say. `stored` spares loading that again."""
    reading, decided = stored or load_stored(connection, id)
    contract, summary = apply_decisions(reading, decided, settings.own_fields), summaries.get(connection, id)
    is_head = summary.linked_as in ("active", "ended") or not summary.parent
    members = summaries.members(connection, id) if is_head else []
    made = payments.of_contracts(connection, [id, *(member.id for member in members)]) if is_head else []
    ends = parse_date(summary.ends or "")
    entry = Entry(
        **{field.name: getattr(contract, field.name) for field in fields(contract)},
        id=id,
        revision=contracts.revision(connection, id),
        standing=summary.standing,
        parent=summary.parent,
        counted=counted_of(summary),
        amount_doubtful=bool(summary.price_doubtful),
        note=summary.price_notes,
        currency=summary.currency,
        ends=ends.last_day if isinstance(ends, YearMonth) else ends,
        instalments=tuple(dues.instalments(connection, id, date.today())),
        payments_made=tuple(made),
        our_side=summary.our_side,
        direction=summary.direction,
        party_name=parties.spellings_of(connection, summary.party).get(summary.party) if summary.party else None,
        decided=tuple(dict.fromkeys([*decided.all_keys(), *(PAID.key for payment in made if not payment.date)])),
    )
    across_contracts = [
        *changed_account_findings(connection, id, entry, settings.our_keys),
        *_family_findings(connection, entry, summary),
    ]
    findings = *with_statuses(across_contracts, decided.dismissed), *contracts.load_findings(connection, id)
    return replace(entry, values=(*entry.values, *_inferred(entry, summary, settings)), findings=findings)


def load_entries(connection: Connection, ids: list[int], settings: Settings) -> Iterator[Entry]:
    """A damaged record costs only itself: it comes as a `failed` entry."""
    for id in ids:
        try:
            yield load_entry(connection, id, settings)
        except DamagedError as error:
            name = sources.of_contract(connection, id).name
            yield Entry(name, "failed", (str(error),), id=id, revision=contracts.revision(connection, id))


def _inferred(entry: Entry, summary: Summary, settings: Settings) -> Iterator[Field[Any]]:
    """What the ledger worked out, as fields that a person can confirm or correct like any other."""
    if summary.parent and not entry.answer("parent"):
        yield Field.of(SPECS["parent"], summary.parent, nowhere(summary.link_score), "rule")
    if not entry.document_type and entry.status != "failed":
        score = 1.0 if summary.document_type == "contract" else UNSURE
        yield Field.of(DOCUMENT_TYPE, summary.document_type, nowhere(score), "rule")
    if entry.payments_made and not entry.answer(PAID.key) and PAID.label in settings.columns:
        yield Field.of(PAID, entry.paid, nowhere(1.0), "person")


def _family_findings(connection: Connection, entry: Entry, summary: Summary) -> Iterator[Finding]:
    number = spans(*entry.answers("contract_number"))
    if entry.standing == "superseded" and entry.parent:
        yield Finding("duplicate", "note", f"与第 {entry.parent} 号是同一份合同，金额不重复计入", number)
    yield from money_findings(summary.standing, summary.parent, summary.overpaid)
    if entry.counted:
        for other in (summaries.get(connection, id) for id in filings.versions(connection, entry.id)):
            if other.counted_fen is not None and (other.chosen_standing or summary.chosen_standing):
                yield Finding("duplicate", "warning", f"与第 {other.id} 号很像，两份的金额都已计入", number)
    if summary.basis == "ceiling" and summary.price:
        used, ceiling = summaries.ordered(connection, entry.id)[1].get(summary.currency or ""), Decimal(summary.price)
        if used and used > ceiling:
            message = f"订单合计 {used:,}，已超过框架协议的金额 {ceiling:,}"
            yield Finding("over-ceiling", "warning", message, id=finding_id("over-ceiling", summary.price))
