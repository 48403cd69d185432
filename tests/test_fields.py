"""From mentions to answers. The mentions are written out here, so that the network plays no part."""

from datetime import date
from decimal import Decimal

import pytest

from qiyao.contracts.cues import PartyNames
from qiyao.contracts.elements.mending import mended as mend
from qiyao.contracts.elements.outsiders import is_outsider, with_outsiders_settled
from qiyao.contracts.elements.owners import assign_parties
from qiyao.document import View
from qiyao.runtime import Prediction


def predict(text, label, part, odds_of_a=None):
    classes = {} if odds_of_a is None else {"A": odds_of_a, "B": 1 - odds_of_a, "AB": 0}
    return Prediction(label, text.rindex(part), text.rindex(part) + len(part), 0.99, classes)


def test_a_stated_date_beats_the_signatures_and_the_score_falls(understand):
    signed = understand(
        "签订日期：[[QTIME|2024年3月1日]]\n甲方：[[QTIME|2024年3月5日]] 乙方：[[QTIME|2024年3月5日]]"
    ).signing_date
    assert (signed.value, signed.doubtful) == (date(2024, 3, 1), True)


def test_of_signature_dates_the_latest_wins(understand):
    assert understand("[[QTIME|2024年3月9日]]\t[[QTIME|2024年3月12日]]").signing_date.value == date(2024, 3, 12)


def test_an_end_date_takes_the_start_dates_year(understand):
    assert understand("[[SHT|2023年3月1日]]至[[EHT|12月31日]]").end_date.value == date(2023, 12, 31)


def test_the_total_is_the_figure_that_the_words_confirm(understand):
    contract = understand("[[BMON|500元]]，[[BMON|500元]]，合计[[BMON|800元]]（[[LMON|捌佰元整]]）")
    assert contract.total.value == 800


def test_figures_and_words_that_differ_are_both_doubtful(understand):
    contract = understand("[[BMON|800元]]（[[LMON|玖佰元整]]）")
    assert [(total.value, total.doubtful) for total in contract.fields] == [(800, True), (900, True)]


@pytest.mark.parametrize(
    ("markup", "value", "currency"),
    [
        ("名称\t单价（元）\t总价（万元）\n机床\t865000\t86.50\n合计\t\t[[BMON|86.50]]", "865000.00", "CNY"),
        ("单位：万元\n名称\t总价\n合计\t[[BMON|86.50]]", "865000.00", "CNY"),
        ("合同金额（万元）：[[BMON|86.50]]", "865000.00", "CNY"),
        ("注册资本（万元）：500\n总价：[[BMON|86.50]]", "86.50", "CNY"),
        ("名称\t总价（万元）\n合计\t[[BMON|865000元]]", "865000.00", "CNY"),
        ("总价USD [[BMON|48,200]]", "48200.00", "USD"),
        ("品名\t金额（USD）\n合计\t[[BMON|48,200]]", "48200.00", "USD"),
        ("总价[[BMON|1732.08万元]]4.1付款", "17320800.00", "CNY"),
    ],
)
def test_a_total_takes_its_unit_and_currency_from_around_it(understand, markup, value, currency):
    total = understand(markup).total
    assert (total.value, total.currency) == (Decimal(value), currency)


def test_what_cannot_be_parsed_keeps_its_text(understand):
    signed = understand("[[QTIME|2023年2月30日]]").signing_date
    assert (signed.value, signed.text, signed.doubtful) == (None, "2023年2月30日", True)


@pytest.mark.parametrize(("account", "doubtful"), [("1922" * 5, False), ("1922" * 10, True), ("19225█0104003", True)])
def test_an_account_that_no_bank_would_give_is_doubtful(understand, account, doubtful):
    assert understand(f"账号：[[YBN|{account}]]").party_b.account_number.doubtful == doubtful


def test_two_accounts_for_one_party_are_doubtful(understand):
    number = understand("[[YBN|6222 0210 0001]] [[YBN|622202100001]] [[YBN|95588000021]]").party_b.account_number
    assert (number.value, number.doubtful) == ("622202100001", True)


