"""qiyao (契要): read Chinese contracts into checked terms, offline, on an ordinary CPU."""

from qiyao.batch.api import extract, extract_many, extract_text
from qiyao.contracts.comparison import Change, compare
from qiyao.contracts.contract import Contract, Field, Party, Span
from qiyao.contracts.records import Finding, Item, Payment, Term
from qiyao.document import Box
from qiyao.errors import ModelError, QiyaoError
from qiyao.news.event import Event
from qiyao.news.finder import events, events_many
from qiyao.values import Duration, YearMonth

__all__ = [
    "Box",
    "Change",
    "Contract",
    "Duration",
    "Event",
    "Field",
    "Finding",
    "Item",
    "ModelError",
    "Party",
    "Payment",
    "QiyaoError",
    "Span",
    "Term",
    "YearMonth",
    "compare",
    "events",
    "events_many",
    "extract",
    "extract_many",
    "extract_text",
]
