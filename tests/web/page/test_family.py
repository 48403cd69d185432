"""Documents that belong together, and the spellings of one counterparty."""

from playwright.sync_api import expect


def test_an_inferred_link_is_undone_and_made_again_by_hand(tab, server, plain):
    server.add("另一份.txt", plain)
    tab.open("review/1").press("3")
    members = tab.page.locator(".members li")
    expect(members).to_have_count(2)
    expect(tab.main).to_contain_text("推断的关联")
    tab.click("取消关联")
    expect(members).to_have_count(1)

    tab.page.reload()
    tab.click("把本文件关联到另一份合同…")
    tab.type("另一份")
    expect(tab.page.get_by_role("option", selected=True)).to_contain_text("3 · ")
    tab.press("Enter")
    expect(members).to_have_count(2)
    assert (server.entry(1)["parent"], server.entry(1)["parent_score"]) == (3, 1)


def test_two_spellings_are_merged_and_parted(tab):
    tab.open("parties").line("常州运河仓储").get_by_role("button", name="并入另一家…").click()
    tab.compose("ouli", "瓯力")
    expect(tab.page.get_by_role("option", selected=True)).to_contain_text("温州瓯力")
    tab.fail_once("**/merge")
    tab.press("Enter")
    expect(tab.dialog).to_contain_text("连不上")
    tab.press("Enter")
    expect(tab.line("温州瓯力")).to_contain_text("也写作 常州运河仓储")
    tab.click("不是一家")
    expect(tab.line("温州瓯力")).not_to_contain_text("也写作")