@pytest.mark.parametrize(
    ("text", "label", "part", "mended"),
    [
        ("账号:6222021000012345\n", "party_account_number", "62220210000", "6222021000012345"),
        ("电话:1380000111112.争议", "party_phone", "13800001111", "13800001111"),
        ("总价398,500.00元", "total_in_figures", "500.00元", "398,500.00元"),
        ("大写叁拾玖万\n捌仟元整", "total_in_words", "拾玖万\n捌仟元整", "叁拾玖万\n捌仟元整"),
        ("大写 ⊗ 佰 ⊗ 拾贰万肆仟元", "total_in_words", "拾贰万肆仟元", "贰万肆仟元"),
        ("大写拾贰万肆仟元", "total_in_words", "拾贰万肆仟元", "拾贰万肆仟元"),
        ("大写壹佰拾贰万元", "total_in_words", "壹佰拾贰万元", "壹佰拾贰万元"),
        ("甲方:河北某某有限公司", "party_name", "河北", None),
        ("日期:20 年月日", "signing_date", "20 年月日", None),
        ("大写:佰拾万仟佰拾元", "total_in_words", "拾万仟佰拾元", None),
    ],
)
def test_a_cut_number_is_mended_and_a_blank_is_dropped(text, label, part, mended):
    assert [text[p.start : p.end] for p in mend([predict(text, label, part)], text)] == ([mended] if mended else [])


def test_a_repeated_key_stands_once_for_each_party():
    text = "账号:11110000\t账号:22220000"
    left, right = (
        predict(text, "party_account_number", "11110000", 0.95),
        predict(text, "party_account_number", "22220000", 0.6),
    )
    assert [p.label for p in assign_parties([left, right], text, PartyNames(text))] == [
        "party_a_account_number",
        "party_b_account_number",
    ]


@pytest.mark.parametrize(
    ("row", "label"),
    [("账号:11110000 账号:", "party_a_account_number"), ("账号: 账号:11110000", "party_b_account_number")],
)
def test_a_key_beside_its_blank_twin_tells_the_column_without_line_breaks(row, label):
    text = f"甲方(签章):恒澜公司 乙方(签章):瓯力公司电话:1 电话:2{row}邮编:3"
    (account,) = assign_parties([predict(text, "party_account_number", "11110000", 0.5)], text, PartyNames(text))
    assert account.label == label


def test_an_account_follows_its_holders_name():
    text = "乙方:瓯力公司。" + "货" * 50 + "户名:瓯力公司\n账号:22220000"
    name = Prediction("party_name", 3, 7, 0.99, {"A": 0.001, "B": 0.999, "AB": 0})
    account = [
        predict(text, "party_account_name", "瓯力公司", 0.8),
        predict(text, "party_account_number", "22220000", 0.8),
    ]
    assert {p.label[:7] for p in assign_parties([name, *account], text, PartyNames(text))} == {"party_b"}


def test_doubt_about_the_party_lowers_the_score():
    text = "账号:22220000"
    (account,) = assign_parties([predict(text, "party_account_number", "22220000", 0.55)], text, PartyNames(text))
    assert account.score == pytest.approx(0.99 * 0.55)


@pytest.mark.parametrize(
    ("text", "buyer", "supplier"),
    [
        ("甲方（供方）：瓯力阀门厂\n乙方（需方）：恒澜公司\n供方负责运输", "B", "A"),
        ("供方：瓯力阀门厂，以下简称甲方；\n需方：恒澜公司，以下简称乙方。供方负责运输", "B", "A"),
        ("供方：瓯力阀门厂\n需方：恒澜公司\n供方负责运输", "A", "B"),
        ("瓯力阀门厂（供方）  恒澜水务公司（需方）\n供方负责运输", "A", "B"),
        ("供方：瓯力阀门厂\n需方：恒澜公司\n乙方应向甲方付款", "A", "B"),
        ("甲方：瓯力阀门厂\n乙方：恒澜公司\n乙方应于十日内向甲方支付货款。\n供方：", "B", "A"),
    ],
)
def test_roles_follow_the_contracts_own_words(text, buyer, supplier):
    seen = View(text).text
    party_names = PartyNames(seen)
    assert party_names.buyer == buyer
    assert {m.party for m in party_names.mentions if seen[m.start : m.end] in ("供方", "瓯力阀门厂")} == {supplier}


