import json
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from decimal import Decimal
from random import Random

import openpyxl
import pytest

import qiyao
from qiyao.errors import ConflictError, LedgerError
from qiyao.ledger import adding
from qiyao.ledger.adding import remove
from qiyao.ledger.export import export_ledger, training_records
from qiyao.ledger.listing import Query, search
from qiyao.ledger.review import Decision, decide, shown
from qiyao.ledger.store import change_setting, open_ledger

ACCOUNT, US = "19225101040038862", "宜昌恒澜水务工程有限公司"
SUPPLEMENT = f"""补充协议
甲方：{US}
乙方：温州瓯力阀门制造有限公司
双方于2025年4月17日签订了《工业阀门采购合同》（合同编号：HL-CG-2025-0417），现补充约定如下：
一、合同总价调整为人民币420,000.00元。
二、本协议自双方盖章之日起生效。
"""


def later(plain, number):
    return plain.replace("0417\n", f"{number:04}\n").replace("2025年4月17日", f"{2025 + number}年4月17日")


def ids(clerk, **query):
    return [contract["id"] for contract in search(clerk.ledger, Query(**query))["contracts"]]


def sums(clerk):
    return [(found["direction"], found["total"]) for found in search(clerk.ledger, Query())["sums"]]


@pytest.mark.parametrize("name", ["word-tracked-changes.docx", "pdf-plain.pdf"])
def test_a_contract_comes_back_as_it_was_read(clerk, cases, name):
    record = qiyao.extract(cases / name).to_json()
    assert clerk.entry(clerk.add_file(cases / name).id).to_json().items() >= record.items()


def test_content_is_added_once_and_a_bad_file_not_at_all(clerk, plain):
    assert [clerk.add(text).outcome for text in (plain, plain, "")] == ["added", "known", "failed"]
    assert ids(clerk) == [1]


def test_decisions_outlast_a_new_model(clerk, plain):
    clerk.add(plain)
    clerk.decide(1, "total_in_figures", "39.9万元")
    clerk.decide(1, "party_a_phone")
    clerk.decide(1, "column:经办人", "老周")
    assert clerk.add(plain, model="second").outcome == "updated"
    entry = clerk.entry(1)
    assert (entry.total.value, entry.party_a.phone, entry.columns) == (Decimal(399000), None, {"经办人": "老周"})
    history = clerk.ledger.execute("SELECT who, before, after FROM history").fetchone()
    assert tuple(history) == ("小林", "398,500.00", "399,000.00")
    assert clerk.decide(1, "total_in_figures", action="reset").total.value == 398500


def test_a_value_that_cannot_be_read_is_refused(clerk, plain):
    clerk.add(plain)
    for key, text in ("signing_date", "下周"), ("accepted_on", "03/04/2025"), ("parent", "1"), ("nothing", "x"):
        with pytest.raises(LedgerError):
            clerk.decide(1, key, text)
    assert clerk.entry(1).revision == 1


def test_two_reviewers_cannot_overwrite_each_other_unawares(clerk, plain):
    clerk.add(plain)
    clerk.decide(1, "title", "甲的写法")
    with pytest.raises(ConflictError, match="小林"):
        decide(clerk.ledger, 1, Decision("title", "correct", 1, "老周", "乙的写法"))
    assert clerk.entry(1).title.value == "甲的写法"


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
    assert [finding.code for finding in draft.findings] == ["duplicate"]
    assert sums(clerk) == [(None, "398500.00")]
    remove(clerk.ledger, signed.id, signed.revision)
    assert (clerk.entry(draft.id).standing, clerk.entry(supplement.id).parent) == ("active", draft.id)


def test_a_person_may_choose_the_version_that_counts(clerk, plain):
    clerk.add(plain)
    clerk.add(plain + "\n")
    clerk.decide(1, "standing", "有效")
    assert [clerk.entry(id).standing for id in (1, 2)] == ["active", "superseded"]


def test_another_party_with_the_same_number_and_a_repeat_order_are_no_duplicates(clerk, plain):
    for text in plain, plain.replace("温州瓯力", "台州恒泰"), later(plain, 1):
        clerk.add(text)
    assert sums(clerk) == [(None, "1195500.00")]


