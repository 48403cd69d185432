import csv
import io

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from qiyao.errors import UnreadableError
from qiyao.news.labelled import read_labelled
from qiyao.readers.news import BadRow, read_news

TEXTS = ["恒川实业公告称，债券未能按期兑付", "砚峰控股上半年净利润大幅下滑"]


@pytest.fixture
def read(tmp_path):
    def read(name, content, column=None):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [
            row.number if isinstance(row, BadRow) else (row.id, row.text) for row in read_news(tmp_path / name, column)
        ]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("a.csv", "id,text\r\na1,{}\r\na2,{}\r\n"),
        ("a.CSV", '舆情周报;;\n\n ID ;来源;正文\na1;晚报;"{}"\n;;\na2;日报;{}\n'),
        ("a.csv", 'id, text\na1, "{}"\na2, {}\n'),
        ("a.json", '[\n {{"id": "a1",\n "text": "{}"}},\n {{"id": "a2", "text": "{}"}}\n]'),
        ("a.tsv", "a1\t{}\na2\t{}"),
        ("a.csv", "编号,报道原文,日期\na1,{},2024/1/2\na2,{},2024/1/3\n"),
        ("a.jsonl", '{{"id": "a1", "content": "{}"}}\n\n{{"ID": "a2", "Text": "{}"}}\n'),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, name, layout, encoding):
    assert read(name, layout.format(*TEXTS).encode(encoding)) == [("a1", TEXTS[0]), ("a2", TEXTS[1])]


def test_a_worksheet_gives_its_titles_with_its_texts(read, tmp_path):
    book = openpyxl.Workbook()
    for row in ["本周新闻"], [], ["标题", "内容"], TEXTS:
        book.active.append(row)
    book.save(tmp_path / "b.xlsx")
    content = (tmp_path / "b.xlsx").read_bytes()
    assert (read("a.xlsx", content), read("a.xlsx", content, "标题")) == ([(4, "\n".join(TEXTS))], [(4, TEXTS[0])])


def test_a_damaged_line_costs_only_itself(read):
    assert read("a.txt", b"\n".join([TEXTS[0].encode(), b"\xff\xe4", TEXTS[1].encode()])) == [
        (1, TEXTS[0]),
        2,
        (3, TEXTS[1]),
    ]


def test_a_row_with_too_many_cells_is_reported(read):
    assert read("a.csv", "id,text\n1,甲\n2,乙,丙\n3,丁\n") == [("1", "甲"), 3, ("3", "丁")]


def test_an_empty_file_is_reported(read):
    with pytest.raises(UnreadableError, match="空的"):
        read("a.csv", "")


def test_a_missing_column_is_named(read):
    with pytest.raises(UnreadableError, match="摘录"):
        read("a.csv", "id,text\n1,甲\n", "摘录")
    with pytest.raises(UnreadableError, match="文本列"):
        read("a.csv", "id,date\n1,2024-01-05\n")


@pytest.mark.parametrize("row", ["{}\t{}\t{}\t{}\n", '"{}","{}","{}","{}"\n'])
def test_the_contests_rows_are_gathered_by_text(tmp_path, row):
    rows = [
        (1, TEXTS[0], "债务违约", "恒川实业"),
        (1, TEXTS[0], "资金紧张", "恒川实业"),
        (2, "天气晴好", "NaN", "NaN"),
        (3, TEXTS[1], "业绩下滑", ""),
    ]
    (path := tmp_path / "a.csv").write_text("".join(row.format(*cells) for cells in rows), "utf-8")
    problems = []
    assert [len(item.pairs) for item in read_labelled(path, problems.append)] == [2, 0]
    assert "第 4 行" in problems[0]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
def test_a_first_line_longer_than_the_sample_is_read(read, encoding):
    article = "a" + TEXTS[1] * 10_000
    assert read("a.txt", article.encode(encoding)) == [(1, article)]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
def test_a_file_longer_than_the_sample_is_read(read, encoding):
    assert [text for _, text in read("a.txt", "\n".join(TEXTS * 6000).encode(encoding))] == TEXTS * 6000


