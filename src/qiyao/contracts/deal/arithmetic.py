"""Quantity × price = amount settles a row's figures where the network missed one, or where OCR ran them together."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import combinations, permutations, product

from qiyao.contracts.deal.found import LIKELY, Draft, Found, part_name
from qiyao.contracts.deal.parsing import number_of
from qiyao.runtime import Prediction
from qiyao.values import NUMBER

FIGURES = "quantity", "unit_price", "amount"
MYRIAD = 10_000
Triple = tuple[Prediction, ...]

_NUMBER = re.compile(rf"(?<![0-9A-Z.])(?:{NUMBER})(?![0-9%])")
_JAMMED = re.compile(r"[1-9][0-9,.]{6,28}")
_ROW_END = re.compile("[\n。;]|$")
_TAX_RATES = {Decimal(percent) / 100 for percent in (1, 3, 5, 6, 9, 10, 11, 13, 16, 17)}
_HEADING_REACH = 600
_REACH, _MOST_NUMBERS = 60, 8  # characters after a row's last part; numbers in a row


def multiplies(quantity: Decimal | None, price: Decimal | None, amount: Decimal | None) -> bool:
    """To the yuan, as amounts are often rounded so."""
    return bool(quantity and price and amount and abs(quantity * price - amount) <= min(amount / 200, Decimal("0.5")))


def with_figures_settled(draft: Draft, limit: int, found: Found) -> Draft:
    """The row with the likeliest figures before `limit` that multiply out, if its own do not and others do."""

    scales = (1, MYRIAD) if "万元" in found.view.text[max(draft.start - _HEADING_REACH, 0) : draft.start] else (1,)

    def works(triple: tuple[Prediction | None, ...]) -> bool:
        quantity, price, amount = (number_of(found.text(figure)) for figure in triple)
        return any(multiplies(quantity, price, amount and amount * scale) for scale in scales)

    if works(tuple(draft.parts.get(name) for name in FIGURES)):
        return draft
    row_end = _ROW_END.search(found.view.text, draft.end, max(min(limit, draft.end + _REACH), draft.end))
    start, end = draft.start, row_end.start() if row_end else draft.end
    triples = [*_parted(start, end, found), *_jammed(start, end, found)]
    if not (best := max(filter(works, triples), key=lambda triple: sum(f.score for f in triple), default=None)):
        return draft
    name = draft.parts.get("name")
    parts, last = draft.parts | dict(zip(FIGURES, best, strict=True)), max(figure.end for figure in best)
    return replace(draft, end=max(draft.end, last), parts=parts, certainty=LIKELY * (name.edges if name else 1))


def with_tax_included(draft: Draft, found: Found) -> Draft:
    """Where a row gives its price and amount both net and gross, the gross ones count."""
    quantity, price, amount = (number_of(found.text(draft.parts.get(name))) for name in FIGURES)
    if not (price and multiplies(quantity, price, amount)):
        return draft
    row_end = _ROW_END.search(found.view.text, draft.end, draft.end + _REACH)
    places = _NUMBER.finditer(found.view.text, draft.start, row_end.start() if row_end else draft.end)
    numbers = {number_of(number[0]): number.span() for number in list(places)[-_MOST_NUMBERS:]}
    for gross_price, gross_amount in permutations(filter(None, numbers), 2):
        if round(gross_price / price - 1, 3) in _TAX_RATES and multiplies(quantity, gross_price, gross_amount):
            gross = {"unit_price": numbers[gross_price], "amount": numbers[gross_amount]}
            parts = draft.parts | {name: _unmarked(name, *place) for name, place in gross.items()}
            return replace(draft, end=max(draft.end, gross["amount"][1]), parts=parts)
    return draft


def _parted(start: int, end: int, found: Found) -> Iterator[Triple]:
    """Three figures of which the network suspected two at least."""
    numbers = [number.span() for number in _NUMBER.finditer(found.view.text, start, end)][-_MOST_NUMBERS:]
    suspected = found.of_record("item", start, end)[: 3 * _MOST_NUMBERS]
    candidates = (
        [span for span in suspected if part_name(span) == name] + [_unmarked(name, *place) for place in numbers]
        for name in FIGURES
    )
    for triple in product(*candidates):
        if sum(figure.score > 0 for figure in triple) > 1 and len({figure.start for figure in triple}) == len(FIGURES):
            yield triple


def _jammed(start: int, end: int, found: Found) -> Iterator[Triple]:
    """Each way to cut a run of digits in three. Its end may hold the next row's number."""
    text = found.view.text
    for run in _JAMMED.finditer(text, start, end) if "\t" not in text[start:end] else ():
        for last in range(run.end(), run.end() - 3, -1):
            for cuts in combinations(range(run.start() + 1, last - 2), 2):
                if all(text[cut].isdigit() and not re.match("0[0-9]", text[cut : cut + 2]) for cut in cuts):
                    yield tuple(map(_unmarked, FIGURES, (run.start(), *cuts), (*cuts, last)))


def _unmarked(name: str, start: int, end: int) -> Prediction:
    return Prediction(f"item.{name}", start, end, 0.0, {})
