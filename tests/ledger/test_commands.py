"""A year's end with the commands alone."""

import json

import openpyxl


def test_import_pay_settle_and_report(command, tmp_path):
    def run(*arguments):
        done = command(*arguments, "--ledger", tmp_path / "a.qiyao", "--format", "jsonl")
        return done.returncode, [json.loads(line) for line in done.stdout.splitlines()], done.stderr

    (table := tmp_path / "台账.csv").write_text(
        "编号,客户,金额（万元）,日期\n1,甲厂,3,2026.1.5\n2,乙厂,4,2026.2.5\n", "utf-8"
    )
    code, _, said = run("import", table, "--we-are", "恒达公司")
    assert (code, "“日期”" in said) == (2, True)
    assert [row["outcome"] for row in run("import", table, "--column", "日期=签订日期", "--we-are", "恒达公司")[1]] == [
        "added"
    ] * 2
    assert run("pay", 1, "--amount", "1万", "--on", "2026年3月1日")[1][0]["unpaid"] == "20000.00"
    assert run("settle", "--until", "2026-06-30", "--undated", "--counterparty", "乙厂")[1][0]["contracts"] == 1
    _, records, _ = run("report", "--as-of", "2026-12-31", "-o", tmp_path / "a.xlsx")
    assert [(r["paid"], r["balance"]) for r in records if r["record"] == "total"] == [("50000.00", "20000.00")]
    assert openpyxl.load_workbook(tmp_path / "a.xlsx").sheetnames == ["往来余额", "资金计划"]
    assert [record["id"] for record in run("list", "--min-amount", "3.5万", "--direction", "应收")[1]] == [2]
