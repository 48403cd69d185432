"""Values that follow from other values, and so follow a person's corrections too."""

from dataclasses import replace
from datetime import date
from typing import Any

from qiyao.contracts.contract import Contract
from qiyao.contracts.field import Field
from qiyao.schema.specs import TERMS
from qiyao.values import Duration


def derived_end_date(contract: Contract) -> Field[Any] | None:
    """The term's last day, counted from the start date or, where the term is said to run from signing, from that."""
    duration = contract.answer("duration")
    if contract.end_date or not duration or not isinstance(duration.value, Duration):
        return None
    first = contract.start_date or (contract.signing_date if duration.runs_from == "signing" else None)
    if not first or not isinstance(first.value, date) or not (last := duration.value.last_day(first.value)):
        return None
    evidence = replace(duration, score=min(duration.score, first.score))
    return Field.of(TERMS["derived_end_date"], last, evidence, "rule", derived=True)
