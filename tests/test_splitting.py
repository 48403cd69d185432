"""Files that hold more than one document."""

import docx
import pytest
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfgen.canvas import Canvas

import qiyao

SHEET = """宜昌恒澜水务工程有限公司
合同审批表
合同名称\t阀门供货合同\t合同编号\tSP-2025-0088
对方单位\t台州恒泰阀门有限公司\t联系电话\t0576-88886666
合同金额：人民币415,000.00元
法务意见：同意。
总经理：同意 2025年4月9日
"""
ANNEX = """附件2
廉政协议
甲方：宜昌恒澜水务工程有限公司
乙方：温州瓯力阀门制造有限公司
一、乙方不得向甲方人员赠送财物。
二、乙方违反本协议的，应向甲方支付违约金50,000元。
"""


@pytest.fixture(scope="module")
def other(plain):
    changed = plain.replace("温州瓯力", "台州恒泰").replace("0417", "0533").replace("38862", "55555")
    return "台州恒泰集团\nTZ—2025—07\n" + changed


def test_each_contract_of_a_file_gets_a_record_and_a_ledger_entry(plain, other, tmp_path):
    document = docx.Document()
    for line in (plain + ANNEX + other).splitlines():
        document.add_paragraph(line)
    document.save(path := tmp_path / "两份.docx")
    first, second = qiyao.extract_many(path)
    assert [(c.source, c.part, c.status, c.problems) for c in (first, second)] == [
        (str(path), n, "ok", ()) for n in (1, 2)
    ]
    assert [c.party_b.account_number.value[-5:] for c in (first, second)] == ["38862", "55555"]
    assert ("廉政协议" in first.text, second.text[:6]) == (True, "台州恒泰集团")
    assert all(span.text == second.text[span.start : span.end] for span in second.fields)
    assert "2 份合同" in qiyao.extract(path).problems[0]
    with qiyao.Ledger(tmp_path / "a.qiyao", create=True) as ledger:
        assert [added.id for added in ledger.add(path)] == [1, 2]
        ledger.remove(1)
        assert [(added.outcome, added.id) for added in ledger.reread([2])] == [("updated", 2)]
        assert (ledger.ids(), ledger.original(2)[1]) == ([2], [path.read_bytes()])


def test_a_title_that_heads_every_page_is_no_running_header(tmp_path):
    registerFont(UnicodeCIDFont("STSong-Light"))
    pdf = Canvas(str(path := tmp_path / "月度.pdf"))
    for month in 1, 2, 3:
        pdf.setFont("STSong-Light", 11)
        lines = [
            "面粉采购合同",
            f"合同编号：HW-2026-01{month}",
            "甲方：杭州禾味食品有限公司",
            "乙方：河南金穗面粉有限公司",
        ]
        lines += [f"一、合同总价为人民币{month}2000元。", "二、甲方于货到后十日内付清货款。"]
        for row, line in enumerate(lines):
            pdf.drawString(72, 780 - 20 * row, line)
        pdf.showPage()
    pdf.save()
    assert [(c.total.value, c.total.page) for c in qiyao.extract_many(path)] == [(12000, 1), (22000, 2), (32000, 3)]


def test_each_contract_keeps_its_own_approval_sheet(plain, other, values_of, tmp_path):
    (path := tmp_path / "a.txt").write_text(SHEET + plain + SHEET + other, "utf-8")
    assert list(map(values_of, qiyao.extract_many(path))) == [values_of(qiyao.extract_text(t)) for t in (plain, other)]


def test_the_last_lines_of_a_contract_stay_with_it(plain, other):
    first = qiyao.extract_text(plain + "瓯江支行 1922 5101 0400 3886 2\n" + other)
    assert first.text.endswith("3886 2\n")


def test_a_cover_and_an_annex_are_no_other_contract(plain):
    contract = qiyao.extract_text("工业阀门采购合同\n二〇二五年四月\n" + plain + ANNEX + ANNEX.removeprefix("附件2\n"))
    assert (contract.part, contract.problems) == (None, ())


def test_an_approval_sheet_supplies_no_field(plain, values_of):
    contract = qiyao.extract_text(SHEET + plain)
    assert (contract.text, contract.part, contract.findings) == (SHEET + plain, None, ())
    assert values_of(contract) == values_of(qiyao.extract_text(plain))
    assert min(span.start for span in contract.elements) >= len(SHEET)
