import docx
import lxml.html
import numpy as np
import pytest

import qiyao
from qiyao.document import Document
from qiyao.document.document import CONFIDENCE
from qiyao.exports.comparison import comparison_paper
from qiyao.exports.paper import write_paper


def write(before, after, path):
    return write_paper(comparison_paper(before, after, qiyao.compare(before, after)), path)


@pytest.fixture(scope="module")
def versions(cases, plain):
    text = plain.replace("38862", "33862").replace("398,500", "398,600").replace("甲方所在地", "<b>乙\x01方所在地")
    after = qiyao.extract(text.replace("三十日", "六十日").encode(), name="/home/小林/签署版.txt")
    return qiyao.extract(cases / "pdf-plain.pdf"), after


def test_the_page_puts_money_first_and_marks_the_characters(versions, tmp_path):
    page = lxml.html.parse(write(*versions, tmp_path / "a.html"))
    assert page.xpath("//h2/text()") == ["金额、账户、日期和当事人", "涉及数字的文字", "其他改动"]
    assert page.xpath("//table[1]/tr/td[2]/p[1]/span/text()") == ["总价款（小写）", "乙方银行账号"]
    assert page.xpath("//table[2]//*[@class='removed']/text()") == ["5", "三", "8"]
    assert page.xpath("//table[2]//*[@class='inserted']/text()") == ["6", "六", "3"]
    places = page.xpath("//table[2]/tr/td[3]/p[2]/span/text()")
    assert places == ["第 1 页　第一条", "第 1 页　第三条 付款方式", "第 2 页"]
    text = page.getroot().text_content()
    assert "叁拾玖万捌仟伍佰元整" in page.xpath("string(//table[2]/tr[1]/td[3])")
    assert "<b>" in text and "签署版.txt" in text and "小林" not in text


def test_the_word_file_says_the_same(versions, tmp_path):
    account = docx.Document(write(*versions, tmp_path / "a.docx")).tables[0].rows[2].cells
    assert [cell.paragraphs[0].text for cell in account] == [
        "2",
        "乙方银行账号",
        "19225101040038862",
        "19225101040033862",
    ]
    assert [run.text for run in account[3].paragraphs[0].runs if run.style.font.underline] == ["3"]


def test_what_may_be_misread_is_listed_and_said_to_be(tmp_path):
    glyphs = np.ones((8, 6), np.float32)
    glyphs[3, CONFIDENCE] = 0.4
    documents = Document("单价为500元。"), Document("单价为600元。", glyphs)
    before, after = (qiyao.Contract("", "ok", document=document) for document in documents)
    row = lxml.html.parse(write(before, after, tmp_path / "a.html")).xpath("string(//table/tr)")
    assert "可能是识别有误" in row and "单价为600元" in row


def test_the_command_writes_a_report_and_never_over_a_version(command, cases, tmp_path):
    (signed := tmp_path / "b.docx").write_bytes((cases / "word-plain.docx").read_bytes())
    done = command("compare", cases / "text-plain.txt", signed, "-o", tmp_path / "报告.docx")
    assert (done.returncode, done.stdout) == (0, "")
    assert "结果：没有发现改动。" in [paragraph.text for paragraph in docx.Document(tmp_path / "报告.docx").paragraphs]
    assert command("compare", cases / "text-plain.txt", signed, "-o", signed).returncode == 2


def test_a_sum_in_words_is_shown_in_its_words(plain, tmp_path):
    versions = map(qiyao.extract_text, (plain, plain.replace("叁拾玖万", "叁拾陆万")))
    row = docx.Document(write(*versions, tmp_path / "a.docx")).tables[0].rows[1]
    assert [cell.paragraphs[0].text for cell in row.cells[2:]] == ["叁拾玖万捌仟伍佰元整", "叁拾陆万捌仟伍佰元整"]


def test_the_terminal_names_the_section_and_counts_as_the_paper_does(command, cases, plain, tmp_path):
    (signed := tmp_path / "b.txt").write_text(plain.replace("三十日", "六十日").replace("38862", "33862"), "utf-8")
    done = command("compare", cases / "text-plain.txt", signed)
    assert "第三条 付款方式" in done.stdout and "文字有 2 处改动，1 项要素随之变化" in done.stderr
