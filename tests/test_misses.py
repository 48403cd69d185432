"""What the text states and the network did not read is shown. What was left blank is not."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import qiyao
from qiyao import Contract, Item, Span
from qiyao.contracts.checks.evidence import Places
from qiyao.contracts.misses import with_misses
from qiyao.document import Document


def misses(text, **read):
    contract = with_misses(Contract("", "ok", (), Document(text), **read))
    return [(miss.label, miss.text) for miss in contract.misses]


@pytest.mark.parametrize(
    ("text", "label", "words"),
    [
        ("签订日期：甲辰年孟春\n", "signing_date", "签订日期：甲辰年孟春"),
        ("簽 約 日 期 DATE: 17th Apr. 2025", "signing_date", "簽 約 日 期 DATE: 17th Apr. 2025"),
        ("合同编号：HT-17  签订地点：\n", "contract_number", "合同编号：HT-17"),
        ("合同编号：    签订地点：宜昌\n", "signing_place", "签订地点：宜昌"),
        ("合同名称\t\n合同金额\t39.85万元\n", "total_in_figures", "合同金额\t39.85万元"),
        ("三、质保期：验收后18个月。", "warranty_period", "质保期：验收后18个月"),
        ("乙方（盖章）：青禾家具厂\n", "party_b_name", "乙方（盖章）：青禾家具厂"),
        ("甲方：\t乙方：\n账号：\t账号：6222 0212 03\n", "party_b_account_number", "账号：6222 0212 03"),
        ("甲方：\n电话：6351234\n乙方：\n电话：\n", "party_a_phone", "电话：6351234"),
    ],
)
def test_a_key_with_something_after_it_is_a_miss(text, label, words):
    assert misses(text) == [(label, words)]


@pytest.mark.parametrize(
    "text",
    [
        *(f"签订日期：{blank}\n" for blank in ["", "____", "20  年  月  日", "2025年__月__日", "XXXX年XX月XX日", "/"]),
        *(f"签订地点：{blank}\n" for blank in ["无", "待定", "（请填写）", "见签署页", "同上", "【    】", "——"]),
        "签订日期：YYYY-MM-DD",
        "签订地点：____省____市（县）",
        "甲方：××股份有限公司",
        "乙方：________，以下简称乙方",
        "供方\t需方",
        "合同金额：人民币（大写）      元整（¥      ）",
        "交货时间：按需方通知",
        "甲方：（盖章）      乙方：（盖章）",
        "法定代表人：        委托代理人：王五",
        "合同编号\t签订日期\t签订地点\n",
        "原合同签订日期：2024年1月5日",
        "丙方：担保公司\n电话：6351234\n",
    ],
)
def test_a_blank_a_placeholder_or_another_fact_is_none(text):
    assert misses(text) == []


def test_only_the_rows_that_were_not_read_are_missed():
    rows = [
        "品名\t数量\t单价\t金额",
        "闸阀\t2\t100\t200",
        "蝶阀\t3\t50\t150",
        "球阀\t\t\t",
        "合计\t5\t\t350",
        "备注\t1\t2\t3",
    ]
    text = "\n".join(rows)
    assert misses(text) == [("items", rows[1]), ("items", rows[2])]
    first = Item(1, {}, text.index(rows[1]), text.index(rows[2]) - 1)
    assert misses(text, records=(first,)) == [("items", rows[2])]


def test_a_table_of_payments_is_told_from_a_list_of_references():
    assert misses("付款节点\t比例\t金额\n签约后\t30%\t3000") == [("payments", "签约后\t30%\t3000")]
    assert misses("用户\t合同编号\t合同金额\n某医院\tH-1\t86万元") == []


def test_a_share_or_a_sum_to_pay_is_missed_and_a_penalty_or_a_deposit_is_not():
    text = "签约后支付30%。尾款12,000元验收后结清。"
    text += "逾期付款的，每日支付1%的违约金。乙方支付押金500元。以转账支付。现汇不得低于七成。"
    found = misses(text, clauses=(Span("payment", text, 0, len(text), 1.0),))
    assert found == [("payments", "签约后支付30%"), ("payments", "尾款12,000元验收后结清")]


def test_an_instalment_needs_no_verb():
    text = "进场后拨8万元；试模合格后50%"
    found = misses(text, clauses=(Span("payment", text, 0, len(text), 1.0),))
    assert found == [("payments", "进场后拨8万元"), ("payments", "试模合格后50%")]


def test_a_clean_contract_is_not_nagged_and_one_that_lost_its_deal_is(plain):
    contract = qiyao.extract_text(plain)
    assert contract.to_json()["misses"] == []
    emptied = with_misses(replace(contract, records=()))
    assert len(emptied.missed("items")) == len(contract.items) > 0
    assert emptied.missed("payments")


_PIECES = ["签订日期：", "电话", "甲方：", "\t", "\n", "  ", "__", "品名\t数量\t单价\n", "阀\t1\t2", "５", "（", "𠀀"]
_RANGES = st.tuples(st.integers(0, 20), st.integers(1, 6)).map(lambda pair: (pair[0], sum(pair)))


@given(st.lists(st.sampled_from(_PIECES)).map("".join))
def test_a_miss_is_a_range_of_the_text(text):
    assert all(words.strip() and words in text for _, words in misses(text))


@given(st.lists(_RANGES), _RANGES)
def test_places_find_every_overlap(places, place):
    assert Places(places).overlap(place) == any(start < place[1] and place[0] < end for start, end in places)
