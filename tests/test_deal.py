"""The deal. Grouping and parsing are tested on marks that are written out here, and the network on whole texts."""

from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qiyao
from qiyao import Duration
from qiyao.contracts.deal import parsing
from qiyao.training.contracts.labelled import as_labelled
from qiyao.training.contracts.phrases import parse_phrase

ROWS = [("蝶阀", 50, 5200, 260000), ("止回阀", 100, 1385, 138500)]
HEAD = "甲方：恒澜水务有限公司\n乙方：瓯力阀门有限公司\n"


def read(markup, document_type="contract"):
    return as_labelled(parse_phrase(f"((type:{document_type})){markup}"))


def stated(records):
    return [{key: value for key, value in r.values_to_json().items() if value is not None} for r in records]


def figures(contract):
    return [(item.name, item.quantity, item.unit_price, item.amount) for item in contract.items]


@pytest.mark.parametrize(
    ("parse", "text", "value"),
    [
        (parsing.sum_of, "六万八", 68_000),
        (parsing.sum_of, "3万5", 35_000),
        (parsing.sum_of, "三万块", 30_000),
        (parsing.sum_of, "18490O", 184_900),
        (parsing.sum_of, "两个月租金", None),
        (parsing.number_of, "35×2", 70),
        (parsing.number_of, "0.325元", Decimal("0.325")),
        (parsing.number_of, "七万", 70_000),
        (parsing.share_of, "万分之五", Decimal("0.0005")),
        (parsing.share_of, "0.5‰", Decimal("0.0005")),
        (parsing.share_of, "0.035%", Decimal("0.00035")),
        (parsing.share_of, "一成半", Decimal("0.15")),
        (parsing.length_of, "一年半", Duration(18, "month")),
        (parsing.length_of, "48小时", Duration(2, "day")),
        (parsing.length_of, "五个租赁年度", Duration(5, "year")),
        (parsing.period_of, "按季", 3),
        (parsing.period_of, "每两年", 24),
        (parsing.period_of, "每车", None),
        (parsing.month_in_term, "第三年", 24),
        (parsing.day_of_month, "次月底", 31),
    ],
)
def test_a_part_is_parsed_as_people_write_it(parse, text, value):
    assert parse(text) == value


def test_a_row_under_a_merged_cell_takes_its_name_and_a_heading_scales_its_own_column():
    row = "[[item.quantity|{}]]\t[[item.unit_price|{}]]\t[[item.amount|{}]]\n"
    table = (
        "名称\t数量\t单价（元）\t总价（万元）\n[[item.name|蝶阀]]\t"
        + row.format(50, 5200, 26)
        + "\t"
        + row.format(10, 6000, 6)
    )
    assert figures(read(table)) == [("蝶阀", 50, 5200, 260_000), ("蝶阀", 10, 6000, 60_000)]


def test_running_totals_and_the_rest_become_shares():
    pay = "[[pay.text kind:{} trigger:{}|{}]]，"
    contract = read(
        pay.format("advance", "signing", "签约后[[pay.delay|5个工作日]]内预付[[pay.share|30%]]")
        + pay.format("balance", "acceptance cumulative:yes", "验收后付至[[pay.share|90%]]")
        + pay.format("retention", "warranty_end", "[[pay.rest|余款]]在质保期满后[[pay.delay|一个月]]内付清")
    )
    assert [(str(p.share), p.days, p.working_days, p.months) for p in contract.payments] == [
        ("0.30", 5, True, None),
        ("0.60", None, None, None),
        ("0.10", 30, False, 1),
    ]


def test_a_delay_that_is_stated_once_holds_for_each_payment():
    pay = "[[pay.text kind:instalment trigger:other|{}付[[pay.share|50%]]]]；"
    contract = read("各期款项均在条件成就后[[pay.delay|10日]]内支付。" + pay.format("进场") + pay.format("完工"))
    assert [payment.days for payment in contract.payments] == [10, 10]


def test_a_rent_has_its_periods_free_months_and_rises():
    contract = read(
        "[[rate.from period:year|第一年]][[rate.amount period:year|12万元]]，[[rate.from period:year|第二年]]"
        "[[rate.amount period:year|13万元]]。免租[[free.duration|两个月]]。"
        "自[[rise.from|第三年]]起[[rise.every|每年]]递增[[rise.share|5%]]。"
    )
    assert stated(contract.rates) == [
        {"amount": "120000.00", "months": 12, "from_month": 0},
        {"amount": "130000.00", "months": 12, "from_month": 12},
    ]
    assert stated(contract.free_periods) == [{"months": 2}]
    assert stated(contract.rises) == [{"share": "0.05", "every": 12, "from_month": 24}]


