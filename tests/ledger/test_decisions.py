"""What people decide, and how it outlasts a new reading."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

import qiyao
from qiyao import Decision, Duration
from qiyao.errors import ConflictError, InvalidValueError, LedgerError
from qiyao.ledger.history import shown_change


@pytest.mark.parametrize(
    ("key", "typed", "values"),
    [
        *(("renewal", no, [False]) for no in ("无", "没有", "否", "不")),
        ("renewal", "是", [True]),
        ("tax_included", "不含13%增值税", [False]),
        ("tax_included", "是", [True]),
        ("dispute_method", "协商，仲裁", ["negotiation", "arbitration"]),
        ("dispute_method", "和解或诉讼", ["negotiation", "litigation"]),
        ("party_b_account_number", "6222 0212 0300 1234 567", ["6222021203001234567"]),
        ("party_b_account_number", "DE89 3704 0044 0532 0130 00", ["DE89370400440532013000"]),
        ("tax_rate", "13", [Decimal("0.13")]),
        ("copies", "四份", [4]),
        ("total_in_figures", "125000", [125000]),
        ("end_date", "2026/4/30", [date(2026, 4, 30)]),
        ("delivery_deadline", "30天内", [Duration(30, "day")]),
        ("column:已付", "3万", [30000]),
        ("column:备注", "先付 一半", ["先付 一半"]),
        ("title", " ", []),
    ],
)
def test_what_is_typed_is_read_as_it_is_meant(clerk, plain, key, typed, values):
    clerk.add(plain)
    assert [field.value for field in clerk.decide(1, key, typed).answers(key)] == values


def test_what_is_not_plainly_a_value_is_refused_with_an_example(clerk, plain):
    clerk.add(plain)
    refused = {
        "renewal": ["不知道", "asdf"],
        "tax_included": ["asdf", "不知道是否含税"],
        "dispute_method": ["协商，打架", "不仲裁"],
        "party_b_account_number": [
            "不知道",
            "123",
            "6222021203001234567（旧）",
            "6228****5678",
            "6228xxxx5678",
            "62284808399l2345678",
            "6228480839912345678 3705016188",
        ],
        "party_b_phone": ["问老周"],
        "column:已付": ["已付清", "30000元（1月5日）", "5000美元"],
        "signing_date": ["下周", "2025年4月31日"],
        "accepted_on": ["03/04/2025", "2025年4月"],
        "payments/1/share": ["130%"],
        "parent": ["1", "7"],
    }
    for key, texts in refused.items():
        for text in texts:
            with pytest.raises(InvalidValueError, match=r"填|关联"):
                clerk.decide(1, key, text)
    for key in "nothing", "payments/9", "payments/1/nothing", "findings/none":
        with pytest.raises(LedgerError):
            clerk.decide(1, key, "x")
    assert clerk.entry(1).revision == 1


def test_a_typed_total_keeps_the_contracts_currency_unless_it_names_one(clerk, plain):
    clerk.add(plain)
    assert clerk.decide(1, "total_in_figures", "USD 5,000.00").total.currency == "USD"
    assert clerk.decide(1, "total_in_figures", "6000").total.currency == "USD"
    assert clerk.decide(1, "total_in_figures", "7000元").total.currency == "CNY"


def test_decisions_are_doubtful_again_once_a_new_reading_cuts_the_file_otherwise(clerk, plain):
    class Splitting:
        version = "second"

        def extract_each(self, sources):
            return ([replace(reading, part=part) for part in (1, 2)] for _ in sources)

    clerk.add(plain)
    reading = qiyao.extract_text(plain)
    clerk.decide(1, "party_b_name", "台州恒泰阀门有限公司")
    list(clerk.ledger.reread_sources(clerk.ledger.sources_to_reread([1], Splitting()), Splitting()))
    assert (clerk.entry(1).party_b.name.value, clerk.entry(1).party_b.name.doubtful) == ("台州恒泰阀门有限公司", True)


@pytest.mark.parametrize(
    ("fault", "code", "key", "right"),
    [
        (("2025年4月17日", "2025年4月31日"), "date-order", "signing_date", "2025-04-30"),
        (("398,500.00元", "398,600.00元"), "amount-mismatch", "total_in_figures", "398500"),
        (("5,200.00", "5,300.00"), "item-arithmetic", "items/1/unit_price", "5200"),
        (("付清余款", "支付60%"), "payment-sum", "payments/2/share", "70%"),
    ],
)
def test_a_correction_ends_its_finding_and_a_confirmation_does_not(clerk, plain, fault, code, key, right):
    clerk.add(plain.replace(*fault))
    clerk.decide(1, key, action="confirm")
    assert code in clerk.codes(1)
    clerk.decide(1, key, right)
    assert (clerk.codes(1), clerk.ids(view="flagged")) == ([], [])
    clerk.decide(1, key, action="reset")
    assert code in clerk.codes(1)


def test_a_dismissed_finding_stays_so_after_a_new_reading(clerk, plain):
    clerk.add(plain.replace("付清余款", "支付60%"))
    (finding,) = clerk.entry(1).findings
    clerk.decide(1, finding.key, action="dismiss")
    clerk.reread("second")
    assert ([f.status for f in clerk.entry(1).findings], clerk.ids(view="flagged")) == (["dismissed"], [])
    assert clerk.decide(1, finding.key, action="reset").findings == (finding,)


def test_the_derived_end_follows_corrections(clerk, plain):
    clerk.add(plain)
    for key, text in ("end_date", ""), ("start_date", "2025-05-01"), ("duration", "两年"):
        entry = clerk.decide(1, key, text)
    assert (entry.value("derived_end_date"), clerk.ledger.search().contracts[0].ends) == (
        date(2027, 4, 30),
        "2027-04-30",
    )


def test_decisions_outlast_a_new_reading_without_the_original(clerk, plain, tmp_path):
    clerk.add(plain)
    (tmp_path / "合同.txt").unlink()
    clerk.decide(1, "total_in_figures", "39.9万元")
    clerk.decide(1, "party_a_phone")
    clerk.decide(1, "column:经办人", "老周")
    assert (clerk.reread("second"), clerk.reread("second")) == (["updated"], [])
    entry = clerk.entry(1)
    assert (entry.total.value, entry.party_a.phone, entry.columns) == (Decimal(399000), None, {"经办人": "老周"})
    first = clerk.ledger.history(1)[-1]
    assert (first.who, first.after) == ("小林", [{"value": "399000.00", "currency": "CNY"}])
    assert (shown_change(first).before, shown_change(first).after) == ("398,500.00", "399,000.00")
    assert clerk.decide(1, "total_in_figures", action="reset").total.value == 398500


def test_a_whole_reading_never_gives_way_to_a_partial_one(clerk, plain):
    clerk.add(plain)
    assert clerk.reread("second", lambda contract: replace(contract, status="partial", values=())) == ["known"]
    assert clerk.entry(1).total.value == 398500


def test_records_can_be_corrected_added_and_removed(clerk, plain):
    clerk.add(plain)
    clerk.decide(1, "items/1", action="remove")
    clerk.decide(1, "items/new/name", "运费")
    items = clerk.decide(1, "items/3/amount", "800").items
    assert [(item.id, item.amount, item.origin == "person") for item in items] == [(2, 138500, False), (3, 800, True)]
    assert clerk.ids("运费") == [1]
    assert [item.id for item in clerk.decide(1, "items/1", action="reset").items] == [1, 2, 3]


def test_a_decision_stays_with_its_record_when_a_new_reading_numbers_them_otherwise(clerk, plain):
    def without_first_rows(contract):
        return replace(contract, records=tuple(replace(record, id=1) for record in contract.records if record.id > 1))

    clerk.add(plain)
    clerk.decide(1, "items/2/model", "H44H")
    clerk.decide(1, "payments/1", action="confirm")
    before = clerk.entry(1)
    clerk.reread("second", without_first_rows)
    assert [(item.id, item.model, item.amount) for item in clerk.entry(1).items] == [(2, "H44H", 138500)]
    assert {payment.id: payment for payment in clerk.entry(1).payments} == {p.id: p for p in before.payments}


def test_two_reviewers_cannot_overwrite_each_other_unawares(clerk, plain):
    clerk.add(plain)
    clerk.decide(1, "title", "甲的写法")
    with pytest.raises(ConflictError, match="小林"):
        clerk.ledger.decide(1, Decision("title", "correct", 1, "老周", "乙的写法"))
    assert clerk.entry(1).title.value == "甲的写法"
