from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
import reportlab
from PIL import Image, ImageDraw, ImageFont
from reportlab.pdfbase.ttfonts import TTFontFile

from qiyao.readers import read, scans

FONT = Path(reportlab.__file__).with_name("fonts") / "Vera.ttf"
PROSE = "甲方应当在货物验收合格并收到发票之日起三十日内向乙方付清全部货款。"


def ofd(*pages, resources="", annotations="", files=()):
    """The annotations are the first page's."""
    with ZipFile(data := BytesIO(), "w") as package:
        package.writestr(
            "OFD.xml", '<OFD xmlns="http://www.ofdspec.org/2016"><DocRoot>Doc_0/Document.xml</DocRoot></OFD>'
        )
        listing = "".join(f'<Page ID="{number}" BaseLoc="Pages/{number}.xml"/>' for number in range(len(pages)))
        links = "<DocumentRes>Res.xml</DocumentRes><Annotations>Annots/All.xml</Annotations>"
        parts = {
            "Document.xml": f"<Document>{links}<Pages>{listing}</Pages></Document>",
            "Res.xml": f'<Res BaseLoc="Res">{resources}</Res>',
            "Annots/All.xml": '<Annotations><Page PageID="0"><FileLoc>0.xml</FileLoc></Page></Annotations>',
            "Annots/0.xml": f"<PageAnnot>{annotations}</PageAnnot>",
            **{f"Pages/{number}.xml": f"<Page>{page}</Page>" for number, page in enumerate(pages)},
            **dict(files),
        }
        for name, content in parts.items():
            package.writestr(f"Doc_0/{name}", content)
    return data.getvalue()


def text(x, y, characters, attributes="", inside=""):
    steps = " ".join("2" if character.isascii() else "g 1 4" for character in characters[:-1])
    code = f'<TextCode X="0" Y="4" DeltaX="{steps}">{characters}</TextCode>'
    return f'<TextObject Boundary="{x} {y} 160 5" Size="4" {attributes}>{inside}{code}</TextObject>'


def coded(x, y, code, attributes=""):
    return f'<TextObject Boundary="{x} {y} 160 50" Size="4" {attributes}>{code}</TextObject>'


def patch(x, y, width, colour="255 255 255"):
    outline = f"<AbbreviatedData>M 0 0 L {width} 0 L {width} 5 L 0 5 C</AbbreviatedData>"
    fill = f'<FillColor Value="{colour}"/>'
    return f'<PathObject Boundary="{x} {y} {width} 5" Fill="true" Stroke="false">{fill}{outline}</PathObject>'


def annotation(kind, content, attributes=""):
    return f'<Annot Type="{kind}" {attributes}><Appearance Boundary="30 50 99 9">{content}</Appearance></Annot>'


def test_text_is_read_by_its_place_and_boxes_are_in_points():
    slanted = "".join(text(40, 9 * row, "保密资料", 'CTM="0.7 0.7 -0.7 0.7 0 0"') for row in range(30))
    document = read(ofd(text(25.4, 60, "账号：1234") + slanted + text(25.4, 50, "乙方：𠮷力")))
    assert (document.text, document.problems) == ("乙方：𠮷力\n账号：1234\n", ())
    assert document.boxes(0, 2)[0].left == pytest.approx(72)


def test_a_stroked_frame_makes_cells():
    def cell(x):
        outline = "<AbbreviatedData>M 0 0 L 20 0 L 20 8 L 0 8 C</AbbreviatedData>"
        return f'<PathObject Boundary="{x} 48 20 8">{outline}</PathObject>'

    page = cell(20) + cell(40) + cell(60) + text(22, 50, "合计") + text(62, 50, "800")
    assert read(ofd(page)).text == "合计\t\t800\n"


