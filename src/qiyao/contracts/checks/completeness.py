"""Checks for what was left open, left out or written wrongly."""

import re
from collections.abc import Iterator

from qiyao.contracts.checks.evidence import spans, sure
from qiyao.contracts.cues.outline import TOPICS
from qiyao.contracts.finding import Finding
from qiyao.contracts.labels import CLAUSES, ELEMENTS
from qiyao.contracts.prose import Reading
from qiyao.document import GAP
from qiyao.schema.types import Date
from qiyao.values import is_impossible_date

_EMPTY = rf"[ {GAP}]"
_BLANKS = {
    "party_a_name": rf"^(?:甲方|买方|需方|买受人|承租[方人]|委托[方人])(?:\([^()\n]{{1,10}}\))?:{_EMPTY}?(?=$|乙方)",
    "party_b_name": rf"^(?:乙方|卖方|供方|出卖人|出租[方人]|受托[方人])(?:\([^()\n]{{1,10}}\))?:{_EMPTY}?$",
    "total_in_figures": rf"(?:总价款?|总金?额|合同金额|合同价款?)(?:人民币|[大小]写|[为是:()¥])*{_EMPTY}万?元",
    "signing_date": rf"签[订约署](?:日期|时间):(?:[ {GAP}0-9]{{0,6}}年{_EMPTY}?月{_EMPTY}?日|{_EMPTY}?$)",
}
_BLANK_PATTERNS = {label: re.compile(pattern, re.MULTILINE) for label, pattern in _BLANKS.items()}
_DATES = [label for label, spec in ELEMENTS.items() if isinstance(spec.type, Date)]
_LIKELY = 0.5  # a date that does not exist cannot be parsed, and so is never sure
_EXPECTED_WORDS = {
    "payment": TOPICS["payment"] + "|付|结[清账]|月结|款到|汇",
    "breach": "违约|赔|罚|滞纳",
    "dispute": TOPICS["dispute"] + "|法院|诉|协商",
}


def date_order(reading: Reading) -> Iterator[Finding]:
    contract = reading.contract
    for span in contract.mentions(*_DATES):
        if span.score > _LIKELY and is_impossible_date(span.text):
            yield Finding("date-order", "error", f"{ELEMENTS[span.label].chinese}“{span.text}”不存在", spans(span))
    start, end = contract.start_date, contract.end_date
    if start and end and sure(start) and sure(end) and str(end.value) < str(start.value)[: len(str(end.value))]:
        yield Finding("date-order", "error", f"结束日期 {end.value} 早于开始日期 {start.value}", spans(start, end))


def blank(reading: Reading) -> Iterator[Finding]:
    contract, view = reading.contract, reading.view
    for label, pattern in _BLANK_PATTERNS.items():
        is_total = ELEMENTS[label].has_currency
        if not (contract.total if is_total else contract.answers(label)) and (key := pattern.search(view.text)):
            name = "合同金额" if is_total else ELEMENTS[label].chinese
            yield Finding("blank", "warning", f"{name}没有填写", (view.to_original(*view.trimmed(*key.span())),))


def clause_not_found(reading: Reading) -> Iterator[Finding]:
    """An order or a supplement leans on its contract's clauses, and a page that was not read may hold them."""
    contract = reading.contract
    stands_alone = contract.title and contract.value("document_type") in ("contract", "framework")
    if (
        contract.status != "ok"
        or not stands_alone
        or contract.value("kind") in ("confidentiality", "guarantee", "labour")
    ):
        return
    found = {clause.label for clause in contract.clauses}
    for label, words in _EXPECTED_WORDS.items():
        if label not in found and not re.search(words, reading.prose.text):
            message = f"没有找到{CLAUSES[label].chinese}条款"
            yield Finding("clause-not-found", "note", message, provision="民法典第四百七十条")
