from datetime import date
from decimal import Decimal
from io import BytesIO
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

import qiyao
from qiyao.contracts.extractor import Extractor
from qiyao.document import Document, Erasure
from qiyao.runtime import tagger

EXAMPLES = Path(__file__).parents[1] / "examples"


def test_values_are_typed(cases):
    contract = qiyao.extract(cases / "word-plain.docx")
    assert contract.total.value == Decimal("398500.00")
    assert contract.signing_date.value == date(2025, 4, 17)
    assert contract.party_b.account_number.value == "19225101040038862"
    assert contract.party_a.copies.value == contract.party_b.copies.value == 2
    assert contract.party_a.fax is None
    assert [clause.label for clause in contract.clauses] == [
        "warranty",
        "payment",
        "breach",
        "dispute",
        "effectiveness",
    ]


def test_bytes_and_file_objects_are_read_like_a_path(cases):
    path = cases / "pdf-plain.pdf"
    with path.open("rb") as file:
        assert qiyao.extract(file) == qiyao.extract(path) == qiyao.extract(path.read_bytes(), name=str(path))
    assert qiyao.extract(BytesIO((cases / "text-gb18030.txt").read_bytes())).total.value == 398500


def test_a_number_with_digits_struck_out_of_it_is_doubtful(plain):
    document = Document(plain, erasures=(Erasure("struck", "5438", plain.index("19225101040038862") + 1),))
    assert Extractor.load().extract_whole(document, "").party_b.account_number.doubtful


def test_party_a_may_be_the_seller(plain):
    contract = qiyao.extract_text(plain.replace("甲方", "丁").replace("乙方", "甲方").replace("丁", "乙方"))
    assert contract.buyer == "B"
    assert contract.party_a.account_number.value == "19225101040038862"


def test_a_blank_form_has_a_title_and_no_values():
    form = "家具买卖合同\n合同编号：______\n甲方：______\n乙方：XXX公司\n总价：____元\n账号：\n  年  月  日\n"
    assert [field.label for field in qiyao.extract_text(form).fields if field.label != "subject"] == ["title"]


def test_the_examples_give_their_totals_and_payees():
    contracts = list(qiyao.extract_many(EXAMPLES))
    assert [(c.status, c.buyer, str(c.total.value)) for c in contracts] == [
        ("ok", "B", "259200.00"),
        ("ok", "A", "127600.00"),
        ("ok", "A", "186000.00"),
    ]
    payees = [c.party_a if c.buyer == "B" else c.party_b for c in contracts]
    assert [payee.account_number.value for payee in payees] == [
        "32050162780900001374",
        "1202021409900583162",
        "128907461510803",
    ]


def test_text_past_the_limit_is_refused():
    assert "500 万字" in qiyao.extract_text("合" * 5_000_001).problems[0]


@settings(max_examples=60)
@given(st.data())
def test_spans_point_at_their_text_however_it_is_mangled(plain, data):
    text = plain
    for _ in range(data.draw(st.integers(0, 12))):
        at = data.draw(st.integers(0, len(text)))
        text = (
            text[:at]
            + data.draw(st.text(" \t\r\n_|(𠮷\u200b甲方元0", max_size=4))
            + text[at + data.draw(st.integers(0, 9)) :]
        )
    contract = qiyao.extract_text(text)
    assert contract.status == "ok"
    for span in (*contract.fields, *contract.elements, *contract.clauses):
        assert span.text == text[span.start : span.end] == span.text.strip()
        assert 0 <= span.score <= 1


def test_sections_of_a_long_text_lose_and_cut_no_span(plain, monkeypatch):
    def places():
        contract = qiyao.extract_text(plain * 4)
        return [(span.label, span.start, span.end) for span in (*contract.clauses, *contract.elements)]

    whole = places()
    monkeypatch.setattr(tagger, "_SECTION", 310)
    monkeypatch.setattr(tagger, "_SECTION_MARGIN", 4 * len(plain))
    assert places() == whole
