"""Endpoints for what the page's lists offer and show beside the contracts."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from qiyao.errors import DamagedError, NotFoundError
from qiyao.exports.cells import cell_of
from qiyao.ledger.overview import DIRECTIONS
from qiyao.ledger.storage.search import MOST_ROWS
from qiyao.ledger.storage.settings import PAID
from qiyao.schema.specs import DOCUMENT_TYPES, KINDS, STANDINGS
from qiyao.web.service import LedgerOf

router = APIRouter(prefix="/api", tags=["台账"])
Ids = Annotated[list[Annotated[int, Field(ge=1, lt=2**53)]], Query(max_length=MOST_ROWS, description="台账号")]


@dataclass(frozen=True)
class FilterChoices:
    choices: dict[str, dict[str, str]]
    """For each filter that is a choice, its codes with their names."""
    columns: list[str]
    """The user's own, by which contracts can be filtered."""


@router.get("/filters")
def filters(ledger: LedgerOf) -> FilterChoices:
    """筛选时可以选的值。"""
    directions = {str(code): name for code, name in DIRECTIONS.items()}
    choices = {"direction": directions, "standing": STANDINGS, "document_type": DOCUMENT_TYPES, "kind": KINDS}
    return FilterChoices(choices, [name for name in ledger.settings.columns if name != PAID.label])


@router.get("/own-values")
def own_values(id: Ids, ledger: LedgerOf) -> dict[int, dict[str, str]]:
    """这几份合同的自定义列，按台账号和列名。"""
    found = {}
    for one in id:
        with suppress(NotFoundError, DamagedError):  # it costs only its own row of the list
            own = [field for field in ledger.entry(one).values if field.spec.group == "own"]
            found[one] = {field.label: cell_of(field).readable for field in own}
    return found
