"""A company's whole folder, read as a right model would read it, in any order."""

# ruff: noqa: C408, E501
import json
from datetime import date
from pathlib import Path
from random import Random

import pytest

from qiyao.schema.types import json_value

ARCHIVE = Path(__file__).parents[1] / "archive"
EXPECTED = json.loads((ARCHIVE / "expected.json").read_text("utf-8"))
US = EXPECTED["we_are"]


def pay(trigger, kind="instalment", **parts):
    return {"kind": kind, "trigger": trigger, **parts}


def on(day, amount):
    return pay("date", date=day, amount=amount)


def periodic(every, day, words):
    return pay("other", "periodic", every=every, day=day, words=words)


# fmt: off
BEARINGS = dict(title="工矿产品购销合同", number="HD-CG-2026-031", payments=[
    pay("signing", days=7, share="30%"), pay("acceptance", days=60, from_month_end=True, share="60%"),
    pay("warranty_end", "retention", share="10%")])
HEAVY, STEEL, TOOLS = "山东岚屿重工股份有限公司", "无锡钧禾金属材料有限公司", "常州锋栎工具有限公司"
BUILDER, CLEANER, STORE = "江苏岳珩钢结构工程有限公司", "常州净禾物业服务有限公司", "常州芦汀仓储有限公司"
MOTORS, GARDEN, GUARDS = "襄阳汉翎机电有限公司", "常州青棣园林有限公司", "常州磐岳保安服务有限公司"
CUTTERS = dict(type="order", title="刀具采购订单", b=TOOLS, signed="2026-12-08", total=8000,
    payments=[pay("signing", days=15, share="100%")])
GEARS = dict(title="减速机采购合同", number="2026-001", b=US, payments=[pay("signing", months=3, days=90, share="100%")])
VITAMINS = dict(title="营养补充剂采购合同", number="HD-XZ-2026-021", b="南京禾苓健康食品有限公司", signed="2026-12-14",
    total=45600, payments=[pay("date", date="2027-01-25", share="100%")])
