"""The HTML and XML that business systems export under the name .doc."""

from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qiyao.document import Erasure
from qiyao.errors import UnreadableError
from qiyao.readers import read


def page(body, style=""):
    return f"<html><head><title>题</title><style><!-- {style} --></style></head><body>{body}</body></html>"


def read_page(body, style="", encoding="utf-8"):
    return read(page(body, style).encode(encoding), "合同.doc")


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (
            "<p> 甲方：\n<b>青穗\n食品</b><o:p></o:p></p>\n<div>A \n B<br>C&nbsp;&nbsp;D</div>",
            "甲方：青穗食品\nA B\nC  D\n",
        ),
        ("<p><![if !supportLists]>一、<![endif]>总价<!--[if gte vml 1]>图<![endif]--></p>", "一、总价\n"),
        ('<ol start="3"><li>付款<li><p>验收</p></ol><script>x</script>', "3. 付款\n4. 验收\n"),
        ('<p>号<input value="A-1"><input type="hidden" value="9"><input type="checkbox" checked></p>', "号A-1☑\n"),
        ('<p>水分<span style="font-family:Symbol">£</span>14%</p>', "水分≤14%\n"),
        ('<p>显<span class="old">隐</span><span style="mso-hide:all">隐</span></p><p hidden>隐</p>', "显\n"),
        ('<table><tr class="old"><td>隐<tr bgcolor="navy"><td><font color="white">显</font></table>', "显\n"),
        ("<p>一</p></body></html><html><body><p>二</p>", "一\n二\n"),
        ("<font>" * 300 + "深", "深\n"),
    ],
    ids=range(9),
)
def test_html_is_what_a_page_shows(body, text):
    assert read_page(body, "body .old {display: none}").text == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gb18030", "utf-16"])
def test_html_in_each_usual_encoding(plain, encoding):
    assert read_page(f"<pre>{plain}</pre>", encoding=encoding).text.strip() == plain.strip()


def test_struck_and_white_words_in_html_are_erasures():
    document = read_page(
        '<p>号<s>1</s>2<span style="color:#FFF">3</span><u class="x">4</u>', ".x{text-decoration:line-through}"
    )
    assert document.text == "号2\n"
    assert document.erasures == (Erasure("struck", "1", 1), Erasure("covered", "3", 2), Erasure("struck", "4", 2))


def test_merged_html_cells_keep_their_columns():
    document = read_page("<table><tr><td rowspan=2>甲<td colspan=2><p>乙</p><tr><td>丙<td>丁</table>")
    assert document.text == "甲\t乙\n\t丙\t丁\n"
    assert [[cell[2:] for cell in row] for row in document.tables[0]] == [[(0, 1), (1, 2)], [(0, 1), (1, 1), (2, 1)]]


@given(
    st.lists(st.sampled_from(["<table>", "</table>", "<tr>", "<td>", "<td rowspan=2>", "</td>", "<p>", "<b>", "文"]))
)
def test_no_text_is_lost_in_tangled_html(tags):
    assert read_page("".join(tags)).text.count("文") == tags.count("文")


def test_nothing_that_a_page_links_to_is_opened(tmp_path):
    (other := tmp_path / "other.html").write_text("<p>SECRET</p>")
    (sheet := tmp_path / "sheet.css").write_text("p {display: none}")
    links = f'<link rel="stylesheet" href="{sheet.as_uri()}"><p>合同</p><iframe src="{other.as_uri()}"></iframe>'
    document = read_page(links)
    assert document.text.strip() == "合同"
    assert "只有链接" in document.problems[0]


def test_a_linked_logo_is_no_problem_and_a_linked_page_is(plain):
    assert not read_page(f'<img src="logo.png"><pre>{plain}</pre>').problems
    assert "只有链接" in read_page(f'<pre>{plain}</pre><img src="page.png" width="600" height="800">').problems[0]


def test_html_that_is_cut_short_is_partial():
    assert "中断" in read("<html><body><p>总价246,4".encode(), "a.doc").problems[0]


