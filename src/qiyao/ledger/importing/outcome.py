"""What an import did, or would do."""

from dataclasses import dataclass, field
from typing import Literal

from qiyao.exports.cells import Cell
from qiyao.ledger.importing.columns import Column, Kind

Outcome = Literal["matched", "added", "known", "failed"]
OUTCOMES: dict[Outcome, str] = {"matched": "对上了合同", "added": "新增", "known": "已在台账", "failed": "没有导入"}
WIDTHS = {"工作表": 12, "行": 6, "结果": 12, "台账号": 8, "合同": 40, "与台账不同之处": 60, "问题": 60}


@dataclass(frozen=True)
class Difference:
    name: str
    in_table: str
    in_ledger: str


@dataclass(frozen=True)
class ImportedRow:
    sheet: str
    row: int
    outcome: Outcome
    """`matched` is a contract that has a file. `known` is a row or a payment that is there already."""
    id: int | None
    """Of the contract. In a preview, a row that would be added has none."""
    label: str
    differences: list[Difference] = field(default_factory=list)
    """The ledger keeps its own values."""
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Imported:
    kind: Kind
    is_saved: bool
    columns: list[Column]
    targets: dict[str, str]
    """What a column can be said to hold, with the Chinese names."""
    ambiguities: list[str]
    """While there are any, no row is read."""
    rows: list[ImportedRow]
    notes: list[str]
    batch: str | None = None
    """Of the payments that were added, by which they can be taken back."""


def shown_row(row: ImportedRow) -> list[Cell]:
    differences = "；".join(f"{d.name}：表里是 {d.in_table}，台账里是 {d.in_ledger}" for d in row.differences)
    texts = row.sheet, row.row, OUTCOMES[row.outcome], row.id, row.label, differences, "；".join(row.problems)
    return [Cell(text or None) for text in texts]