def test_only_a_supplement_changes_its_contract():
    markup = "合同[[cites.number|CG-17]]的价款核减[[change.reduced_amount|3万元]]。"
    supplement, order = read(markup, "supplement"), read(markup, "order")
    assert (supplement.value("amends"), supplement.value("added_amount")) == ("CG-17", -30_000)
    assert {label: field.value for label, field in order.references.items()} == {"cited_number": "CG-17"}


@pytest.mark.parametrize(
    ("markup", "label", "value"),
    [
        (
            "[[signing_date|2024年2月29日]]\n自签订之日起[[term.duration runs_from:signing|一年]]。",
            "derived_end_date",
            date(2025, 2, 28),
        ),
        ("自[[start_date|2024年3月1日]]起，租期[[term.duration|六个月]]。", "derived_end_date", date(2024, 8, 31)),
        (
            "[[signing_date|2024年11月3日]]\n[[term.delivery_deadline|1月15日]]前送达。",
            "delivery_deadline",
            date(2025, 1, 15),
        ),
        ("总价[[total_in_figures|8000元]]，履约保证金为[[term.performance_bond|5%]]。", "performance_bond", 400),
    ],
)
def test_a_term_is_worked_out_from_other_values(markup, label, value):
    assert read(markup).value(label) == value


def test_a_currency_that_is_stated_apart_holds_for_the_total():
    assert read("币种：[[term.currency|欧元]]。\n合同总价：[[total_in_figures|250,000.00]]").total.currency == "EUR"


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
        "品名数量单价金额蝶阀505200.00260000.00止回阀1001385.00138500.00合计398500.00",
        "甲方购买蝶阀50台，单价5200元，计260000元；止回阀100台，单价1385元，计138500元。",
    ],
)
def test_the_model_reads_items_however_they_are_laid_out(table):
    assert figures(qiyao.extract_text(f"采购合同\n{HEAD}{table}\n")) == ROWS


@pytest.mark.parametrize(
    ("clause", "payments"),
    [
        ("定金为30%，签约后3日内支付，余款货到付清。", ["deposit signing 3 0.30", "balance delivery None 0.70"]),
        ("验收合格后30日内或货到现场6个月（以先到为准）付清货款。", ["balance acceptance 30 None"]),
        ("货到后月结60天。", ["balance delivery 60 None"]),
        ("租金按月支付，乙方于每月5日前支付当月租金。", ["periodic other None None"]),
        ("□货到付款 ☑签约后三日内全款支付", ["advance signing 3 1.00"]),
    ],
)
def test_the_model_reads_payments(clause, payments):
    contract = qiyao.extract_text(f"采购合同\n{HEAD}一、合同总价100000元。\n二、付款方式：{clause}\n")
    assert [f"{p.kind} {p.trigger} {p.days} {p.share}" for p in contract.payments] == payments


@pytest.mark.parametrize("which", ["先", "后"])
def test_a_payment_on_either_of_two_events_is_doubtful(which):
    clause = f"合同签订后7日内支付30%；验收合格后120日内或货到现场30日内（以{which}到为准）支付70%。"
    assert qiyao.extract_text(f"采购合同\n{HEAD}一、合同总价100000元。\n二、付款方式：{clause}\n").payments[1].doubtful


@pytest.mark.parametrize(
    ("words", "waiver"), [("双方互不再支付任何款项", True), ("尚欠的租金不予免除，仍应按原合同支付", None)]
)
def test_a_debt_that_a_termination_keeps_is_not_waived(words, waiver):
    text = f"合同解除协议\n{HEAD}双方于2026年1月20日签订《租赁合同》，现协商一致：\n"
    text += f"一、原合同于2026年9月30日解除。\n二、{words}。\n"
    assert qiyao.extract_text(text).value("waiver") is waiver


