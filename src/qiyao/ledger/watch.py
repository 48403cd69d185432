"""Events in the news whose subject is one of the ledger's counterparties."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from hashlib import sha256
from typing import Any

from qiyao.document import bare
from qiyao.exports.cells import Cell
from qiyao.exports.events import STANCES
from qiyao.ledger.names import Names
from qiyao.ledger.overview import DIRECTIONS, Overview, Sum, overview_of, sums_of
from qiyao.ledger.storage import alerts, summaries
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.settings import Settings
from qiyao.news.event import Stance
from qiyao.news.files import Report

WIDTHS = {"对方": 32, "事件": 18, "性质": 8, "新闻": 70, "有效合同": 30, "涉及金额": 30}


@dataclass(frozen=True)
class Hit:
    type: str
    subject: str
    """As the news spells it."""
    stance: Stance
    score: float
    sentence: str
    source: str
    id: Any
    """Of the text in its file."""
    seen: str
    """The day on which it was found."""
    party: str
    contracts: list[Overview]
    """The party's active ones."""
    sums: list[Sum]


def watch(connection: Connection, reports: Iterable[Report], settings: Settings) -> Iterator[Hit]:
    """Each hit is kept in the ledger, once, so that the page can show it."""
    our_keys = settings.our_keys
    names = Names(summaries.party_keys(connection) | our_keys, settings.aliases)
    for report in reports:
        told = set()
        for event in report.events:
            party = names.match(event.subject)
            if not party or party in our_keys or (party, event.shown_type) in told:
                continue
            told.add((party, event.shown_type))
            news = {
                "type": event.shown_type,
                "subject": event.subject,
                "stance": event.stance,
                "score": event.score,
                "sentence": report.sentence(event),
                "source": report.source,
                "id": report.news.id,
                "seen": date.today().isoformat(),
            }
            story = bare(f"{party}{event.shown_type}{news['sentence']}")
            alerts.insert(connection, sha256(story.encode(errors="replace")).hexdigest(), party, news)
            yield _hit(connection, party, news, our_keys)


def recent_hits(connection: Connection, count: int, our_keys: set[str]) -> list[Hit]:
    return [_hit(connection, party, news, our_keys) for party, news in alerts.latest(connection, count)]


def _hit(connection: Connection, party_key: str, news: dict[str, Any], our_keys: set[str]) -> Hit:
    found = summaries.of_party(connection, party_key)
    name = next((summary.party_a if summary.a_key == party_key else summary.party_b for summary in found), None)
    active = [overview_of(summary, our_keys) for summary in found if summary.standing == "active"]
    return Hit(**news, party=name or party_key, contracts=active, sums=sums_of(active))


def hit_row(hit: Hit) -> list[Cell]:
    contracts = "、".join(f"{contract.id} {contract.title or ''}".strip() for contract in hit.contracts)
    sums = "；".join(f"{DIRECTIONS.get(s.direction, '')} {s.currency} {s.total:,}".strip() for s in hit.sums)
    return [Cell(cell or None) for cell in (hit.party, hit.type, STANCES[hit.stance], hit.sentence, contracts, sums)]