READINGS = {
    1: BEARINGS | dict(signed="2026-10-12", total=197200),
    2: dict(type="award_notice", a=HEAVY, b=US, total=2360000, signed="2026-07-28"),
    3: dict(title="设备买卖合同", number="LY-SB-260815", other_numbers=["HD-XS-2026-088"], a=HEAVY, b=US, total=2360000,
        signed="2026-08-18", warranty_period="12个月", payments=[
        pay("signing", days=10, working_days=True, amount=708000), pay("delivery", before=True, amount=708000),
        pay("acceptance", days=30, amount=708000), pay("warranty_end", "retention", days=30, amount=236000)]),
    4: dict(type="order", number="PO20261107", cited_number="HD-KJ-2026-002", b=STEEL, signed="2026-11-07", total=296868,
        payments=[pay("invoice", days=90, from_month_end=True)]),
    5: dict(type="framework", title="2026年度钢材采购框架协议", number="HD-KJ-2026-002", b=STEEL, ceiling="800万",
        basis="estimate", signed="2026-03-26", start="2026-04-01", end="2027-03-31", renewal=True, renewal_notice="30日",
        renewal_period="一年", payments=[pay("invoice", "periodic", days=90, from_month_end=True, every=1)]),
    6: dict(type="order", number="HD-KJ-2026-002", other_numbers=["PO20261205"], b=STEEL, signed="2026-12-05", total=212000,
        payments=[pay("delivery", days=30, share="100%")]),
    7: CUTTERS | dict(number="PO20261208-01"),
    8: CUTTERS | dict(number="PO20261208-02"),
    9: dict(kind="lease", basis="periodic", a="上海汇棠置业有限公司", b=US, buyer="B", signed="2025-02-18", start="2025-03-01",
        end="2028-02-29", renewal_notice="三个月", rates=[dict(amount=43800, months=1)],
        free_periods=[dict(from_date="2025-03-01", to_date="2025-05-31")], rises=[dict(share="5%", every=12, from_month=12)],
        payments=[periodic(3, 10, "乙方应于每期第一个月的10日前支付当期租金")]),
    10: dict(kind="loan", b="江苏澜陵农村商业银行股份有限公司武进支行", principal=10**7, signed="2026-03-10",
        start="2026-03-12", end="2027-03-11", payments=[on("2026-09-11", "200万"), on("2027-03-11", "800万")]),
    11: dict(kind="guarantee", basis="contingent", a="苏澄银行股份有限公司常州分行", b=US, ceiling="500万"),
    12: dict(a="徐州磐溪矿山设备有限公司", b=US, total=900000, signed="2026-11-19", payments=[
        pay("signing", months=2, days=60, share="40%"), pay("date", date="2027-03-25", share="60%")]),
    13: dict(kind="labour", basis="periodic", b="张砚舟", start="2024-02-01", end="2027-01-31",
        rates=[dict(amount=7500, months=1)], payments=[periodic(1, 15, "支付上月工资")]),
    14: dict(kind="construction", title="建设工程施工合同", number="HD-GC-2026-003", b=BUILDER, total=3860000,
        signed="2026-06-18", start="2026-07-01", end="2027-01-20", payments=[
        pay("signing", "advance", days=14, share="20%", amount=772000), periodic(1, 15, "于次月15日前支付"),
        pay("acceptance", days=28, share="65%"), pay("other", days=30, share="12%"), pay("warranty_end", share="3%")]),
    15: dict(kind="confidentiality", b="苏州知榫软件科技有限公司", signed="2026-04-09"),
    16: dict(type="supplement", number="HD-GC-2026-003-B1", cited_number="HD-GC-2026-003", b=BUILDER, signed="2026-11-02",
        added_amount=420000, new_total=4280000, new_end_date="2027-03-15"),
    17: dict(title="保洁服务合同", number="HD-FW-2026-011", b=CLEANER, total=216000, signed="2026-01-20", start="2026-02-01",
        end="2027-01-31", rates=[dict(amount=18000, months=1)], payments=[periodic(1, 12, "每月12日前支付上月服务费")]),
    18: dict(type="termination", cited_number="HD-FW-2026-011", b=CLEANER, signed="2026-09-25", ended_on="2026-09-30",
        waiver=True),
    19: dict(b="Harlowick Precision Tools Inc.", total="USD 486,000.00", signed="2026-09-22", payments=[
        pay("signing", days=15, share="20%"), pay("delivery", share="70%"), pay("acceptance", days=30, share="10%")]),
    20: dict(b="德国费尔登瑙机床有限公司", total=250000, currency="欧元", signed="2026-11-05", payments=[
        pay("date", date="2027-01-22", share="30%"), pay("acceptance", days=30, share="70%")]),
    21: dict(kind="transport", basis="unit_prices", b="李樵声", start="2026-10-01", end="2027-03-31",
        payments=[periodic(1, 20, "次月20号前")]),
    22: dict(basis="estimate", b="泰州淬岚热处理有限公司", total=480000, start="2026-07-01", end="2027-02-26",
        payments=[pay("acceptance", days=30, share="100%")]),
    23: dict(title="仓库租赁合同", number="LT-ZL-2026-07", basis="periodic", a=STORE, b=US, buyer="B", signed="2026-08-20",
        start="2026-09-01", end="2027-08-31", rates=[dict(amount=12000, months=1)],
        payments=[periodic(1, 15, "每月15日前支付当月租金")]),
    24: dict(type="supplement", cited_title="仓库租赁合同", cited_date="2026-08-20", a=STORE, b=US, signed="2026-12-16",
        new_end_date="2027-02-28", new_rate=10000, effective_date="2027-01-01"),
    25: dict(type="invoice", total=197200, cited_number="HD-CG-2026-031", event_date="2026-12-12"),
    26: dict(type="quotation", b="宁波沧屿液压有限公司", total=160000, end="2027-01-15"),
    27: dict(type="approval_form", number="HD-CG-2026-031", total=197200),
    28: dict(type="acceptance_note", number="HD-XS-2026-088", a=HEAVY, b=US, event_date="2026-12-18"),
    29: BEARINGS | dict(total=207200),
    30: dict(title="电机采购合同", number="HD-CG-2026-036", b=MOTORS, total=315000,
        payments=[on(day, 105000) for day in ("2026-11-20", "2026-12-20", "2027-01-15")]),
    31: dict(title="电机采购合同", number="HD-CG-2026-036", b=MOTORS, total=300000, signed="2026-10-20",
        payments=[on(day, 100000) for day in ("2026-11-20", "2026-12-20", "2027-01-15")]),
    32: dict(number="001", b=GARDEN, total=30000, signed="2026-04-15", start="2026-04-20", end="2027-04-19", renewal=True,
        renewal_notice="一个月", payments=[pay("date", date="2026-10-30", share="100%")]),
    33: dict(number="001", b=GARDEN, total=72000, signed="2026-11-12", payments=[pay("signing", days=30, share="100%")]),
    34: GEARS | dict(a="江苏筑澜第二工程建设有限公司", signed="2026-08-31", total=398500),
    35: GEARS | dict(a="江苏筑澜第三工程建设有限公司", signed="2026-10-26", total=956400),
    36: VITAMINS,
    37: dict(title="保安服务合同", number="HD-FW-2026-012", b=GUARDS, total=180000, signed="2026-01-20", start="2026-02-01",
        end="2027-01-31", payments=[on("2026-03-10", 90000), on("2026-09-10", 90000)]),
    38: dict(type="supplement", cited_number="HD-FW-2026-012", b=GUARDS, signed="2026-12-21", new_end_date="2027-07-31",
        added_amount=90000, new_total=270000, payments=[on("2027-02-25", 90000)]),
    39: dict(type="supplement", cited_number="HD-CG-2026-036", b=MOTORS, signed="2026-12-22", added_amount=36000,
        payments=[on("2027-03-18", 36000), on("2027-02-26", 100000) | dict(words="变更为2027年2月26日")]),
    40: dict(type="acceptance_note", number="JH-SH-261221", cited_number="PO20261205", b=STEEL, event_date="2026-12-21"),
    41: dict(type="other", b=None, total=350000),
    42: dict(kind="loan", b="泰州砚泽铸造有限公司", buyer="B", principal=2000000, payments=[on("2027-03-01", 2000000)]),
    43: dict(basis="periodic", b="苏州枢岚机床服务有限公司", start="2026-12-01", end="2029-11-30",
        rates=[dict(amount=120000, months=12)], payments=[periodic(12, 10, "甲方于每年12月10日前支付自当年12月1日起一年的服务费")]),
    44: VITAMINS,
}
# fmt: on


