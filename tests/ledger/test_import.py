"""Tables of contracts and of payments, as people keep them."""

from datetime import date, datetime

import openpyxl
import pytest

from qiyao.errors import InvalidValueError

NUMBER, SUPPLIER = "HD-CG-2026-031", "洛阳砺川轴承有限公司"
TABLE = f"""2026年度合同台账,,,,,,
单位：万元,,,,,,
序号,合同号,供应商名称,合同额,签约时间,累计已付,经办人
1,{NUMBER},砺川轴承,19.8,2026.10.12,5,老周
2,HD-CG-2025-007,常州锋栎工具有限公司,"1,200.5",二〇二五年三月一日,,小林
,合计,,1220.3,,5,
制表人：小林,,,,,,
"""


@pytest.fixture
def take(office, tmp_path):
    office.file("合同.txt", number=NUMBER, total=197200, signed="2026-10-12")

    def take(text, **options):
        (path := tmp_path / "表.csv").write_bytes(text.encode("gb18030"))
        return office.ledger.import_table(path, who="小林", **options)

    return take


def outcomes(result):
    return [(row.outcome, row.id) for row in result.rows]


def test_rows_are_matched_compared_and_kept_and_a_second_import_doubles_nothing(office, take):
    assert (outcomes(take(TABLE, preview=True)), office.ids()) == ([("matched", 1), ("added", None)], [1])
    first = take(TABLE)
    assert [(d.name, d.in_table, d.in_ledger) for d in first.rows[0].differences] == [
        ("合同金额", "CNY 198,000.00", "CNY 197,200.00")
    ]
    assert outcomes(take(TABLE)) == outcomes(take(TABLE.replace("小林", "小王"))) == [("matched", 1), ("known", 2)]
    assert (office.entry(1).columns, office.entry(2).signing_date.value) == (
        {"经办人": "老周", "已付": 50000},
        date(2025, 3, 1),
    )
    assert (office.sums(), office.reread("newer", lambda reading: reading)) == (
        [("payable", "12202200.00")],
        ["updated"],
    )


def test_a_file_that_comes_later_takes_its_rows_place_with_what_was_paid(office, take):
    take("合同编号,供应商,合同金额,已付\n007,常州锋栎工具有限公司,900,300\n")
    office.file("刀具.txt", number="007", b="常州锋栎工具有限公司", total=900)
    assert (office.link(2), office.entry(3).unpaid) == (("superseded", 3, None), 600)


def test_rows_that_share_a_number_or_have_none_each_count_once(office, take):
    table = (
        "合同编号,供应商,合同金额,签订日期\n001,甲厂,10,2026-01-05\n001,甲厂,20,2026-02-05\n001,乙厂,10,2026-01-05\n"
    )
    table += ",丙厂,5,2026-03-01\n" * 2 + ",丁厂,,2026-03-01\n一、采购类,,,\n"
    assert [row.outcome for row in take(table).rows] == ["added"] * 6 + ["failed"]
    assert ([row.outcome for row in take(table).rows], office.sums()) == (
        ["known"] * 6 + ["failed"],
        [("payable", "197250.00")],
    )


@pytest.mark.parametrize(
    ("header", "named", "told"),
    [
        ("合同金额,合同总价,签订日期", "合同总价", {"合同总价": "合同金额"}),
        ("合同金额,备注,日期", "日期", {"5": "签订日期"}),
    ],
)
def test_an_ambiguous_column_is_named_and_nothing_is_saved(office, take, header, named, told):
    table = f"合同编号,供应商,{header}\n007,甲厂,10,20,2026-01-05\n"
    assert (f"“{named}”" in take(table).ambiguities[0], office.ids()) == (True, [1])
    assert outcomes(take(table, columns=told)) == [("added", 2)]
    with pytest.raises(InvalidValueError, match="没有“总数”"):
        take(table, columns={"总数": "合同金额"})