def test_a_damaged_or_garbled_page_costs_only_itself():
    document = read(ofd(text(20, 50, "合同"), "<broken", text(20, 50, "\ue001" * 20)))
    assert document.text.startswith("合同\n")
    assert [problem[:9] for problem in document.problems] == ["第 2 页无法读取", "第 3 页的文字是"]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (r'<TextCode X="0" Y="4" DeltaX="g 7 2">Web\0020Shop</TextCode>', "Web Shop"),
        (r'<TextCode X="0" Y="4">A\005CB</TextCode>', "A\\B"),
        (r'<TextCode X="0" Y="4" DeltaX="g 6 2">HT\2024</TextCode>', "HT\\2024"),
        ('<TextCode X="0" Y="4" DeltaX="3.8 1 1 1 1 2.2">William</TextCode>', "William"),
        ('<TextCode X="0" Y="4" DeltaX="2.6 2.5 1.2 2.5">QS-SB</TextCode>', "QS-SB"),
        ('<TextCode X="0" Y="4" DeltaX="2 3.6 2">1234</TextCode>', "12 34"),
        ('<TextCode X="0" Y="4" DeltaX="2 2 2 2 2">100000</TextCode>', "100000"),
        ('<TextCode X="0" Y="4" DeltaY="g 2 5">出卖人</TextCode>', "出卖人"),
        (
            '<TextCode X="0" Y="4" DeltaX="4 4 4 -12 4 4 4" DeltaY="0 0 0 8">甲方：恒乙方：瓯</TextCode>',
            "甲方：恒\n乙方：瓯",
        ),
    ],
)
def test_a_text_code_is_spelt_as_it_is_shown(code, expected):
    assert read(ofd(coded(30, 50, code))).text == expected + "\n"


@pytest.mark.parametrize(
    "lines", [["甲　方", "乙　方"], ["甲　方　　　乙　方", "年　月　日"], ["电　话：1", "传　真：2"]]
)
def test_lines_of_spaced_out_characters_make_no_vertical_word(lines):
    document = read(ofd("".join(text(30, 50 + 7 * row, line) for row, line in enumerate(lines))))
    assert ["".join(line.split()) for line in document.text.splitlines()] == ["".join(line.split()) for line in lines]


@pytest.mark.parametrize("attributes", ['CTM="0 1 -1 0 0 0"', 'ReadDirection="90" CharDirection="90"'])
def test_a_page_whose_text_is_turned_is_read(attributes):
    lines = [(100, "乙方：瓯力"), (90, "账号：1234")]
    page = "".join(coded(x, 50, f'<TextCode X="0" Y="0">{line}</TextCode>', attributes) for x, line in lines)
    assert read(ofd(page)).text == "乙方：瓯力\n账号：1234\n"


def test_a_faulty_path_or_page_size_loses_no_text():
    faults = "<Area><PhysicalBox>0 0 0 0</PhysicalBox></Area><PathObject><AbbreviatedData>M 1 1 L</AbbreviatedData>"
    assert read(ofd(f"{faults}</PathObject>{text(30, 50, '合同')}")).text == "合同\n"


def test_a_lone_character_that_no_font_has_is_kept():
    assert read(ofd(text(30, 50, "甲") + text(34, 50, "\u0e24") + text(38, 50, "乙"))).text == "甲\u0e24乙\n"


def composite(key, y):
    return f'<CompositeObject ResourceID="{key}" Boundary="30 {y} 99 20"/>'


def unit(key, content):
    return f'<CompositeGraphicUnit ID="{key}"><Content>{content}</Content></CompositeGraphicUnit>'


def test_composite_objects_nest_and_one_that_holds_itself_costs_its_page():
    resources = unit(1, text(0, 0, "乙方：瓯力") + composite(2, 0)) + unit(2, text(-30, 8, "账号：1234"))
    document = read(ofd(composite(1, 50), composite(3, 50), resources=resources + unit(3, composite(3, 0))))
    assert document.text == "乙方：瓯力\n账号：1234\n"
    assert "嵌套" in document.problems[0]


