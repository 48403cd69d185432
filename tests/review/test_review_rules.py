"""Each rule on readings that are made by hand, so that no network is in the way."""

from dataclasses import replace
from datetime import date
from decimal import Decimal as D  # noqa: N817

import pytest

import qiyao
from qiyao import Contract, Duration, Field, Span
from qiyao.contracts.records import Attribute, Payment, Penalty
from qiyao.contracts.review.rules import Rules
from qiyao.contracts.review.rules_file import parse_rules
from qiyao.contracts.review.rules_template import default_rules_text
from qiyao.document import Document
from qiyao.schema.specs import SPECS

PARTIES = {
    "party_a_name": "合肥晟禾食品有限公司",
    "party_a_address": "安徽省合肥市蜀山区南京路8号",
    "party_b_name": "江苏铭泰机械有限公司",
    "party_b_address": "江苏省无锡市惠山区工业路6号",
}
HEAD = "甲方（买方）：{party_a_name}\n地址：{party_a_address}\n乙方（卖方）：{party_b_name}\n地址：{party_b_address}\n"
DEAL = {"buyer": "A", "kind": "sale", "total_in_figures": D(100_000)}


def reading(words="条款。", *records, score=0.99, **values):
    """The records, and the values that the text does not hold, all rest on the words."""
    head = HEAD.format(**PARTIES)
    text = head + words

    def field(spec, value):
        start = text.find(value) if isinstance(value, str) and len(value) > 1 else -1
        start, end = (start, start + len(value)) if start >= 0 else (len(head), len(text))
        return Field.of(spec, value, Span("", text[start:end], start, end, score), "model")

    fields = [field(SPECS[label], value) for label, value in (PARTIES | DEAL | values).items() if value is not None]
    made = [
        kind(id, {name: field(kind.parts[name], value) for name, value in parts.items()}, len(head), len(text))
        for id, (kind, parts) in enumerate(records)
    ]
    return Contract("", "ok", document=Document(text, tables=()), values=tuple(fields), records=tuple(made))


def pay(kind, trigger, share=None, **more):
    return Payment, {"kind": kind, "trigger": trigger, **({"share": D(share)} if share else {}), **more}


def fine(owed_by, share=None, **more):
    return Penalty, {"owed_by": owed_by, **({"share": D(share)} if share else {}), **more}


def sides_with(code, contract):
    return "".join(side for side in "AB" if any(f.code == code for f in qiyao.review(contract, side).findings))


@pytest.mark.parametrize(
    ("code", "records", "sides"),
    [
        ("prepayment", [pay("advance", "signing", "0.31")], "A"),
        ("prepayment", [pay("advance", "signing", "0.3"), pay("balance", "delivery", "0.7")], ""),
        ("prepayment", [pay("deposit", "signing", "0.2"), pay("instalment", "delivery", "0.2", before=True)], "A"),
        ("prepayment", [pay("advance", "date", amount=D(40_000))], "A"),
        ("prepayment", [pay("balance", "delivery", before=True)], "A"),
        ("prepayment", [pay("deposit", "signing", "0.1"), pay("balance", "delivery", before=True)], "A"),
        ("prepayment", [pay("balance", "signing", "1", days=60)], ""),
        ("prepayment", [pay("periodic", "date", before=True)], ""),
        ("slow-payment", [pay("balance", "acceptance", days=91)], "B"),
        ("slow-payment", [pay("balance", "invoice", days=90, months=3)], ""),
        ("slow-payment", [pay("balance", "invoice", days=70, working_days=True)], "B"),
        ("slow-payment", [pay("periodic", "delivery", days=120, from_month_end=True)], "B"),
        ("slow-payment", [pay("retention", "acceptance", days=365)], ""),
        ("penalty-high", [fine("B", "0.0011", per="day")], "B"),
        ("penalty-high", [fine("B", "0.001", per="day")], ""),
        ("penalty-high", [fine("either", "0.01", per="week")], "AB"),
        ("penalty-high", [fine("B", "0.005", per="week")], ""),
        ("penalty-high", [fine("A", amount=D(200), per="day")], "A"),
        ("penalty-high", [fine("A", "0.31", base="合同总价")], "A"),
        ("penalty-high", [fine("A", "2", base="月租金")], ""),
        ("penalty-high", [fine("A", amount=D(30_000))], ""),
        ("penalty-one-sided", [fine("B", "0.1"), fine("B", amount=D(500))], "B"),
        ("penalty-one-sided", [fine("B", "0.1"), fine("A", amount=D(500))], ""),
        ("penalty-one-sided", [fine("B", "0.1"), fine("either", "0.1")], ""),
        ("back-to-back", [(Attribute, {"kind": "back_to_back", "favours": "A"})], "B"),
        ("unilateral-change", [(Attribute, {"kind": "unilateral_change", "favours": "B"})], "A"),
        ("unilateral-change", [(Attribute, {"kind": "unilateral_change", "favours": "either"})], ""),
        ("liability-exclusion", [(Attribute, {"kind": "grave_exclusion", "favours": "A"})], "B"),
        ("liability-exclusion", [(Attribute, {"kind": "grave_exclusion", "favours": "either"})], "AB"),
        ("liability-exclusion", [(Attribute, {"kind": "liability_exclusion", "favours": "A"})], ""),
    ],
)
def test_a_record_is_a_finding_only_for_the_side_that_it_hurts(code, records, sides):
    assert sides_with(code, reading("条款。", *records, delivery_deadline=Duration(30, "day"))) == sides


