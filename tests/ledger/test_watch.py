from datetime import date

import pytest
from typer.testing import CliRunner

from qiyao import Event
from qiyao.cli import app
from qiyao.ledger.names import Names
from qiyao.ledger.overview import Sum
from qiyao.ledger.storage.alerts import Story
from qiyao.ledger.stories import is_same_story
from qiyao.news.files import Report
from qiyao.readers.news import News, read_news

FULL = ["温州瓯力阀门制造有限公司", "苏州恒远电气股份有限公司", "广州恒远生物医药有限公司", "杭州青篾科技有限公司"]


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("温州市瓯力阀门制造有限责任公司", 0),
        ("瓯力阀门", 0),
        ("*ST瓯力", 0),
        ("恒远电气", 1),
        ("恒远医药", 2),
        ("竹编网", 3),
        ("台州瓯力阀门制造有限公司", None),
        ("瓯力地产", None),
        ("青篾股份", None),
        ("生物医药", None),
    ],
)
def test_a_name_finds_its_company_and_no_look_alike(name, place):
    assert Names(FULL, {"竹编网": FULL[3]}).match(name) == (None if place is None else FULL[place])


def test_a_hit_has_its_sentence_and_what_is_at_stake(clerk, plain):
    clerk.add(plain)
    clerk.ledger.configure(our_names=["宜昌恒澜水务工程有限公司"])
    text = "市场平稳。瓯力阀门未能兑付到期债券。恒澜水务业绩下滑"
    events = [Event("债务违约", "瓯力阀门", 5, 9, 0.9), Event("业绩下滑", "恒澜水务", 18, 22, 0.9)]
    for _ in range(2):
        (hit,) = clerk.ledger.watch_reports([Report("a.txt", News(1, 1, text), events)])
    assert (hit.party, hit.sentence) == (FULL[0], "瓯力阀门未能兑付到期债券")
    assert hit.sums == [Sum("payable", "CNY", 398500)]
    assert clerk.ledger.alerts().hits == [hit]


def told(office, *texts, mentions=False):
    """Each text is its words, its subject or None, and perhaps its date."""
    reports = []
    for number, (text, subject, *day) in enumerate(texts):
        events = (
            [Event("行政处罚", subject, text.index(subject), text.index(subject) + len(subject), 0.9)]
            if subject
            else []
        )
        reports.append(
            Report("a.txt", News(number, number, text, date=date.fromisoformat(*day) if day else None), events)
        )
    return office.ledger.watch_reports(reports, mentions=mentions)


def test_one_story_is_one_alert_and_stays_dismissed(office):
    office.file("合同.txt", b=FULL[0])
    fined = "瓯力阀门因排放超标被罚款80万元", "瓯力阀门", "2026-12-01"
    reprinted = f"生态环境局对{FULL[0]}处以80万元罚款", FULL[0], "2026-12-09"
    again = "瓯力阀门因排放超标被罚款25万元", "瓯力阀门", "2026-12-02"
    hits = told(office, fined, reprinted, again, (*fined[:2], "2025-06-01"))
    assert [(hit.is_guess, hit.severity) for hit in hits] == [(False, "medium"), (True, "medium"), (True, "medium")]
    office.ledger.decide_alert(hits[0].alert, "dismiss", who="小林")
    assert told(office, fined, reprinted) == []
    page = office.ledger.alerts(offset=1, limit=5)
    assert (page.count, [hit.date for hit in page.hits]) == (2, ["2025-06-01"])
    assert [hit.dismissed_by for hit in office.ledger.alerts("dismissed").hits] == ["小林"]


def test_a_guess_is_confirmed_or_rejected_for_good(office):
    office.file("一.txt", b="宜昌华立仪表有限公司")
    office.file("二.txt", b=FULL[0])
    wrong, right = told(office, ("华立股份被罚", "华立股份"), ("瓯力阀门被罚", "瓯力阀门"))
    office.ledger.decide_alert(wrong.alert, "reject", who="小林")
    office.ledger.decide_alert(right.alert, "confirm", who="小林")
    told(office, ("华立股份又被罚9万元", "华立股份"), ("瓯力阀门违规排污，遭处罚9万元", "瓯力阀门"))
    assert [(hit.party, hit.is_guess) for hit in office.ledger.alerts().hits] == [(FULL[0], False)] * 2


def test_texts_that_only_name_a_counterparty_can_be_listed(office):
    office.file("合同.txt", b=FULL[0])
    texts = ("天气晴。瓯力阀门厂区大门紧闭", None), ("恒达传动扩产", None), ("瓯力阀门被罚", "瓯力阀门")
    for _ in range(2):
        assert [hit.type for hit in told(office, *texts, mentions=True)] == ["", "行政处罚"]
    assert [hit.sentence for hit in office.ledger.alerts("mentions").hits] == ["瓯力阀门厂区大门紧闭"]


def test_a_hit_holds_a_few_contracts_and_the_sum_of_all(office):
    for number in range(8):
        office.file(f"{number}.txt", b=FULL[0], total=100, number=f"PO{number}")
    (hit,) = told(office, ("瓯力阀门被罚", "瓯力阀门"))
    assert (hit.contract_count, len(hit.contracts), hit.sums[0].total) == (8, 5, 800)


def test_news_has_its_own_date_and_a_web_link(tmp_path):
    (tmp_path / "a.csv").write_text(
        "发布时间,正文,链接\n2026/12/1 09:30,瓯力阀门被罚,https://news.example/1\n", "utf-8"
    )
    (tmp_path / "a.jsonl").write_text(
        '{"text": "被罚", "Date": "2026-12-01T09:30:00Z", "url": "javascript:x"}', "utf-8"
    )
    found = [(news.date, news.link) for name in ("a.csv", "a.jsonl") for news in read_news(tmp_path / name)]
    assert found == [(date(2026, 12, 1), "https://news.example/1"), (date(2026, 12, 1), None)]


