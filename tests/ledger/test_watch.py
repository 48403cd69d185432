import pytest

from qiyao import Event
from qiyao.ledger.names import Names
from qiyao.ledger.overview import Sum
from qiyao.news.files import Report
from qiyao.readers.news import News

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