@pytest.mark.parametrize(
    ("values", "sides"),
    [
        ({"warranty_period": Duration(11, "month")}, "A"),
        ({"warranty_period": Duration(90, "day"), "buyer": "B"}, "B"),
        ({"warranty_period": Duration(1, "year")}, ""),
        ({"warranty_period": Duration(3, "month"), "kind": "service"}, ""),
    ],
)
def test_a_short_warranty_concerns_the_buyer_of_goods(values, sides):
    assert sides_with("warranty-short", reading(**values)) == sides


@pytest.mark.parametrize(
    ("forum", "sides"),
    [
        ("乙方所在地人民法院", "A"),
        ("买方住所地法院", "B"),
        ("铭泰机械注册地法院", "A"),
        ("江苏省无锡市惠山区人民法院", "A"),
        ("合肥市中级人民法院", "B"),
        ("合同签订地人民法院", "A"),
        ("江苏省南京市鼓楼区人民法院", ""),
        ("被告所在地人民法院", ""),
        ("甲方或乙方所在地法院", ""),
        ("无锡仲裁委员会", ""),
    ],
)
def test_a_court_is_away_by_role_or_by_place(forum, sides):
    assert sides_with("forum-away", reading(f"争议由{forum}管辖。", forum=forum, signing_place="无锡")) == sides


@pytest.mark.parametrize(
    ("code", "words", "sides"),
    [
        ("back-to-back", "甲方按其客户回款的进度向乙方支付货款。", "B"),
        ("back-to-back", "商场向甲方结清租金后，甲方再支付货款。", "B"),
        ("back-to-back", "乙方向甲方支付差价后，双方办理结算。", ""),
        ("back-to-back", "甲方收到乙方的付款申请后支付货款。", ""),
        ("liability-exclusion", "甲方放弃就人员伤亡向乙方索赔的权利。", "A"),
        ("liability-exclusion", "造成人身损害的，乙方不得主张免责。", ""),
        ("back-to-back", "甲方不得以第三方未付款为由迟延付款。", ""),
        ("unilateral-change", "如遇成本上涨，卖方保留调价的权利。", "A"),
        ("unilateral-change", "价格以最新通知为准。", "A"),
        ("unilateral-change", "如遇原料上涨，按乙方届时报价执行。", "A"),
        ("unilateral-change", "运费标准按照甲方公布的最新版本执行。", "B"),
        ("unilateral-change", "总价十万元，交货时间以甲方通知为准。", ""),
        ("unilateral-change", "电价以供电局最新公告为准。", ""),
        ("warranty-short", "整机质保两年，易损件保修三个月。", "A"),
        ("warranty-short", "电池的质保期为180天。", "A"),
        ("warranty-short", "质保期满后30日内退还质保金。维修的，质保期顺延3个月。", ""),
        ("unilateral-change", "乙方可提出调价，经甲方同意后执行。", ""),
        ("liability-exclusion", "即使因乙方重大过失导致甲方损失，乙方亦免于赔偿。", "A"),
        ("liability-exclusion", "除人身伤害和故意外，乙方不承担间接损失。", ""),
        ("liability-exclusion", "因甲方故意造成的损坏，乙方不承担责任。", ""),
    ],
)
def test_a_clause_that_the_network_missed_is_raised_as_doubtful(code, words, sides):
    assert sides_with(code, reading(words)) == sides
    assert all(finding.doubtful for side in sides for finding in qiyao.review(reading(words), side).findings)


