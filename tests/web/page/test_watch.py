"""Alerts from the news."""

from playwright.sync_api import expect

NEWS = "日期,标题,链接\n2025-06-03,温州瓯力阀门制造有限公司业绩大幅下滑,javascript:void(0)\n"


def test_an_alert_has_the_news_own_date_and_stays_dismissed(tab, new_tab):
    tab.open("watch").fail_once("**/api/watch?mentions*")
    for _ in range(2):
        tab.pick("导入新闻", {"新闻.csv": NEWS.encode()})
        expect(tab.main).to_contain_text("新闻.csv：连不上")
    expect(tab.line("业绩下滑")).to_contain_text("2025-06-03")
    expect(tab.page.get_by_role("link", name="看原文")).to_have_count(0)
    tab.line("业绩下滑").get_by_role("button", name="忽略").click()
    expect(tab.line("业绩下滑")).to_be_hidden()
    expect(new_tab().open("watch?view=dismissed").line("温州瓯力")).to_contain_text("小林 忽略")


def test_rejecting_a_guess_asks_first(tab):
    tab.open("watch").pick("导入新闻", {"新闻.txt": "瓯力阀门被列为失信被执行人".encode()})
    tab.click("不是这家")
    expect(tab.dialog).to_contain_text("以后也不再提示")
    tab.press("Enter")
    expect(tab.dialog).to_be_hidden()
    expect(tab.line("失信被执行")).to_be_visible()
    tab.click("不是这家")
    tab.click("以后不再这样猜")
    expect(tab.line("失信被执行")).to_be_hidden()
