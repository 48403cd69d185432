"""What was bought, when money is due and on what terms. The network finds the parts; rules group and parse them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from qiyao.contracts.calibration import Calibration
from qiyao.contracts.contract import Contract
from qiyao.contracts.cues import PartyNames
from qiyao.contracts.deal.document import find_kinds, find_roles, find_type
from qiyao.contracts.deal.found import Found
from qiyao.contracts.deal.items import find_items
from qiyao.contracts.deal.payments import find_payments
from qiyao.contracts.deal.penalties import find_attributes, find_penalties
from qiyao.contracts.deal.periodic import find_free_periods, find_rates, find_rises
from qiyao.contracts.deal.terms import find_terms
from qiyao.contracts.decisions import in_table_order
from qiyao.contracts.derived import derived_end_date
from qiyao.contracts.field import Field
from qiyao.contracts.tagging import shipped_model
from qiyao.runtime import Prediction
from qiyao.schema.specs import AGREEMENTS
from qiyao.schema.types import Words

__all__ = ["read_deal", "with_deal"]

_FINDERS = find_items, find_payments, find_rates, find_free_periods, find_rises, find_penalties, find_attributes


def with_deal(contract: Contract) -> Contract:
    """A contract whose fields are known, with the deal as the shipped model reads it."""
    model, document = shipped_model(), contract.document
    return read_deal(contract, model.tag(document, PartyNames(document.view.text)), model.calibration)


def read_deal(contract: Contract, spans: Mapping[str, list[Prediction]], calibration: Calibration) -> Contract:
    """The contract with its type, terms, references and records, from the spans of the deal's tasks."""
    if not contract.document.view.text:
        return contract
    found = Found(contract, spans, calibration)
    document_type = find_type(found)
    read = [document_type, *find_kinds(found, document_type), *find_roles(found)]
    read += find_terms(found, str(document_type.value))
    values = {value.spec.key: value for value in read}
    kept = [value for value in contract.values if value.spec.group != "term" and value.spec.key not in values]
    if document_type.value not in AGREEMENTS:
        kept = [value for value in kept if not _is_cited_number(value, found)]
    contract = replace(contract, values=tuple(_in_stated_currency([*kept, *read], contract)))
    found.contract = contract
    records = tuple(record for find in _FINDERS for record in find(found))
    every_value = [*contract.values, *filter(None, [derived_end_date(contract)])]
    return replace(contract, values=in_table_order(every_value), records=records)


def _is_cited_number(value: Field[Any], found: Found) -> bool:
    """`合同编号` on a delivery note is the contract's number, and not the note's own."""
    if value.label != "contract_number" or value.origin == "person":
        return False
    start, end = found.view.from_original(value.start, value.end)
    return any(span.start < end and start < span.end for span in found.likely("cites.number"))


def _in_stated_currency(values: list[Field[Any]], contract: Contract) -> list[Field[Any]]:
    """`币种：欧元` holds for each amount that names no currency of its own."""
    stated, view = next((value.value for value in values if value.spec.key == "currency"), None), contract.document.view
    return [
        replace(value, currency=Words(view, value.start, value.end).currency or stated)
        if stated and value.currency == "CNY" and value.origin != "person"
        else value
        for value in values
    ]
