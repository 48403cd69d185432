"""What does not add up in one contract. A check stays silent where its inputs are missing or unsure."""

from qiyao.contracts.checks import completeness, money, parties
from qiyao.contracts.deal import Reading
from qiyao.contracts.records import Finding

_CHECKS = [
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
    completeness.arbitration_or_court,
    completeness.date_order,
    completeness.blank,
    completeness.tracked_changes,
    completeness.clause_not_found,
]


def check(reading: Reading) -> tuple[Finding, ...]:
    return tuple(dict.fromkeys(finding for rule in _CHECKS for finding in rule(reading)))
