import pytest
from hypothesis import given
from hypothesis import strategies as st

from qiyao.readers import read

HEIGHT = 500
XS = [50, 80, 150, 200]


def cells(document):
    return [[[document.text[c.start : c.end] for c in row] for row in table] for table in document.tables]


def row(y, *texts):
    return [(x + 4, y, text) for x, text in zip(XS, texts, strict=False) if text]


def lines(*ends):
    return lambda canvas: canvas.lines([(x0, HEIGHT - y0, x1, HEIGHT - y1) for x0, y0, x1, y1 in ends])


def test_prose_has_no_tables(pdf):
    assert read(pdf([(50, 100, "甲方：恒澜")])).tables == ()


def test_a_merged_cell_covers_its_columns(pdf, grid):
    page = [(50, 70, "清单"), grid(XS, [88, 106]), grid([50, 150, 200], [106, 124])]
    document = read(pdf([*page, *row(100, "1", "球阀", "800"), *row(118, "合计", "", "800")]))
    assert cells(document) == [[["1", "球阀", "800"], ["合计", "800"]]]
    assert [(cell.column, cell.columns) for cell in document.tables[0][1]] == [(0, 2), (2, 1)]


def test_a_table_without_rules_keeps_the_column_of_a_short_rows_cell(pdf):
    rows = [*row(100, "号", "品名", "金额"), *row(115, "1", "球阀", "800"), *row(130, "计", "", "800")]
    (table,) = read(pdf(rows)).tables
    assert [[cell.column for cell in row] for row in table] == [[0, 1, 2], [0, 1, 2], [0, 2]]


def test_a_table_without_side_borders(pdf):
    rules = lines(*[(50, y, 200, y) for y in (88, 106, 138)], (80, 88, 80, 138), (150, 88, 150, 138))
    page = [rules, *row(100, "号", "品名", "金额"), *row(118, "1", "不锈钢法兰球", "800"), *row(132, "", "阀")]
    assert cells(read(pdf(page))) == [[["号", "品名", "金额"], ["1", "不锈钢法兰球阀", "800"]]]


@pytest.mark.parametrize("cut", range(4, 10))
def test_a_figure_that_wraps_in_its_cell_is_whole(pdf, grid, cut):
    figure = "197,200.00"
    page = [grid([50, 80, 90 + 4.7 * cut], [88, 120]), *row(100, "1", figure[:cut]), *row(114, "", figure[cut:])]
    assert cells(read(pdf(page))) == [[["1", figure]]]


def test_two_figures_in_one_cell_stay_two(pdf, grid):
    page = [grid([50, 80, 125], [88, 120]), *row(100, "1", "1,200.00"), *row(114, "", "3,000.00")]
    assert cells(read(pdf(page))) == [[["1", "1,200.00\n3,000.00"]]]


@pytest.mark.parametrize("repeats_heading", [False, True])
def test_a_row_that_a_page_break_cuts_is_one_row(pdf, grid, repeats_heading):
    heading = "号", "品名", "金额"
    first = [grid(XS, [390, 408, 426]), *row(402, *heading), *row(420, "1", "不锈钢法兰球", "197,200.0")]
    second = [grid(XS, [70, 88, 106]), *row(82, "", "阀", "0"), *row(100, "2", "垫片", "30.00")]
    second += [grid(XS, [52, 70]), *row(64, *heading)] if repeats_heading else []
    rows = [list(heading), ["1", "不锈钢法兰球阀", "197,200.00"], ["2", "垫片", "30.00"]]
    assert cells(read(pdf(first, second))) == [rows]


def test_a_cut_row_has_no_rule_at_the_cut(pdf):
    first = [lines((50, 408, 200, 408), *[(x, 408, x, 426) for x in XS]), *row(420, "1", "不锈钢法兰球", "800")]
    second = [lines((50, 88, 200, 88), *[(x, 70, x, 88) for x in XS]), *row(82, "", "阀")]
    assert read(pdf(first, second)).text == "1\t不锈钢法兰球阀\t800\n"


@pytest.mark.parametrize("next_row", [("", "垫片", "30.00"), ("", "合计"), ("2", "垫片", "30.00")])
def test_a_new_row_on_a_new_page_stays_a_row(pdf, grid, next_row):
    first = [grid(XS, [408, 426]), *row(420, "1", "不锈钢法兰球", "800.00")]
    (table,) = cells(read(pdf(first, [grid(XS, [70, 88]), *row(82, *next_row)])))
    assert [row[1] for row in table] == ["不锈钢法兰球", next_row[1]]


@given(st.lists(st.lists(st.text("球阀A19.,", max_size=2), min_size=3, max_size=3).filter(any), min_size=1, max_size=5))
def test_any_ruled_table_comes_back_cell_for_cell(pdf, grid, rows):
    page = [(50, 70, "货物清单如下"), grid(XS, [88 + 18 * index for index in range(len(rows) + 1)])]
    page += [item for index, texts in enumerate(rows) for item in row(100 + 18 * index, *texts)]
    assert cells(read(pdf(page))) == [rows]


def test_a_cut_row_of_a_form_is_joined_though_the_other_rows_have_other_columns(pdf, grid):
    above = [grid([50, 120, 220], [400, 418]), (55, 413, "供方"), (125, 413, "瑞丰")]
    above += [grid([50, 160, 220], [418, 436]), (55, 431, "账号"), (165, 431, "4871639205")]
    below = [grid([50, 160, 220], [60, 78]), (165, 73, "74")]
    below += [grid([50, 85, 220], [78, 96]), (55, 91, "需方"), (90, 91, "恒基")]
    assert read(pdf(above, below)).text == "供方\t瑞丰\n账号\t487163920574\n需方\t恒基\n"
