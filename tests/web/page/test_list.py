"""The list of contracts."""

import re

import openpyxl
from playwright.sync_api import expect


def test_a_search_lives_in_the_address_and_waits_for_the_input_method(tab):
    searched = []
    tab.page.on("request", lambda request: "words=" in request.url and searched.append(request.url))
    tab.open("ledger").page.get_by_role("searchbox").click()
    tab.compose("cangku", "仓库")
    expect(tab.main).to_contain_text("共 1 份")
    assert not any("cangku" in address for address in searched)
    tab.page.reload()
    expect(tab.page.get_by_role("searchbox")).to_have_value("仓库")
    tab.click("应付", "tab")
    expect(tab.main).to_contain_text("没有符合条件的合同")
    tab.page.go_back()
    expect(tab.line("仓库租赁合同")).to_be_visible()


def test_deleting_the_last_row_of_the_last_page_shows_the_page_before(tab, server):
    for number in range(49):
        server.add(f"{number}.txt", f"备忘 {number}")
    tab.open("ledger").click("下一页")
    expect(tab.page).to_have_url(re.compile("page=2"))
    tab.click("工业阀门采购合同", "link")
    tab.page.get_by_text("更多").click()
    tab.click("删除这份合同…")
    tab.click("删除")
    expect(tab.main).to_contain_text("共 50 份")
    expect(tab.page.locator("tbody tr")).to_have_count(50)


def test_a_list_that_failed_to_load_can_be_tried_again_and_exported(tab, tmp_path):
    tab.fail_once("**/api/contracts?*")
    expect(tab.open("ledger").main).to_contain_text("连不上")
    tab.click("重试")
    expect(tab.main).to_contain_text("共 2 份")
    tab.fail_once("**/export/xlsx")
    tab.click("导出 Excel", "link")
    expect(tab.page.get_by_role("alert")).to_contain_text("连不上")
    with tab.page.expect_download() as download:
        tab.click("导出 Excel", "link")
    assert download.value.suggested_filename == "合同台账.xlsx"
    download.value.save_as(tmp_path / "a.xlsx")
    assert openpyxl.load_workbook(tmp_path / "a.xlsx")["合同台账"].max_row == 3


def test_an_own_column_is_shown_and_filtered_and_the_address_keeps_the_filter(tab, new_tab, server):
    server.correct(2, "column:经办人", "老王")
    tab.open("ledger").page.get_by_text("显示的列").click()
    tab.click("经办人", "checkbox")
    expect(tab.line("仓库租赁合同")).to_contain_text("老王")
    tab.click("筛选")
    tab.dialog.get_by_label("对方").fill("没有这家")
    tab.dialog.get_by_label("经办人").press_sequentially("老王")
    tab.press("Enter")
    expect(tab.dialog).to_contain_text("台账里没有名为")
    tab.dialog.get_by_label("对方").fill("")
    tab.press("Enter")
    expect(tab.main).to_contain_text("共 1 份")
    colleague = new_tab().open(tab.page.url.partition("#")[2])
    expect(colleague.main).to_contain_text("共 1 份")
    colleague.click("去掉条件：经办人")
    expect(colleague.main).to_contain_text("共 2 份")


def test_a_filter_takes_amounts_and_currencies_as_a_clerk_writes_them(tab):
    tab.open("ledger").click("筛选")
    tab.dialog.get_by_label("币种").press_sequentially("人民币")
    tab.dialog.get_by_label("金额不低于").press_sequentially("39.86万")
    tab.dialog.get_by_label("金额不高于").press_sequentially("很多")
    tab.press("Enter")
    expect(tab.dialog).to_contain_text("“很多”读不成金额")
    tab.dialog.get_by_label("金额不高于").fill("398,600")
    tab.press("Enter")
    expect(tab.main).to_contain_text("共 1 份")
    expect(tab.line("工业阀门采购合同")).to_be_visible()
