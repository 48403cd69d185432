from datetime import date, timedelta

import holidays

from qiyao.ledger.money.working_days import is_working_day, last_announced_year


def test_the_table_agrees_with_its_source_on_every_day_of_the_announced_years():
    china, first = holidays.country_holidays("CN", years=range(2000, last_announced_year() + 2)), date(2000, 1, 1)
    days = [first + timedelta(count) for count in range((date(last_announced_year(), 12, 1) - first).days)]
    assert [day for day in days if is_working_day(day) != china.is_working_day(day)] == []


def test_later_years_have_their_fixed_holidays_and_their_weekends():
    days = date(2060, 10, 1), date(2060, 10, 20), date(2200, 1, 3), date(2200, 1, 4)
    assert list(map(is_working_day, days)) == [False, True, True, False]
