"""Items come from the cells that a reader saw."""

import qiyao

HEADER = "<tr><td>名称<td>规格<td>数量<td>单价<td>金额"
VALVE = "<tr><td>蝶阀<td>DN50<td>50<td>5200<td>260000"


def items(tmp_path, body):
    (path := tmp_path / "合同.doc").write_text(f"<html><p>采购合同</p>{body}</html>", "utf-8")
    return [(item.name, item.model, item.quantity, item.unit_price, item.amount) for item in qiyao.extract(path).items]


def test_a_cell_of_many_lines_is_one_cell(tmp_path):
    row = f"<tr><td>止回<br>阀<td>{'DN50，<br>' * 7}PN16<td>100<td>1385<td>138500"
    assert items(tmp_path, f"<table>{HEADER}{row}</table>") == [("止回阀", "DN50，" * 7 + "PN16", 100, 1385, 138500)]


def test_merged_cells_leave_the_figures_in_their_columns(tmp_path):
    rows = "<tr><td colspan=2>运费<td>1<td><td>800<tr><td colspan=4>合计<td>260800"
    assert items(tmp_path, f"<table>{HEADER}{VALVE}{rows}</table>") == [
        ("蝶阀", "DN50", 50, 5200, 260000),
        ("运费", None, 1, None, 800),
    ]


def test_a_header_of_two_rows(tmp_path):
    header = "<tr><td rowspan=2>名称<td rowspan=2>规格<td rowspan=2>数量<td colspan=2>价格<tr><td>单价<td>金额"
    assert items(tmp_path, f"<table>{header}{VALVE}</table>") == [("蝶阀", "DN50", 50, 5200, 260000)]


def test_a_table_goes_on_in_the_next_but_not_in_a_payment_plan(tmp_path):
    plan = "<table><tr><td>期次<td>付款条件<td>天数<td>比例<td>金额<tr><td>首期<td>签订<td>10<td>30<td>78000</table>"
    body = f"<table>{HEADER}{VALVE}</table><p>续表</p><table>{VALVE.replace('蝶', '球')}</table>{plan}"
    assert [item[0] for item in items(tmp_path, body)] == ["蝶阀", "球阀"]


def test_rows_that_are_in_no_table_are_guessed(tmp_path):
    body = "<pre>名称  规格  数量  单价  金额\n蝶阀  DN50  50  5200  260000</pre>"
    assert items(tmp_path, body) == [("蝶阀", "DN50", 50, 5200, 260000)]