def test_html_named_pdf_is_a_failed_download():
    with pytest.raises(UnreadableError, match=r"不是 \.pdf"):
        read(page("404").encode(), "a.pdf")


def test_mhtml_has_its_shown_header_in_another_part():
    style = '@page S {mso-header:url("a.files/header.htm") h1; mso-first-header:url("a.files/header.htm") fh1}'
    message = EmailMessage()
    message.set_content(page("<p>冷库设备采购合同</p>", style), "html", "gb18030", cte="base64")
    headers = page("<div id=h1>编号：A-1</div><div id=fh1>编号：旧</div>")
    message.add_related(headers, "html", headers=["Content-Location: file:///C:/a.files/header.htm"])
    assert read(bytes(message), "a.doc").text == "编号：A-1\n冷库设备采购合同\n"


WORD_2003 = """<?xml version="1.0" encoding="GB2312"?>
<w:wordDocument xmlns:w="http://schemas.microsoft.com/office/word/2003/wordml" xmlns:wx="x" xmlns:aml="a">
<w:lists><w:listDef w:listDefId="0"><w:lvl w:ilvl="0"><w:nfc w:val="37"/><w:lvlText w:val="第%1条"/></w:lvl></w:listDef>
<w:list w:ilfo="1"><w:ilst w:val="0"/></w:list></w:lists>
<w:styles><w:style w:type="character" w:styleId="H"><w:rPr><w:vanish w:val="on"/></w:rPr></w:style></w:styles>
<w:body><wx:sect><w:p><w:pPr><w:listPr><w:ilvl w:val="0"/><w:ilfo w:val="1"/><wx:t wx:val="第一条"/></w:listPr></w:pPr>
<w:r><w:rPr><w:rStyle w:val="H"/></w:rPr><w:t>隐藏</w:t></w:r>
<aml:annotation w:type="Word.Deletion"><aml:content><w:r><w:t>删除</w:t></w:r></aml:content></aml:annotation>
<aml:annotation w:type="Word.Insertion"><aml:content><w:r><w:t>合同总价</w:t></w:r></aml:content></aml:annotation>
<w:r><aml:annotation w:type="Word.Comment"><w:p><w:r><w:t>批注</w:t></w:r></w:p></aml:annotation></w:r>
<w:r><w:footnote><w:p><w:r><w:t>脚注</w:t></w:r></w:p></w:footnote></w:r></w:p>
<w:sectPr><w:hdr w:type="odd"><w:p><w:r><w:t>页眉</w:t></w:r></w:p></w:hdr>
<w:hdr w:type="first"><w:p><w:r><w:t>旧页眉</w:t></w:r></w:p></w:hdr></w:sectPr></wx:sect></w:body></w:wordDocument>"""


def test_word_2003_xml_is_read_like_a_docx():
    document = read(WORD_2003.encode("gbk"), "a.doc")
    assert (document.text, document.has_revisions) == ("页眉\n第一条 合同总价\n脚注\n", True)


def test_xml_that_is_cut_short_is_refused():
    with pytest.raises(UnreadableError, match="不完整"):
        read(WORD_2003[:-200].encode(), "a.doc")


def test_rules_for_the_screen_apply_and_those_for_other_media_do_not():
    sheet = "@media screen, print {.old {display: none}} @media (max-width: 9px) {p {display: none}}"
    assert read_page('<p>账号<span class="old">5329</span>4871</p>', sheet).text == "账号4871\n"


@pytest.mark.parametrize(
    "style",
    ["color:transparent", "position:absolute;left:-9999px", "display:inline-block;width:0;overflow:hidden"],
)
def test_words_that_a_style_puts_out_of_sight_are_left_out(style):
    assert read_page(f'<p>账号<span style="{style}">5329</span>4871</p>').text == "账号4871\n"


def test_an_important_rule_wins_over_an_inline_one():
    assert (
        read_page('<p>账号<b style="display:inline">5329</b>4871</p>', "b {display: none !important}").text
        == "账号4871\n"
    )
