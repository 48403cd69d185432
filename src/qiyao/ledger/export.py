"""Write contracts to a file, whole or not at all."""

import csv
import json
import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from secrets import token_hex
from typing import Any

from qiyao.contracts.contract import Contract
from qiyao.ledger.cells import COLUMNS, Cell
from qiyao.ledger.report import write_report


def json_line(record: dict[str, Any]) -> bytes:
    """One line, even for readers that split at U+2028 and its kin."""
    line = json.dumps(record, ensure_ascii=False)
    return re.sub("[\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", line).encode(errors="replace") + b"\n"


def _write_json_lines(contracts: Iterable[Contract], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(json_line(contract.to_json()) for contract in contracts)


def _csv_text(cell: Cell) -> str:
    """A leading tab keeps Excel from running `=…`, and from rounding an account number."""
    is_risky = isinstance(cell.value, str) and re.fullmatch(r"\s*[-=+@].*|[\d\s./Ee-]+", cell.value, re.DOTALL)
    return f"\t{cell}" if is_risky else str(cell)


def write_csv(headers: list[str], rows: Iterable[list[Cell]], path: Path) -> None:
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(headers)
        writer.writerows(map(_csv_text, row) for row in rows)


def _write_ledger_csv(contracts: Iterable[Contract], path: Path) -> None:
    def row(contract: Contract) -> list[Cell]:
        cells = {column.header: column.cell(contract) for column in COLUMNS}
        return [*cells.values(), Cell("、".join(name for name in cells if cells[name].doubtful))]

    write_csv([*(column.header for column in COLUMNS), "待核对"], map(row, contracts), path)


def _write_workbook(contracts: Iterable[Contract], path: Path) -> None:
    from qiyao.ledger.workbook import write_workbook  # XlsxWriter is slow to import

    write_workbook(contracts, path)


WRITERS: dict[str, Callable[[Iterable[Contract], Path], None]] = {
    ".xlsx": _write_workbook,
    ".csv": _write_ledger_csv,
    ".jsonl": _write_json_lines,
    ".html": write_report,
}


def export(contracts: Iterable[Contract], path: Path) -> Path:
    return write_whole(partial(WRITERS[path.suffix.lower()], contracts), path)


def write_whole(write: Callable[[Path], None], path: Path) -> Path:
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
