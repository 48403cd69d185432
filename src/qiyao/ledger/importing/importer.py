"""Import a table, or show what that would do."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from qiyao.errors import InvalidValueError
from qiyao.ledger.export import ledger_columns
from qiyao.ledger.importing.columns import TARGETS, Kind, Layout, check_told, find_layout
from qiyao.ledger.importing.contracts import import_contracts
from qiyao.ledger.importing.outcome import Imported
from qiyao.ledger.importing.payments import import_payments
from qiyao.ledger.importing.rows import RowReader, read_rows
from qiyao.ledger.importing.table import Sheet
from qiyao.ledger.money.paying import new_batch
from qiyao.ledger.storage import parties, settings
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.settings import Settings

_NO_HEADER = (
    "找不到表头。表里至少要有“合同编号”“合同名称”或“对方”中的一列，再加上金额或日期。"
    "列名不同时请指明，如 --column 往来户=对方 --column 总数=合同金额"
)


def import_sheets(
    connection: Connection, name: str, sheets: list[Sheet], kind: Kind | None, told: Mapping[str, str], who: str
) -> Imported:
    """Inside a transaction. The first sheet that has a header is read, with any others that have the same one."""
    current = settings.load(connection)
    layouts = [(sheet, _layout_of(sheet, kind, told, current)) for sheet in sheets]
    if not (first := next((layout for _, layout in layouts if layout), None)):
        raise InvalidValueError(_NO_HEADER)
    check_told(first, told)
    alike = [(sheet, layout) for sheet, layout in layouts if layout and _headers(layout) == _headers(first)]
    skipped = [sheet.name for sheet, layout in layouts if sheet.rows and (sheet, layout) not in alike]
    notes = [problem.message(name) for sheet, _ in alike for problem in sheet.problems]
    notes += [f"工作表 {'、'.join(skipped)} 的表头不同，没有导入。可以指明工作表，单独导入"] if skipped else []
    result = Imported(first.kind, False, first.columns, TARGETS[first.kind], _ambiguities(first, current), [], notes)
    if result.ambiguities:
        return result
    rows = [row for sheet, layout in alike for row in read_rows(sheet, layout)]
    reader = RowReader(Path(name).name, current, parties.every_spelling(connection))
    if first.kind == "contracts":
        return replace(result, rows=list(import_contracts(connection, rows, reader, who)), is_saved=True)
    paid = list(import_payments(connection, rows, reader, current.our_keys, who, batch := new_batch()))
    return replace(
        result, rows=paid, is_saved=True, batch=batch if any(row.outcome == "added" for row in paid) else None
    )


def as_preview(result: Imported) -> Imported:
    """Of an import that was rolled back."""
    is_new = result.kind == "contracts"
    rows = [replace(row, id=None) if is_new and row.outcome == "added" else row for row in result.rows]
    return replace(result, rows=rows, is_saved=False, batch=None)


def _layout_of(sheet: Sheet, kind: Kind | None, told: Mapping[str, str], current: Settings) -> Layout | None:
    derived = {column.header for column in ledger_columns(Settings(columns=[]))} | {"待核对"}
    return find_layout(sheet.rows, kind, told, current.columns, derived)


def _headers(layout: Layout) -> list[tuple[str, str]]:
    return [(column.header, column.target) for column in layout.columns if column.header]


def _ambiguities(layout: Layout, current: Settings) -> list[str]:
    targets = {column.target for column in layout.columns}
    names_both = (
        {"party_a_name", "party_b_name"} <= targets or {"supplier", "customer"} <= targets or "our_name" in targets
    )
    if layout.kind == "contracts" and not current.our_names and not names_both:
        return [*layout.ambiguities, "表里只有对方，台账还不知道我方是谁。请用 --we-are 或在“设置”里填写我方的全称"]
    return layout.ambiguities
