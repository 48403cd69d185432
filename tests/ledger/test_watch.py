from datetime import date

import pytest

from qiyao import Event
from qiyao.ledger.names import Names
from qiyao.ledger.overview import Sum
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
