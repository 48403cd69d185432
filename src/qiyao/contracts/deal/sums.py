"""Quantity × price = amount finds the figures of a row where headings or separators do not."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations, permutations

from qiyao.contracts.deal.columns import FIGURES, UNIT, Columns
from qiyao.contracts.deal.found import FoundItem
from qiyao.contracts.deal.reading import Reading
from qiyao.document import GAP
from qiyao.values import NUMBER, parse_amount, parse_number

_GAP = rf"(?:[ \t{GAP}×*=]|,计)"
_PARTED = re.compile(
    rf"(?<![0-9.,])(?=(({NUMBER}) ?({UNIT})?{_GAP}+¥?({NUMBER})(?:元(?:/{UNIT})?)?{_GAP}+¥?([0-9][0-9,.]{{1,16}})))"
)
_JAMMED = re.compile(r"[1-9][0-9,.]{6,32}")
_REACH = 70


def multiplies(quantity: Decimal | None, price: Decimal | None, amount: Decimal | None) -> bool:
    """To the fen."""
    return bool(quantity and price and amount and abs(quantity * price - amount) <= Decimal("0.01"))


def confirmed(columns: Columns, numbers: Sequence[Sequence[Decimal | None]]) -> Columns:
    """Where the headed columns do not multiply out and three others do in most rows, those are the figures."""
    headed = tuple(columns.places.get(role) for role in FIGURES)
    numeric = [place for place, column in enumerate(zip(*numbers, strict=True)) if any(column)][:9]

    def merit(places: tuple[int, ...]) -> tuple[int, int, bool]:
        rows = sum(multiplies(*(row[place] for place in places)) for row in numbers[:8])
        return rows, sum(place == own for place, own in zip(places, headed, strict=True)), places[0] < places[1]

    candidates = [p for p in permutations(numeric, 3) if p[2] == headed[2] and "序" not in columns.headings[p[0]]]
    best = max(candidates, key=merit, default=None)
    if (
        not best
        or 2 * merit(best)[0] <= len(numbers[:8])
        or not re.search("[价元租费]|PRICE", columns.headings[best[1]])
    ):
        return columns
    return Columns(columns.headings, columns.places | dict(zip(FIGURES, best, strict=True)))


def items_by_arithmetic(reading: Reading) -> Iterator[FoundItem]:
    """Rows without a header, or whose cells OCR has run together. Each starts at a name that the network found."""
    view, names = reading.view, reading.subject_places
    for (start, end), (following, _) in zip(names, [*names[1:], (len(view.text), 0)], strict=False):
        for last, quantity, unit, price, amount in _readings(view.text, end, min(following, end + _REACH)):
            if multiplies(quantity, price, amount) and amount and amount >= 100:
                first, last = view.to_original(start, last)
                money = parse_amount(f"{amount:f}")
                name = view.quote(start, end)
                yield FoundItem(
                    name=name, unit=unit, quantity=quantity, unit_price=price, amount=money, start=first, end=last
                )
                break


def _readings(
    text: str, start: int, end: int
) -> Iterator[tuple[int, Decimal | None, str | None, Decimal | None, Decimal | None]]:
    """The amount may run into the next row's serial number."""
    for row in _PARTED.finditer(text, start, end):
        for spare in range(3):
            amount = parse_number(row[5][: len(row[5]) - spare])
            yield row.end(1) - spare, parse_number(row[2]), row[3], parse_number(row[4]), amount
    for run in _JAMMED.finditer(text, start, end):
        for spare in range(3):
            digits = run[0][: len(run[0]) - spare]
            for first, second in combinations(range(1, len(digits)), 2):
                if digits[second] != "0" and not re.match("0[0-9]", digits[first:]):
                    quantity, price, amount = map(parse_number, (digits[:first], digits[first:second], digits[second:]))
                    yield run.end() - spare, quantity, None, price, amount
