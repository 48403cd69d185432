"""The default rules as a file for a company to edit."""

from collections.abc import Iterator

from qiyao.contracts.labels import CLAUSES
from qiyao.contracts.review.rules import REVIEW_RULES, Rule
from qiyao.contracts.review.rules_file import written_limit

_MEANINGS = {
    "share": "对方交付之前，我方最多付多少",
    "days": "交货、验收或开票之后，我方最多等几天",
    "daily_share": "每日最多多少",
    "fixed_share": "一次性的最多多少",
    "months": "我方买货时，至少几个月",
}
_OPENING = """\
# 公司的审查规则。可以用记事本修改，# 后面是说明。
# 每条规则下面还可以写：
#   severity = "错误"     或 "注意"、"提示"
#   enabled = false       关掉这条规则
#   suggestion = "……"     自己的措辞。{我方}、{对方} 会换成合同里的称呼
"""


def default_rules_text() -> str:
    clauses = "、".join(clause.chinese for clause in CLAUSES.values())
    required = [f'# 必须有的条款，如 ["保密", "验收"]。可选：{clauses}', "required_clauses = []"]
    rules = (line for code, rule in REVIEW_RULES.items() for line in _lines(code, rule))
    return "\n".join([_OPENING, *required, *rules, ""])


def _lines(code: str, rule: Rule) -> Iterator[str]:
    yield f"\n[{code}]  # {rule.name}"
    for key in rule.limits:
        yield f"{written_limit(rule, key)}  # {_MEANINGS[key]}"
