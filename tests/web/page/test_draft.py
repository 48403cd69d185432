"""Reviewing a draft, and the rules that the ledger keeps for it."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

DRAFT = """设备采购合同
甲方（买方）：宜昌恒澜水务工程有限公司
乙方（卖方）：无锡铭泰包装机械有限公司
第一条 标的
乙方向甲方出售灌装机2台，合同总价为人民币500,000元（含税）。
第二条 付款方式
合同签订后3日内，甲方支付合同总价的100%。
第三条 其他约定
因设备造成的人身伤害，乙方概不负责。
""".encode()


def marked(tab, tone):
    return tab.page.evaluate("tone => [...CSS.highlights.get(tone)].join('')", tone)


def chosen(tab):
    return tab.page.locator(".opinion[aria-current]")


def test_a_draft_is_reviewed_with_the_keyboard_alone(tab, server):
    tab.page.context.grant_permissions(["clipboard-read"])
    with tab.page.expect_file_chooser() as chooser:
        expect(tab.open("draft").page.get_by_role("button", name="选择文件")).to_be_focused()
        tab.press("Enter")
    chooser.value.set_files({"name": "草稿.txt", "mimeType": "text/plain", "buffer": DRAFT})
    expect(tab.page.get_by_label("我方是")).to_have_value("A")
    expect(chosen(tab)).to_contain_text("错误免除人身伤害")
    expect(tab.page.locator(".opinions .notice")).to_contain_text("没有读出质保期")
    assert "概不负责" in marked(tab, "current") and "100%" in marked(tab, "doubtful")

    tab.press("ArrowDown", "c")
    expect(chosen(tab)).to_contain_text("预付比例过高")
    assert "100%" in marked(tab, "current")
    assert tab.page.evaluate("navigator.clipboard.readText()").startswith("甲方在乙方交付前支付的款项合计不超过")
    with tab.page.expect_download() as download:
        tab.press("d")
    assert download.value.suggested_filename == "审查意见.docx"
    assert "预付比例过高" in ZipFile(BytesIO(download.value.path().read_bytes())).read("word/document.xml").decode()

    tab.press("w", "ArrowDown", "Enter")
    expect(tab.main).not_to_contain_text("预付比例过高")
    assert "概不负责" not in marked(tab, "doubtful")
    tab.page.reload()
    expect(tab.main).to_contain_text("请重新选择“草稿.txt”")
    assert server.api.get("contracts").json()["count"] == 2


@pytest.mark.usefixtures("empty")
def test_a_dropped_draft_asks_for_our_side_and_outlasts_a_failing_request(tab, server):
    tab.open("draft").pick("选择文件", {"坏的.docx": b"PK\x03\x04"})
    expect(tab.page.get_by_role("alert")).to_contain_text("坏的.docx")
    tab.fail_once("**/review/shown")
    make = "text => { const data = new DataTransfer(); data.items.add(new File([text], '草稿.txt')); return data; }"
    tab.page.dispatch_event(".drop-zone", "drop", {"dataTransfer": tab.page.evaluate_handle(make, DRAFT.decode())})
    expect(tab.page.get_by_role("alert")).to_contain_text("连不上")
    tab.press("Enter")
    expect(tab.main).to_contain_text("我方是哪一方？")
    expect(tab.page.get_by_role("button", name="审查意见.html")).to_be_disabled()
    tab.press("ArrowDown", "Enter")
    expect(chosen(tab)).to_contain_text("免除人身伤害")
    with tab.page.expect_download() as download:
        tab.click("审查意见.html")
    assert "甲方（宜昌恒澜水务工程有限公司）" in download.value.path().read_text("utf-8")
    assert server.api.get("contracts").json()["count"] == 0


def test_a_contract_of_the_ledger_keeps_its_side_across_a_reload_and_in_a_second_tab(tab, new_tab, server):
    tab.open("draft").click("从台账里选")
    tab.compose("famen", "阀门")
    expect(tab.page.get_by_role("option", selected=True)).to_contain_text("工业阀门")
    tab.press("Enter")
    expect(chosen(tab)).to_contain_text("398,600.00")
    first = marked(tab, "current")
    tab.press("Enter")
    assert marked(tab, "current") not in ("", first)
    tab.press("w", "ArrowDown")
    tab.page.reload()
    for one in tab, new_tab().open(tab.page.url.partition("#")[2]):
        expect(one.page.get_by_label("我方是")).to_have_value("B")
    with tab.page.expect_download() as download:
        tab.click("审查意见.html")
    assert "乙方（温州" in download.value.path().read_text("utf-8")


def test_the_ledgers_rules_are_set_applied_and_removed(tab, server):
    tab.open("settings").pick("选择规则文件", {"规则.toml": b'[prepayment]\nshare = "20%"\nshares = 1\n'})
    expect(tab.page.get_by_role("alert")).to_contain_text("规则.toml 第 3 行")
    tab.pick("选择规则文件", {"规则.toml": b'[prepayment]\nshare = "20%"\n'})
    expect(tab.page.locator("pre")).to_contain_text('share = "20%"')
    tab.open("draft").pick("选择文件", {"草稿.txt": DRAFT})
    expect(tab.main).to_contain_text("超过 20%")

    finding = tab.open(f"review/{server.add('草稿.txt', DRAFT)}").page.locator(".row.finding", has_text="超过 20%")
    finding.locator(".name").click()
    tab.press("Delete")
    expect(finding).to_contain_text("已忽略")
    tab.page.reload()
    expect(finding).to_contain_text("已忽略")

    tab.open("settings").click("去掉规则")
    tab.click("去掉")
    expect(tab.main).to_contain_text("还没有规则")
    assert "liability-exclusion" not in [finding["code"] for finding in server.entry(3)["findings"]]


def test_the_rules_are_downloaded_edited_and_applied_to_the_draft_that_was_open(tab):
    tab.open("draft").pick("选择文件", {"草稿.txt": DRAFT})
    expect(tab.main).to_contain_text("超过 30%")
    tab.click("设置", "link")
    tab.click("就用默认的规则")
    expect(tab.page.locator("pre")).to_contain_text("days = 90")
    with tab.page.expect_download() as download:
        tab.click("下载来修改", "link")
    edited = download.value.path().read_bytes().replace(b'\nshare = "30%"', b'\nshare = "15%"')
    tab.pick("换一个规则文件", {"审查规则.toml": edited})
    expect(tab.page.locator("pre")).to_contain_text("15%")
    tab.page.go_back()
    expect(tab.main).to_contain_text("超过 15%")


def test_words_that_could_not_be_judged_are_marked_and_reached_by_the_keys(tab):
    forum = "第四条 争议解决\n协商不成的，向昆明市五华区人民法院起诉。\n"
    tab.open("draft").pick("选择文件", {"草稿.txt": DRAFT + forum.encode()})
    expect(chosen(tab)).to_be_focused()
    tab.press(*["ArrowDown"] * tab.page.locator(".opinion").count())
    expect(chosen(tab)).to_contain_text("没能判断请人工核对")
    assert "五华区人民法院" in marked(tab, "current")
