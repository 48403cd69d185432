import shutil
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font

from qiyao.document import Erasure
from qiyao.errors import UnreadableError
from qiyao.readers import limits, read
from qiyao.readers.word.workbook import shown_value

NAMESPACE = 'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def docx(body, prologue="", **parts):
    """A part's name is its relationship's id and, without a final digit, its type. Bytes are stored as they are."""
    with ZipFile(data := BytesIO(), "w", ZIP_DEFLATED) as package:
        package.writestr("[Content_Types].xml", "<Types/>")
        package.writestr("word/document.xml", f"{prologue}<document {NAMESPACE}><body>{body}</body></document>")
        links = "".join(f'<Relationship Id="{kind}" Type="x/{kind.rstrip("123")}" Target="{kind}"/>' for kind in parts)
        package.writestr("word/_rels/document.xml.rels", f"<Relationships>{links}</Relationships>")
        for kind, content in parts.items():
            package.writestr(f"word/{kind}", content if isinstance(content, bytes) else f"<part>{content}</part>")
    return data.getvalue()


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def field(kind):
    return f'<r><fldChar fldCharType="{kind}"/></r>'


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
        (
            f"<p>{run('前')}<r><pict><txbxContent>{paragraph('框')}</txbxContent></pict></r>{run('后')}</p>",
            "前后\n框\n",
        ),
        (table([paragraph("甲"), "<p/>", table([paragraph("乙"), paragraph("丙")]) + "<p/>"]), "甲\t\t乙\t丙\n"),
        (f"<p>{field('begin')}{run('条件')}{field('separate')}{run('结果')}{field('end')}</p>", "结果\n"),
        (paragraph("上半", "<rPr><vanish/></rPr>") + paragraph("下半"), "上半下半\n"),
        (f'<p>{run("水分")}<r><sym font="Symbol" char="F0A3"/></r>{run("14%")}</p>', "水分≤14%\n"),
        ("<p>" + run("\uf0b3\uf030±m", '<rFonts ascii="Symbol"/>') + "</p>", "≥0±μ\n"),
        ("<p>" + run("R£", '<rFonts ascii="Wingdings 2"/>') + "</p>", "☑□\n"),
        ('<p><r><pict><shape><textpath string="艺术字"/></shape></pict></r></p>', "\n艺术字\n"),
        (f'<p><r><drawing><docPr hidden="1"/><txbxContent>{paragraph("框")}</txbxContent></drawing></r></p>', "\n"),
    ],
    ids=range(18),
)
def test_text_is_what_word_shows(body, text):
    assert read(docx(body)).text == text


def test_headers_come_once_and_page_numbers_not_at_all():
    section = '<sectPr><headerReference id="header"/><footerReference id="footer"/></sectPr>'
    data = docx(paragraph("正文") + section, header=paragraph("编号：A-1") * 2, footer=paragraph("第 1 页 共 2 页"))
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


def test_a_list_takes_its_numbers_from_a_list_style():
    numbering = """<abstractNum abstractNumId="0"><numStyleLink val="L"/></abstractNum>
        <abstractNum abstractNumId="1"><lvl ilvl="0"><numFmt val="chineseCounting"/><lvlText val="第%1条"/></lvl>
        </abstractNum><num numId="1"><abstractNumId val="0"/></num><num numId="2"><abstractNumId val="1"/></num>"""
    styles = '<style type="numbering" styleId="L"><pPr><numPr><numId val="2"/></numPr></pPr></style>'
    body = "".join(paragraph("文", f'<numPr><numId val="{key}"/></numPr>') for key in (1, 2, 1))
    assert read(docx(body, numbering=numbering, styles=styles)).text == "第一条 文\n第二条 文\n第三条 文\n"


def cells_of(document):
    return [
        [[(document.text[cell.start : cell.end], cell.column, cell.columns) for cell in row] for row in rows]
        for rows in document.tables
    ]


