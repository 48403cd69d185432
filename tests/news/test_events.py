import json
import re

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qiyao
from qiyao.news.event import Event
from qiyao.news.pieces import LONGEST, pieces
from qiyao.news.stance import stance_of
from qiyao.news.subjects import may_be_company
from qiyao.news.types import SEVERITIES

GLUED = "金宇集团(600201)第二大股东减持319万股特锐德(300001):业绩暂时下滑不改充电业务良好预期"


def pairs(text):
    return [(event.type, event.subject) for event in qiyao.events(text)]


def test_of_two_glued_headlines_the_right_company_is_the_subject():
    assert pairs(GLUED) == [("业绩下滑", "特锐德")]


@pytest.mark.parametrize("gap", ["\n", "\r\n", " \n\n\u3000", "\u2028"])
@pytest.mark.parametrize("text", ["今日要闻|特锐德:业绩暂时下滑", "特锐德|业绩暂时下滑", "|特锐德:业绩暂时下滑|"])
def test_a_subject_holds_no_line_break(text, gap):
    assert pairs(text.replace("|", gap)) == [("业绩下滑", "特锐德")]


@pytest.mark.parametrize("text", ["", " \n", "央行今日开展逆回购操作", "特锐德上半年净利润同比增长35%"])
def test_ordinary_news_holds_no_event(text):
    assert pairs(text) == []


def test_a_long_article_gives_each_pair_once_at_its_place():
    text = "𠮷今日两市小幅高开，成交平稳。\n" * 40 + (GLUED + "。\n") * 3
    (event,) = qiyao.events(text)
    assert text[event.start : event.end] == event.subject == "特锐德"


def test_a_text_gives_the_same_in_any_company():
    texts = [GLUED, "今日两市小幅高开".ljust(len(GLUED), "。"), "", GLUED]
    assert list(qiyao.events_many(texts)) == list(map(qiyao.events, texts))


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("恒川否认财务造假", "denied"),
        ("恒川被指裁员。公司回应称,消息不实", "denied"),
        ("网传恒川资金链断裂", "rumoured"),
        ("恒川据悉将裁员", "rumoured"),
        ("恒川已被法院移出失信被执行人名单", "denied"),
        ("恒川至今未被移出经营异常名录", "reported"),
        ("恒川涉嫌传销砚峰否认造假", "reported"),
        ("恒川:公司没有申请破产的计划", "denied"),
        ("恒川称上述报道与事实不符", "denied"),
        ("恒川或面临巨额罚款", "rumoured"),
        ("有网友发帖称,恒川拖欠工资", "rumoured"),
        ("恒川证实裁员传闻", "reported"),
        ("恒川因信息披露不准确收到警示函", "reported"),
        ("恒川发生火灾,公司称不存在人员伤亡", "reported"),
        ("恒川账户被冻结,可能影响经营", "reported"),
        ("恒川收到法院传票", "reported"),
        ("恒川因披露不实被罚,但并未整改", "reported"),
    ],
)
def test_a_denial_or_a_rumour_is_marked(text, stance):
    companies = [match.span() for match in re.finditer("恒川|砚峰", text)]
    assert stance_of(text, *companies[0], companies) == stance


def test_a_denial_by_an_earlier_company_is_not_the_subjects():
    assert stance_of("砚峰否认造假恒川被罚", 6, 8, [(0, 2), (6, 8)]) == "reported"


def test_a_denial_in_the_headline_holds_for_a_later_mention():
    text = "【恒川辟谣】" + "市场人士对此看法不一。" * 5 + "恒川裁员三成"
    assert stance_of(text, len(text) - 6, len(text) - 4) == "denied"


def test_a_code_or_an_authority_is_no_subject():
    names = ["600030", "06030.HK", "深圳证监局", "市生态环境局", "广东省高级人民法院", "该公司", "中铁一局", "4399"]
    names += ["国家知识产权局", "中国证券监督管理委员会", "深圳南山公安", "恒川母公司", "国家电网", "恒川电子公司"]
    assert list(filter(may_be_company, names)) == ["中铁一局", "4399", "国家电网", "恒川电子公司"]


@given(st.lists(st.sampled_from(["字", "字" * 70, "字" * 300, "。", "\n", "！”"]), max_size=14).map("".join))
def test_pieces_are_short_and_leave_no_word_out(text):
    found = list(pieces(text))
    assert all(0 < end - start <= LONGEST for start, end in found)
    assert {i for i, character in enumerate(text) if character == "字"} <= {i for piece in found for i in range(*piece)}


def test_the_command_goes_on_past_a_bad_row(command, tmp_path):
    (path := tmp_path / "a.jsonl").write_text(f'{{"id": "x", "text": "{GLUED}"}}\n{{oops\n"今日天气晴"\n', "utf-8")
    done = command("events", path, "--format", "jsonl", "-o", tmp_path / "a.xlsx")
    assert [(r["id"], len(r["events"])) for r in map(json.loads, done.stdout.splitlines())] == [("x", 1), (3, 0)]
    assert (done.returncode, "第 2 行" in done.stderr) == (1, True)
    _, row = openpyxl.load_workbook(tmp_path / "a.xlsx").active.values
    assert row[2:6] == (
        "特锐德",
        "业绩下滑",
        "低",
        "报道",
    )


def test_the_output_never_replaces_the_input(command, tmp_path):
    (path := tmp_path / "a.csv").write_text(GLUED, "utf-8")
    assert (command("events", path, "-o", path).returncode, path.read_text("utf-8")) == (2, GLUED)


@pytest.mark.parametrize(("type", "severity"), [("破产清算", "high"), ("业绩下滑", "low"), ("自定类型", "medium")])
def test_an_event_has_its_types_severity(type, severity):
    assert Event(type, "恒川", 0, 2, 0.9).to_json()["severity"] == severity
    assert len(SEVERITIES) == 39


@pytest.mark.parametrize(
    ("text", "subject", "types"),
    [
        ("浙江恒通机械有限公司被列为失信被执行人，执行标的1200万元", "浙江恒通机械有限公司", ["失信被执行"]),
        ("法院裁定受理江苏华瑞纺织股份有限公司破产重整申请", "江苏华瑞纺织股份有限公司", ["破产清算"]),
        ("因排放超标，山东鲁源化工有限公司被生态环境局罚款80万元", "山东鲁源化工有限公司", ["安全事故", "行政处罚"]),
        ("宁波海拓电子拖欠供应商货款3000万元被起诉", "宁波海拓电子", ["债务违约", "被诉仲裁"]),
        ("杭州云帆科技有限公司被列入经营异常名录", "杭州云帆科技有限公司", ["经营异常"]),
        ("恒川实业拖欠员工工资三个月", "恒川实业", ["裁员欠薪"]),
        ("恒川实业起诉砚峰控股，索赔500万元", "砚峰控股", ["被诉仲裁"]),
        ("恒川实业拟参与砚峰控股破产重整", "砚峰控股", ["破产清算"]),
        ("恒大地产商票逾期，供应商三棵树计提坏账", "恒大地产", ["债务违约"]),
    ],
)
def test_a_counterpartys_trouble_is_laid_on_it_alone(text, subject, types):
    assert pairs(text) == [(type, subject) for type in types]
