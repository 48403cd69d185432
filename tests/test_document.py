import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qiyao.document import GAP, Box, Document, View, fold, tidy

texts = st.text(st.sampled_from(list("甲方：电话 　_\t\r\n|─*#ａ1ß㎡𠮷\u200b\ufeff\0")) | st.characters(), max_size=60)


@given(texts)
def test_folding_keeps_offsets(text):
    assert len(fold(text)) == len(text)


@given(texts)
def test_every_character_of_a_view_maps_back(text):
    view = View(text)
    for index, character in enumerate(view.text):
        start, end = view.to_original(index, index + 1)
        assert view.from_original(start, end) == (index, index + 1)
        assert character.isspace() or character == fold(text[start:end])


@pytest.mark.parametrize(
    ("original", "seen"),
    [
        ("電　　話：０５７７", "电话:0577"),
        ("⼈⺠币 ⻓⼾", "人民币 长户"),
        ("甲方：____    乙方：\r\n\r\n  账号", f"甲方:{GAP}乙方:\n账号"),
        (
            "## 标题\n| **名称** | 数量 |\n|---|---|\n| 阀门 | 5 |\n",
            "标题\n名称\t数量\n阀门\t5\n",
        ),
    ],
)
def test_a_view_hides_layout(original, seen):
    assert View(original).text == seen


def test_tidy_keeps_what_belongs_to_a_value():
    assert tidy("华为（中国）\n有限 公司") == "华为（中国）有限公司"
    assert tidy("__ＨＴ－２０２３_01__") == "HT-2023_01"
    assert tidy("Acme  Trading Ltd.") == "Acme Trading Ltd."
    assert tidy("0577-869\n20431") == "0577-86920431"
    assert tidy("⼈⺠路") == "人民路"


def test_a_range_has_a_box_for_each_line_and_its_worst_confidence():
    glyphs = [[0, 0, 10, 10, 1, 1], [10, 0, 20, 10, 0.5, 1], [np.nan] * 6, [0, 0, 10, 10, 0.75, 2]]
    document = Document("甲乙\n丙", np.array(glyphs, np.float32))
    assert document.boxes(0, 4) == (Box(1, 0, 0, 20, 10), Box(2, 0, 0, 10, 10))
    assert (document.confidence(0, 4), document.confidence(2, 4)) == (0.5, 0.75)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_hard_wrapped_text_has_the_same_view(plain, newline):
    wrapped = re.sub(r"[^\n]{31}(?=[^\n])", "\\g<0>\n", plain).replace("\n", newline)
    assert View(wrapped).text == View(plain).text


@pytest.mark.parametrize("gap", ["\t", " ", "   "])
@pytest.mark.parametrize("count", [8, 500])
def test_rows_of_like_length_are_not_hard_wraps(gap, count):
    rows = [f"{n} 不锈钢法兰球阀 Q41F-16P-DN50 台 10 1,200.00 12,000.00" for n in range(1, count + 1)]
    text = "\n".join(["订单", "序号 名称 型号 单位 数量 单价 金额", *rows, "合计"]).replace(" ", gap)
    assert View(text).text.count("12,000.00\n") == count


def test_rows_as_wide_as_the_wrapped_prose_around_them_stay_rows():
    row = "1\t不锈钢法兰球阀\t10\t1,200.00\t12,000.00\n"
    prose = ("文" * (len(row) - 1) + "\n") * 5 + "完。\n"
    table = "序号\t名称\t数量\t单价\t金额\n" + row * 3 + "合计\t\t\t\t36,000.00"
    assert View(prose + table).text == prose.replace("文\n", "文") + table


def test_only_plain_text_is_taken_for_hard_wrapped():
    text = "不锈钢法兰球阀十台，每台1,200.00，共12,000.00\n" * 8
    assert Document(text).view.text.count("\n") == 1
    assert Document(text, tables=()).view.text.count("\n") == 8
    assert Document(text, np.ones((len(text), 6), np.float32)).view.text.count("\n") == 8


def test_a_sideways_line_has_one_box_and_a_narrow_cell_one_for_each_line():
    def boxes(*corners):
        glyphs = np.array([[left, top, left + 10, top + 10, 1, 1] for left, top in corners], np.float32)
        return [box[1:] for box in Document("1" * len(corners), glyphs).boxes(0, len(corners))]

    assert boxes((50, 0), (50, 10), (50, 20), (30, 0), (30, 10)) == [(50, 0, 60, 30), (30, 0, 40, 20)]
    assert boxes((0, 0), (10, 0), (0, 12), (10, 12)) == [(0, 0, 20, 10), (0, 12, 20, 22)]