def test_cells_know_their_columns_through_merges_and_nesting():
    a, b, c, d = map(paragraph, "甲乙丙丁")
    body = table(
        [f'<tcPr><gridSpan val="2"/></tcPr>{a}', f'<tcPr><vMerge val="restart"/></tcPr>{b}{b}'],
        [f"<p/>{c}{table([d, d])}<p/>", "<p/>", f"<tcPr><vMerge/></tcPr>{paragraph('不显示')}"],
        [f'<tcPr><hMerge val="restart"/></tcPr>{a}', "<tcPr><hMerge/></tcPr><p/>", b],
    )
    assert cells_of(read(docx(a + body))) == [
        [
            [("甲", 0, 2), ("乙\n乙", 2, 1)],
            [("丙\n丁\t丁", 0, 1), ("", 1, 1), ("", 2, 1)],
            [("甲", 0, 2), ("乙", 2, 1)],
        ],
        [[("丁", 0, 1), ("丁", 1, 1)]],
    ]
    assert read(docx(a)).tables == ()


paragraphs = st.sampled_from(["<p/>", paragraph("文"), f"<p>{run('删', '<strike/>')}</p>", "<p><r><br/><tab/></r></p>"])
bodies = st.recursive(
    st.lists(paragraphs, max_size=3).map("".join),
    lambda inner: st.builds(
        lambda a, rows, b: a + table(*rows) + b, inner, st.lists(st.lists(inner, max_size=3)), inner
    ),
    max_leaves=12,
)


@given(bodies)
def test_cells_and_erasures_lie_in_the_text(body):
    document = read(docx(body))
    assert document.text.count("文") == body.count("文")
    assert "".join(erasure.text for erasure in document.erasures) == "删" * body.count("删")
    offsets = [erasure.offset for erasure in document.erasures]
    assert offsets == sorted(offsets) and all(offset <= len(document.text) for offset in offsets)
    for row in (row for rows in document.tables for row in rows):
        assert document.text[row[0].start : row[-1].end] == "\t".join(document.text[c.start : c.end] for c in row)


STYLES = """<style type="character" styleId="hidden"><rPr><vanish/></rPr></style>
    <style type="character" styleId="heir"><basedOn val="hidden"/></style>
    <style type="character" styleId="struck"><rPr><dstrike/></rPr></style>
    <style type="paragraph" styleId="note"><rPr><vanish/></rPr></style>
    <style type="paragraph" styleId="banner"><pPr><shd val="clear" fill="1F3864"/></pPr></style>
    <style type="table" styleId="unseen"><rPr><vanish/></rPr></style>
    <style type="table" styleId="headed">
        <tblStylePr type="firstRow"><tcPr><shd fill="1F3864"/></tcPr></tblStylePr></style>"""
WHITE = '<color val="FFFFFF"/>'


def styled(style, content):
    return f'<p><pPr><pStyle val="{style}"/></pPr>{content}</p>'


def styled_table(style, *rows):
    return table(*rows).replace("<tbl>", f'<tbl><tblPr><tblStyle val="{style}"/></tblPr>')


def floating(shape, behind=0):
    anchor = f'<anchor behindDoc="{behind}"><extent cx="5000000" cy="900000"/><wrapNone/>{shape}</anchor>'
    return f"<r><drawing>{anchor}</drawing></r>"


def shape(colour, content=""):
    return (
        f'<wsp><spPr><solidFill><srgbClr val="{colour}"/></solidFill></spPr><txbxContent>{content}</txbxContent></wsp>'
    )


@pytest.mark.parametrize(
    ("properties", "kind"),
    [
        ('<rStyle val="heir"/>', None),
        ("<strike/>", "struck"),
        ('<rStyle val="struck"/>', "struck"),
        (WHITE, "covered"),
        ('<color val="fefefe"/>', "covered"),
        ('<color val="000000" themeColor="background1"/>', "covered"),
        ('<color val="000000"/><shd fill="000000"/>', "covered"),
        ('<highlight val="black"/>', "covered"),
        ('<sz val="2"/>', "covered"),
        ('<w val="1"/>', "covered"),
        ("<textFill><noFill/></textFill>", "covered"),
    ],
)
def test_words_that_a_reader_would_not_take_leave_the_text(properties, kind):
    body = f"<p>{run('账号')}{run('53', properties)}{run('29', properties)}{run('4871')}</p>"
    document = read(docx(body, styles=STYLES))
    assert document.text == "账号4871\n"
    assert document.erasures == ((Erasure(kind, "5329", 2),) if kind else ())


