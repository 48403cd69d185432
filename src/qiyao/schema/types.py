"""The types of fields. A type reads a value from words or from JSON, and shows it to a clerk."""

import re
from dataclasses import dataclass, is_dataclass
from datetime import date
from decimal import Decimal
from typing import Any, Literal, NamedTuple, Self

from qiyao.document import View, tidy
from qiyao.values import (
    Duration,
    YearMonth,
    amount_at,
    currency_at,
    currency_near,
    parse_count,
    parse_date,
    parse_duration,
    parse_number,
    parse_rate,
)

LONGEST_DAYS = 36_500


class Percent(Decimal):
    """A fraction that is shown in percent."""


class Quantity(Decimal):
    """A number that is shown with the places it has, which may be more than money's two."""


Shown = str | int | float | Decimal | date | YearMonth
"""What a cell can hold."""


def json_value(value: Any) -> Any:
    """A value of any type as JSON. Decimals become text, so that no fen is lost."""
    if isinstance(value, list | tuple):
        return list(map(json_value, value))
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, date | YearMonth):
        return value.isoformat()
    if is_dataclass(value):
        value = vars(value)
    return {key: json_value(part) for key, part in value.items()} if isinstance(value, dict) else value


@dataclass(frozen=True)
class Words:
    """A range of a text to read a value from. What stands around it may give a unit or a currency."""

    view: View
    start: int
    end: int
    start_date: date | YearMonth | None = None
    """Of the contract. It gives its year to an end date that has none."""

    @classmethod
    def alone(cls, text: str) -> Self:
        return cls(View(text), 0, len(text))

    @property
    def place(self) -> tuple[int, int]:
        """The range in the view's folded text."""
        return self.view.from_original(self.start, self.end)

    @property
    def folded(self) -> str:
        return self.view.text[slice(*self.place)].strip()

    @property
    def tidied(self) -> str:
        return tidy(self.view.original[self.start : self.end])

    @property
    def currency(self) -> str | None:
        return currency_at(self.view.text, *self.place)


@dataclass(frozen=True)
class FieldType:
    """Plain text, and the base of the other types."""

    name: str = "text"
    example: str = ""
    """Of what a person may type. A refusal shows it."""

    @property
    def json_type(self) -> Any:
        """For OpenAPI."""
        return str

    def parse(self, words: Words) -> Any:
        """The value of what a person typed or selected. None unless all of it plainly is one value."""
        return words.tidied or None

    def interpret(self, mention: Words) -> Any:
        """The value of a mention that the network found, which is known to speak of this field."""
        return self.parse(mention)

    def split(self, text: str) -> list[str]:
        """The single values in what a person typed for a field that takes several."""
        return re.split("[、；;]", text)

    def from_json(self, value: Any) -> Any:
        return value

    def show(self, value: Any) -> Shown:
        shown: Shown = value
        return shown


@dataclass(frozen=True, kw_only=True)
class Code(FieldType):
    """An account, a telephone number or the like: text that Excel must not take for a number."""

    pattern: str
    keeps_spaces: bool = False

    def parse(self, words: Words) -> str | None:
        is_masked = "*" in words.view.original[words.start : words.end]
        fits = not is_masked and re.fullmatch(self.pattern, words.tidied, re.IGNORECASE)
        return self.interpret(words) if fits else None

    def interpret(self, mention: Words) -> str:
        return mention.tidied if self.keeps_spaces else mention.tidied.replace(" ", "")


@dataclass(frozen=True, kw_only=True)
class Date(FieldType):
    needs_day: bool = False
    follows_start: bool = False

    def parse(self, words: Words) -> date | YearMonth | None:
        found = parse_date(words.folded, after=words.start_date if self.follows_start else None)
        return None if self.needs_day and isinstance(found, YearMonth) else found

    def from_json(self, value: str) -> date | YearMonth | None:
        return parse_date(value)


class Amount(FieldType):
    def parse(self, words: Words) -> Decimal | None:
        return amount_at(words.view.text, *words.place)

    def from_json(self, value: str) -> Decimal:
        return Decimal(value)


class SignedAmount(Amount):
    def parse(self, words: Words) -> Decimal | None:
        if not words.folded.startswith("-"):
            return super().parse(words)
        amount = super().parse(Words.alone(words.folded[1:]))
        return amount and -amount


class Currency(FieldType):
    def parse(self, words: Words) -> str | None:
        return currency_near("", words.folded, "")


class Number(FieldType):
    def parse(self, words: Words) -> Decimal | None:
        return parse_number(words.folded.removeprefix("¥").removesuffix("元"))

    def from_json(self, value: str) -> Decimal:
        return Decimal(value)

    def show(self, value: Decimal) -> Quantity:
        return Quantity(value)


class Rate(FieldType):
    def parse(self, words: Words) -> Decimal | None:
        bare_number = parse_number(words.folded)
        return parse_rate(f"{bare_number}%" if bare_number and bare_number > 1 else words.folded)

    def interpret(self, mention: Words) -> Decimal | None:
        return parse_rate(mention.folded)

    def from_json(self, value: str) -> Decimal:
        return Decimal(value)

    def show(self, value: Decimal | str) -> Shown:
        return value if isinstance(value, str) else Percent(value)


@dataclass(frozen=True, kw_only=True)
class Count(FieldType):
    units: str
    """The characters that may follow the number."""
    most: int

    @property
    def json_type(self) -> Any:
        return int

    def parse(self, words: Words) -> int | None:
        count = parse_count(words.folded.rstrip(self.units))
        return count if count is not None and count <= self.most else None


