"""The first screen, due lines, payments made and the report."""

import re

from playwright.sync_api import expect

ADVANCE = "119,580.00"  # 30% of contract 1, overdue since 2025


def test_the_first_screen_says_what_needs_attention_and_leads_there(tab, server):
    flagged = server.api.get("contracts", params={"view": "flagged"}).json()["count"]
    tab.open("home")
    expect(tab.page.locator(".tile", has_text="有问题的合同").locator("strong")).to_have_text(str(flagged))
    expect(tab.line("工业阀门采购合同")).to_contain_text(ADVANCE)
    tab.page.locator(".tile", has_text="逾期的款项").click()
    expect(tab.page.get_by_role("tab", selected=True)).to_have_text("已逾期")
    expect(tab.line(ADVANCE)).to_contain_text("已过")
    expect(tab.line("工业阀门采购合同")).to_have_count(1)  # the balance has no date yet


def test_the_first_screen_offers_our_name_while_it_is_missing(tab, server):
    server.api.put("settings", json={"our_names": []})
    tab.open("home").page.get_by_role("button", name="我方是").click()
    expect(tab.main).not_to_contain_text("还没有填我方名称")
    assert len(server.api.get("settings").json()["our_names"]) == 1


def test_a_due_line_is_marked_paid_where_it_stands_and_that_can_be_undone(tab, server):
    tab.open("due").line(ADVANCE).get_by_role("button", name="记为已付").click()
    expect(tab.dialog).to_be_visible()
    tab.type("10万")
    tab.dialog.get_by_label("备注").click()
    tab.compose("dianhui", "电汇")
    server.correct(1, "signing_place", "武汉")  # no conflict
    tab.fail_once("**/payments")
    tab.press("Enter")
    expect(tab.dialog).to_contain_text("连不上")
    tab.press("Enter")
    expect(tab.line("已付一部分")).to_contain_text("19,580.00")
    assert [(made["amount"], made["note"]) for made in server.entry(1)["payments_made"]] == [("100000.00", "电汇")]

    tab.open("review/1?tab=payments").page.locator(".panel").get_by_role("button", name="删除").click()
    tab.click("删除")
    expect(tab.main).to_contain_text("还没有登记过")


def test_a_slip_in_a_payments_amount_or_year_is_pointed_out(tab):
    tab.open("due").line(ADVANCE).get_by_role("button", name="记为已付").click()
    expect(tab.dialog).to_contain_text("HL-CG-2025-0417")
    tab.type("1195800")
    tab.press("Tab")
    tab.type("2052-05-06")
    tab.press("Enter")
    expect(tab.dialog).to_contain_text("2052-05-06 还没有到")
    tab.dialog.get_by_label("付款日期").fill("2025-05-06")
    tab.press("Enter")
    expect(tab.page.get_by_role("alert")).to_contain_text("比合同金额多 797,200.00")
    expect(tab.open("review/1?tab=payments").page.locator(".padded")).to_contain_text("已付的比合同金额多 797,200.00")


def test_a_payment_that_a_colleague_has_just_entered_is_not_entered_twice(tab, new_tab, server):
    colleague = new_tab()
    for one in tab, colleague:
        one.open("due").line(ADVANCE).get_by_role("button", name="记为已付").click()
        expect(one.dialog).to_be_visible()
    colleague.press("Enter")
    expect(colleague.line(ADVANCE)).to_be_hidden()
    tab.press("Enter")
    expect(tab.dialog).to_contain_text(f"小林 刚登记了一笔 {ADVANCE}")
    assert len(server.entry(1)["payments_made"]) == 1


def test_old_dues_are_settled_after_a_preview_and_taken_back(tab):
    tab.open("due").click("结清旧款…")
    tab.dialog.get_by_label("结清到哪一天").fill("2025-12-31")
    expect(tab.dialog).to_contain_text("会结清 1 份合同的 1 期款项")
    tab.click("记为已付清")
    expect(tab.line(ADVANCE)).to_be_hidden()
    tab.click("撤销")
    expect(tab.line(ADVANCE)).to_be_visible()


def test_the_report_follows_its_day_and_outlasts_a_reload(tab):
    tab.open("report").page.get_by_label("截至").fill("2025-05-10")
    expect(tab.page).to_have_url(re.compile("as_of=2025-05-10"))
    tab.page.reload()
    expect(tab.line("温州瓯力").locator("td").nth(6)).to_have_text(ADVANCE)  # overdue by 1 to 30 days
    tab.click("资金计划", "tab")
    expect(tab.line("已逾期")).to_contain_text(f"-{ADVANCE}")
