import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qiyao.errors import UnreadableError
from qiyao.training.corpus.example import Example, Mark
from qiyao.training.formats import holds_spans, read_examples
from qiyao.training.formats.writing import write_examples

TEXT, MARKS = "𠮷林在青禾", {("人", 0, 2), ("地", 3, 5)}
RESULTS = [
    {"start": 0, "end": 2, "text": "𠮷林", "labels": ["人"]},
    {"start": 4, "end": 6, "text": "青禾", "labels": ["地"]},
]
RECORDS = {
    "ours": {"text": TEXT, "elements": [Mark(*mark)._asdict() for mark in MARKS]},
    "CLUENER": {"text": TEXT, "label": {"人": {"𠮷林": [[0, 1]]}, "地": {"青禾": [[3, 4]]}}},
    "doccano": {"id": 1, "text": TEXT, "label": [[0, 3, "人"], [4, 6, "地"]], "Comments": []},
    "doccano with relations": {
        "text": TEXT,
        "entities": [
            {"label": "人", "start_offset": 0, "end_offset": 3},
            {"label": "地", "start_offset": 4, "end_offset": 6},
        ],
    },
    "Label Studio": [
        {"data": {"text": "还没有标"}, "annotations": []},
        {"data": {"正文": TEXT}, "annotations": [{"result": [{"value": v} for v in RESULTS]}, {"was_cancelled": True}]},
    ],
    "Label Studio, short": [{"text": TEXT, "annotation_id": 1, "label": RESULTS}],
    "精灵": {
        "content": TEXT,
        "labeled": True,
        "outputs": {
            "annotation": {"T": ["", *({"name": v["labels"][0], "value": v["text"]} | v for v in RESULTS), None]}
        },
    },
}
COLUMNS = {
    "BIO": "𠮷\tB-人\n林\tI-人\n在\tO\n青\tB-地\n禾\tI-地\n",
    "BIOES": "\n\n𠮷 B-人\r\n林 E-人\r\n在 O\r\n青 B-地\r\n禾 E-地\r\n\r\n\r\n",
    "BMES in words": "-DOCSTART- -X- O\n\n𠮷林 -X- _ S-人\n在 -X- _ O\n青 -X- _ B-地\n禾 -X- _ E-地",
    "quoted, with a note": '"𠮷林"\t"S-人"\t"好"\n"在"\t"O"\t""\n"青禾"\t"S-地"\t""\n',
    "Weibo": "𠮷0\tB-人\n林1\tI-人\n在0\tO\n青0\tB-地\n禾1\tI-地\n",
    "from a spreadsheet": "简历标注,\n字,标签\n𠮷,b_人\n林,i_人\n在,o\n青,b_地\n禾,i_地\n,\n",
}


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8", name="a.txt"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        assert holds_spans(tmp_path / name)
        return read_examples(tmp_path / name)

    return read


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", [*RECORDS, *COLUMNS])
def test_every_format_gives_the_same_spans(name, encoding, read):
    (example,) = read(COLUMNS.get(name) or json.dumps(RECORDS[name], ensure_ascii=False, indent=1), encoding)
    assert (example.text, set(example.marks)) == (TEXT, MARKS)


def test_a_folder_of_exports_is_one_set(tmp_path):
    for name in "1.json", "2.json":
        (tmp_path / name).write_text(json.dumps(RECORDS["精灵"]))
    assert [example.text for example in read_examples(tmp_path)] == [TEXT, TEXT]


@pytest.mark.parametrize(
    ("tags", "labels"),
    [
        ("B-JNAME B-NAME", ["party_a_name", "title"]),
        ("S-NAME S-ORG S-TITLE", ["NAME", "ORG", "TITLE"]),
        ("B-开户银行（乙方） B-支付条款 B-交货地点", ["party_b_bank", "payment", "交货地点"]),
        ("B I B", ["span", "span"]),
    ],
)
def test_the_papers_names_become_ours_only_in_contracts(tags, labels, read):
    (example,) = read("".join(f"字\t{tag}\n" for tag in tags.split()))
    assert [mark.label for mark in example.marks] == labels


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("甲\tO\n方\tO\n\n乙\tX-NAME\n", "a.txt 第 4 行：标签“X-NAME”"),
        ("甲\tO\n方\n乙\tO\n", "第 2 行：缺少标签"),
        ('{"text": "甲", "label": []}\n\n{"text": "甲方", "label": [[1, 3, "x"]]}', "第 3 行：x 的位置 1–3"),
        ('{"text": "甲方", "label": {"x": {"甲": [[1, 1]]}}}', "那里是 '方'，不是 '甲'"),
        ('{"text": "甲", "label": []}\n{"text": \n{"text": "乙"}', "第 2 行：不是有效的 JSON.*\n.*第 3 行：认不出"),
        ("这是一份合同。\n", "认不出标注格式"),
    ],
)
def test_a_fault_is_named_with_its_line(content, message, read):
    with pytest.raises(UnreadableError, match=message):
        read(content)


def test_an_inside_tag_without_its_beginning_starts_a_span_and_is_reported(read, caplog):
    assert read("在\tO\n青\tI-地\n禾\tI-地\n")[0].marks == (("地", 1, 3),)
    assert "第 2 行" in caplog.text


@pytest.mark.parametrize("format", ["qiyao", "bio", "doccano", "label-studio"])
@given(
    st.text('甲方 \t\n\r\u3000,"\\n1O𠮷[]{', min_size=8, max_size=12),
    st.sets(st.tuples(st.sampled_from(["x", "a b"]), st.integers(0, 4), st.integers(5, 9))),
)
def test_what_is_written_reads_back(tmp_path_factory, format, text, spans):
    example = Example("文" + text, tuple(Mark(*span) for span in spans))
    path = write_examples([example] * 2, format, tmp_path_factory.getbasetemp() / "labels")
    assert [(back.text, set(back.marks)) for back in read_examples(path)] == [(example.text, spans)] * 2


def test_convert_and_the_error_page(command, plain, tmp_path):
    text = plain + "<script>"
    spans = [[text.index("<"), len(text), "JNAME"], [0, 2, "NAME"]]
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": text, "label": spans}))
    assert command("convert", tmp_path / "a.jsonl", "-o", tmp_path / "a.bio").returncode == 0
    done = command("evaluate", tmp_path / "a.bio", "--format", "jsonl", "-o", tmp_path / "a.html")
    assert json.loads(done.stdout)["labels"]["title"] == {"precision": 0, "recall": 0, "f1": 0, "count": 1}
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "<td>边界错" in page
    assert "<td>漏掉" in page
    assert "<mark>&lt;script&gt;</mark>" in page
    assert command("convert", tmp_path / "a.jsonl", "-o", tmp_path / "a.jsonl").returncode == 2


def test_a_damaged_line_of_an_event_file_costs_only_itself(command, tmp_path):
    good = '{"text": "特锐德:业绩暂时下滑", "events": [{"type": "业绩下滑", "subject": "特锐德"}]}\n'
    (path := tmp_path / "a.jsonl").write_bytes(good.encode() * 6 + b'{"text": "\xff\xfe\x81 ", "events": []}\n')
    done = command("evaluate", path, "--format", "jsonl")
    assert "第 7 行" in done.stderr
    assert json.loads(done.stdout)["f1"] == 100


def test_doccanos_texts_without_labels_are_counted(read, caplog):
    records = [RECORDS["doccano"], {"text": "甲", "label": []}, {"text": "乙", "entities": [], "relations": []}]
    assert len(read("\n".join(map(json.dumps, records)))) == 3
    assert "第 2 行：3 条文本里有 2 条没有任何标注" in caplog.text
