from datetime import date, timedelta

import pytest

from qiyao.ledger.calendar import coming, to_ics
from qiyao.ledger.dues import dues_of

DEAL = """[[QTIME|2025年4月17日]] 总价[[BMON|1000元]]。自[[SHT|2025年5月1日]]起，合同期限一年。
期满前一个月无异议的，自动续期。
乙方在签约后10日内交货。[[质量保证|质保期为验收合格之日起十二个月。]]
[[支付|签约后3个工作日内付30%，验收后30日内付60%，余款在质保期满后7日内付清。]]"""


@pytest.fixture
def dues(understand):
    return lambda **decided: {(d.kind, str(d.date), d.amount) for d in dues_of(understand(DEAL), decided)}


def test_only_what_has_a_date_falls_due(dues):
    assert dues() == {
        ("expiry", "2026-04-30", None),
        ("renewal_notice", "2026-03-30", None),
        ("delivery", "2025-04-27", None),
        ("payment", "2025-04-22", 300),
    }


def test_an_acceptance_date_dates_what_hangs_on_it(dues):
    assert dues(accepted_on="2025-06-01") ^ dues() == {
        ("delivery", "2025-04-27", None),
        ("warranty_end", "2026-06-01", None),
        ("payment", "2025-07-01", 600),
        ("payment", "2026-06-08", 100),
    }


def test_what_was_paid_is_no_longer_due(dues):
    left = dues(accepted_on="2025-06-01", **{"column:已付": "400"})
    assert sorted(amount for kind, _, amount in left if kind == "payment") == [100, 500]


def test_the_calendar_is_folded_and_escaped(clerk, plain):
    clerk.add(plain)
    clerk.decide(1, "title", "阀门;采购,合同" * 9)
    clerk.decide(1, "accepted_on", str(date.today()))
    lines = to_ics(coming(clerk.ledger, 90)).split(b"\r\n")
    assert max(map(len, lines)) <= 75
    unfolded = "\n".join(line.decode() for line in lines).replace("\n ", "")
    assert f"DTSTART;VALUE=DATE:{date.today() + timedelta(30):%Y%m%d}" in unfolded
    assert "SUMMARY:付款：" + r"阀门\;采购\,合同" * 9 in unfolded
    clerk.decide(1, "standing", "已终止")
    assert coming(clerk.ledger, 90) == []