@pytest.mark.parametrize(
    ("words", "read", "sides"),
    [
        ("每7天按合同总价的0.5%", (D("0.005"), "week", None), ""),
        ("每逾期十日，按未付款的0.5%", (D("0.005"), "day", 10), ""),
        ("每两周按合同总价的3%", (D("0.03"), "week", 2), "A"),
        ("应按合同总价的两倍", (D(2), None, None), "A"),
    ],
)
def test_a_penalty_for_several_days_or_of_several_times_the_price(words, read, sides):
    parties = HEAD.format(**PARTIES)
    contract = qiyao.extract_text(f"采购合同\n{parties}第四条 违约责任\n甲方逾期付款的，{words}支付违约金。\n")
    assert [(penalty.share, penalty.per, penalty.every) for penalty in contract.penalties] == [read]
    assert sides_with("penalty-high", contract) == sides


def test_a_delay_in_months_is_a_slow_payment_too():
    assert sides_with("slow-payment", reading("条款。", pay("full", "acceptance", "1", months=3, days=10))) == "B"


def with_clause(contract, label, words):
    """The words are added as a clause from which nothing was read."""
    start, text = len(contract.text), contract.text + words
    return replace(contract, document=Document(text, tables=()), clauses=(Span(label, words, start, len(text), 0.99),))


@pytest.mark.parametrize(
    ("label", "words", "is_declared"),
    [
        ("payment", "开工前先行打款二十万。", True),
        ("payment", "其余的半年后结清。", True),
        ("payment", "以银行转账支付。", False),
        ("breach", "甲方中途退货的，补偿乙方货款的一半。", True),
        ("breach", "甲方解约的，双倍赔偿。", True),
        ("breach", "迟延的，每天加收万分之三十。", True),
        ("breach", "逾期超过30日的，可以解除合同。赔偿以5万元为限。", False),
        ("warranty", "电机为6个月。", True),
        ("warranty", "接到通知后2日内到场。", False),
    ],
)
def test_a_figure_of_a_clause_that_nothing_took_is_declared(label, words, is_declared):
    contract = reading("验收后付清。", pay("full", "acceptance", "1"), warranty_period=Duration(2, "year"))
    unjudged = qiyao.review(with_clause(contract, label, words), "甲方").unjudged
    assert [words[:-1] in reason for reason in unjudged] == [True] * is_declared


def test_a_doubt_about_who_pays_is_declared_to_either_side():
    contract = reading("签约付八成。", pay("advance", "signing", "0.8"), score=0.7)
    assert all("按甲方付款审查" in qiyao.review(contract, side).unjudged[0] for side in "AB")


@pytest.mark.parametrize(
    ("words", "signed", "sides"),
    [
        ("依据《中华人民共和国合同法》订立。", None, "AB"),
        ("依据物权法订立。", date(2021, 1, 1), "AB"),
        ("依据《担保法》订立。", date(2020, 12, 31), ""),
        ("依据《劳动合同法》和本合同法律适用条款。", None, ""),
        ("《合同法》已废止，适用《民法典》。", None, ""),
    ],
)
def test_a_repealed_law_counts_from_2021(words, signed, sides):
    assert sides_with("repealed-law", reading(words, signing_date=signed)) == sides


ARTICLES = "第一条 标的\n1.1 灌装机。\n1.2 备件。\n第二条 价款\n（1）定金。\n（2）余款。\n第三条、其他\n"


@pytest.mark.parametrize(
    ("words", "dangles"),
    [
        ("按本合同第九条处理", True),
        ("违反第二条、第4条的", True),
        ("见第1.3条", True),
        ("依据1.5条约定", True),
        ("按第二条第3款处理", True),
        ("按第2条第（2）项和第1.2款处理", False),
        ("按第三条第2款处理", False),
        ("按《民法典》第五百条、第九条处理", False),
        ("见附件一第9条及主合同第8条", False),
        ("用于第五条生产线", False),
    ],
)
def test_a_reference_dangles_only_if_it_is_to_the_drafts_own_clause(words, dangles):
    assert bool(sides_with("dangling-reference", reading(f"{ARTICLES}{words}。"))) == dangles


def test_a_supplement_cites_the_clauses_of_its_contract():
    assert not sides_with("dangling-reference", reading(f"{ARTICLES}按第九条处理。", kind="supplement"))


@pytest.mark.parametrize(
    ("name", "side"),
    [
        ("合肥晟禾食品 有限公司", "A"),
        ("铭泰机械", "B"),
        ("乙方", "B"),
        ("卖方", "B"),
        ("有限公司", None),
        ("合肥晟禾食品有限公司宜昌分公司", None),
        ("丙方", None),
        ("", None),
    ],
)
def test_our_side_is_the_one_party_that_fits(name, side):
    assert qiyao.review(reading(), name).our_side == side


