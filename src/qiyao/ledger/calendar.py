"""What is due across the ledger, as records, rows or an iCalendar file."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from qiyao.exports.cells import Cell
from qiyao.ledger.dues import DUE_KINDS
from qiyao.ledger.overview import DIRECTIONS, Overview, overview_of
from qiyao.ledger.storage import dues
from qiyao.ledger.storage.connection import Connection

WIDTHS = {"日期": 13, "事项": 12, "说明": 36, "金额": 16, "币种": 8, "收付": 8, "合同": 30, "对方": 36, "台账号": 8}
DAYS_AHEAD, _DAYS_BACK = 90, 30
_NINE_O_CLOCK = datetime.timedelta(hours=9)
_ALARMS = _NINE_O_CLOCK - datetime.timedelta(days=7), _NINE_O_CLOCK - datetime.timedelta(days=1)


@dataclass(frozen=True)
class DueLine:
    date: datetime.date
    kind: str
    what: str
    amount: Decimal | None
    doubtful: bool
    """It rests on a value that awaits a person."""
    uid: str
    """It stays the same when the date or the amount changes."""
    contract: Overview


def coming(connection: Connection, today: datetime.date, days: int, our_keys: set[str]) -> list[DueLine]:
    """By date. The last month's stay, as they may be overdue."""
    found = dues.between(connection, today - datetime.timedelta(_DAYS_BACK), today + datetime.timedelta(days))
    return [
        DueLine(
            due.date, due.kind, due.what, due.amount, due.doubtful, f"{name}-{due.key}", overview_of(summary, our_keys)
        )
        for due, name, summary in found
    ]


def due_row(due: DueLine) -> list[Cell]:
    contract = due.contract
    money = [Cell(due.amount, due.doubtful), Cell(contract.currency), Cell(DIRECTIONS.get(contract.direction))]
    return [
        Cell(due.date, due.doubtful),
        Cell(DUE_KINDS[due.kind]),
        Cell(due.what),
        *(money if due.amount else [Cell(None)] * len(money)),
        Cell(contract.title or contract.source),
        Cell(contract.counterparty),
        Cell(contract.id),
    ]


def to_ics(lines: Iterable[DueLine]) -> bytes:
    """An event of a whole day for each line, with alarms a week and a day before."""
    from icalendar import Alarm, Calendar, Event

    calendar, now = Calendar(version="2.0", prodid="-//qiyao//ledger//ZH"), datetime.datetime.now(datetime.UTC)
    for due in lines:
        cells = {name: _printable(cell.readable) for name, cell in zip(WIDTHS, due_row(due), strict=True)}
        title = f"{cells['事项']}：{cells['合同']}" + ("（待核对）" if due.doubtful else "")
        event = Event(uid=f"{due.uid}@qiyao", transp="TRANSPARENT")
        event.add("dtstamp", now)
        event.add("dtstart", due.date)
        event.add("summary", title)
        event.add("description", "\n".join(f"{name}：{text}" for name, text in cells.items() if text))
        for before in _ALARMS:
            event.add_component(alarm := Alarm(action="DISPLAY"))
            alarm.add("description", title)
            alarm.add("trigger", before)
        calendar.add_component(event)
    content: bytes = calendar.to_ical()
    return content


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]+", " ", text)
