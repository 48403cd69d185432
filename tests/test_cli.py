import csv
import json
from dataclasses import replace
from datetime import datetime
from functools import partial

import openpyxl
import pytest
from lxml import html

import qiyao
from qiyao.exports import workbook
from qiyao.exports.files import export, json_line


@pytest.fixture
def run(command):
    return partial(command, "extract")


@pytest.fixture(scope="module")
def contract(plain):
    return qiyao.extract_text(plain)


def first_row(path):
    header, row, *_ = openpyxl.load_workbook(path)["合同台账"].rows
    return {name.value: cell for name, cell in zip(header, row, strict=True)}


def test_json_lines_hold_failed_files_too(run, cases):
    done = run(cases / "bad-empty.docx", cases / "text-plain.txt", "--format", "jsonl", PYTHONIOENCODING="ascii")
    failed, read = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, failed["status"], read["status"]) == (1, "failed", "ok")
    assert read["fields"]["total_in_figures"].items() >= {"value": "398500.00", "currency": "CNY", "page": None}.items()
    assert "文件是空的" in done.stderr


def test_tables_show_a_files_name_as_text(run, tmp_path, plain):
    (path := tmp_path / "[red]a.txt").write_text(plain, "utf-8")
    for paths in [path], [path, path]:
        done = run(*paths)
        assert done.returncode == 0
        assert "[red]a.txt" in done.stdout
        assert "398,500.00" in done.stdout


@pytest.mark.parametrize(
    "options", [["-o", "out.docx"], ["-o", "no/such/folder.xlsx"], ["--model", "nowhere"], ["--jobs", "0"]]
)
def test_a_wrong_call_exits_with_2(run, cases, options):
    done = run(cases / "text-plain.txt", *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert "Traceback" not in done.stderr


def test_the_ledger_in_its_own_folder_is_not_read_as_a_contract(run, tmp_path, plain):
    (tmp_path / "a.txt").write_text(plain, "utf-8")
    assert [run(tmp_path, "-o", tmp_path / "台账.xlsx").returncode for _ in range(2)] == [0, 0]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "台账.xlsx"]


def test_the_workbook_has_real_dates_and_numbers_and_text_accounts(contract, tmp_path):
    row = first_row(export([contract], tmp_path / "a.xlsx"))
    assert (row["合同金额"].value, row["税率"].value, row["总份数"].value) == (398500, 0.13, 4)
    assert row["签订日期"].value == datetime(2025, 4, 17)
    assert (row["甲方银行账号"].value, row["甲方银行账号"].number_format) == ("42050133860800000517", "@")
    clauses = openpyxl.load_workbook(tmp_path / "a.xlsx")["条款"]
    assert [cell.value for cell in clauses["B"]] == ["条款类型", "质量保证", "支付", "违约", "争议解决", "生效条件"]


def test_only_doubtful_cells_are_shaded(contract, tmp_path):
    fields = tuple(replace(field, score=0.5 if field.label == "party_b_bank" else 0.99) for field in contract.fields)
    row = first_row(export([replace(contract, values=fields)], tmp_path / "a.xlsx"))
    assert [header for header, cell in row.items() if cell.fill.fill_type] == ["乙方开户银行"]


@pytest.mark.parametrize("text", ["=1+1", "{=A1}", "<r>&</r>", "https://example.com"])
def test_text_stays_text_in_a_workbook(contract, tmp_path, text):
    cell = first_row(export([replace(contract, source=text)], tmp_path / "a.xlsx"))["文件"]
    assert (cell.value.strip(), cell.data_type, cell.hyperlink) == (text, "s", None)


def test_a_sheet_that_is_full_continues_on_another(contract, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "_MOST_ROWS", 4)
    book = openpyxl.load_workbook(export([contract], tmp_path / "a.xlsx"))
    assert (book["条款"].max_row, book["条款2"].max_row) == (4, 3)


def test_csv_keeps_excel_from_rounding_accounts_and_running_formulas(contract, tmp_path):
    with export([replace(contract, source="=1+1")], tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["文件"], row["甲方银行账号"], row["合同金额"]) == ("\t=1+1", "\t42050133860800000517", "398500.00")


def test_a_json_record_is_one_line(contract):
    assert len(json_line(replace(contract, source="甲\u2028乙\x85").to_json()).decode().splitlines()) == 1


def test_a_file_that_cannot_be_replaced_does_not_lose_the_run(contract, tmp_path):
    (blocked := tmp_path / "a.xlsx").mkdir()
    written = export([contract], blocked)
    assert written != blocked
    assert first_row(written)["合同金额"].value == 398500


def test_an_interrupted_run_leaves_the_old_file(contract, tmp_path):
    def interrupted():
        yield contract
        raise KeyboardInterrupt

    (old := tmp_path / "a.xlsx").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        export(interrupted(), old)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_the_report_marks_the_text_and_keeps_it_text(plain, tmp_path):
    contract = qiyao.extract_text(plain.replace("398,500.00元", "398,600.00元") + "<script>alert(1)</script>")
    page = html.fromstring(export([replace(contract, source="<img src=x>")], tmp_path / "a.html").read_text("utf-8"))
    assert page.find_class("text")[0].text_content() == contract.text
    assert not page.xpath("//script | //img | //*[@src] | //link")
    assert page.xpath("//span[@title='乙方银行账号']/text()") == ["19225101040038862"]
    assert "大写金额 398,500.00 不一致" in page.find_class("findings")[0].text_content()
    assert {link[1:] for link in page.xpath("//a/@href")} <= set(page.xpath("//@id"))


def test_compare_lists_changes(command, cases, plain, tmp_path):
    (changed := tmp_path / "b.txt").write_text(plain.replace("38862", "33862"), "utf-8")
    done = command("compare", cases / "word-plain.docx", changed, "--format", "jsonl")
    assert json.loads(done.stdout.splitlines()[0])["after"] == "19225101040033862"
    assert "乙方银行账号" in command("compare", cases / "word-plain.docx", changed).stdout
    assert command("compare", cases / "bad-empty.docx", changed).returncode == 1


@pytest.mark.parametrize("arguments", [["-h"], ["due", "-h"]])
def test_h_asks_for_help(command, arguments):
    done = command(*arguments)
    assert (done.returncode, "Usage" in done.stdout) == (0, True)
