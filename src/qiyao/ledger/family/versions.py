"""Whether two documents are versions of one, and which of them counts."""

from collections import Counter
from collections.abc import Callable
from datetime import date
from itertools import pairwise
from typing import Any

from qiyao.ledger.family.facts import Facts, compare_parties, is_telling, party_keys

_NEARLY_THE_SAME, _ALIKE = 0.8, 0.6
_DAYS_TO_SIGN = 60
_STAGES = {"draft": 0, "copy": 1, "plain": 2, "signed": 3}


def version_keys(facts: Facts) -> tuple[list[str], list[str]]:
    """Those that a document offers, and those by which it looks for its versions.

    Two dated documents must share their number or their date, so repeat orders never meet.
    """
    if facts.role == "paper":
        return [], []
    by_date = "" if facts.has_own_number else facts.signed
    shared = [f"text|{facts.digest}"] if facts.length else []
    shared += party_keys(facts, dated=facts.signed and f"{facts.signed}|{facts.total}")
    shared += [key for number in facts.numbers for key in party_keys(facts, number=f"{number}|{by_date}")]
    shared += [f"telling|{number}|{by_date}" for number in facts.numbers if is_telling(number)]
    loose = party_keys(facts, title=facts.title, total=facts.total)
    loose += [key for number in facts.numbers for key in party_keys(facts, number=number)]
    of_any, of_unsure = ([f"{whose}|{key}" for key in loose] for whose in ("any", "unsure"))
    if facts.is_row or facts.stage == "draft" or not facts.signed:
        return shared + of_any + of_unsure, shared + of_any
    return shared + of_any, shared + of_unsure


def likeness(one: Facts, other: Facts, wording: Callable[[int], str]) -> float:
    """Above 0 only on strong evidence that the two are one document. `wording` gives a document's bare text."""
    if one.role != other.role or one.is_unlinked or other.is_unlinked or (one.is_row and other.is_row):
        return 0
    if one.is_row or other.is_row:
        return row_likeness(*((one, other) if one.is_row else (other, one)))
    if one.digest == other.digest:
        return 1
    if (
        compare_parties(one, other)[1]
        or _numbers_differ(one, other)
        or {one.type, other.type} == {"order", "framework"}
    ):
        return 0
    has_telling_number = any(is_telling(number) for number in set(one.numbers) & set(other.numbers))
    is_identified = has_telling_number and one.has_own_number and other.has_own_number
    if not _may_be_one(one, other, is_identified):
        return 0
    texts = wording(one.id), wording(other.id)
    first, second = (set(pairwise(text)) for text in texts)
    common = len(first & second)
    similarity = 2 * common / max(len(first) + len(second), 1)
    if is_identified:
        return similarity if common >= _ALIKE * min(len(first), len(second)) else 0
    if similarity < (_ALIKE if one.is_scan or other.is_scan else _NEARLY_THE_SAME):
        return 0
    return similarity if _is_draft_of_other(one, other) or _says_the_same(one, other, *texts) else 0


def row_likeness(row: Facts, document: Facts) -> float:
    """Whether a row of a table stands for a document: by number and party or, lacking a number, by amount and date."""
    shared, missing = compare_parties(row, document)
    same_total = bool(row.total) and row.total == document.total
    same_date = bool(row.signed) and row.signed == document.signed
    other_total, other_date = _differ(row.total, document.total), _differ(row.signed, document.signed)
    if numbers := set(row.numbers) & set(document.numbers):
        is_telling_alone = any(map(is_telling, numbers)) and document.type == "contract"
        fits = is_telling_alone or (not missing and (shared > 0 or any(map(is_telling, numbers))))
        if document.type == "framework":  # the row may be one of its orders
            fits = fits and not other_date and (same_date or not other_total)
        elif not is_telling_alone:
            fits = fits and not (other_total and other_date)
    else:
        same_title = bool(row.title) and row.title == document.title
        agrees = (same_total and not other_date) or (same_date and same_title and not other_total)
        fits = shared > 0 and not missing and not (row.numbers and document.numbers) and agrees
    return (2 * bool(numbers) + same_total + same_date + 1) / 5 if fits else 0


def rank(facts: Facts) -> tuple[Any, ...]:
    """The highest version counts. Nothing in it depends on when a file was added, unless two files say the same."""
    return (
        facts.chosen_standing != "superseded",
        not facts.is_row,
        facts.stage != "draft",
        bool(facts.signed),
        facts.stage != "copy",
        facts.is_scan,
        _STAGES[facts.stage],
        facts.signed or "",
        facts.version,
        facts.length,  # signatures and dates are filled in last
        facts.digest,
        -facts.id,
    )


def _differ(one: str | None, other: str | None) -> bool:
    """Of two amounts or dates. What is missing fits anything, and a month fits any of its days."""
    return bool(one and other and not f"{one}-".startswith(f"{other}-") and not f"{other}-".startswith(f"{one}-"))


def _numbers_differ(one: Facts, other: Facts) -> bool:
    """Orders of one framework share its number, and each has another beside it."""
    ours, theirs = set(one.numbers), set(other.numbers)
    if ours - theirs and theirs - ours:
        return True
    ours, theirs = (ours | set(one.quoted_numbers)), (theirs | set(other.quoted_numbers))
    are_final = all(facts.signed and facts.stage != "draft" and not facts.is_scan for facts in (one, other))
    return are_final and bool(ours - theirs and theirs - ours)


def _may_be_one(one: Facts, other: Facts, is_identified: bool) -> bool:
    """A draft may bear an earlier date than the signed copy, but not that of another year's contract."""
    is_draft = "draft" in (one.stage, other.stage)
    if all(map(_differ, one.term, other.term)) and not (is_identified and is_draft):
        return False
    if not _differ(one.signed, other.signed):
        return True
    first, second = (date.fromisoformat(f"{facts.signed}-01"[:10]) for facts in (one, other))
    is_near = abs((first - second).days) <= _DAYS_TO_SIGN
    return is_near and (is_draft or (is_identified and (one.total == other.total or one.version != other.version)))


def _is_draft_of_other(one: Facts, other: Facts) -> bool:
    """An order without a date is seldom a draft, and more often the next order."""
    if (one.stage == "draft") != (other.stage == "draft"):
        return True
    is_undated = bool(one.signed) != bool(other.signed)
    if one.type == "order" or one.role == "change":
        return is_undated and one.total == other.total and one.quantities == other.quantities
    return is_undated or one.version != other.version


def _says_the_same(one: Facts, other: Facts, *texts: str) -> bool:
    """A copy may add a note or page numbers and move cells, but 一车间 for 二车间 makes another order."""
    if one.is_scan or other.is_scan:
        return not _differ(one.total, other.total) and not any(map(_differ, one.quantities, other.quantities))
    first, second = map(Counter, texts)
    return not _differ(one.total, other.total) and (first <= second or second <= first)
