"""The labels that the network reads: the 34 elements, 2 tax ids and 12 clause types."""

from typing import NamedTuple

from qiyao.schema.specs import PARTY_DETAILS, SPECS, Side, Spec, own_spec


class ClauseType(NamedTuple):
    chinese: str

    @property
    def tag(self) -> str:
        return self.chinese


ELEMENTS = {label: spec for label, spec in SPECS.items() if spec.tag}
TOTALS = ("total_in_figures", "total_in_words")
PARTY_LABELS: dict[str, tuple[Side, str]] = {
    label: (spec.side, spec.detail) for label, spec in ELEMENTS.items() if spec.side
}
CLAUSES = {
    "packaging": ClauseType("包装"),
    "acceptance": ClauseType("验收"),
    "warranty": ClauseType("质量保证"),
    "payment": ClauseType("支付"),
    "breach": ClauseType("违约"),
    "dispute": ClauseType("争议解决"),
    "force_majeure": ClauseType("不可抗力"),
    "amendment": ClauseType("变更"),
    "rescission": ClauseType("解除"),
    "termination": ClauseType("终止"),
    "confidentiality": ClauseType("保密"),
    "effectiveness": ClauseType("生效条件"),
}

# The network finds a party's detail under one neutral label, and its span classifier then names the owners.
NEUTRAL_PREFIX = "party_"
NEUTRAL_LABELS = {NEUTRAL_PREFIX + detail.label: detail.label for detail in PARTY_DETAILS}

_READ = ELEMENTS | {label: spec for label, spec in SPECS.items() if spec.side and spec.group == "element"}
"""With the details of the further parties, which have no tags."""
_KINDS = {label: spec.detail or label for label, spec in _READ.items()} | NEUTRAL_LABELS


def kind_of(label: str) -> str:
    """A label without its party: `bank` for `party_a_bank`. A user's own label has no kind, and so no rules."""
    return _KINDS.get(label, "")


def spec_of(label: str) -> Spec:
    """Of a label that a model gives. Any but ours is a text field of the user's own."""
    return _READ.get(label) or own_spec(label)


def chinese_name(label: str) -> str:
    """Of an element or a clause type. A user's own label is its own name."""
    return (CLAUSES.get(label) or spec_of(label)).chinese
