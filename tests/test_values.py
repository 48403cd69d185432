from datetime import date
from decimal import Decimal
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qiyao.training.contracts.spelling import DATE_STYLES, spell_date, spell_in_figures, spell_in_words
from qiyao.values import YearMonth, currency_near, find_money, parse_amount, parse_count, parse_date, parse_rate
from qiyao.values.numerals import spell_count


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("捌仟肆佰伍拾贰圆陆角玖分", "8452.69"),
        ("叁拾万零陆仟柒佰元整", "306700.00"),
        ("参万伍仟 肆佰元正", "35400.00"),
        ("56元3角2分", "56.32"),
        ("1732.08万元", "17320800.00"),
        ("USD 48,200", "48200.00"),
        ("壹拾万柒仟元零伍角", "107000.50"),
        ("壹拾万零柒仟元伍角", "107000.50"),
        ("拾万元整", "100000.00"),
        ("壹亿零伍佰万元", "105000000.00"),
        ("參拾玖萬捌仟伍佰圓整", "398500.00"),
        ("贰 万 陆 仟 壹 佰 陆 拾 零 元 零 角", "26160.00"),
        ("贰万零仟叁佰零拾零元 角 分", "20300.00"),
        ("叁万贰仟美元整", "32000.00"),
        ("十二点五万元", "125000.00"),
        ("３９８，５００．００元", "398500.00"),
        ("398,\n500.00 元", "398500.00"),
        ("1.2亿元", "120000000.00"),
    ],
)
def test_amounts(text, value):
    assert str(parse_amount(text)) == value


@pytest.mark.parametrize(
    "text", ["", "元整", "1.234,5", "12,34", "一万五", "三百五元", "壹佰壹仟元", "面议", "1.2.3", "万元"]
)
def test_an_unclear_amount_is_not_guessed(text):
    assert parse_amount(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "20230915",
        "2023 09 15",
        "2023.9.15",
        "2023/09/15",
        "二○二三年九月十五日",
        "贰零贰叁年玖月壹拾伍日",
        "2023_年__9__月__15__日",
        "２０２３年９月１５号",
        "【2023】年【9】月【15】日",
        "民國112年9月15日",
        "September 15, 2023",
        "15 Sep 2023",
        "15/09/2023",
        "2023年9月15日11时40分",
    ],
)
def test_dates(text):
    assert parse_date(text) == date(2023, 9, 15)


@pytest.mark.parametrize("text", ["2023年2月30日", "03/04/2024", "年 月 日", "12月31日", "23年9月15日", "2023年13月"])
def test_an_unclear_date_is_not_guessed(text):
    assert parse_date(text) is None


def test_a_date_may_lack_its_day_or_take_its_year_from_the_start():
    assert parse_date("2025年4月") == YearMonth(2025, 4)
    assert parse_date("12月31日", after=date(2023, 3, 1)) == date(2023, 12, 31)
    assert parse_date("2月28日", after=date(2023, 3, 1)) == date(2024, 2, 28)


@pytest.mark.parametrize(
    ("text", "rate"),
    [("13%", "0.13"), ("１３ ％", "0.13"), ("百分之六", "0.06"), ("10%", "0.1"), ("1.5%", "0.015"), ("0%", "0")],
)
def test_rates(text, rate):
    assert str(parse_rate(text)) == rate


def test_counts():
    assert [parse_count(text) for text in ("肆", "两", "十二", "6", "两（2）", "两（3）", "若干")] == [
        4,
        2,
        12,
        6,
        2,
        None,
        None,
    ]


def test_currencies():
    assert currency_near("总价USD ", "48,200", "。") == "USD"
    assert currency_near("合计", "48,200", "欧元") == "EUR"
    assert currency_near("HK$", "500", "") == "HKD"
    assert currency_near("折合100美元,人民币", "700元", "") == "CNY"
    assert currency_near("合计", "700元", "") is None


def test_money_is_told_from_other_numbers():
    text = "2025年 50台 单价5,200.00 共26万元(贰拾陆万元整)\t260000\t电话13800001111"
    assert [text[m.start : m.end] for m in find_money(text)] == ["5,200.00", "26万", "贰拾陆万元整", "260000"]


@given(st.integers(100, 10**13), st.integers())
def test_any_amount_reads_back(cents, seed):
    amount = Decimal(cents) / 100
    assert parse_amount(spell_in_words(amount, Random(seed))) == amount
    assert parse_amount(spell_in_figures(amount, "1万元", Random(seed))) == amount
    assert parse_count(spell_count(cents)) == cents


@given(st.dates(date(1950, 1, 1), date(2099, 1, 1)), st.sampled_from(DATE_STYLES))
def test_any_date_reads_back(day, style):
    assert parse_date(spell_date(day, style)) == day


@given(st.text("0159.,-/ %年月日元角分万亿拾佰点零壹两()×$O²", max_size=14))
def test_parsers_answer_any_text(text):
    assert isinstance(parse_amount(text), Decimal | None)
    assert isinstance(parse_rate(text), Decimal | None)
    assert isinstance(parse_count(text), int | None)
    assert isinstance(parse_date(text), date | YearMonth | None)
