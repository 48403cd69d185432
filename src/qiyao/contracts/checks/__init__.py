"""What does not add up in one contract. A check is a function in `_CHECKS`, and sees values as people left them."""

from dataclasses import replace

from qiyao.contracts.checks import completeness, disputes, money, parties, tampering
from qiyao.contracts.contract import Contract
from qiyao.contracts.prose import Reading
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
CHECK_NAMES = {
    "covered-value": "数字被遮盖",
    "struck-value": "数字被划掉",
    "amount-mismatch": "大小写金额不一致",
    "item-arithmetic": "明细金额有误",
    "tax-arithmetic": "税额有误",
    "tax-rate": "税率有误",
    "payment-sum": "各期付款合计有误",
    "deposit-cap": "定金过高",
    "account-holder": "户名不是当事人",
    "party-mismatch": "名称前后不一致",
    "tax-id": "信用代码有误",
    "more-parties": "还有其他当事人",
    "copies": "份数有误",
    "arbitration-or-court": "仲裁和诉讼未选定",
    "date-order": "日期有误",
    "blank": "没有填写",
    "tracked-changes": "有未接受的修订",
    "clause-not-found": "没有找到常见条款",
}
"""By the code of a finding."""


def with_findings(contract: Contract) -> Contract:
    reading = Reading(contract)
    document_type = contract.document_type  # a doubtful type must not silence a check
    is_agreement = not document_type or document_type.doubtful or document_type.value in AGREEMENTS
    checks = [check for check in _CHECKS if is_agreement or check not in _OF_AGREEMENTS]
    findings = {finding.id: finding for check in checks for finding in check(reading)}
    return replace(contract, findings=tuple(findings.values()))
