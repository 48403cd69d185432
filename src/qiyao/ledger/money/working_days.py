"""China's working days, from a table that is made of the `holidays` package (MIT), which takes 16 MB to install.

To add newly announced years: `pip install -U holidays && python -m qiyao.ledger.money.working_days`.
"""

import json
from datetime import date, timedelta
from functools import cache
from pathlib import Path
from typing import Any, TypedDict

_TABLE = Path(__file__).with_suffix(".json")
_SATURDAY = 5


class _Table(TypedDict):
    last_announced_year: int
    exceptions: dict[str, str]
    """For each year, its weekdays off and its working weekend days, such as "01-01 01-26 01-28"."""


def is_working_day(day: date) -> bool:
    is_exception = f"{day.month:02}-{day.day:02}" in _table()["exceptions"].get(str(day.year), "")
    return (day.weekday() < _SATURDAY) != is_exception


def last_announced_year() -> int:
    """Later years have the holidays that the law fixes, but not the days that will be swapped around them."""
    return _table()["last_announced_year"]


@cache
def _table() -> _Table:
    table: _Table = json.loads(_TABLE.read_bytes())
    return table


def _write_table() -> None:
    import holidays

    calendar: Any = holidays.country_holidays("CN")
    exceptions = {}
    for year in range(calendar.start_year, calendar.end_year + 1):
        days = (day for count in range(366) if (day := date(year, 1, 1) + timedelta(count)).year == year)
        unusual = (day for day in days if calendar.is_working_day(day) != (day.weekday() < _SATURDAY))
        exceptions[str(year)] = " ".join(f"{day:%m-%d}" for day in unusual)
    table = _Table(last_announced_year=max(calendar.special_public_holidays), exceptions=exceptions)
    _TABLE.write_text(json.dumps(table, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    _write_table()
