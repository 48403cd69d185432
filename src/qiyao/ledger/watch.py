"""Events in the news whose subject is one of the ledger's counterparties, as alerts that a person works through."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from typing import NamedTuple

from qiyao.document import bare
from qiyao.errors import InvalidValueError
from qiyao.exports.cells import Cell
from qiyao.exports.events import SEVERITIES, STANCES
from qiyao.ledger.names import NameFinder, Names
from qiyao.ledger.overview import DIRECTIONS, Overview, SearchResult, Sum, find_contracts
from qiyao.ledger.storage import alerts, parties, settings
from qiyao.ledger.storage.alerts import Alert, Story
from qiyao.ledger.storage.connection import Connection, writing
from qiyao.ledger.storage.search import Filter, Page
from qiyao.ledger.storage.settings import Settings
from qiyao.ledger.stories import is_same_story
from qiyao.news.event import Event
from qiyao.news.files import Report
from qiyao.news.types import COVERED_BY, Severity

WIDTHS = {"提示号": 8, "程度": 6, "日期": 12, "对方": 32, "事件": 18, "性质": 8, "新闻": 70, "链接": 30}
WIDTHS |= {"有效合同": 30, "涉及金额": 30}
_CONTRACTS_SHOWN = 5


@dataclass(frozen=True)
class Hit(Story):
    alert: int
    """Its number in the ledger."""
    severity: Severity | None
    is_guess: bool
    """The party was matched by a short name, which may be another company's."""
    dismissed_by: str | None
    party: str
    contract_count: int
    """Of the party's active ones."""
    contracts: list[Overview]
    """The last few of those."""
    sums: list[Sum]


@dataclass(frozen=True)
class Hits:
    count: int
    hits: list[Hit]
    """One page of them, the latest news first."""


class _Match(NamedTuple):
    """An event whose subject is a counterparty."""

    event: Event
    party: str
    key: str
    """The party's spelling that the subject fits."""
    is_guess: bool


def watch(connection: Connection, reports: Iterable[Report], current: Settings, mentions: bool) -> list[Hit]:
    """Each story is kept in the ledger and returned once, unless a person has dismissed it.

    With `mentions`, so is each text that names a counterparty and raises no event for it.
    """
    keys = set(parties.every_spelling(connection))
    names = Names(keys | current.our_keys, current.aliases)
    finder = NameFinder(keys - current.our_keys, current.aliases) if mentions else None
    rejected, found = alerts.rejected(connection), {}

    def matches(events: Iterable[Event]) -> Iterator[_Match]:
        for event in events:
            key, is_guess = names.match(event.subject), not names.is_certain(event.subject)
            # An alias overrules a rejection, which is how a wrong one is undone.
            if not key or key in current.our_keys or (is_guess and (bare(event.subject), key) in rejected):
                continue
            if party := parties.party_of(connection, key):
                yield _Match(event, party, key, is_guess)

    for report in reports:
        for match in _worth_an_alert(list(matches([*report.events, *_mentions(report, finder)]))):
            with writing(connection):
                alert = _kept(connection, report, match)
            found[alert.id] = alert
    return as_hits(connection, [alert for alert in found.values() if alert.dismissed_by is None], current.our_keys)


def _worth_an_alert(matches: list[_Match]) -> Iterator[_Match]:
    """Of one text's matches, one for each party and type: by its full name, if the text has that."""
    types = {(match.party, match.event.type, match.event.stance) for match in matches}
    told: set[tuple[str, str]] = set()
    for match in sorted(matches, key=lambda match: (not match.event.type, match.is_guess)):
        party, event = match.party, match.event
        is_covered = (party, COVERED_BY.get(event.type), event.stance) in types
        if not is_covered and (party, event.shown_type) not in told:
            told |= {(party, event.shown_type), (party, "")}
            yield match


def _mentions(report: Report, finder: NameFinder | None) -> Iterator[Event]:
    for start, end in finder.find(report.news.text) if finder else ():
        yield Event("", report.news.text[start:end], start, end, 1.0)


def _kept(connection: Connection, report: Report, match: _Match) -> Alert:
    """The alert that already tells this story, or a new one."""
    event, party, key, is_guess = match
    news, today = report.news, date.today().isoformat()
    told = event.shown_type, event.subject, event.stance, event.score, report.sentence(event)
    story = Story(*told, report.source, news.id, today, news.date.isoformat() if news.date else None, news.link)
    for alert in alerts.of_type(connection, party, story):
        # Rejecting a guess deletes its alert, which must not take a certain report with it.
        if is_same_story(alert.story, story):
            return alerts.make_certain(connection, alert, key, story) if alert.is_guess and not is_guess else alert
    severity = event.severity if event.type else None
    return alerts.get(connection, alerts.insert(connection, key, bare(event.subject), severity, is_guess, story))


def as_hits(connection: Connection, found: list[Alert], our_keys: set[str]) -> list[Hit]:
    @cache
    def at_stake(key: str) -> tuple[str, SearchResult]:
        party = parties.party_of(connection, key) or key
        active = find_contracts(
            connection, Filter(counterparty=key, standing="active"), Page(limit=_CONTRACTS_SHOWN), our_keys
        )
        return parties.spellings_of(connection, party).get(party, key), active

    def hit(alert: Alert) -> Hit:
        name, active = at_stake(alert.party_key)
        return Hit(
            **vars(alert.story),
            alert=alert.id,
            severity=alert.severity,
            is_guess=alert.is_guess,
            dismissed_by=alert.dismissed_by,
            party=name,
            contract_count=active.count,
            contracts=active.contracts[::-1],
            sums=active.sums,
        )

    return list(map(hit, found))


def decide_alert(connection: Connection, id: int, action: str, who: str) -> None:
    """`dismiss` or `reset` the alert; or `confirm` or `reject` its guess of the party, for all news from now on."""
    alert = alerts.get(connection, id)
    if action in ("dismiss", "reset"):
        alerts.set_dismissed(connection, id, who if action == "dismiss" else None)
    elif action not in ("confirm", "reject") or not alert.is_guess:
        raise InvalidValueError(f"第 {id} 号风险提示不是按简称猜的，只能忽略或恢复")
    elif action == "reject":
        alerts.reject(connection, alert)
    else:
        current, name = settings.load(connection), parties.written_name(connection, alert.party_key)
        aliases = current.aliases | {alert.story.subject: name or alert.party_key}
        settings.save(connection, replace(current, aliases=aliases))
        alerts.set_sure(connection, alert)


def hit_row(hit: Hit) -> list[Cell]:
    contracts = "、".join(f"{contract.id} {contract.title or ''}".strip() for contract in hit.contracts)
    more = f" 等 {hit.contract_count} 份" if hit.contract_count > len(hit.contracts) else ""
    sums = "；".join(f"{DIRECTIONS.get(s.direction, '')} {s.currency} {s.total:,}".strip() for s in hit.sums)
    party = Cell(f"{hit.party}（按“{hit.subject}”猜的）" if hit.is_guess else hit.party, hit.is_guess)
    told = hit.type or "仅提及", STANCES[hit.stance], hit.sentence, hit.link, contracts + more, sums
    return [
        Cell(hit.alert),
        Cell(SEVERITIES.get(hit.severity)),
        Cell(hit.date),
        party,
        *(Cell(c or None) for c in told),
    ]
