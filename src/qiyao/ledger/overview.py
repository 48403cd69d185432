"""A contract as a list shows it, seen from our side."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal

from qiyao.contracts.field import DOUBTFUL_BELOW
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.search import Filter, Page, search
from qiyao.ledger.storage.summaries import Direction, Summary

__all__ = ["DIRECTIONS", "Direction"]

DIRECTIONS: dict[Direction | None, str] = {"payable": "应付", "receivable": "应收"}


@dataclass(frozen=True)
class Counted:
    """What a contract adds to the sums."""

    amount: Decimal
    currency: str
    basis: str
    """`fixed`, `periodic`, `estimate` or `principal`."""
    doubtful: bool
    """It rests on a value or a link that awaits a person."""


@dataclass(frozen=True)
class Overview:
    id: int
    source: str
    title: str | None
    number: str | None
    party_a: str | None
    party_b: str | None
    document_type: str
    kind: str | None
    total: Decimal | None
    """As the document states it."""
    currency: str | None
    counted: Counted | None
    amount_doubtful: bool
    """What it counts, or that it counts nothing, rests on a value that awaits a person, such as its type."""
    note: str
    """How the amount that counts came about, where the document does not just say it."""
    paid: Decimal
    signed: str | None
    ends: str | None
    """As supplements and a termination leave it."""
    standing: str
    parent: int | None
    link_doubtful: bool
    """The parent was inferred, and awaits a person."""
    doubtful: int
    """How many values, records and links await a person."""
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
    """Of what counts among all that match."""


def counted_of(summary: Summary) -> Counted | None:
    if summary.counted_fen is None:
        return None
    return Counted(Decimal(summary.price or 0), str(summary.currency), str(summary.basis), bool(summary.price_doubtful))


def overview_of(summary: Summary) -> Overview:
    our_side, link_doubtful = summary.our_side, summary.link_score < DOUBTFUL_BELOW
    others = [name for side, name in (("A", summary.party_a), ("B", summary.party_b)) if name and side != our_side]
    return Overview(
        id=summary.id,
        source=summary.source,
        title=summary.title,
        number=summary.number,
        party_a=summary.party_a,
        party_b=summary.party_b,
        document_type=summary.document_type,
        kind=summary.kind,
        total=Decimal(summary.total) if summary.total else None,
        currency=summary.currency,
        counted=counted_of(summary),
        amount_doubtful=bool(summary.price_doubtful),
        note=summary.price_notes,
        paid=Decimal(summary.paid),
        signed=summary.signed,
        ends=summary.ends,
        standing=summary.standing,
        parent=summary.parent,
        link_doubtful=link_doubtful,
        doubtful=summary.doubtful + link_doubtful,
        findings=summary.findings + summary.money_findings,
        counterparty=" / ".join(others) or None,
        direction=summary.direction,
    )


def sums_of(amounts: Iterable[tuple[Summary, Decimal]]) -> list[Sum]:
    """By the direction and the currency of each amount's contract."""
    totals: dict[tuple[Direction | None, str | None], Decimal] = defaultdict(Decimal)
    for summary, amount in amounts:
        totals[summary.direction, summary.currency] += amount
    return [Sum(*key, total) for key, total in totals.items()]


def find_contracts(connection: Connection, chosen: Filter, page: Page, our_keys: set[str]) -> SearchResult:
    found = search(connection, chosen, page, our_keys)
    contracts = [
        overview_of(replace(summary, findings=summary.findings + new_accounts)) for summary, new_accounts in found.page
    ]
    return SearchResult(found.matches, contracts, [Sum(*found_sum) for found_sum in found.sums])
