"""Confirming and correcting values: no input is lost, and none meets the wrong row."""

import re

import pytest
from playwright.sync_api import expect

DECISIONS = "**/decisions"


@pytest.fixture
def review(tab):
    return tab.open("review/1")


def test_each_type_has_its_editor_and_a_refusal_shows_an_example(review, server):
    total = review.row("total_in_figures")
    review.choose("total_in_figures")
    review.type("e不知道")
    review.press("Enter")
    expect(total).to_contain_text("请照这样填写：398500")
    expect(total.get_by_role("textbox")).to_be_focused()
    review.type("12.5万")
    total.get_by_label("币种").select_option("USD")
    review.click("保存")
    expect(total).to_contain_text("USD 125,000.00已修改")

    review.choose("tax_rate")
    review.type("e1")
    review.press("Enter")
    expect(review.row("tax_rate")).to_contain_text("1%已修改")

    review.choose("parent")
    review.type("仓库")
    expect(review.page.get_by_role("option", selected=True)).to_contain_text("仓库租赁合同")
    review.press("Enter")
    expect(review.row("parent").get_by_role("link")).to_have_text("第 2 号 仓库租赁合同")
    assert server.entry(1)["fields"]["total_in_figures"]["currency"] == "USD"


def test_a_choice_is_saved_only_by_enter(review, server):
    review.choose("standing")
    review.press("ArrowDown", "Escape")
    expect(review.row("standing")).to_contain_text("有效")
    review.choose("tax_included")
    review.press("e", "ArrowUp", "Enter")
    expect(review.row("tax_included")).to_contain_text("不含税已修改")
    assert server.history(1) == [("修改", "tax_included")]


@pytest.mark.parametrize("typed", ["asdf", "无"])
def test_what_is_typed_into_a_choice_is_refused_or_taken_and_never_passed_over(review, server, typed):
    kind = review.row("kind")
    review.choose("kind")
    review.press("e")
    expect(kind.get_by_role("textbox")).to_have_value("买卖")
    kind.get_by_role("radio", checked=True).click()
    review.type(typed)
    review.press("Enter")
    expect(kind).to_contain_text(f"“{typed}”读不成合同类型")
    assert server.history(1) == []
    review.compose("fuwu", "服务")
    expect(kind.get_by_role("radio", checked=True)).to_have_value("服务")
    kind.get_by_text("运输", exact=True).last.click()
    review.press("Enter")
    expect(kind).to_contain_text("运输已修改")


def test_several_choices_are_ticked(review, server):
    row = review.row("dispute_method")
    review.type("/争议解决方式")
    review.press("Enter", "e", "Delete")
    row.get_by_role("checkbox", name="协商").check()
    row.get_by_role("checkbox", name="仲裁").check()
    review.press("Enter")
    expect(row).to_contain_text(re.compile("协商.仲裁已修改|仲裁.协商已修改"))


def test_words_that_chose_no_related_contract_are_refused(review, server):
    review.choose("parent")
    review.type("没有这份")
    review.click("保存")
    expect(review.row("parent")).to_contain_text("“没有这份”读不成")


def test_a_search_that_finds_no_row_says_so_and_keeps_the_keys(review, server):
    review.choose("title")
    review.type("/没这项")
    review.press("Enter", "Delete")
    expect(review.main).to_contain_text("没有叫这个名字的项目")
    expect(review.page.get_by_role("searchbox")).to_be_focused()
    review.press("Control+a")
    review.type("租金")
    review.press("Enter")
    expect(review.page.locator(".row.chosen")).to_have_text("添加定期费用")
    assert server.history(1) == []


def test_typed_text_outlasts_another_row_a_reload_and_a_failed_request(review, server):
    place = review.row("signing_place")
    review.choose("signing_place")
    review.press("e")
    review.compose("wuhan", "武汉")
    expect(place.get_by_role("textbox")).to_have_value("武汉")
    review.choose("title")
    expect(place).to_contain_text("“武汉”还没保存")
    review.page.reload()
    expect(place).to_contain_text("“武汉”还没保存")
    review.click("回到台账", "link")
    review.click("回去看")
    expect(place).to_be_focused()
    review.press("n")
    expect(review.page.get_by_role("alert")).to_contain_text("请先保存或放弃")

    review.fail_once(DECISIONS)
    review.press("Enter", "Enter")
    expect(place).to_contain_text("连不上")
    assert server.history(1) == []
    review.press("Enter")
    expect(place).to_contain_text("武汉已修改")


def test_keys_that_are_pressed_during_a_save_reach_their_own_rows(review, server):
    release = review.hold(DECISIONS)
    review.choose("title")
    keys = review.page.locator(".row").evaluate_all("rows => rows.map((row) => row.dataset.key)")
    first = keys.index("title")
    review.press(*["Enter"] * 5)
    review.choose("party_b_bank")
    review.type("e招商银")
    release()
    expect(review.page.locator(".checked")).to_have_count(5)
    review.type("行")
    review.press("Enter")
    expect(review.row("party_b_bank")).to_contain_text("招商银行已修改")
    assert server.history(1) == [*(("确认", key) for key in keys[first : first + 5]), ("修改", "party_b_bank")]


