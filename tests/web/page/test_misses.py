"""What was not read, and a column that is read by its name."""

from types import SimpleNamespace

from playwright.sync_api import expect

from qiyao import Contract, Ledger
from qiyao.contracts.misses import with_misses
from qiyao.document import Document

UNREAD = "合同编号：HT-17\n签订日期：甲辰年孟春\n品名\t数量\t单价\n闸阀\t2\t100\n"


def test_a_person_types_what_was_missed_or_says_that_there_is_none(tab, server, tmp_path):
    (path := tmp_path / "漏读.txt").write_text(UNREAD, "utf-8")
    reading = with_misses(Contract(path.name, "ok", (), Document(UNREAD)))
    reader = SimpleNamespace(version="blind", extract_each=lambda sources: ([reading] for _ in sources))
    with Ledger(server.ledger) as ledger:
        (added,) = ledger.add_sources(ledger.find_sources([path]), reader)
    tab.open(f"review/{added.id}")
    expect(tab.main).to_contain_text("3 项待核对")
    expect(tab.row("contract_number")).to_contain_text("没有读出原文有“合同编号：HT-17”")
    tab.choose("contract_number")
    tab.press("Enter")  # it opens the editor, so that nobody confirms a miss away in passing
    tab.type("HT-17")
    tab.press("Enter")
    expect(tab.row("contract_number")).to_contain_text("HT-17已修改")
    tab.choose("signing_date")
    tab.click("确实没有")
    expect(tab.row("signing_date")).to_contain_text("已确认")
    tab.choose("items/new")
    tab.click("没有遗漏")
    expect(tab.main).not_to_contain_text("项待核对")
    assert server.entry(added.id)["misses"] == []


def test_a_new_column_is_read_until_a_person_says_otherwise(tab, server):
    id = server.add("苹果.txt", "苹果购销合同\n产地：山东烟台\n双方另议。")
    tab.open("settings").page.get_by_label("新列的名字").fill("产地")
    tab.press("Enter")
    expect(tab.page.get_by_label("产地的来源")).to_have_value("read")
    expect(tab.open(f"review/{id}").row("column:产地")).to_contain_text("山东烟台")
    tab.open("settings").page.get_by_label("产地的来源").select_option("typed")
    expect(tab.page.get_by_text("已保存")).to_be_visible()
    assert server.entry(id)["columns"] == {}
