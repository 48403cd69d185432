"""Work out each contract's money from its family, and store it for the lists, the dues and the report."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal

from qiyao.contracts.contract import Contract
from qiyao.contracts.decisions import apply_decisions
from qiyao.contracts.field import DOUBTFUL_BELOW
from qiyao.errors import DamagedError
from qiyao.ledger.entry import load_stored
from qiyao.ledger.money.allocation import Account
from qiyao.ledger.money.deal import Change, Family
from qiyao.ledger.money.findings import money_findings
from qiyao.ledger.money.periods import Day
from qiyao.ledger.money.position import Position, orphan_position, position_of
from qiyao.ledger.storage import balances, contracts, decisions, dues, filings, payments, summaries
from qiyao.ledger.storage.balances import UNPAID, Part
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.dues import Due
from qiyao.ledger.storage.encoding import in_fen
from qiyao.ledger.storage.summaries import Summary, Worth
from qiyao.schema.types import json_value

_IN_FORCE = "active", "ended"


def head_of(connection: Connection, id: int) -> Summary:
    """The contract whose money a document's dates and payments belong to. Mostly that is the document itself."""
    summary, seen = summaries.get(connection, id), {id}
    while summary.linked_as not in _IN_FORCE and summary.parent and summary.parent not in seen:
        seen.add(summary.parent)
        summary = summaries.get(connection, summary.parent)
    return summary


def book(connection: Connection, ids: Iterable[int], known: Mapping[int, Contract] | None = None) -> None:
    """These documents, and the contracts that they belong to. `known` spares loading some of them again."""

    def load(id: int) -> Contract | None:
        with suppress(DamagedError):
            return (known or {}).get(id) or apply_decisions(*load_stored(connection, id))
        return None

    present = [id for id in ids if summaries.find(connection, id)]
    for id in sorted({*present, *(head_of(connection, id).id for id in present)}):
        summary, members = summaries.get(connection, id), summaries.members(connection, id)
        if not (contract := load(id)):
            continue  # a damaged record keeps its figures until it is read again
        is_orphan = summary.linked_as == "supplement" and not summary.parent
        if summary.linked_as in _IN_FORCE or is_orphan:
            changes = {m.id: load(m.id) for m in members if m.linked_as == "supplement" and m.parent == id}
            family = _family(connection, contract, summary, members, changes)
            if summary.parent and summary.linked_as in _IN_FORCE and not contract.payments:
                is_order = summaries.get(connection, summary.parent).document_type == "framework"
                family = replace(family, framework=load(summary.parent) if is_order else None)
            position = orphan_position(family) if is_orphan else position_of(family)
            if None in changes.values():
                position = replace(position, price=position.price.noting("有一份补充协议的记录已损坏，没有计入"))
            _store(connection, summary, position, family)
        else:
            _store_uncounted(connection, summary, contract)
        contracts.mark_changed(connection, [id])


def _family(
    connection: Connection,
    contract: Contract,
    own: Summary,
    members: list[Summary],
    changes: dict[int, Contract | None],
) -> Family:
    """A person who calls a contract active overrules its termination."""
    in_order = sorted(members, key=lambda member: (member.signed or "9999", member.title or "", member.source))
    counted = [m for m in in_order if not (own.chosen_standing == "active" and m.document_type == "termination")]
    is_marked = own.linked_as == "ended"
    return Family(
        contract,
        [Change(m.id, document, m.link_score < DOUBTFUL_BELOW) for m in counted if (document := changes.get(m.id))],
        _events(connection, own, members),
        payments.of_contracts(connection, [own.id, *(member.id for member in members)]),
        (decisions.last_decided_on(connection, own.id, "standing") or date.today()) if is_marked else None,
    )


def _events(connection: Connection, own: Summary, members: list[Summary]) -> dict[str, Day | None]:
    """A person's entry on the contract goes before one on another document, and that before the latest note."""
    found = []
    for document in [own, *(members if own.document_type != "framework" else ())]:
        for trigger, day, doubtful, is_entered in (filings.load(connection, document.id) or {}).get("events", ()):
            is_unsure = doubtful or (document is not own and document.link_score < DOUBTFUL_BELOW)
            found.append((is_entered, is_entered and document is own, day, not is_unsure, trigger))
    return {trigger: Day(date.fromisoformat(day), not is_sure) for _, _, day, is_sure, trigger in sorted(found)}


def _store_uncounted(connection: Connection, summary: Summary, contract: Contract) -> None:
    ends = json_value(contract.value("end_date") or contract.value("derived_end_date"))
    currency = contract.total.currency if contract.total else None
    is_doubtful = summary.linked_as != "superseded" and bool(contract.document_type and contract.document_type.doubtful)
    summaries.set_worth(connection, summary.id, Worth(summary.linked_as, currency, ends, price_doubtful=is_doubtful))
    dues.replace(connection, summary.id, [])
    balances.replace(connection, summary.id, [])


def _store(connection: Connection, summary: Summary, position: Position, family: Family) -> None:
    price, standing = position.price, "ended" if position.is_ended else summary.linked_as
    left_over = sum(amount for _, amount in position.left_over)
    overpaid = json_value(left_over) if left_over and price.counted is not None else None
    findings = money_findings(standing, summary.parent, overpaid)
    worth = Worth(
        standing=standing,
        currency=price.currency,
        ends=position.ends and position.ends.date.isoformat(),
        price=json_value(price.amount),
        basis=price.basis,
        counted_fen=None if price.counted is None else in_fen(price.counted),
        price_doubtful=price.doubtful,
        price_notes="；".join(price.notes),
        paid=f"{sum((payment.amount for payment in family.payments), Decimal('0.00')):f}",
        overpaid=overpaid,
        money_findings=sum(not decisions.has(connection, summary.id, finding.key) for finding in findings),
    )
    summaries.set_worth(connection, summary.id, worth)
    others = [
        Due(
            line.key,
            line.kind,
            line.day.date,
            _noted(line.what, line.day),
            None,
            None,
            True,
            line.day.doubtful,
            line.since,
        )
        for line in position.deadlines
    ]
    dues.replace(connection, summary.id, [*others, *(_due(account, family) for account in position.accounts)])
    balances.replace(connection, summary.id, _parts(position, summary.signed or ""))


def _noted(what: str, day: Day | None) -> str:
    return f"{what}（该年的节假日安排尚未公布）" if day and day.approximate else what


def _is_doubtful(account: Account) -> bool:
    line = account.instalment
    return line.doubtful or bool(line.day and line.day.doubtful)


def _due(account: Account, family: Family) -> Due:
    line, unpaid = account.instalment, account.unpaid
    record = line.payment.id if line.payment and any(line.payment is own for own in family.contract.records) else None
    timing = line.day and line.day.date, _noted(line.what, line.day)
    return Due(
        line.key, "payment", *timing, line.amount, unpaid, unpaid != 0, _is_doubtful(account), line.since, record
    )


def _parts(position: Position, signed: str) -> Iterator[Part]:
    for account in position.accounts:
        line, doubtful = account.instalment, _is_doubtful(account)
        due, opened = line.day and line.day.date.isoformat(), json_value(line.since) or signed
        for day, amount in account.receipts:
            yield Part(due, opened, json_value(day) or "", amount, doubtful)
        if account.unpaid:
            yield Part(due, opened, UNPAID, account.unpaid, doubtful)
    for day, amount in position.left_over:
        paid_on = json_value(day) or ""
        yield Part(None, paid_on, paid_on, amount, False)
        if position.price.counted is not None:  # paid beyond the price, and so owed back
            yield Part(None, paid_on, UNPAID, -amount, True)
