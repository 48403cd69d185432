"""Every field that a contract can have. Storage, review, exports and the API all follow these rows."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from qiyao.schema import types
from qiyao.schema.types import Choice, FieldType

Side = Literal["A", "B", "C", "D"]
SIDE_NAMES: dict[Side, str] = {"A": "甲方", "B": "乙方", "C": "丙方", "D": "丁方"}
MAIN_SIDES: tuple[Side, ...] = ("A", "B")
"""The parties that the network reads. A person may enter the others."""

Group = Literal["element", "role", "term", "performance", "own", "part"]
"""`performance` is what only a person knows, `own` is a user's field, and `part` belongs to an item or a payment."""


@dataclass(frozen=True)
class Spec:
    label: str
    chinese: str
    type: FieldType = types.TEXT
    tag: str = ""
    """Its name in marked-up text. The network reads the elements that have one."""
    width: int = 0
    """Of its column, where the header's own is too narrow."""
    several: bool = False
    has_currency: bool = False
    default: Any = None
    """For a part that its record cannot be without."""
    group: Group = "element"
    side: Side | None = None
    detail: str = ""
    """For a party's field, the label without the party: `bank`."""

    @property
    def key(self) -> str:
        """How a decision addresses it. A user may give their own field the label of one of ours."""
        return own_key(self.label) if self.group == "own" else self.label


def own_key(name: str) -> str:
    return f"column:{name}"


def own_spec(name: str, type_name: str = "text") -> Spec:
    return Spec(name, name, types.OWN_TYPES[type_name], width=16, group="own")


def party_label(side: Side, detail: str) -> str:
    return f"party_{side.lower()}_{detail}"


KINDS = {
    "supplement": "补充协议",
    "confidentiality": "保密协议",
    "lease": "租赁",
    "transport": "运输",
    "construction": "工程",
    "processing": "加工承揽",
    "licence": "许可转让",
    "service": "服务",
    "sale": "买卖",
    "other": "其他",
}
ROLES = {"buyer": "付款方", "seller": "收款方", "guarantor": "保证人", "other": "其他"}
STANDINGS = {"active": "有效", "superseded": "草稿或重复", "supplement": "补充协议", "ended": "已终止"}
PAYMENT_KINDS = {
    "deposit": "定金",
    "advance": "预付款",
    "instalment": "进度款",
    "balance": "结清款",
    "retention": "质保金",
    "periodic": "定期结算",
}
TRIGGERS = {
    "signing": "签约",
    "delivery": "交货",
    "acceptance": "验收",
    "invoice": "开票",
    "warranty_end": "质保期满",
    "date": "约定日期",
    "other": "见原文",
}

