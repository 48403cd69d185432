"""A contract in the ledger: what was read, with what people decided and what the other contracts say of it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from qiyao.contracts.checks.evidence import spans
from qiyao.contracts.contract import Contract, Party
from qiyao.contracts.labels import SIDE_NAMES, Side
from qiyao.contracts.records import Finding
from qiyao.errors import NotFoundError
from qiyao.ledger.store import Ledger, our_keys
from qiyao.ledger.stored import Decisions, unpack

STANDINGS = {"active": "有效", "superseded": "草稿或重复", "supplement": "补充协议", "ended": "已终止"}
"""Only an active contract's amount counts."""
DIRECTIONS = {"payable": "应付", "receivable": "应收"}
EVENT_DATES = {"delivered_on": "实际交货日", "accepted_on": "验收日", "invoiced_on": "收到发票日"}
COLUMN_PREFIX = "column:"
"""Of the key of a decision that fills one of the user's own columns."""


@dataclass(frozen=True, kw_only=True)
class Entry(Contract):
    id: int
    revision: int
    standing: str
    parent: int | None
    """The contract that this one amends, or that took its place."""
    our_side: Side | None
    decisions: Decisions = field(repr=False)

    @property
    def direction(self) -> str | None:
        return direction_of(self.our_side, self.buyer)

    @property
    def counterparty(self) -> Party | None:
        return {"A": self.party_b, "B": self.party_a}.get(self.our_side or "")

    @property
    def columns(self) -> dict[str, str]:
        own = (key for key in self.decisions if key.startswith(COLUMN_PREFIX))
        return {key.removeprefix(COLUMN_PREFIX): self.decisions[key] for key in own}

    def to_json(self) -> dict[str, Any]:
        own = ("id", "revision", "standing", "parent", "our_side", "direction", "columns")
        dates = {key: self.decisions.get(key) for key in EVENT_DATES}
        return (
            super().to_json() | {name: getattr(self, name) for name in own} | dates | {"decided": list(self.decisions)}
        )


def side_of(a_key: str | None, b_key: str | None, ours: set[str]) -> Side | None:
    """None where neither party is ours, or both are."""
    return None if (a_key in ours) == (b_key in ours) else "A" if a_key in ours else "B"


def direction_of(our_side: Side | None, buyer: str | None) -> str | None:
    return None if not our_side or not buyer else "payable" if our_side == buyer else "receivable"


def load_contract(ledger: Ledger, id: int) -> tuple[Contract, Decisions, int]:
    """With its decisions and its revision."""
    if not (row := ledger.execute("SELECT record, glyphs, revision FROM contracts WHERE id = ?", [id]).fetchone()):
        raise NotFoundError(f"台账里没有第 {id} 号合同")
    rows = ledger.execute("SELECT key, content FROM decisions WHERE contract = ?", [id])
    decisions = {key: json.loads(content) for key, content in rows}
    return unpack(row["record"], row["glyphs"], decisions), decisions, row["revision"]


def load_entry(ledger: Ledger, id: int) -> Entry:
    contract, decisions, revision = load_contract(ledger, id)
    summary, ours = ledger.execute("SELECT * FROM summaries WHERE id = ?", [id]).fetchone(), our_keys(ledger)
    entry = Entry(
        **vars(contract),
        id=id,
        revision=revision,
        standing=summary["standing"],
        parent=summary["parent"],
        our_side=side_of(summary["a_key"], summary["b_key"], ours),
        decisions=decisions,
    )
    return replace(
        entry, findings=(*_changed_accounts(ledger, entry, ours), *_duplicates(ledger, entry), *entry.findings)
    )


def all_entries(ledger: Ledger) -> Iterator[Entry]:
    return (load_entry(ledger, id) for (id,) in ledger.execute("SELECT id FROM contracts ORDER BY id").fetchall())


def _changed_accounts(ledger: Ledger, entry: Entry, ours: set[str]) -> Iterator[Finding]:
    for row in ledger.execute("SELECT * FROM accounts WHERE contract = ? AND is_new", [entry.id]).fetchall():
        number = Party(row["side"], entry).account_number
        earlier = ledger.execute(
            "SELECT contract, number FROM accounts WHERE party_key = ? AND rank < ? ORDER BY rank DESC",
            [row["party_key"], row["rank"]],
        ).fetchone()
        if number and earlier and row["party_key"] not in ours:
            was = f"第 {earlier['contract']} 号合同里是 {earlier['number']}"
            message = f"{SIDE_NAMES[row['side']]}的账号 {number.value} 与以往不同（{was}），付款前请电话核实"
            yield Finding("account-changed", "error", message, spans(number))


def _duplicates(ledger: Ledger, entry: Entry) -> Iterator[Finding]:
    if entry.standing == "superseded" and entry.parent:
        message = f"与第 {entry.parent} 号是同一份合同，金额不重复计入"
        yield Finding("duplicate", "note", message, spans(*entry.answers("contract_number")))
