"""Pure parsers. Each takes text as it was written, and returns None rather than a guess.

The names in capitals are regular expressions that find such values in folded text.
"""

from qiyao.values.amounts import (
    MONEY,
    NUMBER,
    SHARE,
    currency_near,
    is_misprint_of,
    myriads,
    parse_amount,
    parse_number,
    parse_rate,
    percent,
)
from qiyao.values.dates import DATE, YearMonth, is_impossible_date, parse_date
from qiyao.values.durations import DURATION, Duration, parse_duration
from qiyao.values.identifiers import is_credit_code
from qiyao.values.money_mentions import Money, find_money
from qiyao.values.numerals import COUNT, parse_count
from qiyao.values.stated_units import amount_at, currency_at

__all__ = [
    "COUNT",
    "DATE",
    "DURATION",
    "MONEY",
    "NUMBER",
    "SHARE",
    "Duration",
    "Money",
    "YearMonth",
    "amount_at",
    "currency_at",
    "currency_near",
    "find_money",
    "is_credit_code",
    "is_impossible_date",
    "is_misprint_of",
    "myriads",
    "parse_amount",
    "parse_count",
    "parse_date",
    "parse_duration",
    "parse_number",
    "parse_rate",
    "percent",
]