@pytest.mark.parametrize(
    ("cell", "other", "day"),
    [
        *((cell, "", date(2026, 4, 3)) for cell in ("20260403", "46115", "26年4月3日", "2026/4/3 0:00", "Apr 3, 2026")),
        ("03/04/2026", "25/04/2026", date(2026, 4, 3)),
        ("03/04/2026", "04/25/2026", date(2026, 3, 4)),
        ("03/04/2026", "", None),
        ("03/04/2026", "2026/04/25", None),
        ("25/11/20", "2025/12/03", date(2025, 11, 20)),
        ("25/11/20", "03/12/2020", date(2020, 11, 25)),
        ("25.11.20", "99.12.03", date(2025, 11, 20)),
        ("03/04/26", "04/25/26", date(2026, 3, 4)),
        ("25/11/20", "26/01/05", None),
        ("25/11/20", "2025-12-03", None),
    ],
)
def test_a_date_is_read_in_any_spelling_or_named_as_a_problem(office, take, cell, other, day):
    row = take(f'合同编号,对方,收付,金额,签订日期\n7,甲厂,应收,1,"{cell}"\n8,乙厂,应付,1,{other}\n').rows[0]
    assert (office.entry(2).value("signing_date"), bool(row.problems)) == (day, day is None)


def test_a_workbook_with_merged_cells_two_header_rows_and_a_sheet_for_each_year(office, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["说明：本表由财务部维护"])
    for year in 2025, 2026:
        sheet = book.create_sheet(str(year))
        sheet.append(["客户", "合同编号", "合同金额\n（万元）", "合同期限", None])
        sheet.append([None, None, None, "开始日期", "结束日期"])
        sheet.append(["甲厂", f"{year}-1", 0.1 + 0.2, datetime(year, 1, 1), datetime(year, 12, 31)])
        sheet.append([None, f"{year}-2", "=1+1"])
        for cells in "A1:A2", "B1:B2", "C1:C2", "D1:E1", "A3:A4":
            sheet.merge_cells(cells)
    book.save(tmp_path / "a.xlsx")
    result = office.ledger.import_table(tmp_path / "a.xlsx")
    assert ["公式" in "".join(row.problems) for row in result.rows] == [False, True] * 2
    assert (office.sums(), office.ids(counterparty="甲厂")) == ([("receivable", "6000.00")], [4, 3, 2, 1])
    assert office.entry(3).ends == date(2026, 12, 31)


def test_the_ledgers_own_export_comes_back_without_a_difference(office, take, tmp_path):
    take(TABLE)
    columns = office.ledger.settings.columns
    for name in "a.xlsx", "a.csv":
        result = office.ledger.import_table(office.ledger.export(tmp_path / name))
        assert [(row.outcome, row.differences, row.problems) for row in result.rows] == [
            ("matched", [], []),
            ("known", [], []),
        ]
    assert office.ledger.settings.columns == columns


def test_payments_are_entered_once_and_what_cannot_be_placed_is_said(office, take):
    office.file("甲一.txt", b="甲厂", total=10)
    office.file("甲二.txt", b="甲厂", total=20)
    table = f"付款日期,收款单位,合同编号,付款金额（元）,摘要\n2026/10/19,{SUPPLIER},{NUMBER},1000,预付\n"
    table += f"2026/10/19,{SUPPLIER},,1000,再付\n2026/11/1,,{NUMBER},(300.00),退款\n"
    table += f"2026/11/2,甲厂,,5,\n2026/11/2,甲厂,{NUMBER},5,\n下周,{SUPPLIER},,5,\n2026/11/2,{SUPPLIER},,5美元,\n"
    first, second = take(table), take(table)
    assert [row.outcome for row in first.rows] == ["added"] * 3 + ["failed"] * 4
    assert ([row.outcome for row in second.rows[:3]], second.batch, office.entry(1).paid) == (["known"] * 3, None, 1700)
    office.ledger.remove_batch(first.batch, who="小林")
    assert office.entry(1).paid == 0


@pytest.mark.parametrize(
    "head",
    [
        "台账（万元）,,\n合同编号,供应商,合同金额",
        "编制单位：恒达,,金额单位：人民币万元\n合同编号,供应商,合同金额",
        "合同编号,供应商,金额（万元）\n,,合同额",
        "合同编号,供应商,合同金额/万元",
        "合同编号,供应商,合同金额（万）",
        "单位：元,,\n合同编号,供应商,合同金额（含税，万元）",
    ],
)
def test_amounts_take_their_unit_from_wherever_it_is_said(office, take, head):
    take(f"{head}\n007,甲厂,1.5\n008,甲厂,900元\n")
    assert [office.entry(id).counted.amount for id in (2, 3)] == [15000, 900]