def test_only_a_change_to_the_same_value_is_a_conflict(review, server):
    review.choose("signing_place")
    review.type("e武汉")
    server.correct(1, "title", "阀门合同")
    review.press("Enter")
    expect(review.row("signing_place")).to_contain_text("武汉已修改")
    expect(review.row("title")).to_contain_text("阀门合同")

    review.type("e长沙")
    server.correct(1, "signing_place", "南京")
    review.press("Enter")
    expect(review.row("signing_place")).to_contain_text("小周 刚把签订地点改成了“南京”")
    expect(review.row("signing_place").get_by_role("textbox")).to_have_value("长沙")
    assert server.entry(1)["fields"]["signing_place"]["value"] == "南京"
    review.press("Enter")
    expect(review.row("signing_place")).to_contain_text("长沙已修改")


def test_delete_acts_on_the_row_that_was_clicked_and_can_be_undone(review, server):
    review.choose("party_b_name")
    review.choose("payments/1")
    review.press("Delete")
    expect(review.row("payments/1")).to_contain_text("已删除")
    review.press("u")
    expect(review.row("payments/1")).to_contain_text("30%")
    review.choose("party_b_name")
    review.page.locator(".row.error .name").first.click()
    review.press("Delete")
    expect(review.page.locator(".row.dismissed")).to_have_count(1)
    assert [action for action, _ in server.history(1)] == ["删除", "撤销", "忽略"]


def test_a_double_click_presses_no_button_that_appears_under_it(review):
    row = review.row("payments/1")
    row.dblclick(position={"x": row.bounding_box()["width"] - 30, "y": 16})
    review.click("修改记录", "tab")
    expect(review.main).to_contain_text("还没有人改过")


def test_records_are_corrected_and_added_with_the_keyboard(review, server):
    review.choose("payments/1")
    review.press("ArrowRight")
    review.choose("payments/1/days")
    review.type("e15")
    review.press("Enter")
    expect(review.row("payments/1")).to_contain_text("天数 15")

    review.type("/添加标的")
    review.press("Enter", "Enter")
    review.type("垫片")
    review.dialog.get_by_label("数量").press_sequentially("一些")
    review.press("Enter")
    expect(review.dialog).to_contain_text("读不成数量")
    review.press("Control+a")
    review.type("12")
    review.press("Enter")
    expect(review.page.locator(".row.chosen")).to_contain_text("名称 垫片数量 12")
    assert len(server.entry(1)["items"]) == 3


def test_swapped_bank_details_are_put_right_in_one_step(review, server):
    account = server.entry(1)["fields"]["party_b_account_number"]["value"]
    review.press("s")
    expect(review.dialog).to_contain_text(account)
    review.press("Enter")
    expect(review.row("party_a_account_number")).to_contain_text(account)
    expect(review.row("party_a_name")).to_contain_text("宜昌恒澜")


def test_after_n_the_old_contract_takes_no_keys(review, server):
    server.add("空白.txt", "今天下午三点在二楼开会。")
    release = review.hold("**/contracts/{2,3}/review")
    review.press("n", "Enter", "Delete")
    expect(review.page).to_have_url(re.compile("#review/[23]"))
    review.press("Enter", "Delete")
    expect(review.page.locator("main[inert] h1")).to_have_text("工业阀门采购合同")
    release()
    expect(review.page.get_by_role("heading", level=1)).not_to_have_text("工业阀门采购合同")
    assert server.history(1) == server.history(2) == []


def test_a_contract_in_which_nothing_was_read_is_not_shown_as_checked(tab, server):
    tab.open(f"review/{server.add('空白.txt', '今天下午三点在二楼开会。')}")
    expect(tab.main).to_contain_text("什么也没读到")
    expect(tab.row("party_a_name")).to_be_visible()
    tab.click("回到台账", "link")
    expect(tab.line("空白.txt")).to_contain_text("没读到内容")
    assert server.api.get("contracts", params={"view": "doubtful", "words": "空白"}).json()["count"] == 1


def test_the_name_is_asked_for_once_and_the_decision_is_not_lost(review):
    review.page.get_by_label("核对人").fill("")
    review.choose("title")
    review.press("Enter")
    expect(review.dialog).to_be_visible()
    review.compose("laowang", "老王")
    review.press("Enter")
    review.click("修改记录", "tab")
    expect(review.page.locator(".history")).to_contain_text("老王确认合同名称")


def test_a_review_opens_with_its_errors_in_sight(tab):
    def with_findings(count):
        def answer(route):
            sheet = route.fetch().json()
            error = next(finding for finding in sheet["findings"] if finding["severity"] == "error")
            notes = [error | {"key": f"findings/{number}", "severity": "note"} for number in range(count)]
            route.fulfill(json=sheet | {"findings": [*notes, error]})

        tab.page.route("**/contracts/1/review", answer)
        return tab.open("review/1").page.locator(".row.finding.error")

    expect(with_findings(0)).to_be_in_viewport(ratio=1)
    expect(tab.page.locator(".row.field:focus")).to_be_in_viewport()
    error = with_findings(20)
    expect(error).to_be_focused()
    expect(error).to_be_in_viewport(ratio=1)
