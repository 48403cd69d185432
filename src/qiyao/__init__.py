"""qiyao (契要): read Chinese contracts into checked terms, offline, on an ordinary CPU."""

from qiyao.batch.api import extract, extract_many, extract_text
from qiyao.contracts.contract import Contract, Field, Party, Span
from qiyao.document import Box
from qiyao.errors import ModelError, QiyaoError
from qiyao.values import YearMonth

__all__ = [
    "Box",
    "Contract",
    "Field",
    "ModelError",
    "Party",
    "QiyaoError",
    "Span",
    "YearMonth",
    "extract",
    "extract_many",
    "extract_text",
]
