"""Count periods as 民法典 201 to 203 do, with China's holidays and working weekends."""

from calendar import monthrange
from datetime import date, timedelta
from typing import Any, NamedTuple

from qiyao.contracts.field import Field
from qiyao.ledger.money.working_days import is_working_day, last_announced_year
from qiyao.schema.types import LONGEST_DAYS
from qiyao.values import Duration, YearMonth

ONE_DAY = timedelta(1)


class Day(NamedTuple):
    date: date
    doubtful: bool = False
    """It rests on a value that awaits a person."""
    approximate: bool = False
    """It depends on holidays that have not been announced."""

    def doubted(self, doubtful: bool = True) -> "Day":
        return self._replace(doubtful=self.doubtful or doubtful)


def day_of(field: Field[Any] | None) -> Day | None:
    return Day(field.value, field.doubtful) if field and isinstance(field.value, date) else None


def last_day_of(field: Field[Any] | None) -> Day | None:
    """Like `day_of`, but a month without a day stands for its last."""
    return Day(field.value.last_day, field.doubtful) if field and isinstance(field.value, YearMonth) else day_of(field)


def months_after(day: date, months: int) -> date:
    return Duration(months, "month").months_after(day)


def on_day(month: date, day: int) -> date:
    """That day of the month or, where the month lacks it, its last."""
    return month.replace(day=min(max(day, 1), monthrange(month.year, month.month)[1]))


def month_end(day: date) -> date:
    return on_day(day, 31)


def period_end(event: Day, *lengths: Duration) -> Day | None:
    """The event's day is not counted, and an end on a day off moves to the next working day."""
    if not (last := _shifted_by_all(event.date, lengths, 1)):
        return None
    while not is_working_day(last):
        last += ONE_DAY
    return Day(last, event.doubtful, event.approximate or last.year > last_announced_year())


def counted_back(event: Day, *lengths: Duration) -> Day | None:
    """It stays as it falls, since a later day would be too late."""
    first = _shifted_by_all(event.date, lengths, -1)
    return event._replace(date=first) if first else None


def _shifted_by_all(day: date, lengths: tuple[Duration, ...], sign: int) -> date | None:
    if sum(length.days for length in lengths) > LONGEST_DAYS:
        return None
    for length in lengths:
        day = _shifted(day, length, sign)
    return day


def _shifted(day: date, length: Duration, sign: int) -> date:
    if length.unit == "day":
        return day + timedelta(sign * length.count)
    if length.unit != "working_day":
        return length.months_after(day, sign)
    left = length.count
    while left > 0:
        day += sign * ONE_DAY
        left -= is_working_day(day)
    return day
