"""Adding, linking, searching and exporting."""

from dataclasses import replace

import openpyxl
import pytest

import qiyao
from qiyao.contracts import checks
from qiyao.contracts.field import Field
from qiyao.schema.specs import own_spec

ACCOUNT, US = "19225101040038862", "宜昌恒澜水务工程有限公司"
SUPPLEMENT = f"""补充协议
甲方：{US}
乙方：温州瓯力阀门制造有限公司
双方于2025年4月17日签订了《工业阀门采购合同》（合同编号：HL-CG-2025-0417），现补充约定如下：
一、合同总价调整为人民币420,000.00元。
二、本协议自双方盖章之日起生效。
"""


@pytest.mark.parametrize("name", ["word-tracked-changes.docx", "pdf-plain.pdf"])
def test_a_contract_comes_back_as_it_was_read(clerk, cases, name):
    contract, entry = qiyao.extract(cases / name), clerk.entry(clerk.add_file(cases / name).id)
    read = {key: value for key, value in contract.to_json().items() if key != "document_type"}
    assert entry.to_json().items() >= read.items()
    assert entry.document_type.value == "contract"
    assert entry.document.tables == contract.document.tables


def test_content_is_added_once_and_a_bad_file_not_at_all(clerk, plain):
    assert [clerk.add(text).outcome for text in (plain, plain, "")] == ["added", "known", "failed"]
    assert clerk.ids() == [1]


def test_the_public_class_adds_corrects_and_exports(tmp_path, cases):
    with qiyao.Ledger(tmp_path / "a.qiyao", create=True) as ledger:
        (added,) = ledger.add(cases / "word-plain.docx")
        assert ledger.correct(added.id, "payments/1/share", "40%", who="小林").payments[0].origin != "person"
        assert ledger.confirm(added.id, "payments/1", who="小林").payments[0].origin == "person"
        assert ledger.reread() == []
        assert [entry.total.value for entry in ledger.entries()] == [398500]
        assert ledger.export(tmp_path / "a.csv").stat().st_size


def test_an_entry_is_read_as_it_was_stored_whatever_the_checks_have_become(clerk, plain, monkeypatch):
    clerk.add(plain.replace("398,500.00元", "398,600.00元"))
    monkeypatch.setattr(checks, "_CHECKS", [])
    assert len(clerk.codes(1)) == clerk.ledger.search().contracts[0].findings > 0


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0)])
def test_no_amount_counts_twice_in_whatever_order_files_come(clerk, cases, tmp_path, order):
    (tmp_path / "补充.txt").write_text(SUPPLEMENT, "utf-8")
    files = [cases / "word-plain.docx", cases / "scan-plain.pdf", tmp_path / "补充.txt"]
    added = {index: clerk.add_file(files[index]).id for index in order}
    draft, signed, supplement = (clerk.entry(added[index]) for index in range(3))
    assert [(e.standing, e.parent) for e in (draft, signed, supplement)] == [
        ("superseded", signed.id),
        ("active", None),
        ("supplement", signed.id),
    ]
    assert clerk.codes(draft.id) == ["duplicate"]
    assert clerk.sums() == [(None, "420000.00")]  # as the supplement leaves it
    clerk.ledger.remove(signed.id, revision=signed.revision)
    assert (clerk.entry(draft.id).standing, clerk.entry(supplement.id).parent) == ("active", draft.id)


def test_a_person_may_choose_the_version_that_counts(clerk, plain):
    clerk.add(plain)
    clerk.add(plain + "\n")
    clerk.decide(1, "standing", "草稿或重复")
    assert [clerk.entry(id).standing for id in (1, 2)] == ["superseded", "active"]


def test_a_link_that_a_person_made_goes_with_its_contract(clerk, plain, later):
    clerk.add(plain)
    clerk.add(later(1))
    assert clerk.decide(2, "parent", "1").parent == 1
    clerk.ledger.remove(1)
    assert (clerk.entry(2).standing, clerk.entry(2).parent, clerk.entry(2).decided) == ("active", None, ())


def test_another_party_with_the_same_number_and_a_repeat_order_are_no_duplicates(clerk, plain, later):
    for text in plain, plain.replace("温州瓯力", "台州恒泰"), later(1):
        clerk.add(text)
    assert clerk.sums() == [(None, "1195500.00")]