@pytest.mark.parametrize(
    ("text", "is_sure"),
    [
        ("甲方:恒澜公司\t乙方:瓯力公司\n账号:\t账号:22220000", True),
        ("甲方:恒澜公司\n账号:22220000\n乙方:瓯力公司", False),
        ("船东付款。船厂的账号:22220000", False),
        ("委托方:恒澜公司\n受托方应向委托方支付货款。\n受托方:瓯力公司\n账号:22220000", False),
    ],
)
def test_an_account_is_doubtful_unless_rules_confirm_its_party(text, is_sure):
    (account,) = assign_parties([predict(text, "party_account_number", "22220000", 0.001)], text, PartyNames(text))
    assert (account.label, account.score > 0.9) == ("party_b_account_number", is_sure)


def test_a_holders_name_in_a_column_does_not_end_the_columns():
    text = "供方:青禾花木场\t需方:晋绿园林公司\n户名:姚长顺\t户名:晋绿园林公司\n账号:11110000\t账号:22220000"
    accounts = [predict(text, "party_account_number", number, 0.6) for number in ("11110000", "22220000")]
    assert [p.label[:7] for p in assign_parties(accounts, text, PartyNames(text))] == ["party_b", "party_a"]


@pytest.mark.parametrize(
    ("words", "value"),
    [("叁万伍仟捌伯元整", 35800), ("叁方伍仟捌佰元整", 35800), ("叁万伍什玖佰元整", None), ("叁方伍什捌佰元整", None)],
)
def test_the_figures_settle_one_slip_in_the_words(understand, words, value):
    contract = understand(f"总价[[LMON|{words}]]（¥[[BMON|35800元]]）")
    assert contract.total_in_words.value == value
    assert contract.total_in_figures.doubtful == (value is None)


@pytest.mark.parametrize(
    ("written", "value"), [("7300.-", 7300), ("7,300.—元", 7300), ("78.400,50", Decimal("78400.5"))]
)
def test_a_total_may_close_with_a_dash_or_be_continental(understand, written, value):
    assert understand(f"合计：[[BMON|{written}]]").total.value == value


@pytest.mark.parametrize(("written", "number"), [("HT-2031-07 HT-2031-07", "HT-2031-07"), ("2020-2020", "2020-2020")])
def test_a_number_that_is_printed_twice_is_read_once(written, number):
    (span,) = mend([predict(written, "contract_number", written)], written)
    assert written[span.start : span.end] == number


@pytest.mark.parametrize(("lead", "side"), [("开户行及账号:", "b"), ("开票资料 账号:", "a")])
def test_a_doubtful_account_in_no_block_is_the_payees_unless_it_is_for_invoices(lead, side):
    text = f"甲方应向乙方支付货款。{lead}22220000"
    (account,) = assign_parties([predict(text, "party_account_number", "22220000", 0.6)], text, PartyNames(text))
    assert (account.label, account.score < 0.9) == (f"party_{side}_account_number", True)


@pytest.mark.parametrize(
    ("text", "part", "name"),
    [
        ("青禾商行(个体户)", "青禾商行(个体户", "青禾商行(个体户)"),
        ("青禾学院(后勤处代章)", "青禾学院(后勤处", "青禾学院"),
    ],
)
def test_a_name_never_stops_inside_a_bracket(text, part, name):
    (span,) = mend([predict(text, "party_name", part)], text)
    assert text[span.start : span.end] == name


@pytest.mark.parametrize(
    ("names", "odds_of_last", "outsiders"),
    [("甲乙丙丙", 0.9, "丙丙"), ("甲乙丙甲乙丙", 0.1, "丙丙"), ("甲乙丙甲乙", 0.1, ""), ("甲乙甲乙", 0.6, "乙")],
)
def test_a_third_name_is_a_further_party_wherever_it_stands(names, odds_of_last, outsiders):
    odds = [0.0] * (len(names) - 1) + [odds_of_last]
    mentions = [Prediction("party_name", at, at + 1, 0.99, {"A": 1 - c, "C": c}) for at, c in enumerate(odds)]
    assert "".join(names[m.start] for m in with_outsiders_settled(mentions, names) if is_outsider(m)) == outsiders
