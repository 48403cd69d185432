from datetime import date

import pytest
from icalendar import Calendar

from qiyao.contracts.field import Field, nowhere
from qiyao.ledger.calendar import to_ics

DEAL = """阀门采购合同
甲方（买方）：宜昌恒澜水务工程有限公司
乙方（卖方）：温州瓯力阀门制造有限公司
签订日期：2025年4月17日
一、合同总价为人民币1000元。
二、本合同自2025年5月1日起生效，合同期限一年。期满前一个月双方无异议的，自动续期。
三、乙方在合同签订后10日内交货。
四、质量保证：质保期为验收合格之日起十二个月。
五、付款方式：合同签订后3个工作日内支付30%，验收合格后30日内支付60%，余款在质保期满后7日内付清。
"""
START = date(2025, 4, 1)


@pytest.fixture
def dues(clerk):
    clerk.add(DEAL)
    clerk.decide(1, "start_date", "2025-05-01")
    return lambda: {(due.kind, str(due.date), due.amount) for due in clerk.ledger.due(9999, today=START)}


def test_what_hangs_on_an_event_has_no_date(dues):
    assert dues() == {
        ("expiry", "2026-04-30", None),
        ("renewal_notice", "2026-03-30", None),
        ("delivery", "2025-04-27", None),
        ("payment", "2025-04-22", 300),
        ("payment", "None", 600),
        ("payment", "None", 100),
    }


def test_an_acceptance_date_dates_what_hangs_on_it(clerk, dues):
    before = dues()
    clerk.decide(1, "accepted_on", "2025-06-01")
    assert dues() ^ before == {
        ("delivery", "2025-04-27", None),
        ("warranty_end", "2026-06-01", None),
        ("payment", "2025-07-01", 600),
        ("payment", "2026-06-08", 100),
        ("payment", "None", 600),
        ("payment", "None", 100),
    }


def test_what_was_paid_is_no_longer_due(clerk, dues):
    clerk.decide(1, "accepted_on", "2025-06-01")
    clerk.decide(1, "column:已付", "400")
    assert sorted(amount for kind, _, amount in dues() if kind == "payment") == [100, 500]
    clerk.decide(1, "standing", "已终止")
    clerk.decide(1, "ended_on", "2026-01-01")
    assert dues() == {("payment", "2025-07-01", 500)}
    clerk.decide(1, "waiver", "是")
    assert not dues()


def test_a_line_is_doubtful_until_what_it_rests_on_is_confirmed(clerk):
    def unsure(contract):
        signed = Field.of(contract.signing_date.spec, contract.signing_date.value, nowhere(0.5), "model")
        return type(contract)(contract.source, "ok", (), contract.document, None, (signed,), contract.records)

    clerk.add(DEAL, "unsure", unsure)
    clerk.decide(1, "payments/1", action="confirm")
    assert [due.doubtful for due in clerk.ledger.due(today=START) if due.date] == [True]
    clerk.decide(1, "signing_date", action="confirm")
    assert [due.doubtful for due in clerk.ledger.due(today=START) if due.date] == [False]


def test_equal_instalments_are_events_of_their_own_with_lasting_uids_and_alarms(clerk):
    def events():
        calendar = Calendar.from_ical(to_ics(clerk.ledger.due(9999, today=START)))
        return {str(event["uid"]): event for event in calendar.events if "付款" in event["summary"]}

    clerk.add(DEAL.partition("五、")[0])
    clerk.decide(1, "title", "阀门;采购,合同" * 9)
    for id, day in enumerate(("2025-06-30", "2025-09-30", "2025-12-31"), 1):
        clerk.decide(1, "payments/new/share", "30%")
        clerk.decide(1, f"payments/{id}/date", day)
    before = events()
    assert [str(event.start) for event in before.values()] == ["2025-06-30", "2025-09-30", "2025-12-31"]
    assert all(event.walk("VALARM") and "阀门;采购,合同" * 9 in event["summary"] for event in before.values())
    clerk.decide(1, "payments/2/date", "2025-10-15")
    clerk.decide(1, "payments/2/share", "40%")
    assert list(events()) == list(before)
