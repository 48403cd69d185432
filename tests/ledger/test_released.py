"""What earlier releases wrote keeps opening, whole."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

import qiyao
from qiyao import Ledger
from qiyao.ledger.history import shown_change
from qiyao.schema.types import json_value

RELEASED = Path(__file__).parents[1] / "released"
WRITTEN = json.loads((RELEASED / "ledger-1.json").read_text("utf-8"))
KILLED_MIGRATION = """
import os, sys, qiyao
from qiyao.ledger import migrations

refresh = migrations.refresh
migrations.refresh = lambda connection, id, settings: os._exit(9) if id == 4 else refresh(connection, id, settings)
qiyao.Ledger(sys.argv[1])
"""


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(RELEASED / "ledger-1.sqlite", tmp_path / "旧.qiyao"))


def holds(now, then):
    """Everything that was there is there, though more keys may have come."""
    if isinstance(then, dict):
        return all(holds(now.get(key), value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def check_whole(ledger):
    for entry, written in zip(ledger.entries(), WRITTEN["entries"], strict=True):
        record = json.loads(json.dumps(entry.to_json()))
        assert sorted(record["decided"]) == sorted(written["decided"])
        assert [f["message"] for f in record["findings"]] == [f["message"] for f in written["findings"]]
        # Format 1 stored no payments, so they are read anew: their wording's end and trigger are today's model's.
        payments = [{k: v for k, v in paid.items() if k not in ("end", "trigger")} for paid in written["payments"]]
        assert holds(record["payments"], payments), entry.id
        for key in written.keys() - {"decided", "columns", "findings", "payments"}:
            assert holds(record[key], written[key]), (entry.id, key)
    assert ledger.entry(2).columns == {"已付": 119550, "经办人": "老周 采购部"}
    assert ledger.entry(4).columns == {"已付": "已付清", "title": "自己的列"}
    assert [(made.date, made.amount) for made in ledger.entry(2).payments_made] == [(None, 119550)]
    assert (ledger.entry(4).answer("column:已付").doubtful, ledger.entry(4).paid) == (True, 0)
    dues = {
        (due.contract.id, due.kind, str(due.date), json_value(due.amount))
        for due in ledger.due(9999, today=date(2020, 1, 1))
    }
    raised = {"278950.00": "294000.00"}  # contract 2's balance, as its supplement's new total leaves it
    written_dues = [due for due in WRITTEN["dues"] if due[0] in (2, 4)]
    assert dues >= {
        (id, kind, day, raised.get(owed, owed) if id == 2 else owed) for id, kind, day, owed in written_dues
    }
    now = {"contracts": [{"id": 2}, {"id": 4}], "sums": [{"direction": "payable", "total": "819000.00"}]}
    assert holds(json_value(ledger.alerts().hits), [hit | now for hit in WRITTEN["hits"]])
    history = [(id, shown_change(row)) for id in ledger.ids() for row in reversed(ledger.history(id))]
    assert [[id, row.key, row.before, row.after, row.who, row.at] for id, row in history] == WRITTEN["history"]
    assert ledger.settings.columns == ["经办人", "已付", "备注", "起租日", "title"]
    assert (ledger.settings.aliases, ledger.search("瓯力 维修").count) == ({"瓯力": "温州瓯力阀门制造有限公司"}, 3)
    assert ledger.original(2) == ("签署版.pdf", [(RELEASED.parent / "cases" / "pdf-plain.pdf").read_bytes()])


def test_a_ledger_of_format_1_opens_whole_and_goes_on(path, clerk_of, later):
    with Ledger(path) as ledger:
        check_whole(ledger)
        assert "鹈鹕".encode() not in path.read_bytes()
        clerk = clerk_of(ledger)
        assert clerk.reread() == ["updated"] * 5
        assert (ledger.entry(4).total.value, ledger.entry(2).signing_place.text) == (399000, "温州")
        assert clerk.add(later(5)).id == 7  # the deleted sixth keeps its number
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA foreign_key_check").fetchall() == []


def test_a_kill_in_mid_migration_leaves_the_old_ledger(path):
    assert subprocess.run([sys.executable, "-c", KILLED_MIGRATION, path], capture_output=True).returncode == 9
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)
    with Ledger(path) as ledger:
        check_whole(ledger)


def test_an_old_ledger_that_cannot_be_written_opens_and_stays_as_it_is(path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    with Ledger(path) as ledger:
        check_whole(ledger)
    assert path.read_bytes() == (RELEASED / "ledger-1.sqlite").read_bytes()


def test_a_damaged_record_does_not_stop_the_migration(path, clerk_of):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("UPDATE contracts SET record = substr(record, 1, 50) WHERE id = 4")
    with Ledger(path) as ledger:
        assert [entry.status for entry in ledger.entries()] == ["ok", "ok", "ok", "failed", "ok"]
        clerk_of(ledger).reread()
        assert (ledger.entry(4).status, ledger.entry(4).total.value) == ("ok", 399000)


def test_words_that_were_once_taken_for_an_account_are_shaded(path):
    junk = json.dumps([{"value": "不知道", "text": "", "start": 0, "end": 0}])
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("INSERT INTO decisions VALUES (1, 'party_b_account_number', ?)", [junk])
    with Ledger(path) as ledger:
        assert ledger.entry(1).party_b.account_number.doubtful


def test_a_backup_leaves_an_old_ledger_as_the_old_release_can_open_it(path, command, tmp_path):
    assert command("backup", "--ledger", path, "-o", tmp_path / "备份").returncode == 0
    for file in path, tmp_path / "备份":
        with closing(sqlite3.connect(file)) as connection:
            assert connection.execute("PRAGMA user_version").fetchone() == (1,)


def test_a_model_folder_of_format_1_loads():
    contract = qiyao.extract_text(
        "甲方：恒澜公司\n乙方：瓯力公司\n净重：十二吨\n验收后付款。\n", model=RELEASED / "model-1"
    )
    values = {label: field["value"] for label, field in contract.to_json()["fields"].items()}
    assert values == {"party_a_name": "恒澜公司", "party_b_name": "瓯力公司", "净重": "十二吨"}


def test_a_version_that_a_person_had_chosen_stays_the_only_one_that_counts(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute("""INSERT INTO decisions (contract, key, content) VALUES (1, 'standing', '"active"')""")
        connection.execute("UPDATE summaries SET standing = 'superseded', parent = 1 WHERE id = 2")
    with Ledger(path) as ledger:
        assert [(ledger.entry(id).standing, ledger.entry(id).paid) for id in (1, 2)] == [
            ("active", 119550),
            ("superseded", 0),
        ]