SHOW = '<vanish val="0"/>'


@pytest.mark.parametrize(
    "body",
    [
        styled("note", run("隐")) + paragraph("显"),
        styled("note", run("隐") + run("显", SHOW)),
        styled("note", run("显", '<rStyle val="hidden"/>')),  # two styles that hide cancel out
        styled_table("unseen", [f"<p>{run('隐')}{run('显', SHOW)}</p>"]),
        styled_table("headed", [f"<p>{run('显', WHITE)}</p>"], [f"<p>{run('隐', WHITE)}</p>"]),
        styled("banner", run("显", WHITE)),
        table([f'<tcPr><shd fill="C00000"/></tcPr><p>{run("显", WHITE)}</p>', f"<p>{run('隐', WHITE)}</p>"]),
        f"<p>{floating(shape('1F3864', '<p>' + run('显', WHITE) + '</p>'))}{run('隐', WHITE)}</p>",
        f"<p>{floating(shape('1F3864'), behind=1)}</p><p>{run('显', WHITE)}</p>",
        "<p>" + run("显", '<color val="D9D9D9"/><strike val="false"/><webHidden/>') + "</p>",
    ],
    ids=range(10),
)
def test_styles_and_backgrounds_decide_what_is_seen(body):
    assert read(docx(body, styles=STYLES)).text.strip() == "显"


@pytest.mark.parametrize(
    "styles",
    [
        "<docDefaults><rPrDefault><rPr><vanish/></rPr></rPrDefault></docDefaults>",
        '<style type="paragraph" default="1" styleId="a"><rPr><vanish/></rPr></style>',
    ],
)
def test_defaults_may_hide_text(styles):
    assert read(docx(f"<p>{run('隐')}{run('显', SHOW)}</p>", styles=styles)).text == "显\n"


@pytest.mark.parametrize(
    ("cover", "is_flagged"),
    [
        (shape("FFFFFF"), True),
        (shape("FFFFFF", paragraph("48716392")), True),
        (shape("FFFFFF", paragraph("附件")), False),
    ],
    ids=["bare", "retyped", "label"],
)
def test_a_white_shape_over_a_figure_is_a_problem(cover, is_flagged):
    assert bool(read(docx(f"<p>{run('账号：53290881')}{floating(cover)}</p>")).problems) == is_flagged


PAGE_BREAK = '<p><r><br type="page"/></r></p>'


@pytest.mark.parametrize(
    ("pages", "switch", "settings", "shown"),
    [
        (3, "", "", "常"),
        (3, '<titlePg val="0"/>', '<evenAndOddHeaders val="0"/>', "常"),
        (1, "<titlePg/>", "<evenAndOddHeaders/>", "首"),
        (2, "<titlePg/>", "", "首常"),
        (2, "", "<evenAndOddHeaders/>", "常偶"),
    ],
)
def test_only_the_headers_that_stand_on_a_page_are_read(pages, switch, settings, shown):
    kinds = enumerate(["default", "first", "even"], 1)
    references = "".join(f'<headerReference type="{kind}" id="header{key}"/>' for key, kind in kinds)
    headers = {"header1": paragraph("常"), "header2": paragraph("首"), "header3": paragraph("偶")}
    body = PAGE_BREAK * (pages - 1) + f"<sectPr>{references}{switch}</sectPr>"
    assert "".join(read(docx(body, header=paragraph("弃"), settings=settings, **headers)).text.split()) == shown


def test_only_notes_that_are_referred_to_are_read():
    notes = "".join(f'<footnote id="{key}">{paragraph(f"注{key}")}</footnote>' for key in (1, 2, 3))
    body = '<p><r><footnoteReference id="2"/></r><del><r><footnoteReference id="3"/></r></del></p>'
    assert read(docx(body, footnotes=notes)).text == "\n注2\n"


CHUNK = '<altChunk id="chunk"/>'


