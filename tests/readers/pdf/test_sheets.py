"""Two pages on a sheet, and pages that are missing."""

import pytest

from qiyao.readers import read

FULL = "甲方应当在货物验收合格并收到发票之日起三十日内向乙方付"


def test_two_pages_on_a_sheet_are_read_one_after_the_other(pdf):
    sheet = [(50, 100, "甲方：恒澜"), (50, 430, FULL), (420, 100, "款。"), (420, 115, "乙方：瓯力")]
    document = read(pdf(sheet, width=740))
    assert document.text == f"甲方：恒澜\n{FULL}款。\n乙方：瓯力\n"
    (box,) = document.boxes(document.text.index("乙方："), len(document.text))
    assert (box.page, box.left) == (1, 420)


def test_a_wide_table_without_rules_is_not_two_pages(pdf):
    rows = [("品名", "数量", "单价", "金额"), ("球阀", "2", "400", "800")]
    sheet = [(50 + 185 * x, 100 + 15 * y, text) for y, row in enumerate(rows) for x, text in enumerate(row)]
    assert read(pdf(sheet, width=740)).text == "品名\t数量\t单价\t金额\n球阀\t2\t400\t800\n"


@pytest.mark.parametrize(
    ("footers", "missing"),
    [
        (["第1页 共3页", "第3页 共3页"], "2"),
        (["共4页，第1页", "共4页，第2页"], "3–4"),
        (["Page 2 of 2"], "1"),
        (["1/3", "2/3"], "3"),
        (["- 1 -", "- 2 -", "- 4 -"], "3"),
        (["第1页 共3页", "", "第3页 共3页"], None),
        (["", "第1页 共3页", "第2页 共3页"], None),
        (["第1页 共2页", "第2页 共2页", "第1页 共1页"], None),
        (["第1页 共3页", "第3页 共3页", "第2页 共3页"], None),
        (["- 1 -", "- 2 -", "- 1 -"], None),
        (["- 1 -", "- 2 -", "- 5 -", "- 4 -"], None),
        (["第1页 共3页", "第2页 共3页", "第3页 共8页"], None),
        (["- 1 -", "详见第4页"], None),
    ],
)
def test_pages_that_the_printed_numbers_call_for(pdf, footers, missing):
    problems = read(pdf(*[[(50, 100, "甲方：恒澜"), (160, 480, footer)] for footer in footers])).problems
    assert problems == ((f"按页面上印的页码，缺少第 {missing} 页，请核对文件是否完整",) if missing else ())


def test_a_cover_is_parted_as_the_other_sheets_are_and_a_last_page_may_stand_alone(pdf):
    cover = [(150, 100, "购销合同"), (530, 100, "说明")]
    last = [(50, 100, FULL), (50, 115, "款。")]
    assert read(pdf(cover, last, width=740)).text == f"购销合同\n说明\n{FULL}款。\n"


def test_a_booklet_is_read_in_the_order_of_its_printed_numbers(pdf):
    def sheet(left, right):
        return [
            item for x, n in ((50, left), (420, right)) for item in ((x, 100, f"条款{n}"), (x + 120, 480, f"{n}/4"))
        ]

    document = read(pdf(sheet(4, 1), sheet(2, 3), width=740))
    assert (document.text.split(), document.problems) == (["条款1", "条款2", "条款3", "条款4"], ())