def test_a_changed_account_is_flagged_on_the_later_contract(clerk, plain):
    for text in later(plain, 2).replace(ACCOUNT, "6222021203001234567"), later(plain, 1), plain:
        clerk.add(text)
    assert [[finding.code for finding in clerk.entry(id).findings] for id in (1, 2, 3)] == [["account-changed"], [], []]
    assert ids(clerk, view="flagged") == [1]
    clerk.decide(1, "party_b_account_number", ACCOUNT)
    assert ids(clerk, view="flagged") == []


def test_search_finds_two_characters_of_a_clause(clerk, plain):
    clerk.add(plain)
    clerk.add(later(plain, 1).replace("免费维修", "上门保养").replace("398,500.00元", "98,500.00元"))
    clerk.decide(1, "column:备注", "加急")
    found = {
        words: ids(clerk, words=words) for words in ("保养", "维修 阀门", "hl-cg-2025-0001", "加急", '修保 " OR *')
    }
    assert list(found.values()) == [[2], [1], [2], [1], []]
    assert ids(clerk, words="瓯") == [2, 1]
    assert ids(clerk, order="total") == [1, 2]


def test_the_workbook_has_our_side_and_our_columns(clerk, plain, tmp_path):
    clerk.add(plain)
    clerk.decide(1, "column:已付", "119,550")
    change_setting(clerk.ledger, "our_names", [US])
    book = openpyxl.load_workbook(export_ledger(clerk.ledger, tmp_path / "a.xlsx"))
    row = dict(zip(*book["合同台账"].values, strict=True))
    assert [row[name] for name in ("我方", "对方", "收付", "已付")] == [US, "温州瓯力阀门制造有限公司", "应付", 119550]
    assert (book["标的明细"].max_row, book["付款安排"].max_row) == (3, 3)
    assert (sums(clerk), ids(clerk, view="receivable")) == ([("payable", "398500.00")], [])


def test_training_data_holds_only_what_a_person_placed(clerk, plain):
    clerk.add(plain)
    clerk.add(later(plain, 1))
    clerk.decide(1, "title", action="confirm")
    clerk.decide(1, "party_a_fax")
    clerk.decide(1, "signing_place", "武汉")
    (record,) = training_records(clerk.ledger)
    assert record["elements"] == [{"label": "title", "start": 0, "end": 8}]
    assert set(record["known"]) == {"title", "party_a_fax"}


@pytest.mark.parametrize(
    ("statement", "reason"), [("PRAGMA user_version = 99", "请升级"), ("PRAGMA application_id = 1", "不是")]
)
def test_a_newer_or_foreign_file_is_refused(clerk, tmp_path, statement, reason):
    clerk.ledger.execute(statement)
    with pytest.raises(LedgerError, match=reason), open_ledger(tmp_path / "台账.qiyao"):
        pass


def test_killing_add_loses_and_doubles_nothing(start, command, plain, tmp_path):
    """benchmarks/ledger.py does this fifty times."""
    (folder := tmp_path / "合同").mkdir()
    for number in range(60):
        (folder / f"{number}.txt").write_text(later(plain, number), "utf-8")
    ledger, random = tmp_path / "a.qiyao", Random(0)
    for _ in range(3):
        with start("add", folder, "--ledger", ledger, "--format", "jsonl", TMPDIR=str(tmp_path)) as process:
            next((line for line in process.stdout if "added" in line), None)
            time.sleep(random.random() / 50)
            process.kill()
    assert command("add", folder, "--ledger", ledger).returncode == 0
    records = map(json.loads, command("export", "--ledger", ledger, "--format", "jsonl").stdout.splitlines())
    assert sorted(record["fields"]["contract_number"]["value"] for record in records) == [
        f"HL-CG-2025-{number:04}" for number in range(60)
    ]
    with closing(sqlite3.connect(ledger)) as opened:
        assert opened.execute("SELECT count(*) FROM texts WHERE texts MATCH '阀门'").fetchone() == (60,)


def test_a_models_own_field_fills_its_column_until_someone_types_over_it(clerk, plain):
    contract = qiyao.extract_text(plain)
    own = replace(contract.title, label="net_weight", value="十二吨")
    adding.store(clerk.ledger, [b"file"], replace(contract, fields=(*contract.fields, own)), "own")
    entry = clerk.entry(1)
    assert shown("column:net_weight", entry, entry.decisions) == "十二吨"
    assert clerk.decide(1, "column:net_weight", action="confirm").columns == {"net_weight": "十二吨"}
    assert clerk.decide(1, "column:net_weight", "十三吨").columns == {"net_weight": "十三吨"}
