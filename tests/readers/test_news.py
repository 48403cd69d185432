import openpyxl
import pytest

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