def test_every_visible_sheet_is_read_by_its_own_header(tmp_path):
    sheets = {
        "底稿": [["正文"], ["作废的旧闻"]],
        "一月": [["正文"], [TEXTS[0]]],
        "空表": [],
        "统计": [[1, 2]],
        "二月": [["来源", "内容"], ["晚报", TEXTS[1]]],
    }
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book["底稿"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    first, second = read_news(tmp_path / "a.xlsx")
    assert [(news.id, news.text) for news in (first, second)] == [(2, TEXTS[0]), ("二月!2", TEXTS[1])]
    *unread, found = read_news(tmp_path / "a.xlsx", "内容")
    assert (unread[0].message("a.xlsx"), found.sheet) == ("a.xlsx 工作表“一月”：没有名为“内容”的列", "二月")


@pytest.mark.parametrize("cell", ["{}", '"{}"'])
def test_a_huge_cell_is_read_and_one_past_the_limit_costs_only_itself(read, cell):
    huge, too_long = "长" * 140_000, "长" * 5_000_001
    content = f"id,text\n1,{cell.format(huge)}\n2,{cell.format(too_long)}\n3,丙\n"
    assert read("a.csv", content) == [("1", huge), 3, ("3", "丙")]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ('1,"甲\n2,乙\n3,丙\n', [2, ("1", '"甲'), ("2", "乙"), ("3", "丙")]),
        ('1,"甲\n2,乙\n3,"丙\n丁"\n', [2, ("1", '"甲'), ("2", "乙"), ("3", "丙\n丁")]),
        ('1,"甲\n2,乙\n3,丙"\n', [2, ("1", '"甲'), ("2", "乙"), ("3", '丙"')]),
        ('"1","称"甲"违约"\n"2","乙"\n', [2, ("1", '称"甲"违约'), ("2", "乙")]),
        ('1,"甲,乙\n丙,丁"\n', [("1", "甲,乙\n丙,丁")]),
    ],
)
def test_a_stray_quote_is_reported_and_loses_no_row(read, rows, expected):
    assert read("a.csv", "id,text\n" + rows) == expected


@given(st.lists(st.text('甲乙,;"\n\t', max_size=8).map("文{}".format), min_size=1, max_size=5))
def test_what_a_csv_writer_wrote_reads_back(tmp_path_factory, texts):
    csv.writer(content := io.StringIO()).writerows([("id", "text"), *enumerate(texts)])
    (path := tmp_path_factory.getbasetemp() / "a.csv").write_bytes(content.getvalue().encode())
    assert [row.text for row in read_news(path)] == texts


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "公司,内容\n恒川实业有限公司,账户被冻结\n砚峰控股,砚峰控股获奖\n无,大盘上涨"),
        ("a.csv", "风险信息,企业名称\n账户被冻结,恒川实业有限公司\n砚峰控股获奖,砚峰控股\n大盘上涨,"),
        (
            "a.jsonl",
            '{"company": "恒川实业有限公司", "text": "账户被冻结"}\n'
            '{"公司": "砚峰控股", "text": "砚峰控股获奖"}\n{"company": null, "text": "大盘上涨"}',
        ),
    ],
)
def test_a_company_in_its_own_column_heads_a_text_that_lacks_it(read, name, content):
    assert [text for _, text in read(name, content)] == ["恒川实业有限公司\n账户被冻结", "砚峰控股获奖", "大盘上涨"]


def test_a_category_is_not_taken_for_a_company_columns_name(read):
    assert read("a.csv", f"供应商,{TEXTS[0]}\n客户,{TEXTS[1]}") == [(1, TEXTS[0]), (2, TEXTS[1])]


def test_a_formula_is_read_by_its_result_and_reported_without_one(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet("一月")
        sheet.write_column("A1", ["正文", TEXTS[0]])
        sheet.write_formula("A4", "=B4", None, TEXTS[1])
        sheet.write_formula("A5", "=B5", None, "")
    first, second, bad = read_news(tmp_path / "a.xlsx")
    assert (first.text, second.text) == tuple(TEXTS[:2])
    assert bad.message("a.xlsx").startswith("a.xlsx 工作表“一月”：A5 的公式还没有计算结果")
