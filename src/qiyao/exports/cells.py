"""What a clerk sees of a value, whatever the file format."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

from qiyao.contracts.contract import Contract
from qiyao.contracts.field import Field
from qiyao.contracts.records import Record
from qiyao.document import tidy
from qiyao.schema.specs import Spec
from qiyao.schema.types import Percent, Quantity, Shown
from qiyao.values import percent

TOTAL = "合计"
"""Starts a row of totals."""


@dataclass(frozen=True)
class Cell:
    value: Shown | None
    doubtful: bool = False
    why_empty: str = ""
    """What a terminal, which cannot shade an empty cell, says in place of a value."""

    def __str__(self) -> str:
        if isinstance(self.value, Percent):
            return percent(self.value)
        return "" if self.value is None else str(self.value)

    @property
    def readable(self) -> str:
        """With thousands separators."""
        return f"{self.value:,f}" if type(self.value) in (Decimal, Quantity) else str(self)


class Table(NamedTuple):
    name: str
    widths: dict[str, int]
    """By header."""
    rows: Iterable[list[Cell]]
    title: str = ""
    """Stands above the header."""
    has_shading: bool = True
    """Whether any of its cells can be doubtful."""


def cell_of(*fields: Field[Any] | None) -> Cell:
    """One field's value, or several joined. What could not be parsed shows as it was written."""
    found = [field for field in fields if field]
    shown = [tidy(field.text) if field.value is None else field.spec.type.show(field.value) for field in found]
    value = "、".join(map(str, shown)) if len(shown) > 1 else next(iter(shown), None)
    return Cell(value, any(field.doubtful for field in found))


def field_cell(contract: Contract, key: str) -> Cell:
    """Empty and doubtful, where the text seems to state what was not read."""
    return Cell(None, doubtful=True, why_empty="没读到") if contract.missed(key) else cell_of(*contract.answers(key))


def part_cell(record: Record, label: str) -> Cell:
    """A part that the record lacks is as doubtful as the record, since it may have been missed."""
    value, field = record.value(label), record.fields.get(label)
    shown = None if value is None else record.parts[label].type.show(value)
    if not field:
        return Cell(shown, record.doubtful)
    return Cell(shown, field.doubtful, why_empty="见原文" if field.doubtful else "")


def shown_value(spec: Spec, value: Any) -> str:
    """A value, or a list of values, as text."""
    values = value if isinstance(value, list) else [] if value is None else [value]
    return "、".join(Cell(spec.type.show(one)).readable for one in values)
