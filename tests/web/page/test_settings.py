"""Settings, the backup, and the page without a token."""

from contextlib import closing

from playwright.sync_api import expect


def test_an_older_tab_does_not_undo_a_colleagues_change(tab, new_tab, server):
    tab.open("settings")
    colleague = new_tab().open("settings")
    colleague.page.get_by_label("新列的名字").click()
    colleague.compose("xiangmu", "项目")
    colleague.press("Enter")
    expect(colleague.page.get_by_label("项目的类型")).to_be_visible()

    tab.fail_once("**/settings/edits")
    tab.page.get_by_label("我方的全称").press_sequentially("恒澜二公司")
    tab.press("Enter")
    expect(tab.page.get_by_role("alert")).to_contain_text("连不上")
    tab.press("Enter")
    expect(tab.page.locator(".entries li", has_text="恒澜二公司")).to_be_visible()
    expect(tab.page.get_by_label("项目的类型")).to_be_visible()
    settings = server.api.get("settings").json()
    assert (settings["columns"][-1], settings["our_names"][-1]) == ("项目", "恒澜二公司")


def test_a_renamed_column_keeps_its_values(tab, server):
    server.correct(1, "column:经办人", "老王")
    tab.open("settings").page.locator("li", has_text="经办人").get_by_role("button", name="改名").click()
    tab.type("负责人")
    tab.press("Enter")
    expect(tab.dialog).to_be_hidden()
    expect(tab.open("review/1").row("column:负责人")).to_contain_text("老王")


def test_the_backup_is_downloaded(tab):
    with tab.open("settings").page.expect_download() as download:
        tab.click("下载备份", "link")
    assert download.value.path().read_bytes().startswith(b"SQLite format 3")


def test_without_the_token_the_page_asks_for_it(browser, serving, tmp_path):
    token = "sixteen-letters-or-more"
    with serving(tmp_path / "a.qiyao", QIYAO_TOKEN=token) as address, closing(browser.new_page()) as page:
        page.goto(address.partition("?")[0])
        page.get_by_label("口令").fill("guess")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("口令不对")
        page.get_by_label("口令").fill(token)
        page.keyboard.press("Enter")
        expect(page.locator("main")).to_contain_text("台账还是空的")
