"""Every field that a contract can have. Storage, review, exports and the API all follow these rows."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from qiyao.schema import types
from qiyao.schema.types import Choice, FieldType

Side = Literal["A", "B", "C", "D"]
SIDE_NAMES: dict[Side, str] = {"A": "甲方", "B": "乙方", "C": "丙方", "D": "丁方"}
MAIN_SIDES: tuple[Side, ...] = ("A", "B")
"""The two parties of the 34 elements. The others have the same details, and no tags in marked-up text."""

Group = Literal["element", "role", "document", "term", "reference", "performance", "own", "part"]
"""`performance` is what only a person knows, `own` is a user's field, and `part` belongs to a record, such as an item.
A `reference` ties a document to another, or says what it changes there."""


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


DOCUMENT_TYPES = {
    "contract": "合同",
    "framework": "框架协议",
    "order": "订单",
    "supplement": "补充协议",
    "termination": "解除协议",
    "invoice": "发票",
    "quotation": "报价单",
    "award_notice": "中标通知书",
    "approval_form": "审批表",
    "acceptance_note": "验收单或送货单",
    "other": "其他文件",
}
AGREEMENTS = "contract", "framework", "order", "supplement", "termination"
"""The other types of document are papers that go with a contract."""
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
    "loan": "借款",
    "guarantee": "担保",
    "labour": "劳动",
    "other": "其他",
}
ROLES = {"buyer": "付款方", "seller": "收款方", "guarantor": "保证人", "other": "其他"}
STANDINGS = {
    "active": "有效",
    "superseded": "草稿或重复",
    "supplement": "补充协议",
    "attachment": "附属文件",
    "ended": "已终止",
}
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
PRICE_BASES = {
    "fixed": "固定总价",
    "periodic": "按期计价",
    "estimate": "暂定或上限",
    "contingent": "或有金额",
    "unit_prices": "仅约定单价",
}
CAUSES = {
    "late_payment": "逾期付款",
    "late_performance": "逾期履行",
    "quality": "质量问题",
    "termination": "解除合同",
    "confidentiality": "泄密",
    "other": "其他",
}
ATTRIBUTES = {
    "back_to_back": "背靠背付款",
    "unilateral_change": "单方变更权",
    "liability_exclusion": "免责或限责",
    "grave_exclusion": "免除人身伤害、故意或重大过失的责任",
}
_ANY_SIDE = Choice.of({**{str(side): name for side, name in SIDE_NAMES.items()}, "either": "任何一方"})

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
    Spec("price_basis", "计价方式", Choice.of(PRICE_BASES)),
    Spec("net_amount", "不含税金额", types.AMOUNT),
    Spec("tax_amount", "税额", types.AMOUNT),
    Spec("duration", "合同期限", types.LENGTH),
    Spec("derived_end_date", "推算的到期日", types.DAY),
    Spec("renewal", "自动续约", types.YES_NO),
    Spec("renewal_period", "续约期限", types.LENGTH),
    Spec("renewal_notice", "不续约须提前通知", types.LENGTH),
    Spec("delivery_deadline", "交付期限", types.DEADLINE),
    Spec("warranty_period", "质保期", types.LENGTH),
    Spec("security_deposit", "押金", types.AMOUNT),
    Spec("performance_bond", "履约保证金", types.AMOUNT),
    Spec("interest_rate", "利率", types.RATE),
    Spec("forum", "管辖法院或仲裁机构"),
    Spec("amends", "原合同编号", types.REFERENCE),
]
_REFERENCES = [
    Spec("cited_number", "所引合同的编号", types.REFERENCE),
    Spec("cited_title", "所引合同的名称"),
    Spec("cited_date", "所引合同的签订日期", types.DATE),
    Spec("currency", "约定的币种", types.CURRENCY),
    Spec("principal", "本金", types.AMOUNT, has_currency=True),
    Spec("ceiling", "暂定金额或上限", types.AMOUNT, has_currency=True),
    Spec("new_total", "变更后的总价", types.AMOUNT, has_currency=True),
    Spec("added_amount", "增减的金额", types.SIGNED_AMOUNT, has_currency=True),
    Spec("new_rate", "变更后的每期金额", types.AMOUNT, has_currency=True),
    Spec("new_end_date", "变更后的到期日", types.DAY),
    Spec("extension", "延长的期限", types.LENGTH),
    Spec("effective_date", "变更生效日", types.DAY),
    Spec("ended_on", "解除日", types.DAY),
    Spec("waiver", "欠款已结清或免除", types.YES_NO),
    Spec("event_date", "验收、送货或开票日", types.DAY),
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
    Spec("months", "月数", types.MONTHS, width=8),
    Spec("every", "每几个月一次", types.MONTHS, width=14),
    Spec("day", "每期几号", types.DAY_OF_MONTH, width=10),
    Spec("before", "提前支付", types.YES_NO, width=10),
    Spec("from_month_end", "从月底起算", types.YES_NO, width=12),
]
_FROM_DATE, _TO_DATE = Spec("from_date", "起始日", types.DAY, width=13), Spec("to_date", "截止日", types.DAY, width=13)
_FROM_MONTH = Spec("from_month", "起租满几个月起", types.MONTHS, width=16)
_RATE_PARTS = [
    Spec("name", "费用名称", width=20),
    Spec("amount", "每期金额", types.AMOUNT, width=16, has_currency=True),
    Spec("months", "每期月数", types.MONTHS, width=10),
    _FROM_DATE,
    _TO_DATE,
    _FROM_MONTH,
]
_FREE_PERIOD_PARTS = [
    _FROM_DATE,
    _TO_DATE,
    Spec("months", "月数", types.MONTHS, width=8),
    Spec("days", "天数", types.DAYS, width=8),
]
_RISE_PARTS = [
    Spec("share", "涨幅", types.RATE, width=8),
    Spec("amount", "增加的金额", types.AMOUNT, width=16),
    Spec("every", "每几个月一次", types.MONTHS, width=14),
    _FROM_DATE,
    _FROM_MONTH,
]
_PENALTY_PARTS = [
    Spec("owed_by", "承担方", _ANY_SIDE, width=10, default="either"),
    Spec("cause", "事由", Choice.of(CAUSES), width=12, default="other"),
    Spec("share", "比例", types.RATE, width=8),
    Spec("amount", "金额", types.AMOUNT, width=16),
    Spec("per", "计算单位", Choice.of({"day": "每日", "week": "每周", "month": "每月", "time": "每次"}), width=10),
    Spec("every", "每几个单位算一次", types.DAYS, width=16),
    Spec("base", "计算基数", width=20),
    Spec("cap", "上限比例", types.RATE, width=10),
]
_ATTRIBUTE_PARTS = [
    Spec("kind", "性质", Choice.of(ATTRIBUTES), width=30, default="liability_exclusion"),
    Spec("favours", "有利于", _ANY_SIDE, width=10, default="either"),
]

DOCUMENT_TYPE = Spec("document_type", "文件类型", Choice.of(DOCUMENT_TYPES), width=14, group="document")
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
REFERENCES = _table(_REFERENCES, "reference")
EVENT_DATES = _table(_EVENT_DATES, "performance")
ITEM_PARTS = _table(_ITEM_PARTS, "part")
PAYMENT_PARTS = _table(_PAYMENT_PARTS, "part")
RATE_PARTS = _table(_RATE_PARTS, "part")
FREE_PERIOD_PARTS = _table(_FREE_PERIOD_PARTS, "part")
RISE_PARTS = _table(_RISE_PARTS, "part")
PENALTY_PARTS = _table(_PENALTY_PARTS, "part")
ATTRIBUTE_PARTS = _table(_ATTRIBUTE_PARTS, "part")
SPECS = {
    **_table([DOCUMENT_TYPE, *_ELEMENTS, _BUYER]),
    **_table([_of_party(side, detail) for side in SIDE_NAMES for detail in PARTY_DETAILS]),
    **_table([_of_party(side, _ROLE) for side in SIDE_NAMES]),
    **TERMS,
    **REFERENCES,
    **_table(_LINKS, "performance"),
    **EVENT_DATES,
}
"""Every field of ours that a contract has one of, by its label."""


def spec_for(key: str) -> Spec:
    """A user's own field is taken as text, as it is stored."""
    return SPECS.get(key) or own_spec(key.removeprefix(own_key("")))
