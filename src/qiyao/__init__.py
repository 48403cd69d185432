"""qiyao (契要): read Chinese contracts into checked terms, offline, on an ordinary CPU."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from qiyao.batch.api import extract, extract_many, extract_text, review
from qiyao.contracts.comparison import Change, compare
from qiyao.contracts.contract import Contract, Party
from qiyao.contracts.field import Field, Span
from qiyao.contracts.finding import Finding
from qiyao.contracts.records import Item, Payment
from qiyao.document import Box
from qiyao.errors import LedgerError, ModelError, QiyaoError
from qiyao.news.event import Event
from qiyao.news.finder import events, events_many
from qiyao.values import Duration, YearMonth

if TYPE_CHECKING:
    from qiyao.ledger.ledger import Decision, Entry, Ledger, NewPayment

__all__ = [
    "Box",
    "Change",
    "Contract",
    "Decision",
    "Duration",
    "Entry",
    "Event",
    "Field",
    "Finding",
    "Item",
    "Ledger",
    "LedgerError",
    "ModelError",
    "NewPayment",
    "Party",
    "Payment",
    "QiyaoError",
    "Span",
    "YearMonth",
    "compare",
    "events",
    "events_many",
    "extract",
    "extract_many",
    "extract_text",
    "review",
]


def __getattr__(name: str) -> Any:
    """The ledger loads on first use, so that `extract` and its workers start sooner."""
    if name in ("Decision", "Entry", "Ledger", "NewPayment"):
        return getattr(import_module("qiyao.ledger.ledger"), name)
    raise AttributeError(f"module 'qiyao' has no attribute {name!r}")
