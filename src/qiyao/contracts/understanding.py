"""The steps after the network: rules read the deal, and checks look it over."""

from collections.abc import Mapping
from dataclasses import replace

from qiyao.contracts.checks import check
from qiyao.contracts.contract import Contract
from qiyao.contracts.deal import Reading, find_items, find_payments, find_terms
from qiyao.contracts.records import Term


def understood(reading: Reading, decided: Mapping[str, Term | None] | None = None) -> Contract:
    """`decided` terms take the place of what rules find."""
    terms = find_terms(reading, decided or {})
    reading.contract = replace(
        reading.contract, terms=terms, items=find_items(reading), payments=find_payments(reading)
    )
    return replace(reading.contract, findings=check(reading))
