"""A miss stays in the review queue until a person has typed the value or said that there is none."""

from dataclasses import replace

import pytest
from openpyxl import load_workbook

from qiyao.contracts.misses import with_misses
from qiyao.ledger.steps import NewRecord


def forgetful(contract):
    """A model that is sure of all it reads, and misses the number and the items."""
    values = tuple(replace(value, score=1.0) for value in contract.values if value.label != "contract_number")
    elements = tuple(span for span in contract.elements if span.label != "contract_number")
    payments = [
        payment.with_fields({k: replace(f, score=1.0) for k, f in payment.fields.items()})
        for payment in contract.payments
    ]
    return with_misses(replace(contract, values=values, elements=elements, records=tuple(payments)))


@pytest.fixture
def id(clerk, plain):
    return clerk.add(plain, "first", forgetful).id


def missed(clerk, id):
    return {miss.label for miss in clerk.entry(id).misses}


def test_a_miss_is_queued_until_it_is_settled_and_comes_back_on_undo(clerk, id):
    assert (missed(clerk, id), clerk.ids(view="doubtful")) == ({"contract_number", "items"}, [id])
    clerk.decide(id, "contract_number", "HT-1")
    clerk.decide(id, "items/new", action="confirm")
    clerk.reread("second", forgetful)
    assert (missed(clerk, id), clerk.ids(view="doubtful")) == (set(), [])
    clerk.decide(id, "items/new", action="reset")
    clerk.decide(id, "contract_number", action="reset")
    assert missed(clerk, id) == {"contract_number", "items"}
    assert clerk.decide(id, "contract_number", action="confirm").contract_number is None
    assert missed(clerk, id) == {"items"}


def test_rows_are_missed_until_each_has_been_added(clerk, id):
    for row in clerk.entry(id).missed("items"):
        assert "items" in missed(clerk, id)
        clerk.ledger.add_record(id, NewRecord("items", {"name": row.text[:5]}, "小林"))
    assert "items" not in missed(clerk, id)


def test_the_workbook_shades_the_empty_cell_and_quotes_the_place(clerk, id, tmp_path):
    book = load_workbook(clerk.ledger.export(tmp_path / "台账.xlsx"))
    cells = {header.value: cell for header, cell in zip(*book["合同台账"].rows, strict=True)}
    assert (cells["合同编号"].value, cells["合同编号"].fill.fgColor.rgb) == (None, "FFFFF2CC")
    assert cells["可能漏读"].value == "合同编号、标的明细"
    assert book["可能漏读"]["C2"].value.startswith("合同编号")
