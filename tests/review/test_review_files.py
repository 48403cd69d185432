"""The command, the commented Word file and the memo, with the shipped model."""

import json
from dataclasses import replace
from io import BytesIO
from random import Random
from zipfile import ZipFile

import docx
import lxml.html
import pytest
from docx.oxml.ns import qn

import qiyao
from qiyao.contracts.review.draft import Unjudged
from qiyao.exports.review import write_review
from qiyao.exports.word_comments import Comment, add_comments, open_word_file
from qiyao.readers import read

US = "合肥晟禾食品有限公司"
AGAINST_THE_BUYER = {
    "prepayment",
    "penalty-high",
    "penalty-one-sided",
    "warranty-short",
    "forum-away",
    "unilateral-change",
    "liability-exclusion",
}
OF_EITHER_SIDE = {"repealed-law", "dangling-reference"}


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def commented_words(document):
    """The words under each comment, by its id."""
    words, open_ids = {}, set()
    for element in document.element.iter(qn("w:commentRangeStart"), qn("w:commentRangeEnd"), qn("w:t")):
        if element.tag == qn("w:t"):
            words |= {id: words.get(id, "") + element.text for id in open_ids}
        else:
            open_ids ^= {int(element.get(qn("w:id")))}
    return words


def formats(document):
    return [[(character, run.bold) for run in p.runs for character in run.text] for p in document.paragraphs]


@pytest.fixture(scope="module")
def word_draft(hostile):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "铭泰机械"
    for line in hostile.splitlines():
        paragraph = document.add_paragraph(line[:9])
        paragraph.add_run(line[9:]).bold = True
    document.add_comment(document.paragraphs[1].runs[0], "请核对名称", "对方法务")
    return saved(document)


def test_a_hostile_draft_hurts_only_one_side(hostile):
    contract = qiyao.extract_text(hostile)
    assert {finding.code for finding in qiyao.review(contract, US).findings} == AGAINST_THE_BUYER | OF_EITHER_SIDE
    assert {finding.code for finding in qiyao.review(contract, "无锡铭泰").findings} == OF_EITHER_SIDE


def test_the_word_file_gains_comments_and_nothing_else(command, word_draft, tmp_path):
    (draft := tmp_path / "草稿.docx").write_bytes(word_draft)
    done = command("review", draft, "--we-are", US, "-o", output := tmp_path / "意见.docx", "--format", "jsonl")
    record = json.loads(done.stdout)
    assert (done.returncode, record["our_side"], record["fields"]["party_a_name"]["value"]) == (0, "A", US)
    document = docx.Document(output)
    words = commented_words(document)
    comments = {words[comment.comment_id]: comment.text for comment in document.comments}
    assert "建议：价格和其他条款的任何变更" in comments["乙方有权根据市场情况单方调整价格"]
    assert "没有这一条" in comments["保密事项按本合同第十二条处理"]
    assert "请核对名称" in comments.values() and "不是法律意见" in comments["设"]
    assert formats(document) == formats(docx.Document(draft))
    assert qiyao.extract(output).text == record["text"]
    assert set(ZipFile(output).namelist()) == set(ZipFile(draft).namelist())


@pytest.mark.parametrize(
    "name", ["auto-numbering", "content-controls", "merged-cells", "page-header", "text-box", "tracked-changes"]
)
def test_a_comment_stands_at_its_words_or_quotes_them(cases, name):
    data = (cases / f"word-{name}.docx").read_bytes()
    text, document, random = read(data).text, open_word_file(data), Random(0)
    spans = [(start, start + random.randint(4, 30)) for start in random.sample(range(len(text) - 30), 25)]
    add_comments(document, text, [Comment(span, str(number)) for number, span in enumerate(spans)])
    words = commented_words(document)
    for comment in document.comments:
        quote = "".join(text[slice(*spans[int(comment.text.split("\n")[-1])])].split())
        under = iter(quote)  # a clause's automatic number is not among the runs
        assert quote in comment.text or all(
            character in under for character in "".join(words[comment.comment_id].split())
        )
    assert read(saved(document)).text == text


def test_a_pdf_gets_a_memo_with_pages(cases, tmp_path):
    review, data = qiyao.review(cases / "pdf-plain.pdf", "瓯力阀门"), (cases / "pdf-plain.pdf").read_bytes()
    rows = [
        [cell.text for cell in row.cells]
        for row in docx.Document(write_review(review, data, tmp_path / "a.docx")).tables[0].rows
    ]
    [forum] = [row for row in rows if "由对方所在地法院管辖" in row[2]]
    assert forum[1].endswith("向甲方所在地人民法院起诉\n第 2 页　第五条 争议解决")
    page = lxml.html.parse(write_review(review, data, tmp_path / "a.html")).getroot().text_content()
    assert all(words in page for words in ("乙方（温州瓯力阀门制造有限公司）", "违约金不对等", "不是法律意见"))


def test_the_command_fails_where_it_could_not_review(command, cases, tmp_path):
    stranger = command("review", cases / "text-plain.txt", "--we-are", "别家公司")
    assert stranger.returncode == 1 and "认不出“别家公司”" in stranger.stderr
    broken = command("review", cases / "bad-truncated.docx", "--we-are", US, "-o", tmp_path / "a.docx")
    assert broken.returncode == 1 and "已损坏" in broken.stderr and not (tmp_path / "a.docx").exists()
    no_rules = command("review", cases / "text-plain.txt", "--we-are", US, "--rules", tmp_path / "a.toml")
    assert no_rules.returncode == 2 and "找不到这个文件" in no_rules.stderr


def test_what_could_not_be_judged_is_commented_and_quoted(word_draft, tmp_path):
    review = qiyao.review(word_draft, US)
    start = review.text.index("灌装机2台")
    review = replace(review, open_questions=(Unjudged("看不出", ((start, start + 5),)),))
    document = docx.Document(write_review(review, word_draft, tmp_path / "a.docx"))
    [comment] = [comment for comment in document.comments if comment.text == "【没能判断】看不出"]
    assert commented_words(document)[comment.comment_id] == "灌装机2台"
    page = lxml.html.parse(write_review(review, word_draft, tmp_path / "a.html"))
    assert page.xpath("//table[2]//td//span/text()") == ["灌装机2台", "第一条 标的", "看不出"]


def test_a_draft_that_comes_back_gains_only_the_new_comments(word_draft, tmp_path):
    def reviewed(data):
        return docx.Document(write_review(qiyao.review(data, US), data, tmp_path / "a.docx"))

    first = reviewed(word_draft)
    assert [c.text for c in reviewed(saved(first)).comments] == [c.text for c in first.comments]
    first.paragraphs[-3].insert_paragraph_before("乙方有权随时单方调整运费价格。")
    second = reviewed(saved(first))
    words = commented_words(second)
    assert [words[c.comment_id] for c in second.comments if "【注意】对方可单方变更" in c.text] == [
        "乙方有权根据市场情况单方调整价格",
        "乙方有权随时单方调整运费价格",
    ]
