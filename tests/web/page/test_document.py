"""The contract beside its values: selecting words, tables, and pages."""

from importlib.util import find_spec

import pytest
from playwright.sync_api import expect

CURRENT = "() => [...CSS.highlights.get('current')].join('')"
RECTANGLE = """(paragraph, words) => {
  const [range, node] = [new Range(), paragraph.firstChild];
  range.setStart(node, node.data.indexOf(words));
  range.setEnd(node, node.data.indexOf(words) + words.length);
  paragraph.scrollIntoView({ block: "center" });
  return range.getBoundingClientRect().toJSON();
}"""


def drag_over(tab, words):
    edges = tab.page.locator(".text p", has_text=words).evaluate(RECTANGLE, words)
    middle = (edges["top"] + edges["bottom"]) / 2
    tab.page.mouse.move(edges["left"] + 1, middle)
    tab.page.mouse.down()
    tab.page.mouse.move(edges["right"] - 1, middle, steps=3)
    tab.page.mouse.up()


def test_selected_words_correct_a_value_unless_they_were_clicked_away(tab, server, plain):
    text = plain.replace("一、", "𠮷😀备注<b>：会谈改在白云会馆举行。\n一、").replace("0417\n", "0999\n")
    id = server.add("<img src=x>合同.txt", text)
    tab.open(f"review/{id}").choose("signing_place")
    assert tab.page.evaluate(CURRENT) == "湖北省宜昌市"
    drag_over(tab, "白云会馆")
    expect(tab.page.locator(".offer")).to_contain_text("“白云会馆”用作签订地点")
    tab.page.locator(".text p").first.click()
    expect(tab.page.locator(".offer")).to_be_hidden()
    tab.press("Enter")
    expect(tab.row("signing_place")).to_contain_text("湖北省宜昌市已确认")

    tab.choose("signing_place")
    drag_over(tab, "白云会馆")
    tab.press("Enter")
    expect(tab.row("signing_place")).to_contain_text("白云会馆已修改")
    assert tab.page.evaluate(CURRENT) == "白云会馆"
    assert tab.page.locator(".text b, main img").count() == 0


def test_word_tables_are_tables(tab, server, cases):
    tab.open(f"review/{server.add('a.docx', (cases / 'word-merged-cells.docx').read_bytes())}")
    expect(tab.page.locator(".text tr", has_text="电动蝶阀").locator("td")).to_have_count(5)
    expect(tab.page.locator(".text td", has_text="合同总价")).to_have_attribute("colspan", "5")


@pytest.mark.skipif(not find_spec("rapidocr"), reason="needs OCR")
def test_a_sideways_scan_stands_upright_and_can_be_turned_and_zoomed(tab, server, cases):
    tab.open(f"review/{server.add('a.pdf', (cases / 'scan-sideways.pdf').read_bytes())}")
    tab.choose("party_b_account_number")
    box = tab.page.locator(".box.current")
    expect(box).to_have_count(1)
    expect(box).to_be_in_viewport()
    upright = box.bounding_box()
    assert upright["width"] > 4 * upright["height"]

    tab.press("/")
    tab.type("甲方银行账号")
    tab.press("Enter")
    tab.page.mouse.move(upright["x"] - 2, upright["y"] - 2)
    tab.page.mouse.down()
    tab.page.mouse.move(upright["x"] + upright["width"] + 2, upright["y"] + upright["height"], steps=3)
    tab.page.mouse.up()
    tab.press("Enter")
    expect(tab.row("party_a_account_number")).to_contain_text("19225101040038862已修改")

    tab.press("+", "+")
    assert box.bounding_box()["width"] == pytest.approx(1.5 * upright["width"], 0.05)
    tab.press("r")
    assert box.bounding_box()["height"] > 4 * box.bounding_box()["width"]
    tab.press("PageUp")
    expect(tab.page.get_by_label("页码")).to_have_value("1")
