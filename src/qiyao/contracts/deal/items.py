"""Group the parts of items into rows, and read their figures."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from qiyao.contracts.deal.arithmetic import FIGURES, MYRIAD, multiplies, with_figures_settled, with_tax_included
from qiyao.contracts.deal.found import LEAST_CERTAINTY, LIKELY, Draft, Found, part_name
from qiyao.contracts.deal.parsing import number_of, share_of, sum_of
from qiyao.contracts.records import Item
from qiyao.runtime import Prediction
from qiyao.schema.types import AMOUNT

_LONGEST_CELL = 30
_UNIT, _UNIT_REACH = re.compile(r"(?:[(/]|单位:? ?(?:人民币)?)(万?)元"), 250  # in headings that have lost their tabs
_NAME_REACH = 200  # characters, from a name to a row that has none of its own


def find_items(found: Found) -> list[Item]:
    drafts = list(_drafts(found))
    limits = [*(draft.parts.get("name", draft).start for draft in drafts[1:]), len(found.view.text)]
    drafts = [with_figures_settled(draft, limit, found) for draft, limit in zip(drafts, limits, strict=False)]
    drafts = [with_tax_included(draft, found) for draft in drafts if not _is_discount(draft, found)]
    rows = [(draft, _values(draft, found)) for draft in _named(drafts, found) if draft.certainty > LEAST_CERTAINTY]
    rows = [(draft, values) for draft, values in rows if any(values[name] is not None for name in FIGURES)]
    total = found.contract.total
    adds_up = total is not None and sum(values["amount"] or 0 for _, values in rows) == total.value
    return [
        found.record(Item, id, draft, values, multiplies(*(values[name] for name in FIGURES)) or adds_up)
        for id, (draft, values) in enumerate(rows, 1)
    ]


def _drafts(found: Found) -> Iterator[Draft]:
    wordings = found.likely("item.text")
    rows: list[list[Prediction]] = []
    for part in found.parts("item"):
        if rows and _goes_on(rows[-1], part, wordings, found):
            rows[-1].append(part)
        else:
            rows.append([part])
    for row in rows:
        draft = found.draft("item", row[0].start, row[-1].end, row, ignored="model unit tax_rate")
        if name := _name_cell(draft, found):
            draft = replace(draft, start=min(draft.start, name.start), parts=draft.parts | {"name": name})
        yield draft


def _is_discount(draft: Draft, found: Found) -> bool:
    """Its amount is negative: `-2000` in a cell of its own."""
    amount = draft.parts.get("amount") or draft.parts.get("unit_price")
    return amount is not None and bool(
        re.search(r"\t¥?-", found.view.text[max(amount.start - 3, 0) : amount.start + 1])
    )


def _name_cell(draft: Draft, found: Found) -> Prediction | None:
    """In a table, a name fills its cell unless another part shares it."""
    if not (name := draft.parts.get("name")):
        return None
    text, floor = found.view.text, max(name.start - _LONGEST_CELL, 0)
    before = re.search(r"(?:^|[\t\n])([^\t\n]*)\Z", text[floor : name.start])
    after = re.match(r"[^\t\n]*(?=\t)", text[name.end : name.end + _LONGEST_CELL])
    if not before or not after:
        return None
    start, end = found.view.trimmed(name.start - len(before[1]), name.end + len(after[0]))
    is_shared = any(start <= part.start < end for part in draft.parts.values() if part is not name)
    return None if is_shared or re.match("[0-9]+[.、 ]|.*:", text[start:end]) else replace(name, start=start, end=end)


def _goes_on(row: list[Prediction], part: Prediction, wordings: list[Prediction], found: Found) -> bool:
    """A row ends with its line or sentence, unless the network read on, and where a name or a figure comes again."""
    names = {part_name(earlier) for earlier in row}
    index = bisect_right(wordings, part.start, key=lambda wording: wording.start) - 1
    wording = wordings[index] if index >= 0 and part.start < wordings[index].end else None
    is_within = wording is not None and wording.start < row[-1].end
    if part.start - row[-1].end > _NAME_REACH:
        return False
    if part_name(part) in names:
        return is_within and (part_name(part) != "name" or not names & {*FIGURES})
    if wording and not is_within and "name" in names and names & {*FIGURES} and part_name(part) not in FIGURES:
        return False
    return is_within or not re.search("[\n。]", found.view.text[row[-1].end : part.start])


def _named(drafts: list[Draft], found: Found) -> Iterator[Draft]:
    """A row without a name has the last one before it, as under a merged cell, or else the contract's subject."""
    subjects = [
        Prediction("item.name", *found.view.from_original(span.start, span.end), span.score, {})
        for span in found.contract.mentions("subject")
    ]
    last: Draft | None = None
    for draft in drafts:
        if "name" not in draft.parts:
            doubted = [
                span for span in found.of_record("item", draft.start - 30, draft.end) if part_name(span) == "name"
            ]
            own = [span for span in doubted if not last or span.start >= last.end]
            above = [last.parts["name"]] if last and draft.start - last.end < _NAME_REACH else []
            before = subjects[: bisect_right(subjects, draft.end, key=lambda span: span.start)][-1:]
            if not (names := own or above or before) or (draft.parts.keys() == {"amount"} and not own):
                continue
            draft = replace(draft, parts=draft.parts | {"name": names[-1]}, certainty=draft.certainty * LIKELY)
        yield (last := draft)


def _values(draft: Draft, found: Found) -> dict[str, Any]:
    parts = draft.parts
    quoted = {
        name: found.view.quote(parts[name].start, parts[name].end) for name in parts.keys() & {"name", "model", "unit"}
    }
    quantity, price = (number_of(found.text(parts.get(name))) for name in ("quantity", "unit_price"))
    amount = sum_of(found.text(parts.get("amount")))
    in_myriads = _is_in_myriads(parts.get("unit_price"), found), _is_in_myriads(parts.get("amount"), found)
    if any(in_myriads):  # a heading's 万元 may hold for one of the two columns only
        scales = [tuple(MYRIAD if scaled else 1 for scaled in in_myriads), (1, MYRIAD), (MYRIAD, 1)]
        scaled = [(price and price * first, amount and amount * second) for first, second in scales]
        price, amount = next((pair for pair in scaled if multiplies(quantity, *pair)), scaled[0])
    figures = {"quantity": quantity, "unit_price": price, "amount": amount}
    return quoted | figures | {"tax_rate": share_of(found.text(parts.get("tax_rate")))}


def _is_in_myriads(figure: Prediction | None, found: Found) -> bool:
    """It stands bare, under or beside `万元`."""
    if not figure or not re.fullmatch("[0-9.,]+", found.text(figure)):
        return False
    units = _UNIT.findall(found.view.text, max(figure.start - _UNIT_REACH, 0), figure.start)
    return units[-1:] == ["万"] or AMOUNT.parse(found.words(figure)) != sum_of(found.text(figure))
