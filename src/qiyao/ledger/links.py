"""Which contracts are versions or supplements of others, and so whose amount counts."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from qiyao.ledger.storage import contracts, summaries
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.summaries import Summary

_SAME_NAME = 0.9  # OCR may misread one character of a name


def related_to(connection: Connection, summary: Summary) -> set[int]:
    """The contracts whose standing may depend on this one."""
    alike = summaries.with_number_or_deal(connection, summary.number_key, summary.deal_key)
    alike += summaries.amending(connection, summary.number_key)
    children = summaries.children(connection, summary.id)
    return {other.id for other in children} | {other.id for other in alike if _same_parties(other, summary)}


def settle_standings(connection: Connection, ids: Iterable[int]) -> None:
    """A person's choice of standing or of link wins."""
    for id in sorted(ids):
        summary = summaries.get(connection, id)
        standing, parent = _inferred(connection, summary)
        settled = summary.chosen_standing or standing, summary.chosen_parent or parent
        if settled != (summary.standing, summary.parent):
            summaries.set_standing(connection, id, *settled)
            contracts.mark_changed(connection, [id])


def _inferred(connection: Connection, own: Summary) -> tuple[str, int | None]:
    alike = summaries.with_number_or_deal(connection, own.number_key, own.deal_key)
    counted = _counted_version([other for other in alike if _is_version(other, own)], own)
    if counted not in (None, own.id):
        return "superseded", counted
    if own.kind != "supplement":
        return "superseded" if own.chosen_parent else "active", None
    cited = summaries.with_number_or_deal(connection, own.amends_key or own.number_key)
    return "supplement", _counted_version([other for other in cited if other.kind != "supplement"], own)


def _counted_version(versions: list[Summary], own: Summary) -> int | None:
    """The one that a person chose; else the scan, being the signed one; else the one added last."""
    candidates = [other for other in versions if other.chosen_standing != "superseded" and _same_parties(other, own)]
    best = max(candidates, key=lambda other: (bool(other.chosen_standing), other.is_scan, other.id), default=None)
    return best.id if best else None


def _is_version(first: Summary, second: Summary) -> bool:
    """Repeat orders share their parties, title and amount, but not their number or date."""
    if (first.kind == "supplement") != (second.kind == "supplement"):
        return False
    if first.number_key and second.number_key and first.kind != "supplement":
        return first.number_key == second.number_key
    pairs = (first.signed, second.signed), (first.number_key, second.number_key)
    return all(not one or not other or one == other for one, other in pairs)


def _same_parties(first: Summary, second: Summary) -> bool:
    """In either order."""
    ours, theirs = ([summary.a_key or "", summary.b_key or ""] for summary in (first, second))
    return any(ours) and any(all(map(_same_name, ours, order)) for order in (theirs, theirs[::-1]))


def _same_name(one: str, other: str) -> bool:
    return one == other or SequenceMatcher(None, one, other).ratio() >= _SAME_NAME
