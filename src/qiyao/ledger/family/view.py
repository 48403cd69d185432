"""A contract with all that belongs to it, as a person checks it."""

from dataclasses import dataclass
from decimal import Decimal

from qiyao.ledger.money.booking import head_of
from qiyao.ledger.overview import Overview, overview_of
from qiyao.ledger.storage import summaries
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.search import bounded


@dataclass(frozen=True)
class FamilyView:
    contract: Overview
    """The one that counts. It is the document that was asked for, or the contract that this belongs to."""
    framework: Overview | None
    versions: list[Overview]
    """Drafts and copies, of the contract and of its supplements."""
    supplements: list[Overview]
    """With any termination."""
    attachments: list[Overview]
    orders: list[Overview]
    """A page of them, the latest first."""
    order_count: int
    ceiling: Decimal | None
    used: Decimal | None
    """What a framework's orders count, in its currency."""


def family_view(connection: Connection, id: int, offset: int, limit: int) -> FamilyView:
    head = head_of(connection, id)
    members = [overview_of(member) for member in summaries.members(connection, head.id)]
    count, used = summaries.ordered(connection, head.id)
    return FamilyView(
        overview_of(head),
        overview_of(summaries.get(connection, head.parent)) if head.parent else None,
        [member for member in members if member.standing == "superseded"],
        [member for member in members if member.standing == "supplement"],
        [member for member in members if member.standing == "attachment"],
        [overview_of(order) for order in summaries.orders(connection, head.id, **bounded(offset, limit))],
        count,
        Decimal(head.price) if head.basis == "ceiling" and head.price else None,
        used.get(head.currency or "", Decimal("0.00")) if count or head.basis == "ceiling" else None,
    )
