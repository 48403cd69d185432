"""Amounts of money that the network found."""

from decimal import Decimal

from qiyao.contracts.deal.found import Found
from qiyao.contracts.deal.parsing import sum_of
from qiyao.runtime import Prediction
from qiyao.schema.types import AMOUNT


def amount_of(span: Prediction | None, found: Found) -> Decimal | None:
    """Multiplied out if it stands under or beside `万元`."""
    return (AMOUNT.parse(found.words(span)) or sum_of(found.text(span))) if span else None
