"""What `watch` has found in the news, and what people made of it."""

import json
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from qiyao.errors import NotFoundError
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.encoding import storable, to_text
from qiyao.ledger.storage.search import bounded
from qiyao.news.event import Stance
from qiyao.news.types import Severity

Selection = Literal["open", "dismissed", "mentions"]
_SELECTIONS: dict[Selection, str] = {
    "open": "type != '' AND dismissed_by ISNULL",
    "dismissed": "dismissed_by NOTNULL",
    "mentions": "type = '' AND dismissed_by ISNULL",
}
_OF_PARTY = "party_key IN (SELECT key FROM spellings WHERE party = :party)"
_MOST_COMPARED = 200


@dataclass(frozen=True)
class Story:
    type: str
    """Empty for a text that names the party and raises no event."""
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
    date: str | None
    """The news's own."""
    link: str | None


class Alert(NamedTuple):
    id: int
    party_key: str
    subject_key: str
    severity: Severity | None
    is_guess: bool
    dismissed_by: str | None
    story: Story


def _select(connection: Connection, condition: str, values: dict[str, Any]) -> list[Alert]:
    query = (
        f"SELECT id, party_key, subject_key, severity, is_guess, dismissed_by, content FROM alerts WHERE {condition}"
    )
    return [
        Alert(id, party, subject, severity, bool(is_guess), who, Story(**json.loads(content)))
        for id, party, subject, severity, is_guess, who, content in connection.execute(query, values)
    ]


def insert(
    connection: Connection, party_key: str, subject_key: str, severity: Severity | None, is_guess: bool, story: Story
) -> int:
    row = [party_key, subject_key, story.type, severity, story.date or story.seen, is_guess, to_text(vars(story))]
    return connection.execute("INSERT INTO alerts VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL, ?)", row).lastrowid or 0


def get(connection: Connection, id: int) -> Alert:
    if not (found := _select(connection, "id = :id", {"id": id})):
        raise NotFoundError(f"没有第 {id} 号风险提示")
    return found[0]


def of_type(connection: Connection, party: str, story: Story) -> list[Alert]:
    """A party's alerts of a story's type: any with the same sentence, and those that are nearest to it in time."""
    values = {"party": party, "type": story.type, "date": story.date or story.seen}
    values |= {"sentence": f'"sentence":{to_text(story.sentence)},'}
    order = "instr(content, :sentence) = 0, abs(julianday(date) - julianday(:date)), id DESC"
    return _select(connection, f"{_OF_PARTY} AND type = :type ORDER BY {order} LIMIT {_MOST_COMPARED}", values)


def page(
    connection: Connection, view: Selection, severity: Severity | None, party: str | None, offset: int, limit: int
) -> tuple[int, list[Alert]]:
    """How many there are, and a page of them, the latest first."""
    values = {"severity": severity, "party": party} | bounded(offset, limit)
    given = [_SELECTIONS[view], "severity = :severity" if severity else "1", _OF_PARTY if party else "1"]
    condition = " AND ".join(given)
    (count,) = connection.execute(f"SELECT count(*) FROM alerts WHERE {condition}", values).fetchone()
    return count, _select(connection, f"{condition} ORDER BY date DESC, id DESC LIMIT :limit OFFSET :offset", values)


def set_dismissed(connection: Connection, id: int, who: str | None) -> None:
    connection.execute("UPDATE alerts SET dismissed_by = ? WHERE id = ?", [who and storable(who), id])


def set_sure(connection: Connection, alert: Alert) -> None:
    """This alert's match, wherever it was made."""
    statement = "UPDATE alerts SET is_guess = 0 WHERE party_key = ? AND subject_key = ?"
    connection.execute(statement, [alert.party_key, alert.subject_key])


def make_certain(connection: Connection, alert: Alert, party_key: str, story: Story) -> Alert:
    """Put a report that names the party in full in the place of one that was matched by a guess."""
    statement = "UPDATE alerts SET party_key = ?, subject_key = ?, is_guess = 0, date = ?, content = ? WHERE id = ?"
    connection.execute(statement, [party_key, party_key, story.date or story.seen, to_text(vars(story)), alert.id])
    return get(connection, alert.id)


def reject(connection: Connection, alert: Alert) -> None:
    """This alert's match, wherever it was made, and from now on."""
    pair = [alert.subject_key, alert.party_key]
    connection.execute("INSERT OR IGNORE INTO rejected_names VALUES (?, ?)", pair)
    connection.execute("DELETE FROM alerts WHERE subject_key = ? AND party_key = ?", pair)


def rejected(connection: Connection) -> set[tuple[str, str]]:
    """Pairs of a name in the news and a party that it does not mean."""
    return {(subject, party) for subject, party in connection.execute("SELECT * FROM rejected_names")}
