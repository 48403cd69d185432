"""Write what follows from a reading and its decisions: findings, summary, parties, links, accounts and money."""

from typing import Any

from qiyao.contracts.contract import Contract
from qiyao.contracts.decisions import apply_decisions
from qiyao.contracts.filing.titles import kind_of, type_of
from qiyao.document import bare
from qiyao.ledger.accounts import record_accounts
from qiyao.ledger.counterparties import record_signers
from qiyao.ledger.entry import Stored, load_stored
from qiyao.ledger.family.facts import facts_of
from qiyao.ledger.family.links import file_document
from qiyao.ledger.findings import record_findings
from qiyao.ledger.money.booking import book
from qiyao.ledger.storage import summaries
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.settings import Settings
from qiyao.schema.types import json_value


def refresh(
    connection: Connection, id: int, settings: Settings, stored: Stored | None = None, *, is_fresh: bool = False
) -> None:
    """`stored` spares loading that again. `is_fresh` says that it was just read, and so has its findings."""
    reading, decided = stored or load_stored(connection, id)
    contract = apply_decisions(reading, decided, settings.own_fields)
    _save_summary(connection, id, contract)
    record_signers(connection, id, contract, settings.our_keys)
    record_findings(connection, id, contract, decided, settings, is_checked=is_fresh and not decided.all_keys())
    record_accounts(connection, id, contract, decided.dismissed)
    book(connection, {id} | file_document(connection, facts_of(id, contract)), {id: contract})


def stored_form(value: Any) -> str:
    """Of an own column's value, as filters compare it."""
    return bare(str(json_value(value))) or str(value)


def _save_summary(connection: Connection, id: int, contract: Contract) -> None:
    def text(key: str) -> str | None:
        found: str | None = json_value(contract.value(key))
        return found

    doubtful = {field.spec.key for field in contract.values if field.doubtful}
    doubtful |= {miss.label for miss in contract.misses}
    # Where nothing was read there is no value to doubt, and yet a person must look.
    is_unread = not any(field.spec.group == "element" or field.origin == "person" for field in contract.values)
    own = summaries.Own(
        id=id,
        source=contract.source,
        title=text("title"),
        number=text("contract_number"),
        party_a=text("party_a_name"),
        party_b=text("party_b_name"),
        buyer=contract.buyer,
        document_type=type_of(contract),
        kind=kind_of(contract),
        total=json_value(contract.total.value) if contract.total else None,
        signed=text("signing_date"),
        doubtful=len(doubtful) + sum(record.doubtful for record in contract.records) or int(is_unread),
        findings=0,  # counted once our side is known
        a_key=bare(text("party_a_name") or "") or None,
        b_key=bare(text("party_b_name") or "") or None,
        chosen_standing=contract.value("standing"),
    )
    fields = [*contract.values, *(field for record in contract.records for field in record.fields.values())]
    added = [json_value(f.value) for f in fields if f.spec.group == "own" or (f.origin == "person" and not f.text)]
    shown = (
        own.source,
        own.title,
        own.number,
        own.party_a,
        own.party_b,
        own.kind,
        own.total,
        own.signed,
        text("end_date"),
    )
    words_key = " ".join(bare(words) for words in (*shown, *added) if isinstance(words, str))
    own_values = {field.label: stored_form(field.value) for field in contract.values if field.spec.group == "own"}
    summaries.save(connection, own, words_key, own_values)
