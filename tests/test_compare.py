import json
import re
from decimal import Decimal
from io import BytesIO
from random import Random

import docx
import numpy as np
import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

import qiyao
from qiyao.document import Document
from qiyao.document.document import CONFIDENCE
from qiyao.readers import read

registerFont(UnicodeCIDFont("STSong-Light"))


def unread(document):
    """A contract with a text and no fields."""
    document = Document(document) if isinstance(document, str) else document
    return qiyao.Contract("", "ok", document=document)


def text_changes(before, after):
    return [(change.kind, change.before, change.after) for change in qiyao.compare(unread(before), unread(after))]


@pytest.fixture(scope="module")
def changes(plain):
    before = qiyao.extract_text(plain)
    return lambda text: [(c.part, c.label, c.before, c.after) for c in qiyao.compare(before, qiyao.extract_text(text))]


@pytest.mark.parametrize(
    "name",
    [
        "scan-sideways.pdf",
        "pdf-plain.pdf",
        "text-traditional.txt",
        "word-plain.docx",
        "word-auto-numbering.docx",
        "word-page-header.docx",
        "word-key-value-table.docx",
    ],
)
def test_layout_is_no_change(cases, name):
    assert qiyao.compare(qiyao.extract(cases / "word-one-cell-a-party.docx"), qiyao.extract(cases / name)) == []


def test_an_altered_digit_is_found(plain, changes):
    account = changes(plain.replace("38862", "33862"))
    assert account[0] == ("field", "party_b_account_number", "19225101040038862", "19225101040033862")
    assert ("field", "total_in_figures", Decimal(398500), Decimal(398600)) in changes(plain.replace("398,5", "398,6"))


def test_accounts_that_changed_places_are_found(cases, plain):
    first, second = "42050133860800000517", "19225101040038862"
    swapped = qiyao.extract_text(plain.replace(first, "#").replace(second, first).replace("#", second))
    for name in "word-plain.docx", "word-one-cell-a-party.docx":
        found = qiyao.compare(qiyao.extract(cases / name), swapped)
        assert ("party_b_account_number", second, first) in [(c.label, c.before, c.after) for c in found]


def test_a_dropped_clause_is_found_and_renumbering_is_not(plain, changes):
    line = next(line for line in plain.split("\n") if line.startswith("四、"))
    shorter = plain.replace(line + "\n", "").replace("五、", "四、").replace("六、", "五、")
    assert changes(shorter) == [("clause", "breach", line.removesuffix("。"), None)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("预付款\t30%\n尾款\t70%", "预付款\t70%\n尾款\t30%"),
        ("预付款\n30%\n尾款\n70%", "预付款\n70%\n尾款\n30%"),
        ("甲方：\n恒澜公司\n乙方：\n瓯力公司", "甲方：\n瓯力公司\n乙方：\n恒澜公司"),
        ("蝶阀单价\t止回阀单价\n5200.00\t1385.00", "蝶阀单价\t5200.00\n止回阀单价\t1385.00"),
        ("调整额：-5,000元", "调整额：5,000元"),
        ("费用\t甲方\t乙方\n运费\t●\t○", "费用\t甲方\t乙方\n运费\t○\t●"),
        ("调整额：－￥5,000", "调整额：￥5,000"),
        ("调整额\t(5,000.00)", "调整额\t5,000.00"),
        ("总价¥5,000", "总价$5,000"),
        ("总价的30%", "总价的3.0%"),
        ("总价的5%", "总价的5‰"),
        ("第1、2批", "第12批"),
        ("蝶阀\t50\t5200", "蝶阀\t505\t200"),
        ("蝶阀 50 5200", "蝶阀 505 200"),
        ("运费\t√\t", "运费\t\t√"),
        ("\t签字：张三", "签字：张三\t"),
        ("蝶阀\t含税\n\t球阀", "蝶阀\t\n含税\t球阀"),
        ("| 运费 | √ | |", "| 运费 | | √ |"),
        ("误差：\n1.5 毫米", "误差：\n2.5 毫米"),
        ("选择以下方式：\n（1）", "选择以下方式：\n（2）"),
        ("第五条所述费用由乙方承担", "第六条所述费用由乙方承担"),
        ("☑仲裁 □诉讼", "□仲裁 ☑诉讼"),
        ("乙方负责维修", "乙方不负责维修"),
        ("合同\n乙方负责维修。\n乙方负责维修。", "合同\n乙方负责维修。"),
    ],
)
def test_what_alters_the_meaning_is_a_change(before, after):
    assert text_changes(before, after)
    assert text_changes(after, before)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("总价197,200.00元", "总价197,20\n0.\n00元"),
        ("总价197,200.00元", "总价 197200.00 元。"),
        ("账号：42050133860800000517", "账号：4205 0133 8608 0000 0517"),
        ("费用按第五条执行", "费用按\n第五条执行"),
        ("1\t不锈钢法兰球阀\t197,200.00", "1\t不锈钢法\t197,200\n\t兰球阀\t.00"),
        (
            "恒澜水务\n合同\n甲方应当付清货款。",
            "恒澜水务\n合同\n甲方应当\n第1页 共2页\n恒澜水务\n付清货款。\n第2页 共2页",
        ),
    ],
)
def test_wraps_spacing_and_running_headers_are_no_change(before, after):
    assert text_changes(before, after) == text_changes(after, before) == []


