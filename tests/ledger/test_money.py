"""Periods, rents, amendments, payments made and the report."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from random import Random
from unittest.mock import patch

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qiyao import Contract, Field, Item
from qiyao.contracts.field import nowhere
from qiyao.contracts.records import RECORD_TYPES
from qiyao.errors import ConflictError, InvalidValueError
from qiyao.ledger.money.allocation import allocate
from qiyao.ledger.money.instalments import Instalment
from qiyao.ledger.money.paying import NewPayment
from qiyao.ledger.money.price import price_of
from qiyao.ledger.money.term import Term
from qiyao.ledger.storage import contracts
from qiyao.ledger.storage.payments import PaymentMade
from qiyao.schema.specs import SPECS

NUMBER = "HD-CG-2026-031"
LEASE = {"basis": "periodic", "number": NUMBER, "signed": "2025-12-01", "start": "2026-01-01", "end": "2026-12-31"}
LEASE |= {"rates": [{"amount": 1000, "months": 1}]}
THIRDS = [{"trigger": "date", "date": day, "amount": 100} for day in ("2026-03-10", "2026-09-10", "2027-03-10")]
SALE = {"number": NUMBER, "total": 300, "signed": "2026-01-05", "payments": THIRDS}
CHANGE = {"type": "supplement", "cited_number": NUMBER, "signed": "2026-07-01"}


def every(period, words="", **parts):
    return [{"kind": "periodic", "every": period, "words": words, **parts}]


@pytest.mark.parametrize(
    ("signed", "parts", "due"),
    [
        ("2026-03-02", {"days": 10}, "2026-03-12"),
        ("2026-01-31", {"months": 3, "days": 90}, "2026-04-30"),
        ("2026-03-02", {"months": 12, "days": 365}, "2027-03-02"),
        ("2026-09-24", {"days": 7}, "2026-10-08"),  # National Day
        ("2026-09-30", {"days": 10}, "2026-10-10"),  # a working Saturday
        ("2026-09-29", {"days": 4, "working_days": True}, "2026-10-10"),
        ("2026-03-05", {"days": 60, "from_month_end": True}, "2026-06-01"),
        ("2026-03-10", {"days": 3, "before": True}, "2026-03-07"),
        ("2026-03-02", {"date": "2026-10-01"}, "2026-10-01"),
    ],
)
def test_periods_follow_the_civil_code(office, signed, parts, due):
    office.file("合同.txt", total=100, signed=signed, payments=[{"trigger": "signing", **parts}])
    assert office.owed() == [(due, 100)]


@pytest.mark.parametrize(
    ("read", "part", "typed", "due"),
    [
        ({"days": 10}, "months", "6", "2026-09-14"),  # the 12th is a Saturday
        ({"days": 30}, "months", "1", "2026-04-02"),
        ({"days": 30, "months": 1}, "months", "4", "2026-07-02"),
        ({"days": 365, "months": 12}, "months", "4", "2026-07-02"),
        ({"days": 30, "months": 1}, "days", "45", "2026-04-16"),
    ],
)
def test_a_corrected_delay_holds_when_the_payment_is_then_confirmed(office, read, part, typed, due):
    office.file("合同.txt", total=100, signed="2026-03-02", payments=[{"trigger": "signing", **read}])
    office.decide(1, f"payments/1/{part}", typed)
    assert office.owed() == [(due, 100)]
    office.decide(1, "payments/1", action="confirm")
    assert office.owed() == [(due, 100)]


def test_a_date_past_the_announced_holidays_says_so(office):
    office.file("合同.txt", total=100, signed="2060-03-01", payments=[{"trigger": "signing", "days": 30}])
    assert "尚未公布" in office.ledger.due(today=date(2060, 3, 1))[0].what


def test_a_term_from_signing_does_not_count_that_day(office):
    office.file("合同.txt", signed="2026-04-09", duration="一年")
    office.decide(1, "duration", action="confirm")
    assert office.owed(only="expiry") == []  # nothing says from when it runs
    office.decide(1, "start_date", "2026-04-10")
    assert office.owed(only="expiry") == [("2027-04-09", None)]


@pytest.mark.parametrize(
    ("payments", "first", "last"),
    [
        (every(1, "每月5日前支付当月租金", day=5), "2026-01-05", "2026-12-05"),
        (every(1, "每月12日前支付上月服务费", day=12), "2026-02-12", "2027-01-12"),
        (every(1, "次月20日前结清", day=20), "2026-02-20", "2027-01-20"),
        (every(1, "每月25日前支付下月租金", day=25), "2025-12-25", "2026-11-25"),
        (every(1, "每月月底前支付", day=31), "2026-01-31", "2026-12-31"),
        (every(3, "每季度末月20日前支付", day=20), "2026-03-20", "2026-12-20"),
        (every(3, "每季度结束后15日内支付", days=15), "2026-04-15", "2027-01-15"),
        (every(6, "每期开始前10日支付", days=10, before=True), "2025-12-22", "2026-06-21"),
        (every(12, "每年3月31日前支付", date="2026-03-31"), "2026-03-31", "2026-03-31"),
        (every(6, "先付后用，于每期开始前15日缴纳", days=15), "2025-12-17", "2026-06-16"),
        (every(3, "提前两个月支付", days=60, months=2), "2025-12-01", "2026-08-01"),
        (every(12, "每年元月31日前交"), "2026-01-31", "2026-01-31"),
        (every(12, "每年3月10日、9月10日前支付", day=10), "2026-03-10", "2026-09-10"),
        (every(12, "每年12月20日前支付下一年租金", day=20), "2025-12-20", "2025-12-20"),
        (every(3, "自2026年1月1日起每期首月10日前支付", day=10, date="2026-01-01"), "2026-01-10", "2026-10-10"),
    ],
)
def test_each_period_is_due_when_the_contract_says(office, payments, first, last):
    office.file("租赁.txt", **LEASE, payments=payments)
    owed = office.owed()
    assert (owed[0][0], owed[-1][0], sum(amount for _, amount in owed)) == (first, last, 12000)


@pytest.mark.parametrize(
    ("said", "total"),
    [
        ({"end": "2026-04-15"}, 3500),
        ({"free_periods": [{"months": 2}]}, 10000),
        ({"end": "2028-12-31", "rises": [{"amount": 100, "every": 12}]}, 39600),
        ({"end": "2029-12-31", "rises": [{"share": "10%", "every": 24, "from_month": 24}]}, 50400),
        ({"rates": [{"amount": 1000, "months": 1}, {"name": "年租金", "amount": 12000, "months": 12}]}, 12000),
        (
            {
                "end": "2027-12-31",
                "rates": [{"amount": 100, "months": 12}, {"amount": 200, "months": 12, "from_month": 12}],
            },
            300,
        ),
        (
            {"rates": [{"name": "租金", "amount": 900, "months": 3}, {"name": "物业费", "amount": 10, "months": 1}]},
            3720,
        ),
        ({"free_periods": [{"days": 45}]}, 10500),
        (
            {
                "free_periods": [{"months": 2}],
                "rates": [{"name": "租金", "amount": 9, "months": 1}, {"name": "物业费", "amount": 1, "months": 1}],
            },
            102,
        ),
        ({"rates": [{"amount": 10}]}, 3650),
        ({"total": 1000}, 12000),
        ({"total": 4000}, 4000),
        ({"rates": [{"amount": 10000, "months": 12}]}, 10000),
    ],
)
def test_a_periodic_price_is_summed_over_the_term_and_its_lines_add_up(office, said, total):
    entry = office.entry(office.file("租赁.txt", **LEASE | said, payments=every(1, day=5)))
    assert (entry.counted.amount, entry.unpaid, all(line.date for line in entry.instalments)) == (total, total, True)


def test_a_first_rent_that_is_paid_on_signing_is_not_owed_twice(office):
    office.file("租赁.txt", **LEASE, payments=[{"trigger": "signing", "amount": 3000}, *every(3, day=5)])
    assert office.owed() == [("2025-12-01", 3000), ("2026-04-05", 3000), ("2026-07-05", 3000), ("2026-10-05", 3000)]


def test_a_contract_that_has_renewed_itself_shows_its_next_notice_and_rent(office):
    renews = {"renewal": True, "renewal_period": "一年", "renewal_notice": "30天"}
    office.file("租赁.txt", **LEASE | renews, payments=every(12, day=5))
    assert (office.owed("2026-06-01", "renewal_notice"), office.owed("2026-06-01")[1:]) == ([("2026-12-01", None)], [])
    assert office.owed("2029-06-01", "renewal_notice") == [("2029-12-01", None)]
    assert office.owed("2027-06-01") == [("2026-01-05", 12000), ("2027-01-05", 12000)]


@pytest.mark.parametrize(
    ("said", "owed"),
    [
        ({"added_amount": 50}, [("2026-03-10", 100), ("2026-09-10", 100), ("2027-03-10", 100), (None, 50)]),
        ({"new_total": 250}, [("2026-03-10", 100), ("2026-09-10", 100), ("2027-03-10", 50)]),
        ({"added_amount": "-100"}, [("2026-03-10", 100), ("2026-09-10", 100)]),
        (
            {"payments": [{"date": "2027-05-01", "words": "原定2027年3月10日的款项改于2027年5月1日支付"}]},
            [("2026-03-10", 100), ("2026-09-10", 100), ("2027-05-01", 100)],
        ),
        (
            {"payments": [{"date": "2027-05-01", "amount": 100, "words": "第三期款改于2027年5月1日支付"}]},
            [("2026-03-10", 100), ("2026-09-10", 100), ("2027-05-01", 100)],
        ),
        (
            {"payments": [{"date": "2026-12-01", "amount": 120}, {"date": "2027-06-01", "amount": 80}]},
            [("2026-03-10", 100), ("2026-12-01", 120), ("2027-06-01", 80)],
        ),
        (
            {"added_amount": 100, "payments": [{"trigger": "signing", "days": 5}]},
            [("2026-03-10", 100), ("2026-07-06", 100), ("2026-09-10", 100), ("2027-03-10", 100)],
        ),
    ],
)
def test_a_supplement_changes_the_payments(office, said, owed):
    office.file("合同.txt", **SALE)
    office.file("补充.txt", **CHANGE | said)
    assert office.owed() == owed


def test_shares_that_are_still_ahead_follow_a_new_price(office):
    shares = [{"trigger": "signing", "share": "30%"}, {"trigger": "date", "date": "2026-12-01", "share": "70%"}]
    office.file("合同.txt", **SALE | {"payments": shares, "total": 1000})
    office.file("二.txt", **CHANGE | {"signed": "2026-08-01", "added_amount": 500})
    office.file("一.txt", **CHANGE, new_total=1500)
    assert office.owed() == [("2026-01-05", 300), ("2026-12-01", 1400), (None, 300)]


def test_a_renewal_at_a_new_rate_leaves_the_old_periods(office):
    office.file("租赁.txt", **LEASE, payments=every(6, day=5))
    office.file("续租.txt", **CHANGE, extension="6个月", new_rate=1500)
    assert office.owed() == [("2026-01-05", 6000), ("2026-07-05", 6000), ("2027-01-05", 9000)]
    assert (office.link(1), office.owed(only="expiry")) == (("active", None, 21000), [("2027-06-30", None)])


@pytest.mark.parametrize(
    ("said", "owed"),
    [
        ({}, [("2026-03-10", 60)]),
        ({"waiver": True}, []),
        ({"payments": [{"date": "2026-08-01", "amount": 25}]}, [("2026-08-01", 25)]),
    ],
)
def test_an_ended_contract_keeps_what_was_overdue_and_not_waived(office, said, owed):
    office.file("合同.txt", **SALE)
    office.pay(1, "2026-03-10", "40")
    office.file("解除.txt", **CHANGE | {"type": "termination", "ended_on": "2026-07-31"} | said)
    assert (office.link(1), office.owed()) == (("ended", None, None), owed)
    office.decide(2, "parent")
    assert office.link(1) == ("active", None, 300)


def test_a_sentence_that_moves_a_payment_moves_it_and_not_the_term(office):
    office.file("合同.txt", **SALE)
    office.file("补充.txt", "补充协议\n第二期款的付款日期由2026年9月10日顺延至11月1日。", **CHANGE)
    assert office.owed() == [("2026-03-10", 100), ("2026-11-01", 100), ("2027-03-10", 100)]


def test_a_currency_that_is_named_apart_holds_and_is_shaded(office):
    counted = office.entry(office.file("合同.txt", "合同\n币种：欧元\n总价：300", **SALE)).counted
    assert (counted.currency, counted.doubtful) == ("EUR", True)


def test_our_letterhead_tells_the_direction_where_only_the_other_party_was_read(office):
    office.file("订单.txt", "常州恒达传动机械有限公司\n采购订单", a=None, total=5)
    office.file("别家的订单.txt", a=None, total=7)
    assert [office.entry(id).direction for id in (1, 2)] == ["payable", None]


def test_a_supplements_shares_are_of_its_increase_or_restate_what_is_still_ahead(office):
    office.file("合同.txt", **SALE)
    halves = [
        {"date": day, "share": "50%", "words": f"增加的价款于{day}付一半。"} for day in ("2026-08-01", "2027-08-01")
    ]
    office.file("一.txt", **CHANGE, added_amount=60, payments=halves)
    assert [amount for _, amount in office.owed()] == [100, 30, 100, 100, 30]
    office.file("二.txt", **CHANGE | {"signed": "2026-07-02"}, payments=[{"trigger": "acceptance", "share": "100%"}])
    assert office.owed() == [("2026-03-10", 100), (None, 260)]


def test_a_supplement_without_a_date_leaves_the_advance(office):
    shares = [{"trigger": "signing", "share": "30%"}, {"trigger": "acceptance", "share": "70%"}]
    office.file("合同.txt", **SALE | {"payments": shares, "total": 1000})
    office.file("补充.txt", f"补充协议\n就{NUMBER}号合同减价", type="supplement", a=None, b=None, new_total=900)
    assert office.owed() == [("2026-01-05", 300), (None, 600)]


def test_a_renewal_has_rises_and_a_notice_of_its_own(office):
    office.file("租赁.txt", **LEASE, rises=[{"share": "50%", "every": 6}], payments=every(12, day=5))
    office.file(
        "续租.txt",
        **CHANGE,
        extension="2年",
        new_rate=2000,
        rises=[{"share": "10%", "every": 12}],
        renewal_notice="30天",
    )
    assert [amount for _, amount in office.owed()] == [15000, 24000, 26400]
    assert office.owed(only="renewal_notice") == [("2028-12-01", None)]


def test_a_supplement_may_waive_some_rent(office):
    office.file("租赁.txt", **LEASE, payments=every(6, day=5))
    office.file("减免.txt", **CHANGE, free_periods=[{"from_date": "2026-08-01", "months": 2}])
    assert (office.link(1)[2], office.owed()) == (10000, [("2026-01-05", 6000), ("2026-07-05", 4000)])


def test_a_loan_is_repaid_at_its_end_or_by_the_period_and_interest_is_no_repayment(office):
    loan = {"kind": "loan", "principal": 200, "start": "2026-01-01", "end": "2026-12-31"}
    office.file("一.txt", **loan, payments=every(6, "每期末月20日付息", day=20, amount=3))
    office.file("二.txt", **loan, b="某银行", payments=every(6, "每期末月20日还本", day=20, amount=100))
    assert office.owed() == [("2026-06-20", 100), ("2026-12-20", 100), ("2026-12-31", 200)]


def test_an_order_without_terms_follows_its_framework_from_its_own_papers(office):
    office.file("订单.txt", type="order", number="PO-2026-0001", cited_number=NUMBER, total=50)
    note = "验收单\n到货日期：2026年3月2日。验收合格"
    office.file("验收.txt", note, type="acceptance_note", cited_number="P0-2026-0001", event_date="2026-03-20")
    office.file("框架.txt", type="framework", number=NUMBER, payments=every(1, trigger="delivery", days=30))
    assert office.owed() == [("2026-04-01", 50)]
    office.decide(3, "payments/1/days", "45")
    office.decide(1, "delivered_on", "2026-03-01")
    assert office.owed() == [("2026-04-15", 50)]
    office.decide(3, "payments/1/days", "15")
    assert office.owed() == [("2026-03-16", 50)]


def test_payments_settle_the_instalment_that_they_name_or_the_earliest(office):
    office.file("合同.txt", **SALE)
    office.pay(1, "2026-09-01", instalment="payment-2")
    entry = office.pay(1, "2026年3月9日", "130元")
    assert (office.owed("2030-01-01"), entry.columns["已付"]) == ([("2027-03-10", 70)], 230)
    office.pay(1, "2026-10-01", "-30")
    assert office.owed() == [("2027-03-10", 100)]
    office.ledger.remove_payment(1, entry.payments_made[0].id, who="小林")
    assert office.entry(1).unpaid == 230
    for wrong in (
        ("下周", "1"),
        ("2026-03-09", "很多"),
        ("2026-03-09", "5美元"),
        ("2026-03-09", "-71"),
        ("2026-03-09", ""),
    ):
        with pytest.raises(InvalidValueError):
            office.pay(1, *wrong)
    with pytest.raises(ConflictError):
        office.ledger.pay(1, NewPayment("2026-03-09", "小林", "1", revision=1))


def test_a_total_under_paid_is_made_up_by_a_payment_without_a_date(office):
    office.file("合同.txt", **SALE)
    office.pay(1, "2026-03-09", "100")
    assert [made.amount for made in office.decide(1, "column:已付", "350").payments_made] == [250, 100]
    assert (office.codes(1), office.ledger.report().totals[0].balance) == (["overpaid"], -50)
    assert office.ids(view="flagged") == [1]
    office.decide(1, office.entry(1).findings[0].key, action="dismiss")
    assert office.ids(view="flagged") == []
    assert office.decide(1, "column:已付").paid == 100


@given(
    st.lists(st.integers(1, 500), max_size=6), st.lists(st.tuples(st.integers(1, 500), st.integers(0, 8)), max_size=6)
)
def test_no_money_is_lost_in_allocating(amounts, paid):
    lines = [Instalment(str(key), "", Decimal(amount), None) for key, amount in enumerate(amounts)]
    made = [PaymentMade(id, 1, None, Decimal(amount), str(key)) for id, (amount, key) in enumerate(paid)]
    accounts, left_over = allocate(lines, made)
    assert sum(a.paid for a in accounts) + sum(amount for _, amount in left_over) == sum(p.amount for p in made)
    assert all(account.unpaid >= 0 and not (left_over and account.unpaid) for account in accounts)


def test_old_contracts_are_settled_in_one_step_which_can_be_undone(office):
    office.file("合同.txt", **SALE)
    office.file("旧.txt", total=70, signed="2024-01-01", payments=[{"trigger": "acceptance", "days": 30}])
    before, until = office.owed(), date(2026, 9, 10)
    preview = office.ledger.settle(until, who="小林", preview=True)
    assert (preview.instalments, preview.undated_left, preview.sums[0].total, office.owed()) == (2, 1, 200, before)
    settled = office.ledger.settle(until, who="小林", undated=True)
    assert (office.owed(), office.ledger.settle(until, who="小林").batch) == ([("2027-03-10", 100)], None)
    office.ledger.remove_batch(settled.batch, who="小林")
    assert office.owed() == before


def test_dues_are_paged_across_the_dated_and_the_undated(office):
    office.file("合同.txt", **SALE | {"total": 400})
    office.file("另一份.txt", total=5)
    whole = office.ledger.due(today=date(2027, 1, 2))
    assert office.ledger.count_due(today=date(2027, 1, 2)) == len(whole) == 5
    for offset in range(6):
        assert office.ledger.due(today=date(2027, 1, 2), offset=offset, limit=2) == whole[offset : offset + 2]


def test_the_report_is_as_of_its_day_and_keeps_currencies_apart(office):
    office.file("合同.txt", **SALE)
    office.file("进口.txt", total="USD 50", signed="2026-01-01")
    office.file(
        "销售.txt", b="客户有限公司", buyer="B", total=900, signed="2026-11-01", payments=[{"date": "2027-03-31"}]
    )
    office.pay(1, "2026-10-20", "150")

    def balances(day):
        found = office.ledger.report(date.fromisoformat(day)).balances
        return [(b.direction, b.currency, b.paid, b.balance, b.undated, b.not_due, b.ageing) for b in found]

    dollars = "payable", "USD", 0, 50, 50, 0, [0] * 5
    assert balances("2026-10-10") == [("payable", "CNY", 0, 300, 0, 100, [100, 0, 0, 100, 0]), dollars]
    assert balances("2026-11-01") == [
        ("payable", "CNY", 150, 150, 0, 100, [0, 50, 0, 0, 0]),
        dollars,
        ("receivable", "CNY", 0, 900, 0, 900, [0] * 5),
    ]
    plan = office.ledger.report(date(2026, 11, 1)).plan
    assert [(m.month, m.currency, m.net) for m in plan] == [
        ("overdue", "CNY", -50),
        ("2027-03", "CNY", 800),
        ("undated", "USD", -50),
    ]
    office.ledger.configure(our_names=["客户有限公司"])
    assert [(t.direction, t.balance) for t in office.ledger.report(date(2026, 11, 1), currency="cny").totals] == [
        ("payable", 900),
        (None, 150),
    ]


def test_an_increase_that_a_person_has_put_into_the_total_is_not_added_again(office, plain):
    office.add(plain)
    office.decide(1, "total_in_figures", "400000")
    parties = {"a": "宜昌恒澜水务工程有限公司", "b": "温州瓯力阀门制造有限公司"}
    office.file("补充.txt", **CHANGE | parties | {"cited_number": "HL-CG-2025-0417"}, added_amount=1500)
    assert (office.link(1), office.entry(1).unpaid) == (("active", None, 400000), 400000)


def test_whatever_is_read_the_ledger_agrees_with_itself(office):
    random = Random(0)
    days = "1900-01-31", "2025-12-31", "2026-02-28", "2026-07-01", "2027-01-31", "2031-05-15"
    amounts, counts = (1, "0.07", 999, 120000), (0, 1, 3, 12, 400)
    parts = {"date": days, "amount": amounts, "share": ("1%", "33.33%", "100%"), "days": counts, "months": counts}
    parts |= {"every": counts, "day": (0, 1, 31), "before": [True], "from_month_end": [True], "working_days": [True]}
    parts |= {"from_date": days, "to_date": days, "from_month": counts}
    parts |= {"kind": ("periodic", "periodic", "advance"), "trigger": ("signing", "delivery", "date", "other")}
    fields = dict.fromkeys(("signed", "start", "end", "new_end_date", "effective_date", "delivered_on"), days[1:])
    fields |= dict.fromkeys(("total", "new_total", "new_rate", "principal"), amounts)
    fields |= {
        "added_amount": (5, "-50"),
        "basis": ("fixed", "periodic", "estimate"),
        "kind": ("loan", "lease", "sale"),
    }
    fields |= {"extension": ("1个月", "3个工作日"), "renewal_notice": ("30天", "90年"), "duration": ["2年"]}

    def some(choices, labels):
        return {label: random.choice(choices[label]) for label in labels if label in choices and random.random() < 0.5}

    def reading():
        groups = {group: RECORD_TYPES[group].parts for group in ("payments", "rates", "rises", "free_periods")}
        return some(fields, fields) | {g: [some(parts, groups[g]) for _ in range(random.randrange(3))] for g in groups}

    for serial in range(60):
        id = office.file(f"合同{serial}.txt", number=f"HD-2026-{serial:04}", **reading())
        office.pay(id, "2026-06-01", "10")
        for type in random.sample(["supplement", "supplement", "termination"], random.randrange(3)):
            office.file(f"{type}{random.random()}.txt", type=type, cited_number=f"HD-2026-{serial:04}", **reading())
    entries = list(office.ledger.entries())
    assert all(line.unpaid is None or 0 <= line.unpaid <= (line.amount or 0) for e in entries for line in e.instalments)
    for entry in (entry for entry in entries if entry.counted):
        excess = sum(line.amount or 0 for line in entry.instalments) - entry.counted.amount
        assert excess == 0 or (excess > 0 and all(line.doubtful for line in entry.instalments)), entry.id
    assert sum(total.paid for total in office.ledger.report(date(2099, 1, 1)).totals) == 600


def test_a_date_in_the_heading_stands_in_for_a_signing_date_that_was_not_read(office):
    text = "合同\n日期 Date: Mar. 2, 2026\n交货日期：2026年5月1日\n"
    office.file("合同.txt", text, total=100, payments=[{"trigger": "signing", "days": 10}])
    assert [(str(line.date), line.doubtful) for line in office.entry(1).instalments] == [("2026-03-12", True)]
    office.decide(1, "signing_date", "2026-03-03")
    assert office.owed() == [("2026-03-13", 100)]


def test_items_with_amounts_count_unless_unit_prices_are_sure():
    def counted(score):
        basis = Field.of(SPECS["price_basis"], "unit_prices", nowhere(score), "model")
        parts = {
            label: Field.of(Item.parts[label], Decimal(6), nowhere(1), "model") for label in ("quantity", "amount")
        }
        return price_of(Contract("", "ok", values=(basis,), records=(Item(1, parts),)), Term(None, None), None).counted

    assert (counted(0.1), counted(0.99)) == (6, None)


@pytest.mark.parametrize(
    ("timing", "due"), [({"before": "是"}, "2026-04-01"), ({"from_month_end": "是"}, "2026-06-30")]
)
def test_rent_is_owed_up_to_the_day_on_which_a_lease_ends(office, timing, due):
    rent = {"rates": [{"amount": 3000, "months": 1}], "payments": [{"kind": "periodic", "every": 3} | timing]}
    office.file("租赁.txt", number="ZL-2026-001", start="2026-01-01", end="2026-12-31", basis="periodic", **rent)
    office.pay(1, "2026-03-31", "9000")
    office.file("解除.txt", type="termination", amends="ZL-2026-001", ended_on="2026-04-10")
    assert office.owed() == [(due, 1000)]


def test_a_payment_on_a_day_that_has_not_come_leaves_its_line_open(office, tmp_path):
    office.file("合同.txt", **SALE)
    owed, tomorrow = office.owed(), date.today() + timedelta(1)
    with pytest.raises(InvalidValueError, match="还没有到"):
        office.pay(1, str(tomorrow), "100")
    with pytest.raises(InvalidValueError, match="还没有到"):
        office.ledger.settle(tomorrow, who="小林")
    (table := tmp_path / "付款.csv").write_text(
        f"合同编号,付款日期,付款金额\n{SALE['number']},{tomorrow},100\n", "utf-8"
    )
    assert "还没有到" in office.ledger.import_table(table, who="小林").rows[0].problems[0]
    assert office.owed() == owed != []


@pytest.mark.parametrize("misread_as", ["framework", "quotation", "supplement"])
def test_a_contract_that_a_doubtful_type_leaves_out_of_the_sums_is_marked(clerk, plain, command, misread_as):
    def misread(contract):
        doubtful = replace(contract.document_type, value=misread_as, score=0.5)
        return replace(contract, values=tuple(doubtful if v is contract.document_type else v for v in contract.values))

    def listed():
        [contract] = clerk.ledger.search().contracts
        return contract.counted, contract.amount_doubtful

    clerk.add(plain, "first", misread)
    assert listed() == (None, True)
    if misread_as == "framework":
        assert "?" in command("list", "--ledger", clerk.ledger.path).stdout
    clerk.decide(1, "document_type", action="confirm")
    assert listed() == (None, False)


def test_the_workbook_gives_a_delay_in_months_too(office, tmp_path):
    delays = [{"months": 12, "days": 10}, {"months": 3, "days": 90}, {"months": 6}, {"days": 30}]
    office.file("合同.txt", payments=[{"trigger": "acceptance"} | delay for delay in delays])
    columns = openpyxl.load_workbook(office.ledger.export(tmp_path / "a.xlsx"))["付款安排"].iter_cols(values_only=True)
    [column] = [column for column in columns if "期限" in column]
    assert {"12个月又10日", "3个月", "6个月", "30日"} <= set(column)


@pytest.mark.parametrize(("key", "text"), [("title", "轴承合同"), ("payments/1/days", "5"), ("document_type", "合同")])
def test_an_edit_decodes_the_stored_reading_once(office, key, text):
    office.file("合同.txt", **SALE)
    with patch.object(contracts, "decode_reading", wraps=contracts.decode_reading) as decode:
        entry = office.ledger.correct(1, key, text, who="小林")
    assert (decode.call_count, entry) == (1, office.entry(1))


MONTHLY = {"kind": "periodic", "day": 25, "words": "货款当月对账，次月25日前支付"}


@pytest.mark.parametrize(
    ("payment", "what", "due"),
    [
        (
            {"kind": "balance", "trigger": "delivery", "days": 60, "from_month_end": True},
            "结清款（月结60日，从交货当月的月底起算）",
            "2026-06-01",
        ),
        ({"kind": "balance", "trigger": "delivery", "day": 15}, "结清款（交货次月15日前）", "2026-04-15"),
        (MONTHLY, "合同价款（定期结算，次月25日前）", "2026-04-25"),
        (MONTHLY | {"every": 1, "day": 31, "words": "次月底付清"}, "合同价款（定期结算，次月月底前）", "2026-04-30"),
        (MONTHLY | {"words": "每月25日结算"}, "合同价款（定期结算，每期25日前）", "2026-03-25"),
        ({"kind": "periodic", "days": 30, "from_month_end": True}, "合同价款（定期结算，月结30日）", "2026-04-30"),
        ({"kind": "periodic", "every": 3}, "合同价款（定期结算，付款时间见原文）", None),
    ],
)
def test_a_monthly_settlement_is_named_until_a_delivery_dates_it(office, payment, what, due):
    office.file("钢材.txt", kind="sale", total=100, signed="2026-03-02", payments=[payment])
    assert [(line.date, line.what) for line in office.entry(1).instalments] == [(None, what)]
    office.decide(1, "delivered_on", "2026-03-05")
    assert office.owed() == [(due, 100)]


ON_SIGNING = every(6, "半年一付，首期于签约后3日内支付", trigger="signing", days=3)
AHEAD = every(None, "以后每期提前15天支付", trigger="delivery", days=15, before=True)


@pytest.mark.parametrize(
    ("text", "payments", "first", "second"),
    [
        ("", ON_SIGNING + AHEAD, "2025-12-04", "2026-06-16"),
        ("", AHEAD + ON_SIGNING, "2025-12-04", "2026-06-16"),
        ("半年一付，首期于签约后3日内支付，以后每期提前一个月支付", ON_SIGNING, "2025-12-04", "2026-06-01"),
        ("半年一付，首期于签约后3日内支付，退租须提前30天通知", ON_SIGNING, "2025-12-04", "2026-07-01"),
        ("", every(6, "第一期于2025年12月20日前支付", date="2025-12-20") + AHEAD, "2025-12-20", "2026-06-16"),
        ("", every(6, "租金每半年支付一次") + AHEAD, "2025-12-17", "2026-06-16"),
        ("", every(6, "先付后用，每期前15天支付", days=15), "2025-12-17", "2026-06-16"),
    ],
)
def test_the_first_rents_own_term_does_not_delay_the_later_ones(office, text, payments, first, second):
    office.file("租赁.txt", text, **LEASE, payments=[{k: v for k, v in p.items() if v} for p in payments])
    assert office.owed() == [(first, 6000), (second, 6000)]
