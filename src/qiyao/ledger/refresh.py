"""Write what follows from a reading and its decisions: findings, summary, links, accounts and due dates."""

from typing import Any

from qiyao.contracts.checks import with_findings
from qiyao.contracts.contract import Contract
from qiyao.contracts.decisions import apply_decisions, with_statuses
from qiyao.document import bare
from qiyao.ledger.accounts import record_accounts
from qiyao.ledger.dues import dues_of
from qiyao.ledger.entry import Stored, load_stored
from qiyao.ledger.links import related_to, settle_standings
from qiyao.ledger.storage import contracts, dues, summaries
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.settings import Settings
from qiyao.ledger.storage.summaries import Summary
from qiyao.schema.types import json_value


def refresh(connection: Connection, id: int, settings: Settings, fresh: Stored | None = None) -> Contract:
    """Returns the contract as people left it. `fresh` is a reading that was just checked, with its decisions."""
    reading, decided = fresh or load_stored(connection, id)
    contract = apply_decisions(reading, decided, settings.own_fields)
    checked = contract if fresh and not decided.all_keys() else with_findings(contract)
    findings = with_statuses(checked.findings, decided.dismissed)
    contracts.save_findings(connection, id, findings)

    before = summaries.find(connection, id)
    related = related_to(connection, before) if before else set()
    alarms = sum(finding.status == "open" and finding.severity != "note" for finding in findings)
    summaries.save(connection, summary := _summary(id, contract, alarms))
    settle_standings(connection, {id} | related | related_to(connection, summary))

    record_accounts(connection, id, contract, decided.dismissed)
    dues.replace(connection, id, dues_of(contract))
    contracts.mark_changed(connection, [id])
    return contract


def _summary(id: int, contract: Contract, alarms: int) -> Summary:
    def text(key: str) -> str | None:
        found: str | None = json_value(contract.value(key))
        return found

    def key_of(words: str | None) -> str | None:
        return bare(words or "") or None

    total = contract.total
    shown: dict[str, Any] = {
        "title": text("title"),
        "number": text("contract_number"),
        "party_a": text("party_a_name"),
        "party_b": text("party_b_name"),
        "kind": text("kind"),
        "total": json_value(total.value) if total else None,
        "signed": text("signing_date"),
        "ends": text("end_date") or text("derived_end_date"),
    }
    deal = [key_of(shown[name]) for name in ("party_a", "party_b", "title", "total")]
    fields = [*contract.values, *(field for record in contract.records for field in record.fields.values())]
    added = [json_value(f.value) for f in fields if f.spec.group == "own" or (f.origin == "person" and not f.text)]
    searched = [words for words in (contract.source, *shown.values(), *added) if isinstance(words, str)]
    doubtful = {field.spec.key for field in contract.values if field.doubtful}
    return Summary(
        id=id,
        source=contract.source,
        **shown,
        buyer=contract.buyer,
        currency=total.currency if total else None,
        doubtful=len(doubtful) + sum(record.doubtful for record in contract.records),
        findings=alarms,
        number_key=key_of(shown["number"]),
        amends_key=key_of(text("amends")),
        deal_key=" ".join(map(str, deal)) if all(deal) else None,
        a_key=key_of(shown["party_a"]),
        b_key=key_of(shown["party_b"]),
        words_key=" ".join(map(bare, searched)),
        is_scan=contract.document.confidence(0, len(contract.text)) < 1,
        chosen_standing=contract.value("standing"),
        chosen_parent=contract.value("parent"),
    )