@pytest.mark.parametrize("seed", range(4))
def test_every_standing_sum_and_due_is_right_in_any_order(office, seed):
    names = sorted(EXPECTED["files"], reverse=seed == 1)
    if seed > 1:
        Random(seed).shuffle(names)
    ids = {office.file(name, (ARCHIVE / name).read_text("utf-8"), **READINGS[int(name[:2])]): name for name in names}
    for entry in office.ledger.entries():
        record, wanted = entry.to_json(), EXPECTED["files"][entry.source]
        counted = record["counted"] or {}
        found = record | {"counted": counted.get("amount"), "currency": counted.get("currency")}
        found |= {"parent": ids.get(entry.parent), "document_type": record["document_type"]["value"]}
        keys = wanted.keys() - {"fields"}
        assert {key: found[key] for key in keys} == {key: wanted[key] for key in keys}, entry.source
        assert not entry.counted or entry.unpaid == entry.counted.amount, entry.source

    due = office.ledger.due(EXPECTED["days"], today=date.fromisoformat(EXPECTED["today"]))
    lines = [json_value(line) | {"file": line.contract.source} for line in due]
    assert [line for line in EXPECTED["dues"] if not any(line.items() <= found.items() for found in lines)] == []
    assert [line for line in EXPECTED["not_due"] if any(line.items() <= found.items() for found in lines)] == []

    balances = {
        (total.direction, total.currency): total.balance for total in office.ledger.report(date(2027, 1, 2)).totals
    }
    assert balances == {(found.direction, found.currency): found.total for found in office.ledger.search().sums}