class Length(FieldType):
    """A length of time."""

    def parse(self, words: Words) -> Duration | date | None:
        length = parse_duration(re.sub("[以之]?内$", "", words.folded))
        return length if length and length.days <= LONGEST_DAYS else None

    def from_json(self, value: Any) -> Any:
        return Duration(**value)

    def show(self, value: Duration | date) -> Shown:
        return str(value) if isinstance(value, Duration) else value


class Deadline(Length):
    """A day, or a length of time."""

    def parse(self, words: Words) -> Duration | date | None:
        day = parse_date(re.sub("[以之]?前$", "", words.folded))
        return day if isinstance(day, date) else super().parse(words)

    def from_json(self, value: Any) -> Any:
        return date.fromisoformat(value) if isinstance(value, str) else super().from_json(value)


class Option(NamedTuple):
    value: Any
    chinese: str
    spellings: str = ""
    """A pattern for the other ways in which a person may give it."""
    cue: str = ""
    """A pattern that tells it in a mention. The first option whose cue is found wins, so the last needs none."""


@dataclass(frozen=True, kw_only=True)
class Choice(FieldType):
    name: str = "choice"
    options: tuple[Option, ...]

    @classmethod
    def of(cls, names: dict[str, str]) -> Self:
        return cls(options=tuple(Option(value, chinese) for value, chinese in names.items()))

    @property
    def json_type(self) -> Any:
        return Literal[tuple(option.value for option in self.options)]

    def parse(self, words: Words) -> Any:
        for option in self.options:
            is_named = words.folded in (option.chinese, str(option.value).upper())
            if is_named or (option.spellings and re.fullmatch(option.spellings, words.folded)):
                return option.value
        return None

    def interpret(self, mention: Words) -> Any:
        return next(option.value for option in self.options if re.search(option.cue, mention.folded))

    def split(self, text: str) -> list[str]:
        return re.split(r"[、，,；;/或及+\s]|和(?!解)", text)

    def show(self, value: Any) -> str:
        return next((option.chinese for option in self.options if option.value == value), str(value))


TEXT = FieldType()
DATE = Date("date", "2025-04-17")
END_DATE = Date("date", "2025-12-31", follows_start=True)
DAY = Date("date", "2025-04-17", needs_day=True)
AMOUNT = Amount("amount", "398500 或 39.85万")
SIGNED_AMOUNT = SignedAmount("amount", "86000，减少则填 -86000")
CURRENCY = Currency("currency", "美元 或 USD")
NUMBER = Number("number", "12.5")
RATE = Rate("rate", "13%")
LENGTH = Length("duration", "30天、15个工作日 或 12个月")
DEADLINE = Deadline("deadline", "2025-04-17 或 30天")
COPIES = Count("count", "4", units="份", most=999)
DAYS = Count("count", "30", units="天日", most=LONGEST_DAYS)
MONTHS = Count("count", "3", units="个月", most=1200)
DAY_OF_MONTH = Count("count", "15", units="日号", most=31)
LEDGER_ID = Count("count", "12（台账号）", units="号", most=2**53)

_SIX_DIGITS = r"(?=(?:[^0-9]*[0-9]){6})"
_NOT_TWO_NUMBERS = r"(?!.*[0-9]{8} [0-9]{8})"
_DOMESTIC = r"(?:[A-Z]{1,4} ?)?[0-9](?:[ -]?[0-9]){5,31}"  # 6222 0212 0300 1234 567, or NRA123456789
_IBAN = r"[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]){10,30}"
_EMAIL = r"[A-Z0-9._-]+@[A-Z0-9.-]+"  # a payment service's account
ACCOUNT = Code("code", "6222021203001234567", pattern=f"{_NOT_TWO_NUMBERS}{_DOMESTIC}|{_IBAN}|{_EMAIL}")
TAX_ID = Code("code", "91110000600037341L", pattern=rf"{_SIX_DIGITS}(?!.*XXX)[A-Z0-9 -]{{7,24}}")
POSTCODE = Code("code", "443000", pattern="(?:[0-9] ?){3,6}")
PHONE = Code("code", "0717-6351234", pattern=r"(?=(?:[^0-9]*[0-9]){5})[-—+0-9()（） /、,，;；转]+", keeps_spaces=True)
REFERENCE = Code("code", pattern=".+", keeps_spaces=True)

YES_NO = Choice(
    name="yes_no",
    options=(Option(True, "是", "有|对|会|Y|YES|自动续[约期]"), Option(False, "否", "无|没有|不|不是|不会|N|NO")),
)

_A_TAX = ".{0,8}税[费金价]?"  # 13%增值税
TAX_INCLUDED = Choice(
    options=(
        Option(False, "不含税", f"否|不含|未税|免税|税前|[不未]包?[含括]{_A_TAX}", cue="[不未免另]|税前|除外"),
        Option(True, "含税", f"是|含|价税合计|税[费金]|已?(?:含|包含|包括){_A_TAX}"),
    )
)
DISPUTE_METHOD = Choice(
    options=(
        Option("arbitration", "仲裁", "(?:申请|提[交请])?仲裁(?:解决)?", cue="仲裁"),
        Option("litigation", "诉讼", "(?:提起)?(?:诉讼|起诉|(?:人民)?法院)(?:解决)?", cue="诉|法院"),
        Option("mediation", "调解", "(?:调解|协调)(?:解决)?", cue="调"),
        Option("negotiation", "协商", "(?:友好)?(?:协商|和解)(?:解决)?"),
    )
)

OWN_TYPES = {field_type.name: field_type for field_type in (TEXT, AMOUNT, NUMBER, RATE, DATE, YES_NO)}
"""What a user may choose for a field of their own."""
