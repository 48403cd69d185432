"""Each check, with a contract that must fire it and one that must not."""

from dataclasses import replace

import pytest

import qiyao
from qiyao.contracts.checks import CHECK_NAMES, with_findings
from qiyao.contracts.checks.parties import with_others_accounts_doubted
from qiyao.document import Erasure

TABLE = "名称\t数量\t单价\t金额\n蝶阀\t50\t200\t{}\n止回阀\t10\t300\t3000\n合同总价[[BMON|{}元]]"
TAXED = "总价[[BMON|{}元]]，税率[[TAX|13%]]，不含税金额10000元，税额{}元"
NAMES = "甲方：[[JNAME|恒澜水务有限公司]]\n乙方：[[YNAME|瓯力阀门有限公司]]\n"
CHECKS = [
    ("amount-mismatch", "[[BMON|107000.50元]]（[[LMON|{}]]）", ["壹拾万柒仟元零伍分"], ["壹拾万零柒仟元伍角"]),
    ("amount-mismatch", "预付款{}元（大写：叁万元整）", ["3000"], ["30000"]),
    ("amount-mismatch", "大写{}贰万肆仟元 小写24000.00", ["叁拾"], ["⊗佰⊗拾"]),
    ("item-arithmetic", TABLE, [11000, 14000], [10000, 13000]),
    ("item-arithmetic", TABLE, [10000, 14000], [10000, 13000]),
    ("item-arithmetic", TABLE + "{}", [10000, 12500, ""], [10000, 12500, "（优惠后）"]),
    ("tax-arithmetic", TAXED, [11400, 1300], [11300, 1300]),
    ("tax-arithmetic", TAXED, [11600, 1600], [11300, 1300]),
    ("tax-rate", "[[QTIME|{}年6月1日]] 税率[[TAX|16%]]", [2019], [2018]),
    ("tax-rate", "[[QTIME|2024年6月1日]] 税率[[TAX|{}%]]", [12], [5]),
    ("payment-sum", "[[支付|签约后付30%，到货后{}60%，验收后付{}%。]]", ["付", 20], ["付至", 40]),
    ("deposit-cap", "总价[[BMON|1000元]]。[[支付|签约时付{}300元，余款到货付清。]]", ["定金"], ["订金"]),
    ("deposit-cap", "[[支付|签约时付定金{}%，余款到货付清。]]", [21], [20]),
    ("arbitration-or-court", "[[争议解决|可申请仲裁{}向人民法院起诉。]]", ["或"], ["，未达成仲裁协议的也可"]),
    ("arbitration-or-court", "[[争议解决|按第{}种方式解决：（1）申请仲裁；（2）向法院起诉。]]", ["____"], ["2"]),
    ("account-holder", NAMES + "户名：[[YBA|{}]]", ["潘建瓯"], ["瓯力阀门有限公司"]),
    ("party-mismatch", NAMES + "乙方（盖章）：[[YNAME|{}]]", ["欧力阀门有限公司"], ["瓯力阀门 有限公司"]),
    ("tax-id", "[[JID|91110000600037341{}]]", ["K"], ["L"]),
    ("date-order", "[[SHT|2024年3月1日]]至[[EHT|{}]]", ["2024年2月29日"], ["2024年3月"]),
    ("date-order", "[[QTIME|{}年2月29日]]", [2023], [2024]),
    ("copies", "一式[[AFEN|{}]]份，双方各[[JFEN,YFEN|两]]份", ["三"], ["五"]),
    ("blank", "合同总价：{}元", ["______"], ["[[BMON|500]]"]),
    ("blank", "乙方：{}\n", [""], ["[[YNAME|瓯力公司]]"]),
    ("more-parties", NAMES + "{}：宜昌担保有限公司", ["丙方"], ["见证"]),
    ("clause-not-found", "[[NAME|{}]]\n" + NAMES + "交货地点在宜昌。", ["采购合同"], ["补充协议"]),
]


@pytest.mark.parametrize(("code", "markup", "faulty", "sound"), CHECKS)
def test_a_check_fires_on_the_fault_alone(understand, code, markup, faulty, sound):
    def found(values):
        return [finding for finding in understand(markup.format(*values)).findings if finding.code == code]

    assert found(faulty) and code in CHECK_NAMES
    assert not found(sound)


