"""Which documents are one contract, which belong to which, and how a person overrules that."""

from itertools import permutations

import pytest

from qiyao import Ledger
from qiyao.errors import InvalidValueError

TERMS = "甲方向乙方采购下列货物，按国家标准验收，货到三十日内付款。"
TERMS += "逾期交货的，每日按万分之五支付违约金。争议由甲方所在地法院管辖。"
TEXT = f"采购合同\n{TERMS}本合同一式两份，双方各执一份，盖章后生效。送至一车间。"
DEAL = {"title": "采购合同", "total": 8000, "signed": "2026-03-02"}
NUMBERED = DEAL | {"number": "HD-CG-2026-031"}
SUPPLEMENT = {"type": "supplement", "cited_number": "HD-CG-2026-031", "signed": "2026-06-01", "added_amount": 1000}


@pytest.mark.parametrize(
    ("name", "text", "one", "other"),
    [
        ("别的车间", TEXT.replace("一车间", "二车间"), DEAL, DEAL),
        ("下一单", TEXT, DEAL | {"type": "order"}, DEAL | {"type": "order", "signed": "2026-03-09"}),
        ("次年", TEXT + "。续", DEAL | {"number": "001"}, DEAL | {"number": "001", "signed": "2027-03-02"}),
        ("另一编号", TEXT + "二", NUMBERED, DEAL | {"number": "HD-CG-2026-032"}),
        ("三局", TEXT + "三", NUMBERED | {"b": "中建第二工程局有限公司"}, NUMBERED | {"b": "中建第三工程局有限公司"}),
        ("同号", "绿化养护合同\n乙方负责厂区绿地的修剪、浇灌和病虫害防治。", NUMBERED, NUMBERED | {"total": 9000}),
        ("框架号", TEXT.replace("一车间", "仓库"), NUMBERED | {"type": "order"}, NUMBERED | {"type": "order"}),
        (
            "无日期的下一单",
            TEXT + "急",
            DEAL | {"type": "order"},
            {"type": "order", "title": "采购合同", "total": 9000},
        ),
    ],
)
def test_look_alikes_both_count(office, name, text, one, other):
    office.file("合同.txt", TEXT + "首单" * (text == TEXT), **one)
    office.file(f"{name}.txt", text, **other)
    assert [office.entry(id).standing for id in (1, 2)] == ["active", "active"]


@pytest.mark.parametrize(
    ("name", "text", "signed", "other"),
    [
        ("无日期.txt", TEXT.replace("三十", "六十"), DEAL, DEAL | {"signed": None, "total": 9000}),
        ("合同（草稿）.txt", TEXT + "待议", NUMBERED, NUMBERED | {"signed": "2026-03-20", "total": 9000}),
        ("合同v1.txt", TEXT + "待议", NUMBERED, NUMBERED | {"total": 9000}),
        ("留存.txt", TEXT + "\n（复印件，与原件一致）", DEAL, DEAL),
        ("早一版.txt", TEXT.replace("三十", "六十"), NUMBERED, NUMBERED | {"signed": "2026-02-20"}),
        ("无编号.txt", TEXT[:-3], NUMBERED, DEAL | {"signed": None}),
    ],
)
@pytest.mark.parametrize("is_first", [True, False])
def test_the_signed_version_counts_whichever_came_first(office, name, text, signed, other, is_first):
    files = [("合同v2.txt", TEXT, signed), (name, text, other)][:: 1 if is_first else -1]
    ids = {name: office.file(name, text, **said) for name, text, said in files}
    assert office.link(ids[name]) == ("superseded", ids["合同v2.txt"], None)
    assert office.sums() == [("payable", "8000.00")]


def test_a_family_is_the_same_in_every_order_and_after_a_removal(tmp_path, office):
    files = [
        ("草稿.txt", TEXT + "待议", NUMBERED | {"signed": None}),
        ("合同.txt", TEXT, NUMBERED),
        ("补充.txt", "补充协议\n增加价款一千元", SUPPLEMENT),
        ("补充复印件.txt", "补充协议\n增加价款一千元。", SUPPLEMENT),
    ]
    for number, order in enumerate(permutations(files)):
        with Ledger(tmp_path / f"{number}.qiyao", create=True) as ledger:
            other = type(office)(ledger, tmp_path)
            ids = {name: other.file(name, text, **said) for name, text, said in order}
            assert [other.link(ids[name]) for name, _, _ in files] == [
                ("superseded", ids["合同.txt"], None),
                ("active", None, 9000),
                ("supplement", ids["合同.txt"], None),
                ("superseded", ids["补充.txt"], None),
            ]
            other.pay(ids["合同.txt"], "2026-04-01", "500")
            ledger.remove(ids["合同.txt"])
            assert (other.link(ids["草稿.txt"]), other.entry(ids["草稿.txt"]).paid) == (("active", None, 9000), 500)


