from random import Random

import pytest

from qiyao.document import View
from qiyao.errors import UnreadableError
from qiyao.readers import read, scans
from qiyao.readers.garbage import is_garbage

FULL = (
    "甲方应当在货物验收合格并收到发票之日起三十日内向乙方付"  # 27 characters, which fill the line between the margins
)
LEFT, WIDTH, HEIGHT = 50, 370, 500


def test_wrapped_lines_rejoin_and_numbered_ones_do_not(pdf):
    page = [(LEFT, 100, FULL), (LEFT, 115, "款。"), (LEFT, 130, FULL), (LEFT, 145, "二、交货")]
    assert read(pdf(page)).text == f"{FULL}款。\n{FULL}\n二、交货\n"


def test_a_sentence_runs_over_the_footer_and_header_to_the_next_page(pdf):
    def furniture(number):
        return [(LEFT, 30, "编号：A-1"), (170, 480, f"- {number} -")]

    document = read(pdf([*furniture(1), (LEFT, 430, FULL)], [*furniture(2), (LEFT, 70, "款。")]))
    assert document.text == f"编号：A-1\n{FULL}款。\n"
    start = document.text.index("付款")
    last, first = document.boxes(start, start + 2)
    assert (last.page, last.left, first.page, first.left) == (1, 310, 2, LEFT)
    assert first.top < 68 < first.bottom


def test_the_order_of_drawing_does_not_matter(pdf):
    page = [(LEFT, 100, "甲方：恒澜"), (200, 100, "乙方：瓯力"), (LEFT, 115, "账号：1111"), (200, 115, "账号：2222")]
    page.append((200, 130, "电话：3333"))
    Random(0).shuffle(page)
    assert read(pdf(page)).text == "甲方：恒澜\t乙方：瓯力\n账号：1111\t账号：2222\n\t电话：3333\n"


def test_a_cell_that_wraps_stays_whole_with_or_without_rules(pdf, grid):
    page = [(55, 100, "开户行：中国建设银行宜昌"), (185, 100, "开户行：农行"), (55, 114, "西陵支行")]
    page += [(55, 132, "账号：1111"), (185, 132, "账号：2222")]
    for rules in [], [grid([50, 180, 310], [88, 120, 138])]:
        assert (
            read(pdf(page + rules)).text == "开户行：中国建设银行宜昌西陵支行\t开户行：农行\n账号：1111\t账号：2222\n"
        )


def test_a_narrow_space_parts_a_value_from_the_next_key(pdf):
    assert read(pdf([(LEFT, 100, "签订地点：贵阳 执行年度：本年")])).text == "签订地点：贵阳 执行年度：本年\n"


def test_a_table_typed_in_box_characters_keeps_its_own_columns(pdf):
    rows = [("│电", "话：1111", "│"), ("│传", "真：2222", "│")]
    page = [(x, 100 + 15 * y, text) for y, row in enumerate(rows) for x, text in zip((50, 90, 200), row, strict=True)]
    assert View(read(pdf(page)).text).text.split() == ["电话:1111", "传真:2222"]


def test_a_key_set_down_a_narrow_cell_is_one_word(pdf, grid):
    page = [grid([50, 90, 200], [88, 120]), (55, 100, "电"), (55, 114, "话"), (95, 100, "1111")]
    assert read(pdf(page)).text == "电话\t1111\n"


def test_what_overflows_a_line_with_a_gap_joins_its_end(pdf):
    page = [(LEFT, 100, "乙方：蓝岸电子有限公司"), (180, 100, "地址：深圳市宝安区固戍一路四"), (LEFT, 115, "层")]
    page.append((LEFT, 145, FULL))
    assert read(pdf(page)).text.startswith("乙方：蓝岸电子有限公司  地址：深圳市宝安区固戍一路四层\n")


def test_empty_cells_keep_their_column(pdf, grid):
    assert (
        read(pdf([grid([50, 100, 150, 200], [88, 106]), (55, 100, "合计"), (155, 100, "800")])).text == "合计\t\t800\n"
    )


def test_a_partys_cell_stays_whole_across_a_page_break(pdf, grid):
    def part(top, left, right):
        lines = [
            (x, top + 12 + 14 * row, text) for x, cell in ((55, left), (185, right)) for row, text in enumerate(cell)
        ]
        return [grid([50, 180, 310], [top, top + 34]), *lines]

    first = part(400, ["甲方：恒澜", "电话：1"], ["乙方：瓯力", "电话：2"])
    second = part(70, ["户名：恒澜", "账号：11"], ["户名：瓯力", "账号：22"])
    assert (
        read(pdf(first, second)).text
        == "甲方：恒澜\n电话：1\n户名：恒澜\n账号：11\t乙方：瓯力\n电话：2\n户名：瓯力\n账号：22\n"
    )