_ELEMENTS = [
    Spec("title", "合同名称", tag="NAME", width=28),
    Spec("contract_number", "合同编号", types.REFERENCE, "NUM", width=22),
    Spec("subject", "标的物", tag="STH", width=30, several=True),
    Spec("total_in_figures", "总价款（小写）", types.AMOUNT, "BMON", has_currency=True),
    Spec("total_in_words", "总价款（大写）", types.AMOUNT, "LMON", has_currency=True),
    Spec("tax_included", "是否含税", types.TAX_INCLUDED, "YNTAX"),
    Spec("tax_rate", "税率", types.RATE, "TAX"),
    Spec("invoice_type", "发票类型", tag="FPLX", width=17),
    Spec("signing_date", "签订日期", types.DATE, "QTIME", width=13),
    Spec("signing_place", "签订地点", tag="QPOS", width=18),
    Spec("start_date", "开始日期", types.DATE, "SHT", width=13),
    Spec("end_date", "结束日期", types.END_DATE, "EHT", width=13),
    Spec("dispute_method", "争议解决方式", types.DISPUTE_METHOD, "ZYJJFS", several=True),
    Spec("copies", "总份数", types.COPIES, "AFEN"),
]
PARTY_DETAILS = [
    Spec("name", "名称", tag="NAME", width=32),
    Spec("tax_id", "统一社会信用代码", types.TAX_ID, "ID", width=22),
    Spec("representative", "法定代表人", tag="FN"),
    Spec("address", "地址", tag="WHERE", width=38),
    Spec("postcode", "邮政编码", types.POSTCODE, "POC"),
    Spec("phone", "电话", types.PHONE, "TELE", width=16),
    Spec("fax", "传真", types.PHONE, "CZ", width=16),
    Spec("bank", "开户银行", tag="BANK", width=32),
    Spec("account_name", "账户名称", tag="BA", width=32),
    Spec("account_number", "银行账号", types.ACCOUNT, "BN", width=25),
    Spec("copies", "份数", types.COPIES, "FEN"),
]
_TERMS = [
    Spec("kind", "合同类型", Choice.of(KINDS)),
    Spec("net_amount", "不含税金额", types.AMOUNT),
    Spec("tax_amount", "税额", types.AMOUNT),
    Spec("duration", "合同期限", types.LENGTH),
    Spec("derived_end_date", "推算的到期日", types.DAY),
    Spec("renewal", "自动续约", types.YES_NO),
    Spec("renewal_notice", "不续约须提前通知", types.LENGTH),
    Spec("delivery_deadline", "交付期限", types.DEADLINE),
    Spec("warranty_period", "质保期", types.LENGTH),
    Spec("forum", "管辖法院或仲裁机构"),
    Spec("amends", "原合同编号", types.REFERENCE),
]
_LINKS = [
    Spec("standing", "合同状态", Choice.of(STANDINGS), width=12),
    Spec("parent", "关联合同", types.LEDGER_ID, width=10),
]
_EVENT_DATES = [
    Spec("delivered_on", "实际交货日", types.DAY, width=13),
    Spec("accepted_on", "验收日", types.DAY, width=13),
    Spec("invoiced_on", "收到发票日", types.DAY, width=13),
]
_ITEM_PARTS = [
    Spec("name", "名称", width=28, default=""),
    Spec("model", "规格型号", width=20),
    Spec("unit", "单位", width=8),
    Spec("quantity", "数量", types.NUMBER, width=12),
    Spec("unit_price", "单价", types.NUMBER, width=14),
    Spec("amount", "金额", types.AMOUNT, width=16),
    Spec("tax_rate", "税率", types.RATE, width=8),
]
_PAYMENT_PARTS = [
    Spec("kind", "款项", Choice.of(PAYMENT_KINDS), width=10, default="instalment"),
    Spec("trigger", "起算条件", Choice.of(TRIGGERS), width=12, default="other"),
    Spec("days", "天数", types.DAYS),
    Spec("working_days", "按工作日", types.YES_NO),
    Spec("date", "日期", types.DAY, width=13),
    Spec("share", "比例", types.RATE, width=8),
    Spec("amount", "金额", types.AMOUNT, width=16),
]

_BUYER = Spec("buyer", "付款方", Choice.of({side: SIDE_NAMES[side] for side in MAIN_SIDES}), width=10, group="role")
_ROLE = Spec("role", "身份", Choice.of(ROLES), group="role")
_SIDE_TAGS = {"A": "J", "B": "Y"}


def _of_party(side: Side, detail: Spec) -> Spec:
    tag = _SIDE_TAGS[side] + detail.tag if side in _SIDE_TAGS else ""
    label, chinese = party_label(side, detail.label), SIDE_NAMES[side] + detail.chinese
    return replace(detail, label=label, chinese=chinese, tag=tag, side=side, detail=detail.label)


def _table(specs: list[Spec], group: Group | None = None) -> dict[str, Spec]:
    return {spec.label: replace(spec, group=group or spec.group) for spec in specs}


TERMS = _table(_TERMS, "term")
EVENT_DATES = _table(_EVENT_DATES, "performance")
ITEM_PARTS = _table(_ITEM_PARTS, "part")
PAYMENT_PARTS = _table(_PAYMENT_PARTS, "part")
SPECS = {
    **_table([*_ELEMENTS, _BUYER]),
    **_table([_of_party(side, detail) for side in SIDE_NAMES for detail in PARTY_DETAILS]),
    **_table([_of_party(side, _ROLE) for side in SIDE_NAMES if side not in MAIN_SIDES]),
    **TERMS,
    **_table(_LINKS, "performance"),
    **EVENT_DATES,
}
"""Every field of ours that a contract has one of, by its label."""
