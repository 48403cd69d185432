"""A company's rules for a review. The limits are policy, not law."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from qiyao.contracts.checks import CHECK_NAMES
from qiyao.contracts.finding import Severity


@dataclass(frozen=True)
class Rule:
    name: str
    suggestion: str = ""
    """`{我方}` and `{对方}` stand for the two sides' titles, and a limit's name in braces for its value."""
    provision: str | None = None
    limits: Mapping[str, Decimal | int] = field(default_factory=dict)
    """A `Decimal` is a share."""
    severity: Severity | None = None
    """None leaves a check's own. For a rule of the review that is `warning`."""
    enabled: bool = True


REVIEW_RULES = {
    "prepayment": Rule(
        "预付比例过高",
        "{我方}在{对方}交付前支付的款项合计不超过合同总价的{share}，其余款项在验收合格后支付。",
        limits={"share": Decimal("0.3")},
    ),
    "slow-payment": Rule(
        "账期过长",
        "{对方}应在{我方}交付之日起{days}日内付清相应款项。",
        "保障中小企业款项支付条例第九条（大型企业向中小企业付款，以 60 日为准）",
        {"days": 90},
    ),
    "back-to-back": Rule(
        "背靠背付款",
        "{对方}应按本合同约定的期限付款，不以收到任何第三方的款项为条件。",
        "保障中小企业款项支付条例第九条、法释〔2024〕11号（适用于大型企业向中小企业付款）",
    ),
    "penalty-high": Rule(
        "违约金过高",
        "{我方}承担的各项违约金合计不超过合同总价的{fixed_share}；按日计算的，每日不超过逾期部分金额的{daily_share}。",
        "民法典第五百八十五条（过分高于损失的，可以请求减少）",
        {"daily_share": Decimal("0.001"), "fixed_share": Decimal("0.3")},
    ),
    "penalty-one-sided": Rule("违约金不对等", "{对方}违约的，应按同样的标准向{我方}支付违约金。"),
    "warranty-short": Rule("质保期过短", "质保期为{months}个月，自验收合格之日起算。", limits={"months": 12}),
    "forum-away": Rule("由对方所在地法院管辖", "协商不成的，任何一方可向{我方}所在地人民法院起诉。"),
    "unilateral-change": Rule("对方可单方变更", "价格和其他条款的任何变更，须经双方书面同意后生效。"),
    "liability-exclusion": Rule(
        "免除人身伤害或重大过失的责任",
        "本合同的免责和限责约定，不适用于人身损害，也不适用于因故意或重大过失造成的财产损失。",
        "民法典第五百零六条",
        severity="error",
    ),
    "repealed-law": Rule(
        "引用已废止的法律", "改为《中华人民共和国民法典》，并核对所引的条文。", "民法典第一千二百六十条"
    ),
    "dangling-reference": Rule("引用的条款不存在", "改正所引的条款序号，或补上该条款。"),
    "clause-required": Rule("缺少必备条款"),
}


@dataclass(frozen=True)
class Rules:
    by_code: Mapping[str, Rule] = field(
        default_factory=lambda: REVIEW_RULES | {code: Rule(name) for code, name in CHECK_NAMES.items()}
    )
    required_clauses: tuple[str, ...] = ()
    """Labels of clause types."""

    def __getitem__(self, code: str) -> Rule:
        """A finding that only a ledger makes has no settings."""
        return self.by_code.get(code) or Rule("台账的提醒")
