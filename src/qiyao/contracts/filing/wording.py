"""What a clerk calls a payment or a standing, where that depends on the document."""

import re

from qiyao.contracts.contract import Contract
from qiyao.contracts.filing.timing import words_of
from qiyao.contracts.filing.titles import kind_of
from qiyao.contracts.records import Payment
from qiyao.schema.specs import DOCUMENT_TYPES, PAYMENT_KINDS

REPAYMENT, INTEREST = "归还本金", "支付利息"
_PRINCIPAL = "本金|本息|还本|还款|[借贷]款[及和与、]"  # 归还借款及利息


def payment_name(contract: Contract, payment: Payment) -> str:
    """A loan has no 进度款 or 结清款: its payments are of principal or of interest."""
    if kind_of(contract) != "loan":
        return PAYMENT_KINDS[payment.kind]
    words = words_of(contract, payment)
    return INTEREST if "息" in words and not re.search(_PRINCIPAL, words) else REPAYMENT


def name_for(code: str, names: dict[str, str], document_type: str) -> str:
    """Of a kind or a standing. A termination has the code `supplement` in both, and is called 解除协议."""
    return DOCUMENT_TYPES[document_type] if (code, document_type) == ("supplement", "termination") else names[code]
