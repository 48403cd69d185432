"""Companies with their spellings, and choosing contracts by them and by other filters."""

from datetime import date
from decimal import Decimal

import openpyxl
import pytest

from qiyao.errors import InvalidValueError, NotFoundError

OLD, NEW, CODE = "洛阳砺川轴承厂", "洛阳砺川轴承有限公司", "91110000600037341L"


def names(office):
    return sorted([s.name for s in party.spellings] for party in office.ledger.counterparties().counterparties)


def test_a_credit_code_merges_spellings_until_a_person_parts_them(office):
    office.file("一.txt", b=OLD, total=100, party_b_tax_id=CODE, party_a_tax_id=CODE)
    office.file("二.txt", b=NEW, total=200, party_b_tax_id=CODE)
    party = office.ledger.counterparty(OLD)
    assert (names(office), party.spellings[1].merged_by, party.sums[0].total) == ([[NEW, OLD]], "code", 300)
    assert [(b.counterparty, b.balance) for b in office.ledger.report().balances] == [(NEW, 300)]
    office.ledger.separate_counterparty(OLD)
    office.file("三.txt", b=OLD, total=400, party_b_tax_id=CODE)
    assert [(b.counterparty, b.balance) for b in office.ledger.report().balances] == [(OLD, 500), (NEW, 200)]
    assert office.ledger.merge_counterparties(NEW, OLD).spellings[1].merged_by == "person"
    assert (names(office), office.ids(counterparty=NEW)) == ([[OLD, NEW]], [3, 2, 1])
    office.ledger.remove(1)
    office.ledger.remove(3)
    assert (names(office), office.ledger.report().balances[0].counterparty) == ([[NEW]], NEW)


def test_a_name_of_ours_that_no_contract_has_is_told(office):
    office.file("一.txt")
    office.ledger.configure(our_names=["常州恒达传动有限公司"])
    assert office.ledger.unknown_own_names()[0].likely[0] == "常州恒达传动机械有限公司"


def test_filters_choose_the_same_contracts_for_lists_dues_and_exports(office, tmp_path):
    office.file("一.txt", total=100, signed="2026-03", kind="sale")
    office.file(
        "二.txt",
        f"由{NEW}供货",
        b="无锡钧禾金属材料有限公司",
        buyer="B",
        total=900,
        signed="2026-05-01",
        end="2027-04-30",
    )
    office.file("三.txt", type="invoice", b="无锡钧泰电子有限公司")
    office.ledger.configure(aliases={"洛轴": NEW}, columns=["经办人", "起租日"], column_types={"起租日": "date"})
    office.decide(2, "column:经办人", "老周")
    office.decide(1, "column:起租日", "2026-04-01")
    expected = [
        ({"counterparty": "洛轴"}, [1]),
        ({"counterparty": "钧禾"}, [2]),
        ({"direction": "应收"}, [2]),
        ({"document_type": "发票", "standing": "attachment"}, [3]),
        ({"kind": "买卖"}, [1]),
        ({"signed_from": date(2026, 3, 1), "signed_to": date(2026, 4, 30)}, [1]),
        ({"signed_from": date(2026, 5, 1), "ends_to": date(2027, 4, 30)}, [2]),
        ({"min_amount": Decimal(100), "max_amount": Decimal("899.99")}, [1]),
        ({"columns": {"经办人": "老周"}}, [2]),
        ({"columns": {"起租日": "2026/4/1", "经办人": ""}}, [1]),
    ]
    for chosen, ids in expected:
        assert office.ledger.ids(**chosen) == office.ids(**chosen) == ids
        assert [line.contract.id for line in office.ledger.due(only="payment", **chosen)] == [
            id for id in ids if id < 3
        ]
    book = openpyxl.load_workbook(office.ledger.export(tmp_path / "a.xlsx", counterparty=NEW))
    assert (book["合同台账"].max_row, list(book["合计"].values)[1:]) == (2, [("应付", "CNY", 1, 100, 0, 0, 0, 100)])
    with pytest.raises(NotFoundError, match="2 家"):
        office.ids(counterparty="无锡")
    with pytest.raises(InvalidValueError, match="可以用"):
        office.ids(standing="生效")
