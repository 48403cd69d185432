"""The history in words. It is stored as values, so that programs can read it too."""

from dataclasses import dataclass
from typing import Any

from qiyao.contracts.finding import FINDINGS
from qiyao.contracts.records import NEW, RECORD_TYPES, Record
from qiyao.exports.cells import shown_value
from qiyao.ledger.money.paying import HISTORY_KEY
from qiyao.ledger.storage.decisions import HistoryRow
from qiyao.schema.specs import Spec, spec_for

_GROUPS = {FINDINGS: "检查结果", HISTORY_KEY: "付款记录"}
_ACTIONS = {
    "confirm": "确认",
    "correct": "修改",
    "reset": "撤销",
    "remove": "删除",
    "dismiss": "忽略",
    "reread": "重新读取",
    "pay": "登记",
}


@dataclass(frozen=True)
class ShownChange:
    key: str
    name: str
    action: str
    before: str
    after: str
    who: str
    at: str


def shown_change(row: HistoryRow) -> ShownChange:
    group = row.key.partition("/")[0]
    kind = RECORD_TYPES.get(group)

    def shown(state: Any) -> str:
        if isinstance(state, list):
            return "、".join(_shown_answer(spec_for(row.key), **answer) for answer in state)
        return shown_record(kind, state) if kind and state else state or ""

    name = _GROUPS.get(group) or (kind.chinese if kind else spec_for(row.key).chinese)
    if kind and row.key == f"{group}/{NEW}":
        name += "没有遗漏"
    return ShownChange(row.key, name, _ACTIONS[row.action], shown(row.before), shown(row.after), row.who, row.at)


def shown_record(kind: type[Record], values: dict[str, Any]) -> str:
    """From its JSON: `款项 预付款，比例 30%`."""
    stated = {kind.parts[label]: value for label, value in values.items() if value}
    return "，".join(f"{spec.chinese} {_shown_answer(spec, value)}" for spec, value in stated.items())


def _shown_answer(spec: Spec, value: Any, currency: str | None = None) -> str:
    shown = "（读不成值）" if value is None else shown_value(spec, spec.type.from_json(value))
    return shown if currency in (None, "CNY") else f"{currency} {shown}"
