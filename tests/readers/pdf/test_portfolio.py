from io import BytesIO

import docx
import pytest

from qiyao.errors import UnreadableError
from qiyao.readers import limits, read
from qiyao.readers.pictures import page_picture, page_sizes


@pytest.fixture
def portfolio(raw_pdf):
    def portfolio(files, cover="Cover", catalogue="/Collection<</View/D>>"):
        names = "".join(f"({name})<</Type/Filespec/F({name})/EF<</F {5 + i} 0 R>>>>" for i, name in enumerate(files))
        return raw_pdf(
            f"BT /F 10 Tf 100 400 Td ({cover}) Tj ET",
            catalogue=f"{catalogue}/Names<</EmbeddedFiles<</Names[{names}]>>>>",
            objects=[("/Filter/ASCIIHexDecode", data.hex() + ">") for data in files.values()],
        )

    return portfolio


def test_members_are_read_in_turn_and_their_pages_can_be_shown(pdf, portfolio):
    word = docx.Document()
    word.add_paragraph("附件")
    word.save(annex := BytesIO())
    files = {
        "a.pdf": pdf([(50, 100, "甲方")]),
        "b.docx": annex.getvalue(),
        "c.pdf": pdf([(50, 100, "乙方")], width=300),
    }
    document = read(data := portfolio(files))
    assert (document.text.split(), document.problems) == (["甲方", "乙方", "附件"], ())
    assert document.boxes(3, 4)[0].page == 2
    assert page_sizes([data]) == [(370, 500), (300, 500)]
    assert page_picture([data], 2).startswith(b"\xff\xd8")


def test_a_bad_member_is_named_and_costs_only_itself(pdf, portfolio):
    document = read(portfolio({"a.pdf": b"%PDF-1.4 broken", "b.pdf": pdf([(50, 100, "甲方")]), "c.exe": b"MZ\0"}))
    assert document.text == "甲方\n"
    assert [problem[:11] for problem in document.problems] == ["文件包里的“a.pdf", "文件包里的“c.exe"]


def test_the_cover_gives_a_portfolio_away_and_a_mere_attachment_is_not_on_the_page(pdf, portfolio):
    files = {"a.pdf": pdf([(50, 100, "甲方")])}
    assert read(portfolio(files, "Open this PDF Portfolio in Acrobat", catalogue="")).text == "甲方\n"
    assert read(portfolio(files, "Contract", catalogue="")).text == "Contract\n"


def test_nesting_has_a_limit(pdf, portfolio):
    data = pdf([(50, 100, "甲方")])
    for _ in range(limits.EMBEDDING_DEPTH.most):
        data = portfolio({"a.pdf": data})
    assert read(data).text == "甲方\n"
    (problem,) = read(portfolio({"a.pdf": data})).problems
    assert limits.EMBEDDING_DEPTH.refusal in problem


def test_the_limit_of_pages_holds_for_all_members_together(pdf, portfolio, monkeypatch):
    monkeypatch.setattr(limits, "PAGES", limits.Limit(3, "页数太多"))
    with pytest.raises(UnreadableError, match="页数太多"):
        read(portfolio(dict.fromkeys(["a.pdf", "b.pdf"], pdf([], []))))