def test_annotations_are_read_as_they_are_shown():
    annotations = [
        annotation("Stamp", text(12, 0, "1234")),
        annotation("Stamp", text(0, 20, "草稿"), 'Visible="false"'),
        annotation("Watermark", text(0, 30, "保密")),
        annotation("Highlight", patch(0, 0, 12, "255 255 0")),
    ]
    assert read(ofd(text(30, 50, "账号："), annotations="".join(annotations))).text == "账号：1234\n"


@pytest.mark.parametrize(
    ("attributes", "inside"),
    [
        ('Visible="false"', ""),
        ('Alpha="0"', ""),
        ('Fill="false"', ""),
        ("", '<FillColor Value="255 255 255"/>'),
        ("", '<FillColor Value="0 0 0" Alpha="0"/>'),
        ('DrawParam="2"', ""),
        ("", f"<Clips><Clip><Area>{patch(50, 0, 9).replace('PathObject', 'Path')}</Area></Clip></Clips>"),
    ],
)
def test_invisible_text_is_not_read(attributes, inside):
    white = '<DrawParam ID="1"><FillColor Value="#FF #FF #FF"/></DrawParam><DrawParam ID="2" Relative="1"/>'
    page = text(30, 50, "账号：1234") + text(50, 50, "9999", attributes, inside)
    assert read(ofd(page, resources=white)).text == "账号：1234\n"


@pytest.mark.parametrize("in_annotation", [False, True])
def test_a_covered_account_is_an_erasure(in_annotation):
    page = patch(20, 50, 99, "220 220 220") + text(30, 50, "账号：543827")
    if in_annotation:
        document = read(ofd(page, annotations=annotation("Path", patch(12, 0, 14) + text(12, 0, "916083"))))
    else:
        document = read(ofd(page + patch(42, 50, 14) + text(42, 50, "916083")))
    assert document.text == "账号：916083\n"
    assert [erasure[:2] for erasure in document.erasures] == [("covered", "543827")]


def test_digits_with_private_codes_are_read_from_the_embedded_font():
    account, glyph_of = "6222047159", TTFontFile(str(FONT)).charToGlyph
    numbers = " ".join(str(glyph_of[ord(digit)]) for digit in account)
    glyphs = f'<CGTransform CodePosition="0"><Glyphs>{numbers}</Glyphs></CGTransform>'
    codes = "".join(chr(0xE100 + int(digit)) for digit in account)
    digits = coded(42, 60, f'{glyphs}<TextCode X="0" Y="4" DeltaX="g 9 2.55">{codes}</TextCode>', 'Font="1"')
    font = '<Font ID="1" FontName="Vera"><FontFile>a.ttf</FontFile></Font>'
    page = text(30, 50, PROSE) + text(30, 60, "No.") + digits
    document = read(ofd(page, resources=font, files={"Res/a.ttf": FONT.read_bytes()}))
    assert (account in document.text, document.problems) == (True, ())


@pytest.fixture(scope="module")
def with_picture():
    picture = Image.new("L", (900, 400), 255)
    lines = ["Bank of China, Wujin Branch", "Account 487163920574", "Telephone 0519-85530172", "Contact Jiang Ruolan"]
    ImageDraw.Draw(picture).multiline_text((30, 30), "\n".join(lines), font=ImageFont.load_default(44), spacing=40)
    picture.save(png := BytesIO(), "PNG")
    page = text(30, 50, PROSE) + '<ImageObject ResourceID="1" Boundary="30 90 90 40" CTM="90 0 0 40 0 0"/>'
    media = '<MultiMedia ID="1"><MediaFile>a.png</MediaFile></MultiMedia>'
    return lambda length=None: ofd(page, resources=media, files={"Res/a.png": png.getvalue()[:length]})


def test_print_in_a_picture_is_read_or_else_reported(with_picture, monkeypatch):
    assert "487163920574" in read(with_picture()).text
    assert "损坏" in read(with_picture(99)).problems[0]
    monkeypatch.setattr(scans, "has_ocr", lambda: False)
    document = read(with_picture())
    assert (document.text, "ocr" in document.problems[0]) == (PROSE + "\n", True)
