"""Comparing two versions."""

from playwright.sync_api import expect


def test_two_contracts_of_the_list_are_compared_even_after_a_reload(tab, server, plain):
    server.add("签署版.txt", plain)
    tab.open("ledger").click("选中第 1 号", "checkbox")
    tab.click("选中第 3 号", "checkbox")
    tab.click("比对这两份", "link")
    expect(tab.main).to_contain_text("1 项要素随之变化")
    tab.page.reload()
    expect(tab.line("总价款（小写）").locator("del, ins")).to_have_text(["6", "5"])
    with tab.page.expect_download() as download:
        tab.click("下载 Word 报告")
    assert download.value.path().read_bytes().startswith(b"PK")


def test_a_file_is_compared_with_a_contract_and_is_not_added(tab, server, plain):
    tab.open("compare").page.get_by_role("button", name="从台账里选").first.click()
    tab.compose("famen", "阀门")
    expect(tab.page.get_by_role("option", selected=True)).to_contain_text("工业阀门")
    tab.press("Enter")
    expect(tab.page.get_by_role("group").first).to_contain_text("工业阀门")
    expect(tab.page.get_by_role("button", name="从台账里选").first).to_be_focused()
    tab.fail_once("**/compare/shown")
    file = {"name": "b.txt", "mimeType": "text/plain", "buffer": plain.replace("38862", "33862").encode()}
    tab.page.locator("input[type=file]").last.set_input_files(file)
    tab.click("重试")
    expect(tab.line("乙方银行账号")).to_contain_text("19225101040033862")
    assert server.api.get("contracts").json()["count"] == 2


def test_two_files_keep_the_focus_outlast_another_screen_and_are_asked_for_after_a_reload(tab, plain):
    pickers = tab.open("compare").page.get_by_role("button", name="选择文件")
    pickers.first.focus()
    for index, (name, text) in enumerate({"a.txt": plain, "b.txt": plain.replace("38862", "33862")}.items()):
        with tab.page.expect_file_chooser() as chooser:
            tab.press(*["Tab"] * 3 * index)
            expect(pickers.nth(index)).to_be_focused()
            tab.press("Enter")
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})
        expect(tab.main).to_contain_text(name)
    expect(pickers.last).to_be_focused()
    tab.click("设置", "link")
    expect(tab.main).to_contain_text("我方名称")
    tab.page.go_back()
    expect(tab.line("乙方银行账号")).to_contain_text("19225101040033862")
    tab.page.reload()
    expect(tab.main).to_contain_text("请重新选择“a.txt”和“b.txt”")
