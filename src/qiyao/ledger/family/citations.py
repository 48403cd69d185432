"""Which agreement a supplement, an order or a paper belongs to."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from qiyao.contracts.field import UNSURE
from qiyao.ledger.family.facts import Facts, compare_parties, is_telling, party_keys

_BY_NUMBER = 0.95


class Evidence(NamedTuple):
    """The earlier a kind of evidence stands here, the more it weighs."""

    cited_number: bool
    quoted_number: bool
    parties: bool
    is_order: bool
    """A delivery note that names an order and its framework belongs to the order."""
    date: bool
    total: bool
    title: bool

    @property
    def score(self) -> float:
        return _BY_NUMBER if self.cited_number and self.parties else UNSURE


def citation_keys(facts: Facts) -> tuple[list[str], list[str]]:
    """Those that a document offers, and those by which it looks for its agreement."""
    offered, sought = [f"id|{facts.id}"], [f"id|{facts.chosen_parent}"] if facts.chosen_parent else []
    numbers = facts.cited_numbers + facts.numbers + facts.quoted_numbers
    if facts.role == "agreement":
        offered += _number_keys(facts, facts.numbers) + party_keys(facts, agreement="any", signed=facts.signed)
        offered += party_keys(facts, named=facts.title, price=facts.total)
        offered += [f"quoting|{number}" for number in facts.cited_numbers + facts.quoted_numbers]
        if facts.type != "order":
            offered += _master_keys(facts, facts.numbers, facts.title)
        if facts.type != "framework":
            sought += _master_keys(facts, numbers, facts.cited_title)
        return offered, sought
    sought += _number_keys(facts, numbers) + _master_keys(facts, numbers, None)
    sought += party_keys(facts, signed=facts.cited_date, named=facts.cited_title)
    sought += party_keys(facts, agreement="any")
    if facts.role == "change":
        return offered, sought
    return offered, sought + party_keys(facts, price=facts.total) + [f"quoting|{number}" for number in numbers]


def best_cited(facts: Facts, candidates: Iterable[tuple[Facts, int]]) -> tuple[int, Evidence] | None:
    """Each candidate comes with the version of it that counts. Where two fit alike, neither is taken."""
    found = list(candidates)
    shared_by_orders = {number for other, _ in found if other.type == "framework" for number in other.numbers}
    best: dict[int, Evidence] = {}
    for other, counted in found:
        numbers = set(other.numbers) - (shared_by_orders if other.type != "framework" else set())
        if evidence := _evidence(facts, other, numbers):
            best[counted] = max(evidence, best.get(counted, evidence))
    ranked = sorted(best.items(), key=lambda pair: pair[1], reverse=True)
    return ranked[0] if ranked and (len(ranked) == 1 or ranked[0][1] > ranked[1][1]) else None


def _number_keys(facts: Facts, numbers: list[str]) -> list[str]:
    """With the parties too, because a hundred suppliers may each have a contract 001."""
    return [key for number in numbers for key in (f"number|{number}", *party_keys(facts, numbered=number))]


def _master_keys(facts: Facts, numbers: list[str], title: str | None) -> list[str]:
    """Orders offer none of these, so that a framework is found at once among thousands that bear its number."""
    return [f"master|{key}" for key in _number_keys(facts, numbers) + party_keys(facts, named=title)]


def _evidence(facts: Facts, other: Facts, its_numbers: set[str]) -> Evidence | None:
    if facts.role == "agreement" and not _may_be_master(facts, other):
        return None
    shared, missing = compare_parties(facts, other)
    cited, quoted = its_numbers & {*facts.cited_numbers, *facts.numbers}, its_numbers & set(facts.quoted_numbers)
    if facts.role == "paper":  # an award notice and its contract both give the tender's number
        own = {*facts.numbers, *facts.cited_numbers, *facts.quoted_numbers}
        if not cited and facts.type in ("award_notice", "quotation"):
            quoted |= own & {*other.cited_numbers, *other.quoted_numbers}
    same_title = bool(facts.cited_title and other.title and _titles_fit(facts.cited_title, other.title))
    same_date = bool(facts.cited_date) and facts.cited_date == other.signed
    same_total = bool(facts.total) and facts.total == other.total
    by_number = bool(cited or quoted)
    evidence = Evidence(
        bool(cited), by_number, not missing, by_number and other.type == "order", same_date, same_total, same_title
    )
    if by_number:
        # A paper's parties are easily misread, and a telling number outweighs that.
        is_telling_alone = any(map(is_telling, cited | quoted)) and (not missing or facts.role == "paper")
        return evidence if is_telling_alone or (shared and not missing) else None
    if missing or not shared or _cites_another(facts, other, same_title):
        return None
    if facts.role == "change":
        is_earlier = not (facts.signed and other.signed) or other.signed <= facts.signed
        return evidence if is_earlier and (shared > 1 or same_date or same_title) else None
    if facts.role == "agreement":
        return evidence if shared > 1 and same_title else None
    is_named = same_date or (same_title and shared > 1)
    return (
        evidence
        if is_named or (same_total and facts.type != "other") or (shared > 1 and _may_be_for(facts, other))
        else None
    )


def _may_be_for(paper: Facts, contract: Facts) -> bool:
    """By its parties alone: an invoice or a note comes after its contract, and an award or an approval before."""
    if paper.type in ("other", "quotation") or not (paper.signed and contract.signed):
        return False
    if paper.type in ("invoice", "acceptance_note"):
        return paper.signed >= contract.signed and not (
            paper.total and contract.total and Decimal(paper.total) > Decimal(contract.total)
        )
    return paper.signed <= contract.signed and not (paper.total and contract.total)


def _may_be_master(facts: Facts, other: Facts) -> bool:
    return facts.type != "framework" and (
        other.type == "framework" or (facts.type, other.type) == ("order", "contract")
    )


def _titles_fit(cited: str, title: str) -> bool:
    """仓库租赁合同 may be cited as 租赁协议."""
    first, second = (name.removesuffix("书").removesuffix("合同").removesuffix("协议") for name in (cited, title))
    return first in second or second in first


def _cites_another(facts: Facts, other: Facts, same_title: bool) -> bool:
    """Where what is cited is not in the ledger, another contract between the same parties must not take its place."""
    if facts.cited_numbers and other.numbers:
        return True
    if facts.cited_date and other.signed and not other.signed.startswith(facts.cited_date):
        return True
    return bool(facts.cited_title and other.title and not same_title)
