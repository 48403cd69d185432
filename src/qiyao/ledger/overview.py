"""A contract as a list shows it, seen from our side."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal, cast

from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.search import Query, search
from qiyao.ledger.storage.summaries import Summary
from qiyao.schema.specs import Side

Direction = Literal["payable", "receivable"]
DIRECTIONS: dict[Direction | None, str] = {"payable": "应付", "receivable": "应收"}


@dataclass(frozen=True)
class Overview:
    id: int
    source: str
    title: str | None
    number: str | None
    party_a: str | None
    party_b: str | None
    kind: str | None
    total: Decimal | None
    currency: str | None
    signed: str | None
    ends: str | None
    standing: str
    parent: int | None
    doubtful: int
    """How many values and records await a person."""
    findings: int
    """How many errors and warnings are open."""
    counterparty: str | None
    direction: Direction | None


@dataclass(frozen=True)
class Sum:
    direction: Direction | None
    currency: str | None
    total: Decimal


@dataclass(frozen=True)
class SearchResult:
    count: int
    contracts: list[Overview]
    """One page of them."""
    sums: list[Sum]
    """Of the active contracts among all that match."""


def side_of(summary: Summary, our_keys: set[str]) -> Side | None:
    """None where neither party is ours, or both are."""
    is_a, is_b = summary.a_key in our_keys, summary.b_key in our_keys
    return None if is_a == is_b else "A" if is_a else "B"


def direction_of(our_side: Side | None, buyer: str | None) -> Direction | None:
    if not our_side or not buyer:
        return None
    return "payable" if our_side == buyer else "receivable"


def overview_of(summary: Summary, our_keys: set[str]) -> Overview:
    our_side = side_of(summary, our_keys)
    others = [name for side, name in (("A", summary.party_a), ("B", summary.party_b)) if name and side != our_side]
    same: dict[str, Any] = {name: value for name, value in vars(summary).items() if name in Overview.__annotations__}
    same["total"] = summary.total and Decimal(summary.total)
    return Overview(
        **same,
        counterparty=" / ".join(others) or None,
        direction=direction_of(our_side, summary.buyer),
    )


def sums_of(contracts: Iterable[Overview]) -> list[Sum]:
    totals: dict[tuple[Direction | None, str | None], Decimal] = defaultdict(Decimal)
    for contract in contracts:
        if contract.total:
            totals[contract.direction, contract.currency] += contract.total
    return [Sum(*key, total) for key, total in totals.items()]


def find_contracts(connection: Connection, query: Query, our_keys: set[str]) -> SearchResult:
    found = search(connection, query, our_keys)
    page = [
        overview_of(replace(summary, findings=summary.findings + new_accounts), our_keys)
        for summary, new_accounts in found.page
    ]
    sums = [Sum(cast(Direction | None, way), currency, round(total, 2)) for way, currency, total in found.sums]
    return SearchResult(found.matches, page, sums)
