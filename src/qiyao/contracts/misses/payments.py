"""Sentences about paying from which no payment was read."""

import re
from collections.abc import Iterator

from qiyao.contracts.checks.evidence import Place, Places, spans, sure
from qiyao.contracts.prose import Reading
from qiyao.schema.specs import AGREEMENTS
from qiyao.values import MONEY, SHARE

_SUM = re.compile(f"(?!0+%)(?:{SHARE}|{MONEY})")
_PAYS = re.compile("(?<![交给托拒垫赔偿已])付|结[清算]|[拨汇]|[打交还给](?=[0-9])|[尾余]款|定金|质保金|质量保证金|T/T")
_SAYS_WHEN = re.compile("[日天周月]内|[前后时],?(?=[0-9¥])")  # 验收后40%
_OF_BREACH = re.compile("违约|逾期|滞纳|罚|赔")
_NO_INSTALMENT = re.compile(
    "(?:总[价金额计]款?|合计)[为是:]|单价|元/|利[息率]"  # prices and rates
    "|不得?(?:超过|[低少高]于)"  # limits
    "|押金|履约保证金|退|返[还利点]"  # money that comes back
    "|折扣?|优惠|扣|手续费|贴[息现]|税"  # what is taken off, or added
    "|已(?:经|于.{0,12})?(?:支?付|收)"  # what was paid before
)
_PHRASE = re.compile(r"(?:[^,]|(?<=[0-9]),(?=[0-9]{3}))+")


def unread_payments(reading: Reading) -> Iterator[Place]:
    """Sentences of the payment clauses that speak of paying a share or a sum that no value or record took."""
    contract, prose = reading.contract, reading.prose
    if sure(contract.document_type) not in (None, *AGREEMENTS):
        return
    read = Places(spans(*contract.elements, *contract.values, *contract.records))
    for sentence in reading.sentences("payment"):
        if not (_PAYS.search(sentence[0]) or _SAYS_WHEN.search(sentence[0])) or _OF_BREACH.search(sentence[0]):
            continue
        phrases = [p for p in _PHRASE.finditer(prose.text, *sentence.span()) if not _NO_INSTALMENT.search(p[0])]
        sums = (figure for phrase in phrases for figure in _SUM.finditer(prose.text, *phrase.span()))
        if any(not read.overlap(prose.to_original(*figure.span())) for figure in sums):
            yield prose.to_original(*sentence.span())
