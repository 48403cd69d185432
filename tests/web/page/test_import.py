"""Importing a table."""

from playwright.sync_api import expect

TABLE = "单号,往来户,总数\nHL-CG-2025-0417,温州瓯力阀门制造有限公司,400000\nCC-1,合肥远驰叉车有限公司,86000\n"


def test_a_table_with_its_own_headers_is_previewed_and_then_imported(tab, server):
    tab.open("import").pick("选择表格", {"去年.csv": TABLE.encode()})
    tab.page.get_by_label("对方", exact=True).and_(tab.page.locator("input")).click()
    tab.compose("wanglaihu", "往来户")
    tab.press("Tab")
    tab.type("总数")
    tab.press("Enter")
    tab.page.get_by_label("“单号”是").select_option(label="合同编号")
    expect(tab.line("HL-CG-2025-0417")).to_contain_text("表里是 CNY 400,000.00，台账里是 CNY 398,600.00")
    assert server.api.get("contracts").json()["count"] == 2

    tab.fail_once("**/api/import?*")
    tab.click("导入")
    expect(tab.page.get_by_role("alert")).to_contain_text("连不上")
    tab.click("导入")
    expect(tab.main).to_contain_text("已导入合同台账")
    expect(tab.open("review/3").main).to_contain_text("来自导入的表格")


def test_a_bare_date_is_asked_about_in_the_pages_own_terms(tab):
    tab.open("import").pick("选择表格", {"流水.csv": "日期,合同编号,金额\n2025-05-06,HL-CG-2025-0417,1万\n".encode()})
    expect(tab.page.get_by_role("alert")).to_contain_text("表的种类")
    expect(tab.page.get_by_role("alert")).not_to_contain_text("--")
    tab.page.get_by_label("表的种类").select_option(label="收付款记录")
    expect(tab.line("HL-CG-2025-0417")).to_contain_text("2025-05-06 10,000.00")
