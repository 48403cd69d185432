"""The companies in the contracts. Spellings are one company if they share a credit code, or if a person says so."""

from collections.abc import Iterable
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from qiyao.contracts.contract import Contract, Party
from qiyao.document import bare
from qiyao.errors import InvalidValueError, NotFoundError
from qiyao.ledger.overview import Sum, find_contracts
from qiyao.ledger.storage import parties, summaries
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.parties import Signer
from qiyao.ledger.storage.search import Filter, Page
from qiyao.ledger.storage.settings import Settings
from qiyao.values import is_credit_code

_MOST_OFFERED, _LEAST_LIKENESS = 3, 70


@dataclass(frozen=True)
class Spelling:
    name: str
    merged_by: str | None
    """`code` until a person confirms it, and then `person`. None for the main spelling."""


@dataclass(frozen=True)
class Counterparty:
    name: str
    spellings: list[Spelling]
    aliases: list[str]
    """Its names in the news."""
    credit_codes: list[str]
    documents: int
    sums: list[Sum]


@dataclass(frozen=True)
class Counterparties:
    count: int
    counterparties: list[Counterparty]
    """One page of them, those with the most documents first."""


@dataclass(frozen=True)
class UnknownName:
    """One of our names that no contract has."""

    name: str
    likely: list[str]


def record_signers(connection: Connection, id: int, contract: Contract, our_keys: set[str]) -> None:
    signers = [
        Signer(key, party.name.value, _sure_code(party))
        for party in contract.parties
        if party.name and party.name.value and (key := bare(party.name.value))
        if party.side in "AB" or party.role != "other"  # a witness is no counterparty
    ]
    if changed := parties.replace_signers(connection, id, signers):
        regroup(connection, changed, our_keys)
    summaries.assign_sides(connection, our_keys, id)


def _sure_code(party: Party) -> str | None:
    code = party.tax_id
    return (
        code.value.upper() if code and code.value and not code.doubtful and is_credit_code(code.value.upper()) else None
    )


def regroup(connection: Connection, keys: Iterable[str], our_keys: set[str]) -> None:
    """Work out again which company each of these spellings, and of those that went with them, belongs to."""
    merges, waiting, has_moved = parties.merges(connection), set(keys), False
    for key in list(waiting):
        waiting.update(parties.spellings_of(connection, parties.party_of(connection, key) or key))
    while waiting:
        group = _same_company(connection, waiting.pop(), merges, our_keys)
        names = {key: parties.written_name(connection, key) for key in group}
        chosen = {merges[key] for key in group if merges.get(key, key) != key}
        main = max(group, key=lambda key: (bool(names[key]), merges.get(key, key) == key, key in chosen, len(key), key))
        for key, name in names.items():
            has_moved |= parties.party_of(connection, key) not in (None, main)
            parties.set_spelling(connection, key, name, main)
        waiting -= group
    if has_moved:
        summaries.assign_sides(connection, our_keys)


def _same_company(connection: Connection, first: str, merges: dict[str, str], our_keys: set[str]) -> set[str]:
    """A code never joins a name to ours, nor one that has two codes: it may have been read for the wrong party."""

    def only_code(key: str) -> str | None:
        codes = parties.codes_of(connection, key)
        return codes[0] if len(codes) == 1 and merges.get(key) != key and key not in our_keys else None

    group, waiting = {first}, [first]
    while waiting:
        key = waiting.pop()
        others = {merges.get(key, key), *(other for other, joins in merges.items() if joins == key)}
        if code := only_code(key):
            others.update(other for other in parties.keys_with_code(connection, code) if only_code(other))
        waiting += others - group
        group |= others
    return group


def party_named(connection: Connection, name: str, settings: Settings) -> str:
    """The key of the company with this spelling or alias, or of the only one whose name holds these characters."""
    key = bare(name)
    key = next((bare(full) for alias, full in settings.aliases.items() if bare(alias) == key), key)
    if party := parties.party_of(connection, key):
        return party
    count, found = parties.page(connection, key, settings.our_keys, 0, _MOST_OFFERED)
    if count == 1 and key:
        return found[0]
    offered = [parties.spellings_of(connection, party)[party] for party in found] or likely_names(connection, name)
    hint = f"。你要找的也许是：{'、'.join(offered)}" if offered else ""
    raise NotFoundError(
        f"有 {count} 家对方的名称含有“{name}”{hint}" if count else f"台账里没有名为“{name}”的对方{hint}"
    )


def likely_names(connection: Connection, name: str) -> list[str]:
    names = list(parties.every_spelling(connection).values())
    alike = process.extract(name, names, scorer=fuzz.WRatio, limit=_MOST_OFFERED, score_cutoff=_LEAST_LIKENESS)
    return [found for found, _, _ in alike]


def unknown_own_names(connection: Connection, settings: Settings) -> list[UnknownName]:
    """The likely ones look alike, or stand in the most contracts, as a ledger's owner does."""
    unknown = [name for name in settings.our_names if not parties.party_of(connection, bare(name))]
    commonest = parties.commonest_names(connection, 1) if unknown else []
    return [UnknownName(name, list(dict.fromkeys(likely_names(connection, name) + commonest))) for name in unknown]


def merge(connection: Connection, name: str, into: str, our_keys: set[str]) -> None:
    """It also confirms a merge by credit code."""
    key, target = _spelling_key(connection, name), _spelling_key(connection, into)
    if key == target:
        raise InvalidValueError("这是同一个名称，不用合并")
    if key in our_keys or target in our_keys:
        raise InvalidValueError("我方的另一种写法请加到我方名称里（--we-are 或“设置”），不用合并")
    if parties.merges(connection).get(target) == key:
        parties.set_merge(connection, target, None)
    parties.set_merge(connection, key, target)
    regroup(connection, [key, target], our_keys)


def separate(connection: Connection, name: str, our_keys: set[str]) -> None:
    """For good, whatever its credit code."""
    key = _spelling_key(connection, name)
    for other, joins in parties.merges(connection).items():
        if joins == key:
            parties.set_merge(connection, other, None)
    parties.set_merge(connection, key, key)
    regroup(connection, [key], our_keys)


def _spelling_key(connection: Connection, name: str) -> str:
    if not parties.party_of(connection, key := bare(name)):
        likely = "、".join(likely_names(connection, name))
        raise NotFoundError(f"没有哪份合同把对方写作“{name}”" + (f"。相近的有：{likely}" if likely else ""))
    return key


def list_counterparties(
    connection: Connection, words: str, settings: Settings, offset: int, limit: int
) -> Counterparties:
    count, keys = parties.page(connection, bare(words), settings.our_keys, offset, limit)
    return Counterparties(count, [counterparty(connection, key, settings) for key in keys])


def counterparty(connection: Connection, party: str, settings: Settings) -> Counterparty:
    names, merges = parties.spellings_of(connection, party), parties.merges(connection)
    found = find_contracts(connection, Filter(counterparty=party), Page(limit=0), settings.our_keys)
    by_person = {key for pair in merges.items() for key in pair if pair[0] != pair[1]}
    return Counterparty(
        names[party],
        [
            Spelling(name, None if key == party else "person" if key in by_person else "code")
            for key, name in names.items()
        ],
        [alias for alias, full in settings.aliases.items() if bare(full) in names],
        sorted({code for key in names for code in parties.codes_of(connection, key)}),
        found.count,
        found.sums,
    )
