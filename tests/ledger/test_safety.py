"""The ledger's file: nothing overwrites it, nothing is lost from it, and nothing deleted stays in it."""

import json
import os
import shutil
import signal
import sqlite3
import stat
import sys
import time
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from qiyao import Ledger, LedgerError

posix = pytest.mark.skipif(sys.platform != "linux", reason="needs signals, links and locks")


@pytest.fixture
def folder(tmp_path, later):
    (folder := tmp_path / "合同").mkdir()
    for number in range(60):
        (folder / f"{number}.txt").write_text(later(number), "utf-8")
    return folder


def count_in(path):
    with Ledger(path) as ledger:
        return len(list(ledger.entries()))


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


@pytest.mark.parametrize(
    ("statement", "reason"), [("PRAGMA user_version = 99", "请升级"), ("PRAGMA application_id = 1", "不是")]
)
def test_a_newer_or_foreign_file_is_refused(clerk, statement, reason):
    run_sql(clerk.ledger.path, statement)
    with pytest.raises(LedgerError, match=reason):
        Ledger(clerk.ledger.path)


def test_killing_add_loses_and_doubles_nothing(start, command, folder, tmp_path):
    """benchmarks/ledger.py does this fifty times."""
    ledger, random = tmp_path / "a.qiyao", Random(0)
    for _ in range(3):
        with start("add", folder, "--ledger", ledger, "--format", "jsonl", TMPDIR=str(tmp_path)) as process:
            next((line for line in process.stdout if "added" in line), None)
            time.sleep(random.random() / 50)
            process.kill()
    assert command("add", folder, "--ledger", ledger).returncode == 0
    records = map(json.loads, command("export", "--ledger", ledger, "--format", "jsonl").stdout.splitlines())
    numbers = sorted(record["fields"]["contract_number"]["value"] for record in records)
    assert numbers == [f"HL-CG-2025-{number:04}" for number in range(60)]
    assert run_sql(ledger, "SELECT count(*) FROM texts WHERE texts MATCH '阀门'") == [(60,)]


@posix
@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM", "SIGQUIT"])
def test_after_a_signal_the_file_alone_is_whole_and_nothing_is_left(start, folder, tmp_path, name):
    (scratch := tmp_path / "scratch").mkdir()
    with start("add", folder, "--ledger", tmp_path / "a.qiyao", "--format", "jsonl", TMPDIR=str(scratch)) as process:
        added = [process.stdout.readline() for _ in range(5)]
        process.send_signal(getattr(signal, name))
        added += process.stdout.readlines()
    assert (list(scratch.iterdir()), [path.name for path in tmp_path.glob("a.qiyao*")]) == ([], ["a.qiyao"])
    assert count_in(shutil.copy(tmp_path / "a.qiyao", tmp_path / "copy")) >= len(added) >= 5


@posix
def test_the_ledger_is_never_opened_as_a_contract_so_its_locks_hold(tmp_path, plain, clerk_of):
    def locks():
        return [line for line in Path("/proc/locks").read_text().splitlines() if f":{path.stat().st_ino} " in line]

    (folder := tmp_path / "合同").mkdir()
    (folder / "a.txt").write_text(plain, "utf-8")
    with Ledger(path := folder / "台账", create=True) as ledger:
        (folder / "link.zip").symlink_to(path)
        os.link(path, folder / "twin.txt")
        assert clerk_of(ledger).add_file(folder / ".." / "合同").outcome == "added"
        assert locks()


@pytest.mark.parametrize(
    "call",
    [
        ["export"],
        ["export", "-o", "link.xlsx"],
        ["watch", "news.txt", "-o", "合同台账.xlsx"],
        ["backup", "-o", "link.xlsx"],
    ],
)
def test_no_output_replaces_the_ledger(command, tmp_path, monkeypatch, call):
    monkeypatch.chdir(tmp_path)
    Ledger("合同台账.xlsx", create=True).close()
    os.link("合同台账.xlsx", "link.xlsx")
    Path("news.txt").write_text("今日天气晴", "utf-8")
    assert command(*call, "--ledger", "合同台账.xlsx").returncode == 2
    assert command("extract", "news.txt", "-o", "合同台账.xlsx").returncode == 2
    assert count_in("合同台账.xlsx") == count_in("link.xlsx") == 0


def test_a_backup_made_during_a_write_is_whole(clerk, command, plain, tmp_path):
    clerk.add(plain)
    with closing(sqlite3.connect(clerk.ledger.path, isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        writer.execute("DELETE FROM readings")
        assert command("backup", "--ledger", clerk.ledger.path, "-o", tmp_path / "备份").returncode == 0
    assert [path.name for path in tmp_path.glob("*备份*")] == ["备份"]
    with Ledger(tmp_path / "备份") as copy:
        assert (copy.entry(1).text, copy.original(1)[1]) == (plain, [plain.encode()])


def test_a_damaged_record_costs_only_itself_and_a_new_reading_mends_it(clerk, command, plain, later):
    clerk.add(plain)
    clerk.add(later(1))
    run_sql(clerk.ledger.path, "UPDATE readings SET content = substr(content, 1, 99) WHERE contract = 1")
    done = command("export", "--ledger", clerk.ledger.path, "--format", "jsonl")
    assert [json.loads(line)["status"] for line in done.stdout.splitlines()] == ["failed", "ok"]
    assert (done.returncode, "qiyao reread 1" in done.stderr) == (1, True)
    assert command("reread", 1, "--ledger", clerk.ledger.path).returncode == 0
    assert clerk.entry(1).total.value == 398500


def test_a_ledger_that_cannot_be_written_can_be_exported(clerk, plain, tmp_path, monkeypatch):
    clerk.add(plain)
    (folder := tmp_path / "只读").mkdir()
    path = shutil.copy(clerk.ledger.path, folder)
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write anywhere
    with Ledger(path) as ledger:
        assert "398500.00" in ledger.export(tmp_path / "a.csv").read_text("utf-8")
        assert len(list(folder.iterdir())) == 1
        with pytest.raises(LedgerError, match="只读"):
            ledger.confirm(1, "title", who="小林")


def test_nothing_of_a_deleted_contract_stays_in_the_file(clerk, plain, later):
    clerk.add(plain)
    clerk.add(later(1).replace("温州瓯力", "鹈鹕鸬鹚").replace("19225101040038862", "6222021203001234567"))
    clerk.decide(2, "party_b_bank", "鸸鹋支行")
    clerk.add(later(2))
    clerk.ledger.remove(2)
    stored = b"".join(path.read_bytes() for path in clerk.folder.glob("台账.qiyao*"))
    assert [secret for secret in (*"鹈鹕鸬鹚鸸鹋", "6222021203001234567") if secret.encode() in stored] == []
    assert clerk.ids("阀门") == [3, 1]


@posix
def test_a_new_ledger_and_its_backup_are_their_owners_alone(clerk, plain, tmp_path):
    clerk.add(plain)
    clerk.ledger.backup(tmp_path / "备份.qiyao")
    assert [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("*.qiyao*")] == [0o600] * 4