@pytest.mark.parametrize(
    "chunk",
    [
        docx(paragraph("插入") + '<sectPr><headerReference id="header"/></sectPr>', header=paragraph("旧页眉")),
        "<html><p>插入</p></html>".encode(),
        "<b>插入</b>".encode(),
        "插入".encode("utf-16"),
    ],
    ids=["docx", "html", "fragment", "text"],
)
def test_a_merged_file_is_read_in_its_place(chunk):
    document = read(docx(paragraph("前") + table([CHUNK + "<p/>", paragraph("旁")]) + CHUNK, chunk=chunk))
    assert (document.text, document.problems) == ("前\n插入\t旁\n插入\n", ())


def test_what_cannot_be_read_is_placed_and_costs_nothing_else():
    body = (
        paragraph("前") + CHUNK + paragraph("后") + '<altChunk id="missing"/><p><r><drawing><chart/></drawing></r></p>'
    )
    document = read(docx(body, chunk=b"PK\3\4 cut short"))
    assert document.text == "前\n后\n\n"
    assert [problem[:9] for problem in document.problems] == ["第 2 段处嵌入的", "第 3 段处嵌入的", "第 3 段处的图表"]


def test_embedding_has_a_depth_limit():
    data = docx(paragraph("底"))
    for _ in range(6):
        data = docx(paragraph("层") + CHUNK, chunk=data)
    document = read(data)
    assert document.text == "层\n" * 5
    assert "超过 4 层" in document.problems[0]


@pytest.mark.parametrize("limit", ["UNPACKED_BYTES", "CHARACTERS", "EMBEDDED_FILES"])
def test_limits_count_every_copy_of_an_embedded_file(monkeypatch, limit):
    small = getattr(limits, limit)._replace(most=20 if limit == "EMBEDDED_FILES" else 20_000)
    monkeypatch.setattr(limits, limit, small)
    with pytest.raises(UnreadableError, match=small.refusal):
        read(docx(CHUNK * 30, chunk=docx(paragraph("合" * 1000))))


def with_object(data, aspect="Content"):
    return docx(f'<p><r><object><OLEObject DrawAspect="{aspect}" id="package"/></object></r></p>', package=data)


@pytest.fixture
def workbook():
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = "别的表"
    workbook.active = sheet = workbook.create_sheet()
    for row in (
        ["名称", "成本", "数量", "金额"],
        ["旧货", 1, 1, 1],
        ["阀门", 9, 4, 184000],
        ["合计", None, None, 184000],
    ):
        sheet.append(row)
    sheet.row_dimensions[2].hidden = sheet.column_dimensions["B"].hidden = True
    sheet.merge_cells("A4:C4")
    sheet["D3"].number_format, sheet["D4"].font = "#,##0.00", Font(strike=True)
    return workbook


def saved(workbook):
    workbook.save(data := BytesIO())
    return data.getvalue()


def test_an_embedded_workbook_shows_its_active_sheet(workbook):
    document = read(with_object(saved(workbook)))
    assert document.text.strip("\n") == "名称\t数量\t金额\n阀门\t4\t184,000.00\n合计\t"
    assert cells_of(document)[0][-1] == [("合计", 0, 2), ("", 2, 1)]
    assert ([erasure.text for erasure in document.erasures], document.problems) == (["184000"], ())


def test_an_object_that_is_not_read_is_a_problem(workbook):
    assert "图标" in read(with_object(saved(workbook), "Icon")).problems[0]
    assert "嵌入的内容没有读取" in read(with_object(b"\xd0\xcf\x11\xe0" + bytes(2000))).problems[0]
    workbook.active["D3"] = "=B3*C3"
    assert "公式" in read(with_object(saved(workbook))).problems[0]


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (0.13, "0%", "13%"),
        (2.675, "0.00_ ", "2.68"),
        (7800, '"¥"#,##0.00"元";[Red]-0', "¥7,800.00元"),
        (7800, '_ * #,##0.00_ ;_ * \\-#,##0.00_ ;_ * "-"??_ ;_ @_ ', "7,800.00"),
        (246400, '0!.0,"万元"', "246400"),
        (246400, '[DBNum2][$-804]General"元整"', "贰拾肆万陆仟肆佰元整"),
        (536, "0000", "0536"),
    ],
)
def test_a_cell_is_written_as_excel_shows_it(value, number_format, shown):
    assert shown_value(value, number_format) == shown
