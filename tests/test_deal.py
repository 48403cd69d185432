"""Items, payments and terms. The marks are written out here, so that the network plays no part."""

from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qiyao import Duration

ROWS = [("蝶阀", 50, 5200, 260000), ("止回阀", 100, 1385, 138500)]


def figures(contract):
    return [(item.name, item.quantity, item.unit_price, item.amount) for item in contract.items]


@pytest.mark.parametrize(
    "table",
    [
        "序号\t名称\t数量\t单价\t金额\n1\t蝶阀\t50\t5,200.00\t260,000.00\n2\t止回阀\t100\t1385\t138500\n合计\t\t150\t\t398500",
        "品名  数量  单价  金额\n蝶阀  50台  5200  260000\n止回阀  100台  1385  138500\n合计 398500",
        "| 品名 | 单价 | 数量 | 小计 |\n|---|---|---|---|\n| 蝶阀 | 5200 | 50 | 260000 |\n| 止回阀 | 1385 | 100 "
        "| 138500 |",
        "名称\t数量\n（台）\t单价\n（元）\t总价（万元）\n蝶阀\t50\t5200\t26\n止回阀\t100\t1385\t13.85",
        "名称\n数量\n单价\n金额\n蝶阀\n50\n5200\n260000\n止回阀\n100\n1385\n138500\n合计\n398500",
        "名称\t匹数\t台数\t单价\t金额\n蝶阀\t2\t50\t5200\t260000\n止回阀\t3\t100\t1385\t138500",
        "序\n号\t名称\t数量\t单价\n含税\t总额\n含税\t备注\n1\t蝶阀\t50\t5200\t260000\t\n2\t止回阀\t100\t1385\t138500\t急",
        "品名数量单价金额[[STH|蝶阀]]505200.00260000.00[[STH|止回阀]]1001385.00138500.00合计398500.00",
    ],
)
def test_a_table_gives_its_rows_however_it_is_laid_out(understand, table):
    assert figures(understand(table)) == ROWS


def test_each_item_has_its_own_model_unit_and_tax_rate(understand):
    contract = understand(
        "名称\t规格\t单位\t数量\t金额\t税率\n交换机\tS5735-L\t台\t2\t9000\t13%\n安装\t/\t项\t1\t800\t9%"
    )
    assert [(item.model, item.unit, str(item.tax_rate)) for item in contract.items] == [
        ("S5735-L", "台", "0.13"),
        (None, "项", "0.09"),
    ]
    assert contract.text[contract.items[1].start : contract.items[1].end] == "安装\t/\t项\t1\t800\t9%"


def test_sentences_give_items(understand):
    contract = understand("甲方购买[[STH|玉米]]50吨，每吨2400元；[[STH|豆粕]]二十吨，单价3,100元。")
    assert figures(contract) == [("玉米", 50, 2400, None), ("豆粕", 20, 3100, None)]


def test_a_flats_furniture_is_no_purchase(understand):
    assert not understand("[[NAME|房屋租赁合同]]\n名称\t数量\n空调\t2\n沙发\t1").items


@pytest.mark.parametrize(
    ("clause", "payments"),
    [
        (
            "签约后5个工作日内预付30%，验收合格后支付至90%，余款作为质保金，质保期满后一个月内付清。",
            ["advance signing 5 True 0.30", "balance acceptance 0.60", "retention warranty_end 30 False 0.10"],
        ),
        (
            "签约当日付定金贰万元，余款80,000元在货到20日内付清。",
            ["deposit signing 20000.00", "balance delivery 20 False 80000.00"],
        ),
        ("租金按季度支付，每期66,300元。乙方另交押金44,200元。", ["periodic other 66300.00"]),
        ("乙方开具13%的增值税专用发票，甲方见票后30日内一次性付清。", ["balance invoice 30 False 1.00"]),
        (
            "甲方于2025年6月30日前支付一半；其余在验收后支付。",
            ["instalment date 2025-06-30 0.50", "balance acceptance 0.50"],
        ),
        ("□货到付款 ☑签约后三日内全款支付", ["advance signing 3 False 1.00"]),
    ],
)
def test_payments(understand, clause, payments):
    found = understand(f"总价[[BMON|100000元]]。\n[[支付|{clause}]]").payments
    assert [" ".join(str(v) for v in p.values_to_json().values() if v is not None) for p in found] == payments


def test_a_table_of_instalments_gives_payments(understand):
    contract = understand("期次\t付款条件\t付款比例\n1\t合同签订后10日内\t40%\n2\t验收合格后\t60%\n合计\t\t100%\n")
    assert [(p.trigger, p.days, p.share) for p in contract.payments] == [
        ("signing", 10, Decimal("0.4")),
        ("acceptance", None, Decimal("0.6")),
    ]


@pytest.mark.parametrize(
    ("markup", "label", "value"),
    [
        ("总价113元，其中不含税金额100.00元，税额13.00元", "net_amount", 100),
        ("总价[[BMON|11300元]]，税率[[TAX|13%]]，由价款10000元和1300元构成", "tax_amount", 1300),
        ("本合同有效期自签订之日起一年。", "duration", Duration(1, "year")),
        ("[[QTIME|2024年2月29日]]\n合同期限：自签订之日起一年。", "derived_end_date", date(2025, 2, 28)),
        ("自[[SHT|2024年3月1日]]起，租期六个月。", "derived_end_date", date(2024, 8, 31)),
        ("期满前三十日双方均无异议的，自动续期一年。", "renewal", True),
        ("期满前三十日双方均无异议的，自动续期一年。", "renewal_notice", Duration(30, "day")),
        ("合同期满不自动续期。", "renewal", None),
        ("[[QTIME|2024年11月3日]]\n乙方于1月15日前送达。", "delivery_deadline", date(2025, 1, 15)),
        ("乙方在签约后20个工作日内交货。", "delivery_deadline", Duration(20, "working_day")),
        ("[[质量保证|七天包换，整机保修十八个月。]]", "warranty_period", Duration(18, "month")),
        ("[[争议解决|协商不成的，提交北京仲裁委员会仲裁。]]", "forum", "北京仲裁委员会"),
        ("[[争议解决|协商不成的，向有管辖权的人民法院起诉。]]", "forum", None),
        ("[[NAME|服务器销售合同]]", "kind", "sale"),
        (
            "[[NAME|补充协议]]\n编号：[[NUM|BC-2]]\n双方签订的《采购合同》（合同编号：CG-2023-17）",
            "amends",
            "CG-2023-17",
        ),
    ],
)
def test_terms(understand, markup, label, value):
    term = understand(markup).terms.get(label)
    assert (term and term.value) == value
    assert not term or term.derived == (label in ("kind", "derived_end_date"))


WORDS = (
    "名称 数量 单价 金额 合计 玉米 50 吨 2400 元 万 每 , 。 ; 付 30% 至 余款 定金 验收后 十日内 质保期 一年 □ ☑ ( ) 0 ."
)


@given(st.lists(st.sampled_from([*WORDS.split(), "\t", "\n", " ", "[[STH|玉米]]", "[[支付|付30%,余款]]"]), max_size=60))
def test_rules_take_any_text_and_point_inside_it(understand, words):
    contract = understand("".join(words))
    for record in (*contract.items, *contract.payments, *contract.terms.values()):
        assert 0 <= record.start < record.end <= len(contract.text)
