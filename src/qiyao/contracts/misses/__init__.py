"""Places where the text seems to state something that was not read. They give no value: they send a person to look."""

from dataclasses import replace

from qiyao.contracts.checks.evidence import Places
from qiyao.contracts.contract import Contract
from qiyao.contracts.field import Span
from qiyao.contracts.misses.keys import unread_fields
from qiyao.contracts.misses.payments import unread_payments
from qiyao.contracts.misses.tables import unread_rows
from qiyao.contracts.prose import Reading
from qiyao.contracts.records import Payment


def with_misses(contract: Contract) -> Contract:
    reading = Reading(contract)
    rows = list(unread_rows(reading))
    in_rows = Places(place for _, place in rows)
    sentences = [(Payment.group, place) for place in unread_payments(reading) if not in_rows.overlap(place)]
    places = sorted([*unread_fields(reading), *rows, *sentences], key=lambda miss: miss[1])
    return replace(contract, misses=tuple(Span.within(contract.document, key, *place, 0.0) for key, place in places))