def test_a_side_that_had_to_be_guessed_is_declared():
    for contract in reading(party_b_name="江苏铭泰"), reading(party_b_name=None):
        review = qiyao.review(contract, "江苏铭泰机械有限公司")
        assert review.our_side == "B" and "是按乙方审查的，但把握不大" in review.unjudged[0]


@pytest.mark.parametrize(
    ("words", "sides"),
    [
        ("一方迟延的，每日付1%。", "AB"),
        ("乙方迟交或甲方迟付，每日付对方1%。", "AB"),
        ("甲方支付每日1%。", "A"),
        ("迟付的，每日付1%。", "A"),
    ],
)
def test_the_words_settle_who_owes_a_doubtful_penalty(words, sides):
    contract = reading(words, fine("B", "0.01", per="day", cause="late_payment"), score=0.7)
    assert sides_with("penalty-high", contract) == sides


def test_without_our_side_it_says_so_and_applies_the_other_rules():
    review = qiyao.review(reading("依据《合同法》。", pay("advance", "signing", "1")), "别家公司")
    assert [finding.code for finding in review.findings] == ["repealed-law"]
    assert "认不出“别家公司”" in review.unjudged[0] and "江苏铭泰机械有限公司" in review.unjudged[0]


@pytest.mark.parametrize(
    ("contract", "reason"),
    [
        (reading(), "预付比例过高：没有读出付款安排"),
        (reading(), "质保期过短：没有读出质保期"),
        (reading("条款。", pay("advance", "signing", "1"), buyer=None), "拿不准哪一方是付款方"),
        (reading("条款。", pay("advance", "signing", amount=D(9)), total_in_figures=None), "算不出它占合同价款的比例"),
        (reading("甲方每日付违约金5%。"), "“甲方每日付违约金5%”没有读出"),
        (reading("由项目所在地法院管辖。", forum="项目所在地法院"), "看不出“项目所在地法院”"),
        (replace(reading(), status="partial", problems=("第 2 页没有读出",)), "第 2 页没有读出"),
        (reading(document_type="invoice"), "像是发票"),
        (Contract.failed("a.pdf", "文件已损坏"), "没有审查"),
    ],
)
def test_a_review_says_what_it_could_not_judge(contract, reason):
    assert any(reason in line for line in qiyao.review(contract, "甲方").unjudged)


def test_a_penalty_that_may_have_been_misread_is_declared():
    clause = "甲方逾期付款的，每日按总价的0.05%支付违约金，另按每日1%支付滞纳金。"
    review = qiyao.review(
        qiyao.extract_text(f"采购合同\n甲方：恒澜水务有限公司\n乙方：瓯力阀门有限公司\n一、{clause}\n"), "甲方"
    )
    assert "penalty-high" in [finding.code for finding in review.findings] or "甲方逾期付款" in "".join(review.unjudged)


def test_a_finding_quotes_suggests_and_says_when_its_values_are_doubtful():
    for score in 0.99, 0.7:
        [finding] = qiyao.review(reading("签约付八成", pay("advance", "signing", "0.8"), score=score), "晟禾").findings
        assert (finding.quote, finding.doubtful) == ("签约付八成", score < 0.9)
        assert finding.suggestion.startswith("甲方在乙方交付前支付的款项合计不超过合同总价的30%")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk"])
def test_a_company_sets_limits_severities_wording_and_required_clauses(tmp_path, encoding):
    rules = 'required_clauses = ["保密"]\n[prepayment]\nshare = "10%"\nseverity = "错误"\n'
    rules += 'suggestion = "{我方}至多付{share}{"\n[repealed-law]\nenabled = false\n'
    (path := tmp_path / "规则.toml").write_text(rules, encoding)
    findings = qiyao.review(reading("依据《合同法》。", pay("advance", "signing", "0.2")), "A", path).findings
    assert [(f.code, f.severity, f.suggestion) for f in findings] == [
        ("prepayment", "error", "甲方至多付10%{"),
        ("clause-required", "warning", ""),
    ]


def test_the_example_rules_are_valid(request):
    review = qiyao.review(reading(), "A", request.config.rootpath / "docs" / "审查规则.toml")
    assert [finding.code for finding in review.findings] == ["clause-required"] * 2


