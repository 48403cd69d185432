"""The clerk's round, in a real browser."""

import shutil

import openpyxl
import pytest
from playwright.sync_api import expect, sync_playwright

SELECT = """wanted => {
  const nodes = [...document.querySelectorAll(".text span")].map((span) => span.firstChild);
  const node = nodes.find((one) => one.data.includes(wanted));
  getSelection().setBaseAndExtent(node, node.data.indexOf(wanted), node, node.data.indexOf(wanted) + wanted.length);
  node.parentElement.dispatchEvent(new MouseEvent("mouseup", { bubbles: true }));
}"""


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_page()
        browser.close()


@pytest.fixture
def review(page, serving, command, plain, tmp_path):
    """The review page of one contract, whose figures and words differ."""
    (file := tmp_path / "a.txt").write_text(plain.replace("398,500.00元", "398,600.00元"), "utf-8")
    command("add", file, "--ledger", tmp_path / "a.qiyao")
    with serving(tmp_path / "a.qiyao") as address:
        page.goto(address)
        page.get_by_label("核对人").press_sequentially("小林")
        page.get_by_role("link", name="工业阀门采购合同").click()
        yield lambda key: page.locator(f'[data-key="{key}"]')


def test_corrections_are_typed_with_real_keys(page, review):
    review("total_in_figures").locator(".name").click()
    page.keyboard.press("e")
    page.keyboard.type("不知道")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("请照这样填写")
    expect(page.locator(".editor")).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.type("125000")
    review("title").locator(".name").click()
    expect(review("total_in_figures")).to_contain_text("“125000”还没保存")
    review("total_in_figures").locator(".name").click()
    page.keyboard.press("Enter")
    expect(review("total_in_figures")).to_contain_text("125,000.00✓")

    review("payments/1").locator(".name").click()
    page.keyboard.press("e")
    review("payments/1/days").locator(".name").click()
    page.keyboard.press("e")
    page.keyboard.type("15")
    page.keyboard.press("Enter")
    expect(review("payments/1")).to_contain_text("天数 15")

    review("standing").click()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Escape")
    page.locator(".finding.error").first.get_by_role("button", name="忽略").click()
    expect(page.locator(".finding.dismissed")).to_have_count(1)
    expect(review("standing")).to_contain_text("有效")
    expect(page.locator(".history li")).to_have_count(3)
    review("title").locator(".name").click()
    for _ in range(3):
        page.keyboard.press("Enter")
    expect(page.locator(".history li")).to_have_count(6)


def test_a_correction_after_astral_characters_survives_re_adding(page, serving, command, plain, tmp_path):
    ledger, file = tmp_path / "a.qiyao", tmp_path / "<img src=x>合同.txt"
    file.write_text(plain.replace("一、", "𠮷😀备注<b>：会谈改在白云会馆举行。\n一、"), "utf-8")
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    with serving(ledger) as address:
        page.goto(address)
        page.get_by_label("核对人").fill("小林")
        page.locator("input[type=file]").set_input_files(file)
        expect(page.locator(".progress")).to_contain_text("新增 1")
        page.get_by_role("searchbox").fill("会馆")
        page.get_by_role("link", name="工业阀门采购合同").click()

        place = page.locator("[data-key=signing_place]")
        place.click()
        expect(page.locator(".text .current")).to_have_text("湖北省宜昌市")
        page.evaluate(SELECT, "白云会馆")
        page.get_by_role("button", name="用作").click()
        expect(place).to_contain_text("白云会馆✓")
        expect(page.locator(".text .current")).to_have_text("白云会馆")

        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect(page.locator(".history li")).to_have_count(2)
        assert page.locator(".text b, main img").count() == 0

        assert "已在台账 1" in command("add", file.rename(tmp_path / "挪过.txt"), "--ledger", ledger).stderr
        page.get_by_role("link", name="台账", exact=True).click()
        with page.expect_download() as download:
            page.get_by_role("link", name="导出 Excel").click()
        download.value.save_as(tmp_path / "a.xlsx")
    assert (
        dict(zip(*openpyxl.load_workbook(tmp_path / "a.xlsx")["合同台账"].values, strict=True))["签订地点"]
        == "白云会馆"
    )
    assert not errors
