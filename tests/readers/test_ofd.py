from io import BytesIO
from zipfile import ZipFile

import pytest

from qiyao.readers import read


def ofd(*pages):
    with ZipFile(data := BytesIO(), "w") as package:
        package.writestr(
            "OFD.xml", '<OFD xmlns="http://www.ofdspec.org/2016"><DocRoot>Doc_0/Document.xml</DocRoot></OFD>'
        )
        listing = "".join(f'<Page BaseLoc="Pages/{number}.xml"/>' for number in range(len(pages)))
        package.writestr("Doc_0/Document.xml", f"<Document><Pages>{listing}</Pages></Document>")
        for number, page in enumerate(pages):
            package.writestr(f"Doc_0/Pages/{number}.xml", f"<Page>{page}</Page>")
    return data.getvalue()


def text(x, y, characters, matrix="1 0 0 1 0 0"):
    steps = " ".join("2" if character.isascii() else "g 1 4" for character in characters[:-1])
    code = f'<TextCode X="0" Y="4" DeltaX="{steps}">{characters}</TextCode>'
    return f'<TextObject Boundary="{x} {y} 99 5" Size="4" CTM="{matrix}">{code}</TextObject>'


def test_text_is_read_by_its_place_and_boxes_are_in_points():
    slanted = text(40, 50, "保密", "0.7 0.7 -0.7 0.7 0 0")
    document = read(ofd(text(25.4, 60, "账号：1234") + slanted + text(25.4, 50, "乙方：瓯力")))
    assert document.text == "乙方：瓯力\n账号：1234\n"
    assert document.boxes(0, 2)[0].left == pytest.approx(72)


def test_a_stroked_frame_makes_cells():
    def cell(x):
        outline = "<AbbreviatedData>M 0 0 L 20 0 L 20 8 L 0 8 C</AbbreviatedData>"
        return f'<PathObject Boundary="{x} 48 20 8">{outline}</PathObject>'

    assert (
        read(ofd(cell(20) + cell(40) + cell(60) + text(22, 50, "合计") + text(62, 50, "800"))).text == "合计\t\t800\n"
    )


def test_a_damaged_or_garbled_page_costs_only_itself():
    document = read(ofd(text(20, 50, "合同"), "<broken", text(20, 50, "\ue001" * 20)))
    assert document.text == "合同\n"
    assert [problem[:9] for problem in document.problems] == ["第 2 页已损坏，", "第 3 页的文字是"]
