"""What a clerk sees of a contract, whatever the file format."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from qiyao.contracts.contract import Contract, Field
from qiyao.contracts.labels import CLAUSES, DISPUTE_METHODS, ELEMENTS, PARTY_LABELS, SIDE_NAMES, kind_of
from qiyao.document import tidy
from qiyao.values import YearMonth, percent

STATUSES = {"ok": "已读取", "partial": "部分读取", "failed": "失败"}


class Rate(Decimal):
    """A fraction that is shown in percent."""


class Count(Decimal):
    """A number that is shown with the places it has, which may be more than money's two."""


@dataclass(frozen=True)
class Cell:
    value: str | int | float | Decimal | date | YearMonth | None
    doubtful: bool = False

    def __str__(self) -> str:
        if isinstance(self.value, Rate):
            return percent(self.value)
        return "" if self.value is None else str(self.value)

    @property
    def readable(self) -> str:
        return f"{self.value:,f}" if type(self.value) in (Decimal, Count) else str(self)


class Column(NamedTuple):
    header: str
    width: int
    cell: Callable[[Any], Cell]
    """Of a contract, or of a ledger's entry."""


def label_name(label: str) -> str:
    known = ELEMENTS.get(label) or CLAUSES.get(label)
    return known.chinese if known else label


def cell_of(*fields: Field[Any] | None) -> Cell:
    """One field's value, or several joined. What could not be parsed shows as it was written."""
    found = [field for field in fields if field]
    values = [_shown(field) for field in found]
    doubtful = any(field.doubtful for field in found)
    return Cell("、".join(values) if len(values) > 1 else next(iter(values), None), doubtful)


def _shown(field: Field[Any]) -> Any:
    return tidy(field.text) if field.value is None else _in_chinese(field.label, field.value)


def _in_chinese(label: str | None, value: Any) -> Any:
    if label == "dispute_method":
        return DISPUTE_METHODS[value]
    if label == "tax_included":
        return "含税" if value else "不含税"
    return Rate(value) if label == "tax_rate" and not isinstance(value, str) else value


def shown_value(label: str | None, value: Any) -> str:
    """A field's value or values as text."""
    values = value if isinstance(value, list) else [] if value is None else [value]
    return "、".join(Cell(_in_chinese(label, one)).readable for one in values)


def _in_words(contract: Contract) -> Cell:
    words = contract.total_in_words
    return Cell(tidy(words.text) or words.value, words.doubtful) if words else Cell(None)


_WIDTHS = {"name": 32, "address": 38, "bank": 32, "account_name": 32, "title": 28, "subject": 30, "account_number": 25}
_WIDTHS |= {"contract_number": 22, "tax_id": 22, "invoice_type": 17, "signing_place": 18, "phone": 16, "fax": 16}


def field_column(label: str) -> Column:
    name = label_name(label)
    width = _WIDTHS.get(kind_of(label), 13 if label.endswith("date") else 2 * len(name) + 4)
    return Column(name, width, lambda contract: cell_of(*contract.answers(label)))


_LEADING = ["title", "contract_number", "party_a_name", "party_b_name", "subject"]
_TERMS = [label for label in ELEMENTS if label not in (*_LEADING, *PARTY_LABELS) and not label.startswith("total")]

COLUMNS = [
    Column("文件", 30, lambda contract: Cell(contract.source)),
    Column("状态", 10, lambda contract: Cell(STATUSES[contract.status], bool(contract.problems))),
    *map(field_column, _LEADING),
    Column("付款方", 10, lambda contract: Cell(SIDE_NAMES[contract.buyer] if contract.buyer else None)),
    Column("合同金额", 18, lambda contract: cell_of(contract.total)),
    Column("币种", 8, lambda contract: Cell(contract.total.currency if contract.total else None)),
    Column("金额大写", 30, _in_words),
    Column("检查结果", 40, lambda contract: Cell("；".join(finding.message for finding in contract.findings) or None)),
    *map(field_column, _TERMS),
    *(field_column(label) for label in PARTY_LABELS if label not in _LEADING),
    Column("问题", 60, lambda contract: Cell("；".join(contract.problems) or None, bool(contract.problems))),
]
