"""Store what the checks find in a contract and, where the ledger keeps a company's rules, what a review finds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from qiyao.contracts.checks import CHECK_NAMES, with_findings
from qiyao.contracts.contract import Contract
from qiyao.contracts.decisions import Decisions, apply_decisions, with_statuses
from qiyao.contracts.finding import Finding
from qiyao.contracts.review import review_contract
from qiyao.contracts.review.result import UNJUDGED, Review, ReviewFinding
from qiyao.contracts.review.rules import REVIEW_RULES
from qiyao.errors import DamagedError, InvalidValueError
from qiyao.exports.review import DOUBT, unjudged_line
from qiyao.ledger.entry import Entry, load_stored
from qiyao.ledger.storage import contracts, summaries
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.settings import Settings
from qiyao.schema.specs import AGREEMENTS


def record_findings(
    connection: Connection, id: int, contract: Contract, decided: Decisions, settings: Settings, is_checked: bool
) -> None:
    """`is_checked` says that the contract's findings are those of its present values."""
    findings = contract.findings
    if contract.text:  # an imported row has nothing to check
        contract = contract if is_checked else with_findings(contract)
        has_rules = settings.review_rules is not None
        findings = tuple(_reviewed(connection, id, contract, settings)) if has_rules else contract.findings
    findings = with_statuses(findings, decided.dismissed)
    contracts.save_findings(connection, id, findings)
    summaries.set_findings(connection, id, sum(f.status == "open" and f.severity != "note" for f in findings))


def record_all_findings(connection: Connection, settings: Settings) -> None:
    """For when the rules or our names have changed."""
    ids = contracts.every_id(connection)
    for id in ids:
        with suppress(DamagedError):  # it keeps its findings until it is read again
            reading, decided = load_stored(connection, id)
            contract = apply_decisions(reading, decided, settings.own_fields)
            record_findings(connection, id, contract, decided, settings, is_checked=False)
    contracts.mark_changed(connection, ids)


def review_entry(entry: Entry, we_are: str, settings: Settings) -> Review:
    """With its values as people left them, and without the findings that they dismissed.

    What the ledger knows from other contracts is left out too, since a review may be sent to the other side.
    """
    if not entry.text:
        raise InvalidValueError(f"第 {entry.id} 号合同来自导入的表格，没有原文可以审查")
    checked = tuple(finding for finding in entry.findings if finding.code in CHECK_NAMES)
    review = review_contract(replace(entry, findings=checked), we_are, settings.rules)
    return replace(review, findings=tuple(found for found in review.findings if found.key not in entry.decided))


def _reviewed(connection: Connection, id: int, contract: Contract, settings: Settings) -> Iterator[Finding]:
    """An invoice or a note takes only the company's settings for the checks."""
    summary = summaries.get(connection, id)
    review = review_contract(contract, summary.our_side or "", settings.rules)
    is_agreement = summary.document_type in AGREEMENTS
    for finding in review.findings:
        if finding.code not in REVIEW_RULES:
            yield finding
        elif is_agreement:
            yield replace(finding, message=_in_one_message(finding))
    if is_agreement:
        yield from (Finding(UNJUDGED, "note", unjudged_line(reason), spans) for reason, spans in review.open_questions)


def _in_one_message(finding: ReviewFinding) -> str:
    doubt = f"（{DOUBT}）" if finding.doubtful else ""
    suggestion = f"。建议：{finding.suggestion}" if finding.suggestion else ""
    return f"{finding.name}：{finding.message}{doubt}{suggestion}"
