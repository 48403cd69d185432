"""The 34 elements, 2 tax ids and 12 clause types: each with its short tag and Chinese name; and the terms."""

from typing import Literal, NamedTuple

Side = Literal["A", "B"]
SIDES: tuple[Side, Side] = ("A", "B")
SIDE_NAMES: dict[Side, str] = {"A": "甲方", "B": "乙方"}


class Label(NamedTuple):
    tag: str
    chinese: str


DETAILS = {
    "name": Label("NAME", "名称"),
    "tax_id": Label("ID", "统一社会信用代码"),
    "representative": Label("FN", "法定代表人"),
    "address": Label("WHERE", "地址"),
    "postcode": Label("POC", "邮政编码"),
    "phone": Label("TELE", "电话"),
    "fax": Label("CZ", "传真"),
    "bank": Label("BANK", "开户银行"),
    "account_name": Label("BA", "账户名称"),
    "account_number": Label("BN", "银行账号"),
    "copies": Label("FEN", "份数"),
}
"""What each party has one of."""


def party_label(side: Side, detail: str) -> str:
    return f"party_{side.lower()}_{detail}"


PARTY_LABELS: dict[str, tuple[Side, str]] = {
    party_label(side, detail): (side, detail) for side in SIDES for detail in DETAILS
}

ELEMENTS = {
    "title": Label("NAME", "合同名称"),
    "contract_number": Label("NUM", "合同编号"),
    "subject": Label("STH", "标的物"),
    "total_in_figures": Label("BMON", "总价款（小写）"),
    "total_in_words": Label("LMON", "总价款（大写）"),
    "tax_included": Label("YNTAX", "是否含税"),
    "tax_rate": Label("TAX", "税率"),
    "invoice_type": Label("FPLX", "发票类型"),
    "signing_date": Label("QTIME", "签订日期"),
    "signing_place": Label("QPOS", "签订地点"),
    "start_date": Label("SHT", "开始日期"),
    "end_date": Label("EHT", "结束日期"),
    "dispute_method": Label("ZYJJFS", "争议解决方式"),
    "copies": Label("AFEN", "总份数"),
    **{
        label: Label("JY"[SIDES.index(side)] + DETAILS[detail].tag, SIDE_NAMES[side] + DETAILS[detail].chinese)
        for label, (side, detail) in PARTY_LABELS.items()
    },
}

CLAUSES = {
    label: Label(chinese, chinese)
    for label, chinese in {
        "packaging": "包装",
        "acceptance": "验收",
        "warranty": "质量保证",
        "payment": "支付",
        "breach": "违约",
        "dispute": "争议解决",
        "force_majeure": "不可抗力",
        "amendment": "变更",
        "rescission": "解除",
        "termination": "终止",
        "confidentiality": "保密",
        "effectiveness": "生效条件",
    }.items()
}

LIST_LABELS = frozenset({"subject", "dispute_method"})
DISPUTE_METHODS = {"negotiation": "协商", "mediation": "调解", "arbitration": "仲裁", "litigation": "诉讼"}

TERMS = {
    "kind": "合同类型",
    "net_amount": "不含税金额",
    "tax_amount": "税额",
    "duration": "合同期限",
    "derived_end_date": "推算的到期日",
    "renewal": "自动续约",
    "renewal_notice": "不续约须提前通知",
    "delivery_deadline": "交付期限",
    "warranty_period": "质保期",
    "forum": "管辖法院或仲裁机构",
    "amends": "原合同编号",
}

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

# The network finds a party's detail under one neutral label, and its span classifier then names the owners.
NEUTRAL_PREFIX = "party_"
NEUTRAL_LABELS = {NEUTRAL_PREFIX + detail: detail for detail in DETAILS}
OWNERS = ("A", "B", "AB")

_KINDS = {label: detail for label, (_, detail) in PARTY_LABELS.items()} | NEUTRAL_LABELS


def kind_of(label: str) -> str:
    """A label without its party: `bank` for `party_a_bank`. A user's own label has no kind, and so no rules."""
    return _KINDS.get(label, label if label in ELEMENTS else "")
