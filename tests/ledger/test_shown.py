"""What the terminal and the workbook call things."""

import re
from dataclasses import replace
from datetime import date

import openpyxl
import pytest
from typer.testing import CliRunner

from qiyao import Contract, Field, Span
from qiyao.cli import app, terminal
from qiyao.contracts.comparison import compare
from qiyao.contracts.field import nowhere
from qiyao.document import Document
from qiyao.exports.files import export
from qiyao.schema.specs import own_spec
from qiyao.web.review_sheet import review_sheet

GUARANTEED = {"party_c_name": "沈国良", "party_c_role": "guarantor", "party_c_account_number": "6214835710023344"}


@pytest.fixture
def printed(capsys):
    """The rows of what was printed, each as its cells."""
    return lambda: [re.split(r"\s{2,}", line.strip()) for line in capsys.readouterr().out.splitlines()]


@pytest.fixture
def run(office, tmp_path):
    return lambda *arguments: CliRunner().invoke(app, [*arguments, "--ledger", str(tmp_path / "台账.qiyao")]).output


@pytest.fixture
def terminated(office):
    office.file("保洁.txt", number="FW-2026-009", total=78000, signed="2026-03-25")
    payments = [{"date": "2026-12-20", "amount": 13000}]
    ending = {"type": "termination", "kind": "supplement", "cited_number": "FW-2026-009", "signed": "2026-11-26"}
    return office.entry(office.file("解除.txt", **ending, payments=payments))


def first_row(path):
    return dict(zip(*list(openpyxl.load_workbook(path)["合同台账"].values)[:2], strict=True))


def test_further_parties_are_in_the_sheet_and_the_terminal(office, tmp_path, printed):
    contract = office.entry(office.file("借款.txt", **GUARANTEED, party_d_name="宜昌物流有限公司"))
    row = first_row(export([contract], tmp_path / "a.xlsx"))
    assert row["其他当事人"] == "丙方：沈国良（保证人）；丁方：宜昌物流有限公司"
    assert row["其他当事人的信息"] == "丙方银行账号：6214835710023344"
    terminal.print_details(contract)
    rows = printed()
    assert ["其他当事人", row["其他当事人"]] in rows
    assert ["丙方银行账号", "6214835710023344"] in rows


def test_a_paper_shows_its_type_before_its_name(office, tmp_path, printed):
    invoice = office.entry(office.file("a.txt", type="invoice", title="专用票据"))
    assert list(first_row(export([invoice], tmp_path / "a.xlsx")).items())[2] == ("文件类型", "发票")
    overview = terminal.Overview()
    overview.add(replace(invoice, misses=(Span("signing_date", "a", 0, 1, 0.5),)))
    overview.print()
    line = next(" ".join(row) for row in printed() if row[0].startswith("a.txt"))
    assert (line.split()[1:3], line.endswith("没读到 ?")) == (["发票", "专用票据"], True)


def test_the_empty_cells_of_a_doubtful_record_stay_empty(office, printed):
    contract = office.entry(office.file("a.txt", payments=[{"kind": "periodic", "every": 3}, {"amount": 5}]))
    doubted = [r.with_fields({k: replace(f, score=0.5) for k, f in r.fields.items()}) for r in contract.records]
    terminal.print_details(replace(contract, records=tuple(doubted)))
    assert ["定期结算 ?", "见原文 ?", "3 ?"] in printed()


def test_a_loans_payments_have_the_same_names_everywhere(office, printed):
    payments = [
        {"date": "2026-06-01", "amount": 10, "words": "2026年6月1日支付借款利息10元"},
        {"kind": "balance", "date": "2026-12-31", "amount": 300, "words": "到期归还借款及利息"},
        {"kind": "balance", "trigger": "acceptance", "amount": 200, "words": "项目验收后归还200元"},
    ]
    terminal.print_details(office.entry(office.file("借款.txt", kind="loan", total=500, payments=payments)))
    assert [row[0] for row in printed() if row[-1].endswith("0.00")][1:] == ["支付利息", "归还本金", "归还本金"]
    lines = office.ledger.due(today=date(2027, 1, 2))
    assert [line.what for line in lines] == ["支付利息", "归还本金", "归还本金（验收后）"]


def test_a_termination_is_not_called_a_supplement(terminated, office, run, tmp_path, printed):
    terminal.print_details(terminated)
    assert ["合同类型", "解除协议"] in printed()
    assert "解除协议 → 1" in run("list")
    book = openpyxl.load_workbook(office.ledger.export(tmp_path / "a.xlsx"))
    assert not [cell for sheet in book for row in sheet.values for cell in row if cell == "补充协议"]


def test_list_and_report_say_what_an_ended_contract_still_owes(terminated, office, run):
    assert "未计入 ?" in run("list")
    assert "还有 应付 CNY 13,000.00 没有结清" in run("list")
    assert "余额里有 应付 CNY 13,000.00" in run("report")
    assert "还有 13,000.00 没有结清" in office.entry(1).note
    assert "结清" not in run("list", "--standing", "有效")
    office.pay(1, "2026-12-20", "13000")
    assert "结清" not in run("list") + run("report") + office.entry(1).note


def test_an_own_field_does_not_hide_ours_of_the_same_name(office, printed):
    contract = office.entry(office.file("a.txt", total=500))
    own = Field.of(own_spec("合同金额"), "见附件", nowhere(0.99), "model")
    terminal.print_details(replace(contract, values=(*contract.values, own)))
    rows = printed()
    assert ["合同金额", "500.00"] in rows
    assert ["合同金额（自定义）", "见附件"] in rows


def test_the_section_of_a_change_is_never_markup(capsys):
    before, after = (Contract("", "ok", document=Document(f"乙方应在{days}日内交货。")) for days in (5, 9))
    changes = compare(before, after)
    terminal.print_changes(changes, ["第[/b]条"] * len(changes))
    assert "第[/b]条" in capsys.readouterr().out


def test_the_page_names_a_termination_and_a_repayment_and_edits_their_codes(terminated, office):
    def rows(entry):
        listed = [row for group in review_sheet(office.ledger, entry).groups for row in group.rows]
        return {part.key: (part.called, part.value) for row in listed for part in (row, *row.parts)}

    assert rows(terminated)["kind"] == rows(terminated)["standing"] == ("解除协议", "补充协议")
    assert review_sheet(office.ledger, terminated).standing_name == "解除协议"
    loan = office.entry(office.file("借款.txt", kind="loan", payments=[{"kind": "instalment", "amount": 5}]))
    assert rows(loan)["payments/1/kind"] == ("归还本金", "进度款")
