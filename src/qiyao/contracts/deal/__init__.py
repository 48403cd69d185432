"""What was bought, when money is due and on what terms: read by rules from the tables and clauses that were found."""

from dataclasses import replace

from qiyao.contracts.contract import Contract
from qiyao.contracts.deal import scores
from qiyao.contracts.deal.found import FoundItem, FoundPayment
from qiyao.contracts.deal.items import find_items
from qiyao.contracts.deal.payments import find_payments
from qiyao.contracts.deal.reading import Reading
from qiyao.contracts.deal.terms import find_terms
from qiyao.contracts.decisions import in_table_order
from qiyao.contracts.derived import derived_end_date
from qiyao.contracts.field import Field
from qiyao.contracts.records import Item, Payment, Record

__all__ = ["Reading", "with_deal"]


def with_deal(contract: Contract) -> Contract:
    """The contract with its terms, items and payments."""
    reading = Reading(contract)
    items = [
        _record(Item, id, item, scores.item_score(item, reading), reading)
        for id, item in enumerate(find_items(reading), 1)
    ]
    payments = [
        _record(Payment, id, payment, scores.PAYMENT, reading) for id, payment in enumerate(find_payments(reading), 1)
    ]
    values = [value for value in contract.values if value.spec.group != "term"] + find_terms(reading)
    contract = replace(contract, values=tuple(values), records=(*items, *payments))
    return replace(contract, values=in_table_order([*values, *filter(None, [derived_end_date(contract)])]))


def _record(kind: type[Record], id: int, found: FoundItem | FoundPayment, score: float, reading: Reading) -> Record:
    evidence = reading.evidence(found.start, found.end, score)
    values = {label: getattr(found, label, None) for label in kind.parts}
    fields = {
        label: Field.of(kind.parts[label], value, evidence, "rule")
        for label, value in values.items()
        if value is not None
    }
    return kind(id, fields, found.start, found.end)