@pytest.mark.parametrize(
    ("rules", "complaint"),
    [
        ("# 规则\n\n[prepayment]\nshare = 30%", "第 4 行：写法不对"),
        ("[slow-payment]\ndays = 60\n[prepayment]\nshare = 0.3\n", "第 4 行：share 要写成"),
        ("\r\n[prepaymnt]\r\n", "第 2 行：没有 prepaymnt 这条规则，是不是 prepayment"),
        ("[slow-payment]\ndays = 60\n[warranty-short]\n\ndays = 60", "第 5 行：这条规则没有 days"),
        ('#\nrequired_clauses = [\n"保险",\n]', "第 2 行：required_clauses 要写成"),
        ('[blank]\nrequired_clauses = ["保密"]', "第 2 行：required_clauses 要写在文件开头"),
        ('[blank]\nenabled = "否"', "第 2 行：enabled"),
        ("[slow-payment]\ndays = true", "第 2 行：days"),
        ("[prepayment]\r\nshare = “20%”\r\n", "第 2 行：这里的 “ 是中文符号"),
        ('required_clauses = ["保密"，"验收"]\n', "第 1 行：这里的 ， 是中文符号"),
        ("\n【prepayment】\n", "第 2 行：这里的 【 是中文符号"),
        ("[账期过长]\ndays = 60\n", "第 1 行：“账期过长”这条规则要写作 .slow-payment."),
        ('[penalty-high]\ndaily_share = "万分之三"', '如 daily_share = "0.1%"'),
        ('[warranty-short]\nmonths = "一年"', "如 months = 12"),
        ("prepayment = 3", "第 1 行：请单写一行"),
        ("\n" * 600, "不能超过 500 行"),
    ],
)
def test_a_mistake_in_the_rules_is_named_with_its_line(tmp_path, rules, complaint):
    (path := tmp_path / "规则.toml").write_bytes(rules.encode())
    with pytest.raises(qiyao.QiyaoError, match=complaint):
        qiyao.review(reading(), "A", path)


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        (pay("instalment", "other", "0.5"), "看不出“条款。”是不是在交付之前"),
        (fine("B", "0.01"), "拿不准“条款。”是不是由对方承担"),
        ((Attribute, {"kind": "unilateral_change", "favours": "A"}), "拿不准“条款。”对哪一方有利"),
    ],
)
def test_what_is_harmless_only_on_a_guess_is_declared(record, reason):
    assert any(reason in line for line in qiyao.review(reading("条款。", record, score=0.55), "甲方").unjudged)


def test_a_supplement_needs_none_of_the_required_clauses(tmp_path):
    (rules := tmp_path / "规则.toml").write_text('required_clauses = ["保密"]', "utf-8")
    reviews = (qiyao.review(reading(document_type=kind), "甲方", rules) for kind in ("contract", "supplement"))
    assert [[finding.code for finding in review.findings] for review in reviews] == [["clause-required"], []]


@pytest.mark.parametrize(
    "record",
    [
        pay("advance", "signing"),
        pay("advance", "signing", "0.1"),
        pay("instalment", "other", "0.5"),
        fine("A"),
        fine("B", "0.5"),
        (Attribute, {"kind": "unilateral_change", "favours": "A"}),
    ],
)
def test_what_could_not_be_judged_has_its_place(record):
    review = qiyao.review(reading("条款。", record, score=0.55), "甲方")
    assert {review.text[slice(*span)] for question in review.open_questions for span in question.spans} == {"条款。"}


def test_a_guess_that_alone_makes_the_penalties_mutual_is_declared():
    words = "甲方逾期的，向乙方支付违约金。"
    for score, is_declared in (0.55, True), (0.99, False):
        contract = reading(words, fine("B", "0.1"), fine("A", "0.1"), score=score)
        assert ("违约金不对等：拿不准" in "".join(qiyao.review(contract, "乙方").unjudged)) == is_declared


def test_a_paper_without_parties_is_not_taken_for_a_clean_contract():
    notice = Contract("", "ok", document=Document("下周三下午在三楼开会。"))
    assert any("不是合同" in reason for reason in qiyao.review(notice, "甲方").unjudged)


def test_the_wording_for_a_penalty_paid_once_does_not_make_it_one_for_delay():
    findings = qiyao.review(reading("退货的，付五成。", fine("A", "0.5"), fine("B", "0.1")), "甲方").findings
    assert [finding.suggestion.split("；")[0] for finding in findings] == [
        "甲方承担的各项违约金合计不超过合同总价的30%"
    ]


def test_the_file_to_start_from_holds_the_defaults():
    assert parse_rules(default_rules_text()) == Rules()


def test_a_doubt_about_many_sentences_marks_all_and_quotes_a_few():
    contract = reading("".join(f"第{number}批迟交的，违约金为5%。" for number in range(200)))
    (question,) = [q for q in qiyao.review(contract, "A").open_questions if q.reason.startswith("违约金过高")]
    assert (len(question.spans), question.reason.count("“")) == (200, 10)
    assert question.reason.endswith("等 200 处没有读出")
