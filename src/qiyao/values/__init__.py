"""Pure parsers. Each takes text as it was written, and returns None rather than a guess."""

from qiyao.values.amounts import currency_near, parse_amount, parse_rate
from qiyao.values.dates import YearMonth, parse_date
from qiyao.values.money_mentions import find_money
from qiyao.values.numerals import parse_count

__all__ = ["YearMonth", "currency_near", "find_money", "parse_amount", "parse_count", "parse_date", "parse_rate"]