def test_a_date_typed_into_blanks_is_not_split_into_columns(pdf):
    page = [(50, 100, "签订于"), (100, 100, "2023"), (140, 100, "年"), (170, 100, "5"), (195, 100, "月")]
    assert read(pdf(page)).text == "签订于  2023  年  5  月\n"


def test_a_level_grey_watermark_is_left_out(pdf):
    def watermark(canvas):
        canvas.setFont("STSong-Light", 40)
        canvas.setFillGray(0.85)
        canvas.drawString(60, HEIGHT - 110, "机密")

    assert read(pdf([(LEFT, 100, "甲方：恒澜水务"), watermark])).text == "甲方：恒澜水务\n"


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_page_typeset_sideways(pdf, degrees):
    def turn(canvas):
        canvas.translate(WIDTH / 2, HEIGHT / 2)
        canvas.rotate(degrees)

    assert (
        read(pdf([turn, (0, HEIGHT, "甲方：恒澜"), (0, HEIGHT + 15, "乙方：瓯力")])).text == "甲方：恒澜\n乙方：瓯力\n"
    )


def test_a_filled_form_field_is_read_in_its_place(pdf):
    def field(canvas):
        canvas.acroForm.textfield(
            name="n", value="HT-2025-01", x=102, y=HEIGHT - 104, width=90, height=16, fontSize=10, borderWidth=0
        )

    assert "".join(read(pdf([(LEFT, 100, "合同编号："), field])).text.split()) == "合同编号：HT-2025-01"


def test_too_many_pages_are_refused(pdf):
    with pytest.raises(UnreadableError, match="2000 页"):
        read(pdf(*[[]] * 2001))


def test_without_ocr_a_scanned_page_is_named_and_the_rest_is_read(cases, monkeypatch):
    monkeypatch.setattr(scans, "has_ocr", lambda: False)
    document = read((cases / "scan-signature-page-only.pdf").read_bytes())
    assert "工业阀门采购合同" in document.text
    (problem,) = document.problems
    assert problem.startswith("第 2 页")
    assert "[ocr]" in problem


def test_garbage_is_told_from_text(plain):
    assert not is_garbage(plain)
    assert not is_garbage("The Seller shall deliver the goods within thirty days of this contract. " * 3)
    assert is_garbage("".join(chr(0xE000 + index) for index in range(50)))
    assert is_garbage("".join(chr(0x9100 + 3 * index) for index in range(200)))


def test_a_clause_wraps_onto_its_own_end_and_not_onto_its_number(pdf):
    first, second = "货到后七日内验收。", "逾期付款的，每日按欠款的万分之五向供方支付违"
    page = [(50, 100, "第八条"), (92, 100, first), (50, 115, "第九条"), (92, 115, second), (50, 130, "约金。")]
    assert "".join(read(pdf(page)).text.split()).endswith(f"第九条{second}约金。")


@pytest.mark.parametrize("key", ["开户银行及其账号：", "联系人及其联系电话"])
def test_a_long_number_wraps_onto_the_key_that_waits_for_it(pdf, key):
    page = [(50, 100, "经办人：周海燕"), (200, 100, key), (50, 115, "13905718264")]
    assert "".join(read(pdf(page)).text.split()) == f"经办人：周海燕{key}13905718264"


@pytest.mark.parametrize("below", ["2026年5月22日", "二〇二六年五月二十二日", "包装：散装。"])
def test_a_line_of_its_own_is_not_the_overflow_of_a_cell(pdf, below):
    page = [(50, 100, "联系电话：0574-87361920"), (172, 100, "传真：0574-87361921"), (50, 115, below)]
    assert read(pdf(page)).text.splitlines()[1] == below


@pytest.mark.parametrize("shift", [0, 2, 4])
@pytest.mark.parametrize("blank", ["_" * 14, "." * 30])
def test_a_value_that_is_typed_onto_a_blank_is_read_without_it(pdf, blank, shift):
    page = [(50, 100, "账号：" + blank), (80 + shift, 99, "487163920574")]
    assert read(pdf(page)).text.replace(" ", "") == "账号：487163920574\n"


def test_both_letters_of_a_ligature_are_read(raw_pdf):
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 6 0 R>>"
    to_unicode = "begincmap 1 beginbfchar <48> <00660066> endbfchar endcmap"
    form = ("/Subtype/Form/BBox[0 0 842 595]/Resources<</Font<</L 5 0 R>>>>", "BT /L 10 Tf 99 400 Td (eHect) Tj ET")
    data = raw_pdf("/Word Do", resources="/XObject<</Word 7 0 R>>", objects=[font, ("", to_unicode), form])
    assert read(data).text == "effect\n"
