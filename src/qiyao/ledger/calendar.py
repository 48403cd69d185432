"""What is due across the ledger, as records, rows or an iCalendar file."""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from typing import Any
from zlib import crc32

from qiyao.exports.cells import Cell
from qiyao.ledger.dues import DUE_KINDS
from qiyao.ledger.entry import DIRECTIONS
from qiyao.ledger.listing import overview
from qiyao.ledger.store import Ledger, our_keys

WIDTHS = {"日期": 13, "事项": 12, "说明": 36, "金额": 16, "币种": 8, "收付": 8, "合同": 30, "对方": 36, "台账号": 8}
DAYS_AHEAD, _DAYS_BACK = 90, 30
_LINE_BYTES = 72


def coming(ledger: Ledger, days: int) -> list[dict[str, Any]]:
    """Of the contracts and supplements that are in force, by date. The last month's stay, as they may be overdue."""
    first, last = date.today() - timedelta(_DAYS_BACK), date.today() + timedelta(days)
    query = """SELECT summaries.*, digest, position, dues.kind AS due, date, what, amount
        FROM dues JOIN summaries ON summaries.id = contract JOIN contracts ON contracts.id = contract
        WHERE date BETWEEN ? AND ? AND (standing = 'active' OR standing = 'supplement' AND dues.kind != 'payment')
        ORDER BY date, contract, position"""
    ours = our_keys(ledger)
    return [
        {"date": row["date"], "kind": row["due"], "what": row["what"], "amount": row["amount"]}
        | {"uid": f"{row['digest'][:24]}-{row['due']}-{crc32(row['what'].encode()):x}"}
        | {"contract": overview(row, ours)}
        for row in ledger.execute(query, [first.isoformat(), last.isoformat()])
    ]


def due_row(due: dict[str, Any]) -> list[Cell]:
    contract, amount = due["contract"], due["amount"] and Decimal(due["amount"])
    cells: list[Any] = [date.fromisoformat(due["date"]), DUE_KINDS[due["kind"]], due["what"]]
    cells += [amount, contract["currency"], DIRECTIONS.get(contract["direction"])] if amount else [None] * 3
    cells += [contract["title"] or contract["source"], contract["counterparty"], contract["id"]]
    return list(map(Cell, cells))


def to_ics(dues: Iterable[dict[str, Any]]) -> bytes:
    stamp = f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//qiyao//ledger//ZH"]
    for due in dues:
        cells = dict(zip(WIDTHS, due_row(due), strict=True))
        details = "\n".join(f"{name}：{cell.readable}" for name, cell in cells.items() if cell.value is not None)
        lines += ["BEGIN:VEVENT", f"UID:{due['uid']}@qiyao", f"DTSTAMP:{stamp}"]
        lines += [f"DTSTART;VALUE=DATE:{due['date'].replace('-', '')}", "TRANSP:TRANSPARENT"]
        lines += [
            "SUMMARY:" + _escaped(f"{cells['事项']}：{cells['合同']}"),
            "DESCRIPTION:" + _escaped(details),
            "END:VEVENT",
        ]
    return b"".join(b"\r\n ".join(_folded(line)) + b"\r\n" for line in [*lines, "END:VCALENDAR"])


def _escaped(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]+", r"\\n", re.sub(r"[\\;,]", r"\\\g<0>", text))


def _folded(line: str) -> Iterator[bytes]:
    """RFC 5545 allows 75 bytes a line, and no character may be cut."""
    while line:
        piece = line[:_LINE_BYTES].encode(errors="replace")[:_LINE_BYTES].decode(errors="ignore")
        line = line[len(piece) :]
        yield piece.encode()
