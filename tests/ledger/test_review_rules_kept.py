"""The rules file that a ledger keeps."""

import pytest

from qiyao import QiyaoError

US = "合肥晟禾食品有限公司"
DRAFT = f"""设备采购合同
甲方（买方）：{US}
乙方（卖方）：无锡铭泰包装机械有限公司
第一条 标的
乙方向甲方出售灌装机2台，合同总价为人民币500,000元（含税）。
第二条 付款方式
合同签订后3日内，甲方支付合同总价的30%，验收合格后10日内支付70%。
"""
RULES = '[prepayment]\nshare = "20%"\nsuggestion = "{我方}至多预付{share}。"\n'


def prepayment(clerk):
    return [finding for finding in clerk.entry(1).findings if finding.code == "prepayment"]


def test_what_is_added_is_reviewed_and_a_dismissal_lasts(clerk):
    clerk.ledger.configure(our_names=[US], review_rules=RULES)
    clerk.add(DRAFT)
    [finding], listed = prepayment(clerk), clerk.ledger.search().contracts[0].findings
    assert "超过 20%" in finding.message and finding.message.endswith("建议：甲方至多预付20%。")
    assert "没能判断——质保期过短：没有读出质保期" in [finding.message for finding in clerk.entry(1).findings]
    assert "prepayment" in [finding.code for finding in clerk.ledger.review(1).findings]

    clerk.decide(1, finding.key, action="dismiss")
    clerk.decide(1, "title", "灌装机合同")
    clerk.reread("second")
    clerk.ledger.set_rules(None)
    clerk.ledger.configure(review_rules=RULES.replace("至多", "最多"))
    assert [finding.status for finding in prepayment(clerk)] == ["dismissed"]
    assert clerk.ledger.search().contracts[0].findings == listed - 1
    assert not {"prepayment", "unjudged"} & {finding.code for finding in clerk.ledger.review(1).findings}


def test_the_findings_follow_the_rules_and_our_name(clerk):
    clerk.add(DRAFT)
    checked = clerk.codes(1)
    clerk.ledger.configure(review_rules=RULES + "[clause-not-found]\nenabled = false\n")
    assert "clause-not-found" in checked and "clause-not-found" not in clerk.codes(1)
    assert not prepayment(clerk) and any("认不出我方" in finding.message for finding in clerk.entry(1).findings)
    clerk.ledger.configure(our_names=[US])
    assert prepayment(clerk)
    clerk.ledger.set_rules(None)
    assert clerk.codes(1) == checked


def test_a_mistake_leaves_the_rules_as_they_were(clerk):
    clerk.ledger.configure(review_rules=RULES)
    with pytest.raises(QiyaoError, match="第 2 行"):
        clerk.ledger.configure(review_rules="[prepayment]\nshare = 20\n")
    assert clerk.ledger.settings.review_rules == RULES


def test_the_command_sets_shows_and_removes_them(command, tmp_path):
    def rules(*arguments):
        return command("rules", *arguments, "--ledger", tmp_path / "a.qiyao")

    (file := tmp_path / "规则.toml").write_text(RULES + "shares = 1\n", "utf-8")
    refused = rules(file)
    assert (refused.returncode, "第 4 行" in refused.stderr, (tmp_path / "a.qiyao").exists()) == (2, True, False)
    file.write_text(RULES, "utf-8")
    assert (rules(file).returncode, rules().stdout) == (0, RULES)
    assert (rules("--remove").returncode, rules().stdout) == (0, "")
