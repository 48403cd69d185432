"""A field that is asked for by its name."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

import qiyao
from qiyao import Contract
from qiyao.batch import job
from qiyao.contracts.by_name.fields import with_named_fields
from qiyao.contracts.model import DEFAULT_MODEL
from qiyao.document import Document
from qiyao.schema.specs import own_spec

HEAD = "买卖合同\n甲方：宜昌恒澜水务工程有限公司\n乙方：洛阳砺川轴承有限公司\n签订地点：宜昌市西陵区\n"
TAIL = "\n本合同一式两份，双方各执一份。\n"


def read(name, words):
    return with_named_fields(Contract("", "ok", (), Document(HEAD + words + TAIL)), [name])


@pytest.mark.parametrize(
    ("name", "words", "value"),
    [
        ("交货地点", "三、交货地点：夷陵区水厂二号库。", "夷陵区水厂二号库"),
        ("交货地点", "收货地址：夷陵区发展大道18号", "夷陵区发展大道18号"),
        ("交货地点", "乙方应于5月20日前将货物送至甲方二号仓库，运费由乙方承担。", "甲方二号仓库"),
        ("交货地点", "交 貨 地 點：夷陵区水厂", "夷陵区水厂"),
        ("项目名称", "工程名称\t东山水厂扩建工程\t工期\t90天", "东山水厂扩建工程"),
        ("苗木胸径", "1.苗木胸径：12厘米；冠幅：3米。", "12厘米"),
        ("颜色", "品名\t颜色\t数量\t单价\n工作服\t藏青\t40\t120", "藏青"),
        ("交货地点", "交货地点：________", None),
        ("车牌号", "货款于验收后付清。", None),
    ],
)
def test_a_value_is_found_after_a_colon_in_a_cell_or_in_a_sentence(name, words, value):
    contract = read(name, words)
    assert (contract.value(f"column:{name}"), contract.misses) == (value, ())


def test_a_key_whose_value_was_not_read_is_a_miss(monkeypatch):
    monkeypatch.setattr("qiyao.contracts.by_name.reader.NameReader.read", lambda *_: None)
    assert [(miss.label, miss.text) for miss in read("唛头", "唛头：N-7").misses] == [("column:唛头", "唛头：N-7")]


def test_the_name_of_one_of_our_fields_gives_that_field(plain):
    contract = qiyao.extract_text(plain, fields=["乙方银行账号"])
    assert contract.own("乙方银行账号").text == contract.party_b.account_number.text


@pytest.mark.parametrize("names", [[" "], ["："], ["长" * 201], [f"第{n}项" for n in range(51)]])
def test_a_bad_name_is_refused(names):
    with pytest.raises(qiyao.QiyaoError, match="名字"):
        qiyao.extract_text(HEAD, fields=names)


def test_a_label_that_a_users_model_misses_is_read_by_its_name(monkeypatch):
    monkeypatch.setattr(job, "own_fields", lambda _: [own_spec("产地"), own_spec("origin")])
    monkeypatch.setattr(job, "_learnt_names", job._learnt_names.__wrapped__)
    contract = qiyao.extract_text(HEAD + "产地：山东烟台\nORIGIN: YANTAI" + TAIL, model=DEFAULT_MODEL)
    assert (contract.own("产地").value, contract.own("origin")) == ("山东烟台", None)


def test_the_command_gives_each_name_a_key_and_a_column(command, tmp_path):
    (path := tmp_path / "a.txt").write_text(HEAD + "交货地点：夷陵区水厂二号库" + TAIL, "utf-8")
    names = "--field", "交货地点", "--field", "签订地点"
    record = json.loads(command("extract", path, *names, "--format", "jsonl", "-o", tmp_path / "a.xlsx").stdout)
    assert record["fields"]["交货地点"]["value"] == "夷陵区水厂二号库"
    cells = dict(zip(*load_workbook(tmp_path / "a.xlsx")["合同台账"].values, strict=True))
    assert (cells["交货地点"], cells["签订地点（自定义）"]) == ("夷陵区水厂二号库", "宜昌市西陵区")


def test_a_plain_extract_does_not_load_the_reader():
    script = "import qiyao, sys; qiyao.extract_text('A'); print('qiyao.contracts.by_name.reader' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["产地", "：", "烟台", "\t", "\n", "  ", "__", "𠀀", "（", "|", "1"])).map("".join))
def test_a_value_is_a_range_of_any_text(text):
    contract = with_named_fields(Contract("", "ok", (), Document(text)), ["产地", "产", "(产地"])
    assert contract.status == "ok"
    assert all(field.value and field.text == text[field.start : field.end] for field in contract.values)
