"""Write results to a file, whole or not at all."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import Any

from qiyao.contracts.contract import Contract
from qiyao.exports.cells import Cell, Table
from qiyao.exports.columns import COLUMNS, Column
from qiyao.exports.report import write_report
from qiyao.exports.sheets import SHEETS, Sheet
from qiyao.schema.types import json_value

TABLE_SUFFIXES = (".xlsx", ".csv", ".jsonl")
SUFFIXES = (*TABLE_SUFFIXES, ".html")
_SQLITE_HEADER = b"SQLite format 3\0"


def json_line(record: Any) -> bytes:
    """One line, even for readers that split at U+2028 and its kin."""
    line = json.dumps(record, ensure_ascii=False, default=json_value)
    return re.sub("[\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", line).encode(errors="replace") + b"\n"


def _csv_text(cell: Cell) -> str:
    """A leading tab keeps Excel from running `=…`, and from rounding an account number."""
    is_risky = isinstance(cell.value, str) and re.fullmatch(r"\s*[-=+@].*|[\d\s./Ee-]+", cell.value, re.DOTALL)
    return f"\t{cell}" if is_risky else str(cell)


def _write_csv(tables: Sequence[Table], path: Path) -> None:
    """An empty line parts several tables. A last column stands in for shading."""
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        for table in tables:
            if table is not tables[0]:
                writer.writerow([])
            if table.title:
                writer.writerow([table.title])
            writer.writerow([*table.widths, "待核对"] if table.has_shading else table.widths)
            for row in table.rows:
                shaded = "、".join(header for header, cell in zip(table.widths, row, strict=True) if cell.doubtful)
                writer.writerow(map(_csv_text, [*row, Cell(shaded)] if table.has_shading else row))


def write_records(records: Iterable[dict[str, Any]], path: Path) -> Path:
    def write(draft: Path) -> None:
        with draft.open("wb") as file:
            file.writelines(map(json_line, records))

    return write_whole(write, path)


def write_tables(tables: Sequence[Table], path: Path) -> Path:
    """As CSV or a workbook, by the path's suffix."""
    if path.suffix.lower() == ".csv":
        return write_whole(partial(_write_csv, tables), path)
    from qiyao.exports.workbook import write_sheets  # XlsxWriter is slow to import

    return write_whole(partial(write_sheets, tables), path)


def export(
    contracts: Iterable[Contract],
    path: Path,
    columns: Sequence[Column] = COLUMNS,
    sheets: Sequence[Sheet] = SHEETS,
    totals: Table | None = None,
) -> Path:
    """Only a workbook has the `sheets` and the `totals`."""
    columns = list(_distinct(columns))

    match path.suffix.lower():
        case ".jsonl":
            return write_records((contract.to_json() for contract in contracts), path)
        case ".html":
            return write_whole(partial(write_report, contracts), path)
        case ".csv":
            rows = ([column.cell(contract) for column in columns] for contract in contracts)
            return write_tables([Table("", {column.header: column.width for column in columns}, rows)], path)
        case _:
            from qiyao.exports.workbook import write_workbook

            return write_whole(partial(write_workbook, contracts, columns, sheets, totals), path)


def _distinct(columns: Iterable[Column]) -> Iterator[Column]:
    """A user's own column may have the name of one of ours."""
    taken: set[str] = set()
    for column in columns:
        yield column._replace(header=f"{column.header}（自定义）") if column.header in taken else column
        taken.add(column.header)


def is_database(path: Path) -> bool:
    """Whether an output would replace a ledger. It opens the file, so never ask it of a ledger that is open."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    return False


def write_whole(write: Callable[[Path], object], path: Path) -> Path:
    """Return where the file went: beside `path` if that cannot be replaced, as when Excel has it open."""
    token = token_hex(3)
    draft = path.with_name(f".{token}{path.suffix}")
    draft.touch(exist_ok=False)  # a folder that cannot be written shows now, before the work
    try:
        if path.is_file():
            draft.chmod(path.stat().st_mode | 0o200)
        write(draft)
        try:
            return draft.replace(path)
        except OSError:
            return draft.replace(path.with_stem(f"{path.stem}-{token}"))
    finally:
        draft.unlink(missing_ok=True)
