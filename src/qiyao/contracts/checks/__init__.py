"""What does not add up in one contract. A check is a function in `_CHECKS`, and sees values as people left them."""

from dataclasses import replace

from qiyao.contracts.checks import completeness, disputes, money, parties, tampering
from qiyao.contracts.checks.evidence import sure
from qiyao.contracts.contract import Contract
from qiyao.contracts.deal import Reading
from qiyao.schema.specs import AGREEMENTS

_CHECKS = [
    tampering.covered_value,
    money.amount_mismatch,
    money.row_arithmetic,
    money.row_sum,
    money.tax_arithmetic,
    money.tax_rate,
    money.payment_sum,
    money.deposit_cap,
    parties.account_holder,
    parties.party_mismatch,
    parties.tax_id,
    parties.more_parties,
    parties.copies,
    disputes.arbitration_or_court,
    completeness.date_order,
    completeness.blank,
    tampering.tracked_changes,
    completeness.clause_not_found,
]
_OF_AGREEMENTS = {
    parties.party_mismatch,
    parties.more_parties,
    parties.copies,
    disputes.arbitration_or_court,
    completeness.blank,
}
"""They make no sense on an invoice, a quotation or another paper that is no agreement."""


def with_findings(contract: Contract) -> Contract:
    reading = Reading(contract)
    is_agreement = sure(contract.document_type) in (None, *AGREEMENTS)
    checks = [check for check in _CHECKS if is_agreement or check not in _OF_AGREEMENTS]
    findings = {finding.id: finding for check in checks for finding in check(reading)}
    return replace(contract, findings=tuple(findings.values()))