def test_an_amendment_is_doubtful_until_it_is_confirmed_and_can_be_undone(office):
    office.file("合同.txt", **NUMBERED)
    office.file("补充.txt", **SUPPLEMENT)
    assert (office.entry(1).counted.doubtful, office.ids(view="inferred")) == (True, [2])
    assert office.entry(1).note == "按第 2 号补充协议由 8,000.00 变更为 9,000.00"
    office.decide(2, "parent", action="confirm")
    assert (office.entry(1).counted.doubtful, office.ids(view="inferred")) == (False, [])
    office.decide(2, "parent")
    assert (office.link(1), office.link(2)) == (("active", None, 8000), ("supplement", None, None))
    assert (office.codes(2), office.ids(view="flagged")) == (["unlinked"], [2])
    office.decide(2, "parent", action="reset")
    assert office.link(1) == ("active", None, 9000)


def test_confirming_that_there_is_no_link_does_not_forbid_one(office):
    office.file("补充.txt", **SUPPLEMENT)
    office.decide(1, "parent", action="confirm")
    office.file("合同.txt", **NUMBERED)
    assert office.link(1) == ("supplement", 2, None)


@pytest.mark.parametrize(("key", "text"), [("standing", "有效"), ("parent", "")])
def test_undoing_a_duplicate_drops_no_other(office, key, text):
    office.file("合同.txt", TEXT, **DEAL)
    office.file("复印件.txt", TEXT + "又", **DEAL)
    office.decide(2, key, text)
    assert office.sums() == [("payable", "16000.00")]


def test_a_contract_that_is_linked_by_hand_amends_and_is_no_duplicate(office):
    office.file("合同.txt", **NUMBERED)
    office.file("增购确认书.txt", total=1000, signed="2026-06-01")
    office.decide(2, "parent", "1")
    assert (office.link(2), office.entry(1).counted.doubtful) == (("supplement", 1, None), True)
    office.decide(2, "added_amount", "1000")
    assert office.link(1) == ("active", None, 9000)
    with pytest.raises(InvalidValueError):
        office.decide(1, "parent", "2")


@pytest.mark.parametrize(
    ("cites", "parent"),
    [
        ({"cited_date": "2026-05-06"}, 2),
        ({"cited_title": "租赁协议"}, 2),
        ({"cited_number": "001", "cited_date": "2026-03-02"}, 1),
        ({"cited_number": "001"}, None),
        ({}, None),
        ({"cited_number": "HD-CG-2025-007"}, None),
        ({"cited_title": "运输合同"}, None),
        ({"cited_number": "001", "cited_date": "2026-03-02", "b": "洛阳别家轴承有限公司"}, None),
    ],
)
def test_a_supplement_finds_its_own_contract_or_none(office, cites, parent):
    office.file("采购.txt", **DEAL, number="001")
    office.file("租赁.txt", title="仓库租赁合同", total=5000, signed="2026-05-06", number="001")
    assert office.link(office.file("补充.txt", type="supplement", **cites))[1] == parent


@pytest.mark.parametrize(
    ("text", "said", "parent"),
    [
        ("送货单\n送货单号：SH-260401", {"event_date": "2026-04-01"}, 1),
        ("送货单\n订单编号：PO-2025-0009", {"event_date": "2026-04-01"}, None),
        ("送货单", {"event_date": "2026-02-01"}, None),
        ("送货单\n合同号：HD-CG-2026-031", {"b": "砺川"}, 1),
    ],
)
def test_a_paper_goes_by_its_number_or_by_the_only_contract_of_its_parties(office, text, said, parent):
    office.file("合同.txt", **NUMBERED)
    assert office.link(office.file("单.txt", text, type="acceptance_note", **said))[1] == parent


def test_a_revised_order_with_its_own_number_counts_once(office):
    for version, total in (2, 9000), (1, 8000):
        office.file(
            f"订单v{version}.txt", f"订单号：PO-2026-0001\n{TEXT}{total}", **DEAL | {"type": "order", "total": total}
        )
    assert office.sums() == [("payable", "9000.00")]


def test_a_framework_shows_what_its_many_orders_have_used(office):
    def order(serial):
        said = {"number": "HD-KJ-2026-002", "total": 2000, "signed": f"2026-{serial // 28 + 1}-{serial % 28 + 1}"}
        return office.file(f"订单{serial}.txt", type="order", **said)

    for serial in range(25):
        order(serial)
    framework = office.file("框架.txt", type="framework", number="HD-KJ-2026-002", ceiling=90000)
    for serial in range(25, 50):
        order(serial)
    family = office.ledger.family(framework, limit=10)
    assert (family.order_count, len(family.orders), family.used, family.ceiling) == (50, 10, 100000, 90000)
    assert (office.sums(), office.codes(framework)) == ([("payable", "100000.00")], ["over-ceiling"])
    assert office.link(office.file("发票.txt", type="invoice", cited_number="HD-KJ-2026-002"))[1] == framework


@pytest.mark.parametrize(
    ("title", "standing", "amount"),
    [
        ("营养补充剂采购合同", "active", 8000),
        ("补充协议", "supplement", None),
        ("年度采购框架协议", "active", None),
        ("最高额保证合同", "active", None),
        ("合同审批表", "attachment", None),
    ],
)
def test_a_reading_without_a_type_goes_by_its_title(office, title, standing, amount):
    office.file("旧.txt", type=None, title=title, total=8000, kind="supplement" if "补充" in title else "other")
    assert office.link(1) == (standing, None, amount)
