"""The types of event, and how much each matters to someone who trades with the company."""

from typing import Literal

Severity = Literal["high", "medium", "low"]

TWINS = {"财务信息造假": "财务造假", "实际控制人变更": "实控人股东变更"}
"""The contest has two names for each of these events, and which one a text gets depends on its source."""

COVERED_BY = {"资产负面": "查封冻结", "资金账户风险": "查封冻结", "涉嫌违法": "行政处罚", "高管负面": "不能履职"}
"""Types that add nothing to a more exact one, of the same severity, where a text gives a company both."""

COUNTERPARTY_TYPES = ("失信被执行", "破产清算", "行政处罚", "被诉仲裁", "查封冻结", "经营异常", "安全事故", "裁员欠薪")
"""The types that no contest labels."""

_BY_SEVERITY: dict[Severity, str] = {
    # The company may be unable to pay or deliver, or may be a fraud.
    "high": """
        失信被执行 破产清算 查封冻结 经营异常 债务违约 债务重组 资金紧张 提现困难 资金账户风险 资产负面
        失联跑路 歇业停业 涉嫌非法集资 涉嫌传销 涉嫌欺诈 财务造假 财务信息造假
    """,
    # Trouble that may grow into that.
    "medium": """
        行政处罚 被诉仲裁 安全事故 裁员欠薪 涉嫌违法 产品违规 高管负面 不能履职 实际控制人涉诉仲裁
        履行连带担保责任 评级调整 公司股市异常 商业信息泄露
    """,
    # Worth knowing, but seldom a threat to a contract.
    "low": """
        业绩下滑 信批违规 交易违规 投诉维权 实控人股东变更 实际控制人变更 股票转让-股权受让 业务资产重组 重组失败
    """,
}
SEVERITIES = {type: severity for severity, types in _BY_SEVERITY.items() for type in types.split()}


def severity_of(type: str) -> Severity:
    """A type of a user's own model is `medium`."""
    return SEVERITIES.get(type, "medium")
