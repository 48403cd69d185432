"""What is due across the ledger, as records, rows or an iCalendar file."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from qiyao.exports.cells import Cell
from qiyao.ledger.overview import DIRECTIONS, Overview, overview_of
from qiyao.ledger.storage import dues, sources, summaries
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.search import Filter

DUE_KINDS = {
    "expiry": "合同到期",
    "renewal_notice": "续约通知",
    "delivery": "交付",
    "warranty_end": "质保期满",
    "payment": "付款",
}
WIDTHS = {"日期": 13, "事项": 12, "说明": 36, "金额": 16, "币种": 8, "收付": 8, "合同": 30, "对方": 36, "台账号": 8}
DAYS_AHEAD, _DAYS_BACK = 90, 30
_NINE_O_CLOCK = datetime.timedelta(hours=9)
_ALARMS = _NINE_O_CLOCK - datetime.timedelta(days=7), _NINE_O_CLOCK - datetime.timedelta(days=1)


@dataclass(frozen=True)
class DueLine:
    date: datetime.date | None
    """None while it hangs on an event, such as acceptance."""
    kind: str
    what: str
    amount: Decimal | None
    """What is still unpaid, in the contract's currency."""
    doubtful: bool
    """It rests on a value that awaits a person."""
    key: str
    """Among the contract's dues. A payment made names its instalment by it."""
    uid: str
    """It stays the same when the date or the amount changes."""
    contract: Overview


@dataclass(frozen=True)
class Dues:
    count: int
    due: list[DueLine]
    """One page of them."""


def window(today: datetime.date | None, days: int, period: dues.Period | None = None) -> dues.Window:
    """The last month's dates stay, as they may have been missed."""
    today = min(max(today or datetime.date.today(), datetime.date(1900, 1, 1)), datetime.date(9000, 1, 1))
    return dues.Window(today - datetime.timedelta(_DAYS_BACK), today, today + datetime.timedelta(days), period)


def coming(
    connection: Connection,
    days: dues.Window,
    chosen: Filter,
    kind: str | None,
    our_keys: set[str],
    offset: int,
    limit: int,
) -> list[DueLine]:
    """By date, and then what has none. An unpaid payment stays, however long it is overdue."""

    @cache
    def contract(id: int) -> tuple[str, Overview]:
        return sources.lasting_name(connection, id), overview_of(summaries.get(connection, id))

    lines = []
    for id, due in dues.listed(connection, days, chosen, kind, our_keys, offset, limit):
        name, overview = contract(id)
        what = due.what if due.unpaid == due.amount else f"{due.what}，已付一部分"
        lines.append(
            DueLine(due.date, due.kind, what, due.unpaid, due.doubtful, due.key, f"{name}-{due.key}", overview)
        )
    return lines


def due_row(due: DueLine) -> list[Cell]:
    contract = due.contract
    money = [Cell(due.amount, due.doubtful), Cell(contract.currency), Cell(DIRECTIONS.get(contract.direction))]
    return [
        Cell(due.date or "未定", due.doubtful),
        Cell(DUE_KINDS[due.kind]),
        Cell(due.what),
        *(money if due.amount else [Cell(None)] * len(money)),
        Cell(contract.title or contract.source),
        Cell(contract.counterparty),
        Cell(contract.id),
    ]


def to_ics(lines: Iterable[DueLine]) -> bytes:
    """An event of a whole day for each line that has a date, with alarms a week and a day before."""
    from icalendar import Alarm, Calendar, Event

    calendar, now = Calendar(version="2.0", prodid="-//qiyao//ledger//ZH"), datetime.datetime.now(datetime.UTC)
    for due in (due for due in lines if due.date):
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