def test_a_changed_account_is_flagged_on_the_later_contract(clerk, plain, later):
    for text in later(2).replace(ACCOUNT, "6222021203001234567"), later(1), plain:
        clerk.add(text)
    assert [clerk.codes(id) for id in (1, 2, 3)] == [["account-changed"], [], []]
    assert clerk.ids(view="flagged") == [1]
    key = clerk.entry(1).findings[0].key
    clerk.decide(1, key, action="dismiss")
    assert (clerk.ids(view="flagged"), clerk.codes(1)) == ([], [])
    clerk.decide(1, "party_b_account_number", "6222021203007654321")
    assert (clerk.ids(view="flagged"), clerk.codes(1)) == ([1], ["account-changed"])
    clerk.decide(1, "party_b_account_number", ACCOUNT)
    assert clerk.ids(view="flagged") == []


def test_search_finds_two_characters_of_a_clause(clerk, plain, later):
    clerk.add(plain)
    clerk.add(later(1).replace("免费维修", "上门保养").replace("398,500.00元", "98,500.00元"))
    clerk.decide(1, "column:备注", "加急")
    asked = "保养", "维修 阀门", "hl-cg-2025-0001", "加急", '修保 " OR *'
    assert list(map(clerk.ids, asked)) == [[2], [1], [2], [1], []]
    assert clerk.ids("瓯") == [2, 1]
    assert clerk.ids(order="total") == [1, 2]


def test_the_workbook_has_our_side_and_our_columns(clerk, plain, tmp_path):
    clerk.add(plain)
    clerk.decide(1, "column:已付", "119,550")
    clerk.decide(1, "party_c_name", "宜昌担保有限公司")
    clerk.ledger.configure(our_names=[US])
    book = openpyxl.load_workbook(clerk.ledger.export(tmp_path / "a.xlsx"))
    row = dict(zip(*book["合同台账"].values, strict=True))
    assert [row[name] for name in ("我方", "对方", "收付", "已付")] == [US, "温州瓯力阀门制造有限公司", "应付", 119550]
    assert row["其他当事人"] == "丙方：宜昌担保有限公司"
    assert (book["标的明细"].max_row, book["付款安排"].max_row) == (3, 3)
    assert (clerk.sums(), clerk.ids(view="receivable")) == ([("payable", "398500.00")], [])


def test_training_data_holds_only_what_a_person_placed(clerk, plain, later):
    clerk.add(plain)
    clerk.add(later(1))
    clerk.ledger.configure(columns=["质保", "备注"])
    clerk.decide(1, "title", action="confirm")
    clerk.decide(1, "party_a_fax")
    clerk.decide(1, "signing_place", "武汉")
    clerk.decide(1, "column:备注", "加急")
    start = clerk.select(1, "column:质保", "免费维修").answer("column:质保").start
    (record,) = clerk.ledger.training_records()
    assert [tuple(span.values()) for span in record["elements"]] == [("title", 0, 8), ("质保", start, start + 4)]
    assert set(record["known"]) == {"title", "party_a_fax", "质保"}


def test_a_models_own_field_is_a_field_like_any_other(clerk, plain):
    def with_own_field(contract):
        own = Field.of(own_spec("起租日"), "2025年5月1日", replace(contract.title, score=0.99), "model")
        return replace(contract, values=(*contract.values, own))

    clerk.add(plain, "own", with_own_field)
    assert (clerk.entry(1).columns, clerk.ids("5月1日")) == ({"起租日": "2025年5月1日"}, [1])
    clerk.ledger.configure(column_types={"起租日": "amount"})
    assert clerk.entry(1).answer("column:起租日").doubtful
    clerk.ledger.configure(column_types={"起租日": "date"})
    assert clerk.decide(1, "column:起租日", action="confirm").to_json()["columns"] == {"起租日": "2025-05-01"}
    assert clerk.decide(1, "column:起租日", "2025/6/1").to_json()["fields"]["起租日"]["value"] == "2025-06-01"


def test_a_wrong_call_is_refused(clerk, tmp_path):
    ledger = clerk.ledger
    calls = [lambda: ledger.configure(our_names=US), lambda: ledger.search(order="x"), lambda: ledger.search(view="x")]
    for call in *calls, lambda: ledger.export(tmp_path / "a.pdf"), lambda: ledger.changes(since=9):
        with pytest.raises(qiyao.LedgerError):
            call()


def test_changes_name_each_contract_that_a_step_touched(clerk, plain, later):
    clerk.add(plain)
    clerk.add(later(1))
    seen = clerk.ledger.changes()[-1].revision
    clerk.add(plain + "\n")
    assert {change.id for change in clerk.ledger.changes(seen)} == {1, 3}
    seen = clerk.ledger.changes()[-1].revision
    clerk.ledger.remove(3)
    assert {change[1:] for change in clerk.ledger.changes(seen)} == {(1, False), (3, True)}
