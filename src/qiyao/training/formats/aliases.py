"""The other names of the contract labels: the paper's tags, and the Chinese names."""

import re
from dataclasses import replace

from qiyao.contracts.labels import CLAUSES, ELEMENTS
from qiyao.document import fold
from qiyao.schema.specs import MAIN_SIDES, SIDE_NAMES, party_label
from qiyao.training.corpus.example import Example

# Where the paper's table 1 words a label in its own way.
_PAPER_NAMES = {"合同开始时间": "start_date", "合同结束时间": "end_date", "标的物名称": "subject", "BREACH": "breach"}
_PAPER_DETAILS = {"当事人名称": "name", "住所地": "address", "联系电话": "phone", "银行账户": "account_name"}
_EVERYDAY = {"NAME", "NUM", "TITLE"}


def _key(name: str) -> str:
    """`电话（甲方）` is `甲方电话`, and `支付条款` is `支付`."""
    name = re.sub(r"[\s()]|条款$", "", fold(name)).upper()
    return name[-2:] + name[:-2] if name.endswith(("甲方", "乙方")) else name


_LABELS = {_key(alias): label for label, row in (ELEMENTS | CLAUSES).items() for alias in (label, row.tag, row.chinese)}
_LABELS |= _PAPER_NAMES
_LABELS |= {
    SIDE_NAMES[side] + alias: party_label(side, detail)
    for side in MAIN_SIDES
    for alias, detail in _PAPER_DETAILS.items()
}


def with_our_labels(examples: list[Example]) -> list[Example]:
    """Only where half of the labels are a contract's: in a set of résumés, `NAME` is a person's."""
    labels = {mark.label for example in examples for mark in example.marks}
    ours = {label for label in labels if _key(label) in _LABELS}
    if 2 * len(ours) < len(labels) or {_key(label) for label in ours} <= _EVERYDAY:
        return examples

    def renamed(label: str) -> str:
        return _LABELS.get(_key(label), label)

    return [
        replace(
            example,
            marks=tuple(mark._replace(label=renamed(mark.label)) for mark in example.marks),
            known=example.known and frozenset(map(renamed, example.known)),
        )
        for example in examples
    ]
