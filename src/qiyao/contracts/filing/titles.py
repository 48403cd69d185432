"""What a document is. Its title tells that where the reading does not."""

import re

from qiyao.contracts.contract import Contract
from qiyao.document import fold

_LONGEST_TITLE = 30

# The first that a title matches.
_TYPES = {
    "termination": "(?:解除|终止|解约).{0,4}(?:协议|合同|确认|通知)",
    "supplement": "(?:补充|变更|续[签租约期]|[延展]期|增购)(?:协议|合同|条款|确认|单)|补遗",
    "invoice": "发票[)]?$",
    "quotation": "报价[单函表书]",
    "award_notice": "(?:中标|成交|中选)通知",
    "approval_form": "(?:审批|会签|评审|呈批)[表单]",
    "acceptance_note": "(?:验收|[送收发]货|签收|入库)(?:确认)?(?:单|报告|证明)",
    "other": "纪要|营业执照|招标文件",
    "framework": "框架",
    "order": "订[货购]?单|采购单|PURCHASEORDER",
}
_KINDS = {"guarantee": "(?:保证|担保|抵押|质押)(?:合同|协议)", "loan": "[借贷]款", "labour": "劳动合同"}


def type_of(contract: Contract) -> str:
    """The document's type. For a reading that has none, it follows from the kind and the title."""
    if stated := contract.value("document_type"):
        return str(stated)
    kind = contract.answer("kind")
    titles = _first_line(contract), _title(contract)  # an approval form gives its contract's title too
    by_title = next((name for title in titles for name, words in _TYPES.items() if re.search(words, title)), "contract")
    is_change = by_title in ("supplement", "termination")
    if kind and kind.origin == "person" and is_change != (kind.value == "supplement"):
        return "contract" if is_change else "supplement"
    return "supplement" if by_title == "contract" and contract.value("amends") else by_title


def kind_of(contract: Contract) -> str | None:
    """A reading without a type of document calls a loan, a guarantee and a labour contract `other`."""
    kind = contract.answer("kind")
    if not contract.document_type and not (kind and kind.origin == "person"):
        for name, words in _KINDS.items():
            if re.search(words, _title(contract)):
                return name
    return kind.value if kind else None


def is_acceptance(contract: Contract) -> bool:
    """Whether a note is of acceptance, and not just of delivery."""
    return "验收" in _title(contract) or "验收合格" in contract.text


def _title(contract: Contract) -> str:
    return fold(contract.value("title") or "").replace(" ", "") or _first_line(contract)


def _first_line(contract: Contract) -> str:
    """Unless it is too long for a title, or is a key with its value."""
    line = fold(contract.text.lstrip()[: _LONGEST_TITLE + 1].partition("\n")[0]).replace(" ", "")
    return line if len(line) <= _LONGEST_TITLE and ":" not in line else ""
