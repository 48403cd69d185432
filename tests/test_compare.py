from decimal import Decimal

import pytest

import qiyao


@pytest.fixture(scope="module")
def changes(plain):
    before = qiyao.extract_text(plain)
    return lambda text: [tuple(vars(change).values()) for change in qiyao.compare(before, qiyao.extract_text(text))]


@pytest.mark.parametrize("name", ["scan-plain.pdf", "word-one-cell-a-party.docx", "word-auto-numbering.docx"])
def test_layout_is_no_change(cases, name):
    assert qiyao.compare(qiyao.extract(cases / "word-plain.docx"), qiyao.extract(cases / name)) == []


def test_an_altered_digit_is_found(plain, changes):
    assert ("field", "party_b_account_number", "19225101040038862", "19225101040033862") in changes(
        plain.replace("38862", "33862")
    )
    assert ("field", "total_in_figures", Decimal(398500), Decimal(398600)) in changes(plain.replace("398,5", "398,6"))


def test_accounts_that_changed_places_are_found(plain, changes):
    first, second = "42050133860800000517", "19225101040038862"
    swapped = plain.replace(first, "#").replace(second, first).replace("#", second)
    assert ("field", "party_b_account_number", second, first) in changes(swapped)


def test_a_dropped_clause_is_found_and_renumbering_is_not(plain, changes):
    line = next(line for line in plain.split("\n") if line.startswith("四、"))
    shorter = plain.replace(line + "\n", "").replace("五、", "四、").replace("六、", "五、")
    assert changes(shorter) == [("clause", "breach", line.removesuffix("。"), None)]


@pytest.mark.parametrize(
    ("old", "new"),
    [("乙方负责免费", "乙方不负责免费"), ("万分之五", "万分之三"), ("\t50\t", "\t100\t"), ("的30%", "的3.0%")],
)
def test_one_changed_word_is_found(plain, changes, old, new):
    assert any(
        old in before and new in after for part, _, before, after in changes(plain.replace(old, new)) if part != "field"
    )


def test_a_file_that_was_not_read_whole_is_refused(cases):
    with pytest.raises(qiyao.QiyaoError, match="空的"):
        qiyao.compare(qiyao.extract(cases / "text-plain.txt"), qiyao.extract(cases / "bad-empty.docx"))