def watched(office, tmp_path, rows):
    (tmp_path / "news.csv").write_text(rows, "utf-8")
    hits, problems = office.ledger.watch(tmp_path / "news.csv", mentions=True)
    assert not problems
    return hits


def test_each_row_of_a_table_is_quoted_and_is_its_own_story(office, tmp_path):
    office.file("合同.txt", b=FULL[0])
    rows = ["因虚假宣传被市场监管局罚款20万元", "因虚假宣传被市场监管局罚款35万元", "新增一项专利", "参加行业展会"]
    table = "".join(f"{FULL[0]},{row},2026-11-06,https://firms.example/ouli\n" for row in rows)
    hits = watched(office, tmp_path, f"企业名称,内容,处罚日期,链接\n{table}")
    assert {(hit.sentence, hit.date) for hit in hits} == {(f"{FULL[0]} {row}", "2026-11-06") for row in rows}


def test_an_article_is_quoted_where_it_tells_of_the_event(office, tmp_path):
    office.file("合同.txt", b=FULL[0])
    opening = f"{FULL[0]}成立于1998年，是省内主要的阀门生产商，员工最多时有八百人。"
    hits = watched(office, tmp_path, f'正文\n"{opening}\n法院公告显示，该公司名下两处厂房已被查封。"\n')
    assert [(hit.type, hit.sentence) for hit in hits] == [
        ("查封冻结", f"{FULL[0]}……法院公告显示，该公司名下两处厂房已被查封")
    ]


def test_a_quote_goes_on_until_another_company_is_named(office, tmp_path):
    office.file("合同.txt", b=FULL[0])
    own = f"{FULL[0]}今日发布公告。公司被市场监管局罚款20万元"
    hits = watched(office, tmp_path, f"正文\n天气晴。{own}。另外，杭州北辰重工有限公司新厂投产。\n")
    assert [hit.sentence for hit in hits if hit.type == "行政处罚"] == [own]


def test_a_text_that_has_the_full_name_too_is_no_guess(office):
    office.file("合同.txt", b=FULL[0])
    text = f"瓯力阀门领罚单\n{FULL[0]}因排污受到处理"
    events = [Event("行政处罚", "瓯力阀门", 0, 4, 0.9), Event("行政处罚", FULL[0], 8, 20, 0.9)]
    (hit,) = office.ledger.watch_reports([Report("a.txt", News(1, 1, text), events)])
    assert not hit.is_guess


def test_a_look_alike_in_the_same_week_is_another_story(office):
    full = "宜昌华立仪表有限公司"
    office.file("合同.txt", b=full)
    (guess,) = told(office, ("华立股份收到证监会决定书", "华立股份", "2026-12-06"))
    office.ledger.decide_alert(guess.alert, "dismiss", who="小林")
    own = (f"{full}水表不合格被罚", full, "2026-12-04"), ("华立仪表领罚单", "华立仪表", "2026-12-05")
    assert [hit.subject for hit in told(office, *own)] == [full]


def test_stories_that_share_only_their_background_stay_apart():
    def story(sentence):
        return Story("行政处罚", "瓯力阀门", "reported", 0.9, sentence, "a.txt", 1, "2026-12-01", None, None)

    background = "。公司去年营业收入为5000万元，产品销往二十多个国家和地区"
    assert not is_same_story(story(f"瓯力阀门被罚8万元{background}"), story(f"瓯力阀门被罚9万元{background}"))
    assert is_same_story(story("瓯力阀门被罚"), story(f"瓯力阀门被罚{background}"))


def test_an_alert_that_is_made_certain_is_listed_by_its_new_date(office):
    office.file("合同.txt", b=FULL[0])
    told(office, ("瓯力阀门被罚8万元", "瓯力阀门", "2026-12-01"), ("瓯力阀门被罚9万元", "瓯力阀门", "2026-12-05"))
    told(office, (f"{FULL[0]}被罚8万元", FULL[0], "2026-12-09"))
    assert [hit.date for hit in office.ledger.alerts().hits] == ["2026-12-09", "2026-12-05"]


def test_an_alias_undoes_a_rejection(office):
    office.file("合同.txt", b=FULL[0])
    (hit,) = told(office, ("瓯力阀门被罚", "瓯力阀门"))
    office.ledger.decide_alert(hit.alert, "reject", who="小林")
    office.ledger.configure(aliases={"瓯力阀门": FULL[0]})
    assert [hit.party for hit in told(office, ("瓯力阀门被罚", "瓯力阀门"))] == [FULL[0]]


@pytest.mark.parametrize("written", [46357, 46357.5, 1796058000, 1796058000000, 20261201])
def test_a_record_has_its_title_and_a_date_written_as_a_number(tmp_path, written):
    (tmp_path / "a.jsonl").write_text(f'{{"title": "瓯力被罚", "content": "详见公告", "time": {written}}}', "utf-8")
    (news,) = read_news(tmp_path / "a.jsonl")
    assert (news.text, news.date) == ("瓯力被罚\n详见公告", date(2026, 12, 1))


def test_the_commands_say_what_is_new_and_what_was_decided(office, tmp_path):
    office.file("合同.txt", b=FULL[0])
    (tmp_path / "news.txt").write_text("瓯力阀门被列为失信被执行人", "utf-8")

    def said(*words):
        return CliRunner().invoke(app, [*map(str, words), "--ledger", str(office.ledger.path)]).stderr

    assert "其中 1 条是新的" in said("watch", tmp_path / "news.txt")
    assert "其中 0 条是新的" in said("watch", tmp_path / "news.txt")
    assert "第 1 号：已删去" in said("alerts", "--reject", 1)