def test_a_table_is_aligned_row_by_row():
    before = "序号\t名称\t单价\n1\t蝶阀\t100.00\n2\t球阀\t200.00\n3\t闸阀\t300.00"
    after = "序号\t名称\t单价\n1\t蝶阀\t300.00\n2\t过滤器\t85.50\n3\t球阀\t200.00\n4\t闸阀\t100.00"
    assert text_changes(before, after) == [
        ("changed", "1\t蝶阀\t100.00", "1\t蝶阀\t300.00"),
        ("added", None, "2\t过滤器\t85.50"),
        ("changed", "3\t闸阀\t300.00", "4\t闸阀\t100.00"),
    ]


def test_a_moved_clause_is_shown_as_moved(plain):
    clause = next(line for line in plain.split("\n") if line.startswith("一、"))
    moved = plain.replace(clause + "\n", "").replace("六、", clause.replace("一、", "五、") + "\n六、")
    assert text_changes(plain, moved) == [("moved", clause[:-1], "五、" + clause[2:-1])]


@pytest.mark.parametrize(("confidence", "possibly_misread"), [(0.6, True), (0.99, False)])
def test_a_difference_is_placed_and_says_whether_ocr_was_unsure(confidence, possibly_misread):
    text = "合同\n账号：33862"
    glyphs = np.tile(np.array([0, 0, 9, 9, 1, 2], np.float32), (len(text), 1))
    glyphs[7, CONFIDENCE] = confidence
    (change,) = qiyao.compare(unread("合同\n账号：38862"), unread(Document(text, glyphs)))
    record = json.loads(json.dumps(change.to_json()))
    assert record["possibly_misread"] is possibly_misread
    assert record["after_place"] == {"start": 3, "end": 11, "page": 2, "marks": [[7, 8]]}


def test_a_file_that_was_not_read_whole_is_refused(cases):
    with pytest.raises(qiyao.QiyaoError, match="空的"):
        qiyao.compare(qiyao.extract(cases / "text-plain.txt"), qiyao.extract(cases / "bad-empty.docx"))


def as_text(blocks):
    lines = (block if isinstance(block, str) else "\n".join(map("\t".join, block)) for block in blocks)
    return "\n".join(lines).encode()


def as_word(blocks):
    """The last table, the signatures, has one cell for each party."""
    document = docx.Document()
    for block in [*blocks[:-1], [["\n".join(column) for column in zip(*blocks[-1], strict=True)]]]:
        if isinstance(block, str):
            document.add_paragraph(block)
            continue
        table = document.add_table(0, len(block[0]))
        for row in block:
            for cell, text in zip(table.add_row().cells, row, strict=True):
                cell.text = text
    document.save(data := BytesIO())
    return data.getvalue()


def as_pdf(blocks):
    """On small pages, so that lines and cells wrap."""
    style = ParagraphStyle("", fontName="STSong-Light", wordWrap="CJK")
    parts = []
    for block in blocks:
        if isinstance(block, str):
            parts.append(Paragraph(block, style))
        else:
            cells = [[Paragraph(cell, style) for cell in row] for row in block]
            is_goods = block is not blocks[-1]
            parts.append(Table(cells, 50 if is_goods else 220, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")]))
    SimpleDocTemplate(data := BytesIO(), pagesize=(480, 400), leftMargin=20, rightMargin=20).build(parts)
    return data.getvalue()


def blocks_of(plain):
    """Paragraphs, and tables as lists of rows."""
    lines = plain.replace("以上为", "折让-5,000元。以上为").splitlines()
    goods, signatures = ([re.split("\t| {2,}", line) for line in rows] for rows in (lines[6:9], lines[15:]))
    return [*lines[:6], goods, *lines[9:15], signatures]


def swap_cells(blocks, random):
    table = random.choice([block for block in blocks if isinstance(block, list)])
    (row, column), (other_row, other_column) = random.sample(list(np.ndindex(len(table), len(table[0]))), 2)
    table[row][column], table[other_row][other_column] = table[other_row][other_column], table[row][column]
    return blocks


def replace_one(pattern, replace):
    def edit(blocks, random):
        text = json.dumps(blocks, ensure_ascii=False)
        found = random.choice(list(re.finditer(pattern, text)))
        return json.loads(text[: found.start()] + replace(found[0]) + text[found.end() :])

    return edit


EDITS = {
    "digit": replace_one("[0-9]", lambda digit: str((int(digit) + 1) % 10)),
    "swap": swap_cells,
    "sign": replace_one('-(?=5,000)|(?<=")(?=[0-9,]+\\.00)', lambda sign: "" if sign else "-"),
    "negation": replace_one("负责|支付|开具|含税|生效", lambda verb: "不" + verb),
    "dropped sentence": replace_one('(?<=[。：])[^。："]+。', lambda _: ""),
}


@pytest.mark.parametrize(("save_old", "save_new"), [(as_word, as_pdf), (as_pdf, as_text), (as_text, as_word)])
def test_one_planted_edit_is_always_found_and_a_format_is_none(plain, save_old, save_new):
    before = read(save_old(blocks_of(plain)))
    assert text_changes(before, read(save_new(blocks_of(plain)))) == []
    for name, edit in EDITS.items():
        for seed in range(8):
            found = text_changes(before, read(save_new(edit(blocks_of(plain), Random(seed)))))
            assert 1 <= len(found) <= (4 if name == "swap" else 1), (name, seed, found)


def test_numbers_that_word_counts_under_a_chinese_one_are_no_change():
    before = "三.1 乙方负责运输。\n三.2 甲方负责卸货。\n三.3 双方当场验收。"
    assert text_changes(before, before.replace("三.", "3.")) == []
    dropped = text_changes(before, "三.1 甲方负责卸货。\n三.2 双方当场验收。")
    assert dropped == [("dropped", "三.1 乙方负责运输", None)]
    assert text_changes("三.1年内交货。", "3.1年内交货。") != []