@pytest.mark.parametrize(
    ("text", "document_type"),
    [
        (f"营养补充剂采购合同\n{HEAD}甲方向乙方采购蛋白粉200罐。", "contract"),
        (f"变更协议\n{HEAD}双方于2024年3月5日签订了《采购合同》，现将合同总价变更为86000元。", "supplement"),
        ("报价单\n致：恒澜水务有限公司\n蝶阀每台5200元，报价有效期30天。", "quotation"),
    ],
)
def test_the_model_tells_what_a_document_is(text, document_type):
    assert qiyao.extract_text(text).document_type.value == document_type


def test_the_model_reads_a_third_party_and_doubts_its_account():
    guarantor = "丙方（保证人）：宜昌融信担保有限公司\n开户行：中国银行宜昌分行\n账号：571234098812\n"
    contract = qiyao.extract_text(f"采购合同\n{HEAD}{guarantor}丙方对甲方的付款义务承担连带保证责任。")
    third = contract.parties[2]
    assert (third.name.value, third.role, third.account_number.value) == (
        "宜昌融信担保有限公司",
        "guarantor",
        "571234098812",
    )
    assert third.account_number.doubtful
    assert not contract.party_b.account_number


LABELS = (
    "item.name item.quantity item.unit_price item.amount item.text pay.text pay.share pay.delay pay.amount pay.rest "
    "pay.day pay.date rate.amount rate.from rate.unit_price rate.quantity free.duration rise.share penalty.text "
    "penalty.share term.delivery_deadline term.duration term.performance_bond term.currency cites.date"
)
WORDS = "玉米 50 0 2400 元 万 . , 。 ; % 30% 余款 十日 个月 年 第二年 月底 半 万分之 × 2024年2月30日 \t \n"


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.sampled_from(LABELS.split()), st.lists(st.sampled_from(WORDS.split(" ")), min_size=1, max_size=3))
    )
)
def test_any_spans_give_records_that_point_inside_the_text(parts):
    markup = "".join(f"[[{label}|{''.join(words)}]]" for label, words in parts)
    contract = read(f"合同[[pay.text|付{markup}]]，[[penalty.text|罚{markup}]]")
    for record in contract.records:
        assert 0 <= record.start < record.end <= len(contract.text)


def test_a_row_with_net_and_gross_figures_gives_the_gross():
    row = "[[item.name|蝶阀]]\t[[item.quantity|50]]\t[[item.unit_price|200]]\t226\t[[item.amount|10000]]\t1300\t11300\n"
    assert figures(read(row)) == [("蝶阀", 50, 226, 11_300)]


def test_a_discount_is_no_item():
    rows = "[[item.name|布景]]\t[[item.amount|9000]]\n[[item.name|现场优惠]]\t-[[item.amount|500]]\n"
    assert figures(read(rows)) == [("布景", None, None, 9000)]


@pytest.mark.parametrize(
    ("second", "shares"), [("70%", ["0.30", "0.70", None]), ("20%", ["0.30", "0.20", "0.50", None])]
)
def test_shares_far_after_a_complete_schedule_are_not_this_contracts(second, shares):
    pay = "[[pay.text kind:instalment trigger:delivery|到货付[[pay.{}|{}]]]]。".format
    far = "其余事项从略。" * 50
    contract = read(pay("share", "30%") + pay("share", second) + far + pay("share", "50%") + pay("amount", "800元"))
    assert [payment.get("share") for payment in stated(contract.payments)] == shares


def test_a_first_payment_before_delivery_is_an_advance_and_a_late_deposit_is_one_still():
    contract = read(
        "[[pay.text kind:instalment trigger:delivery before:yes|发货前付[[pay.share|60%]]]]。"
        "[[pay.text kind:balance trigger:other|另交定金[[pay.amount|2000元]]]]。"
    )
    assert [payment.kind for payment in contract.payments] == ["advance", "deposit"]


@pytest.mark.parametrize(("words", "doubtful"), [("签约时已付定金", True), ("签约时应付定金", False)])
def test_a_payment_that_is_said_to_be_made_is_doubtful(words, doubtful):
    (payment,) = read(f"[[pay.text kind:deposit trigger:signing|{words}[[pay.amount|900元]]]]。").payments
    assert payment.doubtful == doubtful


@pytest.mark.parametrize(("document_type", "own"), [("acceptance_note", None), ("supplement", "HT-88")])
def test_the_number_that_a_note_cites_is_not_its_own(document_type, own):
    contract = read("合同编号：[[contract_number|[[cites.number|HT-88]]]]", document_type)
    assert contract.value("contract_number") == own
