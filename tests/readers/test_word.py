import shutil
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from qiyao.errors import UnreadableError
from qiyao.readers import limits, read

NAMESPACE = 'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def docx(body, prologue="", **parts):
    with ZipFile(data := BytesIO(), "w", ZIP_DEFLATED) as package:
        package.writestr("[Content_Types].xml", "<Types/>")
        package.writestr("word/document.xml", f"{prologue}<document {NAMESPACE}><body>{body}</body></document>")
        links = "".join(f'<Relationship Id="{kind}" Type="x/{kind}" Target="{kind}.xml"/>' for kind in parts)
        package.writestr("word/_rels/document.xml.rels", f"<Relationships>{links}</Relationships>")
        for kind, content in parts.items():
            package.writestr(f"word/{kind}.xml", f"<part {NAMESPACE}>{content}</part>")
    return data.getvalue()


def run(text):
    return f"<r><t>{text}</t></r>"


def paragraph(text, properties=""):
    return f"<p><pPr>{properties}</pPr>{run(text)}</p>"


def table(*rows):
    return "<tbl>" + "".join("<tr>" + "".join(f"<tc>{cell}</tc>" for cell in row) + "</tr>" for row in rows) + "</tbl>"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (f"<p>{run('价')}<del><r><delText>1</delText></r></del><ins>{run('2')}</ins></p>", "价2\n"),
        (f"<p><moveFrom>{run('甲')}</moveFrom>{run('乙')}<moveTo>{run('甲')}</moveTo></p>", "乙甲\n"),
        (paragraph("上半", "<rPr><del/></rPr>") + paragraph("下半"), "上半下半\n"),
        (f"<tbl><tr><trPr><del/></trPr><tc>{paragraph('删')}</tc></tr></tbl>{paragraph('留')}", "留\n"),
        (f"<p><r><rPr><vanish/></rPr><t>隐</t></r>{run('显')}</p>", "显\n"),
        (f"<p><sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{run('单击输入')}</sdtContent></sdt></p>", "____\n"),
        (f'<p><r><sym char="F052"/></r>{run("是")}<r><sym char="00A3"/></r>{run("否")}</p>', "☑是□否\n"),
        ("<p><r><fldChar><ffData><checkBox><default val='0'/><checked/></checkBox></ffData></fldChar></r></p>", "☑\n"),
        (f"<p><r><instrText>DATE</instrText></r>{run('日')}</p>", "日\n"),
        (f"<p>{run('前')}<r><txbxContent>{paragraph('框')}</txbxContent></r>{run('后')}</p>", "前后\n框\n"),
        (table([paragraph("甲"), "<p/>", table([paragraph("乙"), paragraph("丙")]) + "<p/>"]), "甲\t\t乙\t丙\n"),
    ],
    ids=range(11),
)
def test_text_is_what_word_shows(body, text):
    assert read(docx(body)).text == text


def test_headers_come_once_and_page_numbers_not_at_all():
    data = docx(paragraph("正文"), header=paragraph("编号：A-1") * 2, footer=paragraph("第 1 页 共 2 页"))
    assert read(data).text == "编号：A-1\n正文\n"


def test_automatic_numbers_count_restart_and_come_through_styles():
    numbering = """<abstractNum abstractNumId="0">
        <lvl ilvl="0"><start val="10"/><numFmt val="chineseCounting"/><lvlText val="第%1条"/></lvl>
        <lvl ilvl="1"><start val="1"/><isLgl/><numFmt val="decimal"/><lvlText val="%1.%2"/></lvl></abstractNum>
        <num numId="1"><abstractNumId val="0"/></num>
        <num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>"""
    styles = """<style styleId="H"><basedOn val="B"/></style>
        <style styleId="B"><basedOn val="H"/><pPr><numPr><numId val="1"/></numPr></pPr></style>"""
    heading, item = '<pStyle val="H"/>', '<numPr><ilvl val="1"/><numId val="1"/></numPr>'
    body = "".join(paragraph("文", p) for p in (heading, item, item, heading, item, '<numPr><numId val="2"/></numPr>'))
    lines = read(docx(body, numbering=numbering, styles=styles)).text.splitlines()
    assert lines == ["第十条 文", "10.1 文", "10.2 文", "第十一条 文", "11.1 文", "第一条 文"]


def test_an_entity_reaches_nothing_outside(tmp_path):
    (secret := tmp_path / "secret").write_text("SECRET")
    prologue = f'<!DOCTYPE document [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    assert read(docx(paragraph("合同&x;"), prologue)).text == "合同\n"


def test_a_package_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.UNPACKED_BYTES._replace(most=10_000))
    with pytest.raises(UnreadableError, match="解压后"):
        read(docx(paragraph("合" * 10_000)))


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_rtf_named_doc():
    assert read(rb"{\rtf1\ansi\uc1 \u21512?\u21516?\par}", "a.doc").text.strip() == "合同"


def test_without_libreoffice_the_message_says_what_to_install(cases, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    with pytest.raises(UnreadableError, match=r"安装.*soffice"):
        read((cases / "legacy-word97.doc").read_bytes())