@pytest.mark.parametrize(
    ("words", "fires"),
    [
        ("提交宜昌仲裁委员会仲裁，当事人也可依法向人民法院申请撤销仲裁裁决", False),
        ("提交仲裁，也可以请求人民法院确认仲裁协议的效力", False),
        ("申请仲裁，财产保全也可以向人民法院提出", False),
        ("申请仲裁，或在仲裁前向法院申请临时禁令", False),
        ("申请仲裁，裁决被撤销的可重新申请仲裁或向法院起诉", False),
        ("上述地址用于接收法院或仲裁机构的文书", False),
        ("16.3 仲裁或诉讼", False),
        ("除正在进行仲裁或诉讼的部分外，其余条款继续履行", False),
        ("执行本合同发生争议的，可申请仲裁或向法院起诉，并可申请财产保全", True),
        ("履行过程中发生争议，可向法院起诉，也可提交宜昌仲裁委员会仲裁", True),
        ("协商不成的，通过仲裁或诉讼解决", True),
    ],
)
def test_a_court_counts_only_as_a_second_way_to_bring_the_dispute(understand, words, fires):
    assert any(f.code == "arbitration-or-court" for f in understand(f"[[争议解决|{words}。]]").findings) == fires


OTHER = "[[YNAME|三峡物流有限公司]]"


@pytest.mark.parametrize(
    ("markup", "fires"),
    [
        (NAMES + f"地址：东山大道1号（{OTHER}院内）", False),
        (NAMES + f"乙方地址：东山大道1号\n（{OTHER}）", False),
        (NAMES + f"债务人：{OTHER}", False),
        (NAMES + f"债务人\n单位名称：{OTHER}", False),
        (f"债务人：{OTHER}\n" + NAMES, False),
        (NAMES + f"鉴于{OTHER}（以下简称债务人）向甲方借款", False),
        (NAMES + f"乙方愿为{OTHER}提供保证", False),
        (NAMES + f"收货单位\t{OTHER}", False),
        (NAMES + f"乙方\n单位名称（章）：{OTHER}", True),
        (NAMES + f"（以下无正文）\n{OTHER}（盖章）", True),
        (NAMES + f"甲方（盖章）\t乙方（盖章）\n恒澜水务有限公司\t{OTHER}", True),
        (f"[[JNAME|恒澜水务有限公司]]（甲方）与[[YNAME|瓯力阀门有限公司]]（以下简称乙方）约定\n乙方：{OTHER}", True),
        (f"债权人：[[JNAME|恒澜水务有限公司]]\n保证人：[[YNAME|瓯力阀门有限公司]]\n保证人（盖章）：{OTHER}", True),
    ],
)
def test_a_name_differs_only_from_one_that_is_given_as_the_same_party(understand, markup, fires):
    assert any(finding.code == "party-mismatch" for finding in understand(markup).findings) == fires


def test_a_check_is_silent_on_what_the_network_doubts(understand):
    assert not understand(NAMES + "户名：[[YBA|潘建瓯]]", score=0.5).findings


@pytest.mark.parametrize(
    ("erasure", "codes"),
    [
        (Erasure("covered", "543827916083", 3), ["covered-value"]),
        (Erasure("covered", "7", 6), ["covered-value"]),
        (Erasure("struck", "壹万元整", 0), ["struck-value"]),
        (Erasure("struck", "第3条", 30), []),
    ],
)
def test_erased_figures_are_flagged(understand, erasure, codes):
    contract = understand("账号：[[YBN|891270256704]]\n本合同自双方签字盖章之日起生效，未尽事宜另行协商。")
    erased = with_findings(replace(contract, document=replace(contract.document, erasures=(erasure,))))
    assert [finding.code for finding in erased.findings] == codes


def test_an_old_tax_rate_is_not_held_against_a_later_law(understand):
    provisions = [
        understand(f"[[QTIME|{year}年6月1日]] 税率[[TAX|12%]]").findings[0].provision for year in (2018, 2026)
    ]
    assert [provision[:4] for provision in provisions] == ["增值税暂", "增值税法"]


def test_only_the_file_with_revisions_is_flagged(cases):
    assert not qiyao.extract(cases / "word-plain.docx").findings
    assert [finding.code for finding in qiyao.extract(cases / "word-tracked-changes.docx").findings] == [
        "tracked-changes"
    ]


@pytest.mark.parametrize(
    ("markup", "is_others"),
    [
        ("货款转入乙方女儿潘小瓯的银行卡，卡号[[YBN|6222000011112222]]。", True),
        ("账号：[[YBN|6222000011112222]]（系乙方出纳个人账户）", True),
        ("户名：[[YBA|潘建瓯]] 账号：[[YBN|6222000011112222]]", True),
        ("账号：[[YBN|6222000011112222]]，货款不得汇入业务员个人账户。", False),
        ("法定代表人：潘建瓯\n账号：[[YBN|6222000011112222]]", False),
    ],
)
def test_somebody_elses_account_is_reported_and_doubted(understand, markup, is_others):
    contract = with_others_accounts_doubted(understand(NAMES + markup))
    assert ("account-holder" in [finding.code for finding in contract.findings]) == is_others
    assert contract.party_b.account_number.doubtful == is_others
