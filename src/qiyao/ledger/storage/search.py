"""Sort, filter and search the ledger."""

import json
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any, Literal, NamedTuple, get_args

from qiyao.contracts.field import DOUBTFUL_BELOW
from qiyao.document import bare
from qiyao.errors import InvalidValueError
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.encoding import from_fen, storable
from qiyao.ledger.storage.summaries import Direction, Summary
from qiyao.ledger.storage.text_index import pairs_of
from qiyao.schema.types import json_value

Order = Literal["id", "title", "number", "party_a", "party_b", "total", "counted", "signed", "ends", "doubtful"]
Selection = Literal["all", "doubtful", "flagged", "payable", "receivable", "uncounted", "inferred"]

_IS_ALARMING = "is_new AND NOT is_dismissed AND party_key NOT IN (SELECT value FROM json_each(:ours))"
_IS_INFERRED = f"link_score < {DOUBTFUL_BELOW}"
_SELECTIONS: dict[Selection, str] = {
    "all": "1",
    "doubtful": f"doubtful OR price_doubtful OR {_IS_INFERRED}",
    "flagged": f"findings OR money_findings OR id IN (SELECT contract FROM accounts WHERE {_IS_ALARMING})",
    "payable": "direction = 'payable'",
    "receivable": "direction = 'receivable'",
    "uncounted": "counted_fen ISNULL",
    "inferred": _IS_INFERRED,
}
_AMOUNT = "CAST(ifnull(price, total) AS REAL)"
_CONDITIONS = {
    "kind": "kind = :kind",
    "document_type": "document_type = :document_type",
    "direction": "direction = :direction",
    "standing": "standing = :standing",
    "currency": "currency = upper(:currency)",
    # A month without a day stands for its first.
    "signed_from": "signed || '-01' >= :signed_from",
    "signed_to": "signed <= :signed_to",
    "ends_from": "ends >= :ends_from",
    "ends_to": "ends <= :ends_to",
    "min_amount": f"{_AMOUNT} >= CAST(:min_amount AS REAL)",
    "max_amount": f"{_AMOUNT} <= CAST(:max_amount AS REAL)",
    "counterparty": """id IN (SELECT contract FROM signers WHERE key IN
        (SELECT key FROM spellings WHERE party = (SELECT party FROM spellings WHERE key = :counterparty)))""",
}
_ORDERS: dict[str, str] = {order: order for order in get_args(Order)}
_ORDERS |= {"total": "CAST(total AS REAL)", "counted": "counted_fen"}
MOST_ROWS = 500
_MOST_WORDS, _LONGEST_WORD = 6, 40


@dataclass(frozen=True)
class Filter:
    """Which contracts. All that is given must hold, and a range includes its ends."""

    words: str = ""
    """All must stand in the contract's text, its file name, its own fields or what a person typed."""
    view: Selection = "all"
    counterparty: str | None = None
    """Any spelling or alias of a company that signed it."""
    document_type: str | None = None
    kind: str | None = None
    direction: Direction | None = None
    standing: str | None = None
    currency: str | None = None
    signed_from: date | None = None
    signed_to: date | None = None
    ends_from: date | None = None
    ends_to: date | None = None
    min_amount: Decimal | None = None
    """Of the price as its supplements leave it or, where it has none, of the stated total."""
    max_amount: Decimal | None = None
    columns: dict[str, str] = field(default_factory=dict)
    """The value of each of these own columns. An empty one stands for none."""


class Page(NamedTuple):
    order: Order = "id"
    descending: bool = True
    offset: int = 0
    limit: int = 50


class Found(NamedTuple):
    matches: int
    page: list[tuple[Summary, int]]
    """Each with its count of changed accounts that nobody has checked."""
    sums: list[tuple[Direction | None, str, Decimal]]
    """By direction and currency, of what counts among all that match."""


def bounded(offset: int, limit: int) -> dict[str, int]:
    return {"limit": min(max(limit, 0), MOST_ROWS), "offset": min(max(offset, 0), 2**53)}


def search(connection: Connection, chosen: Filter, page: Page, our_keys: set[str]) -> Found:
    condition, values = condition_of(chosen, our_keys)
    values |= bounded(page.offset, page.limit)
    way = "DESC" if page.descending else "ASC"
    # One statement, so that SQLite searches once.
    ids, groups = connection.execute(
        f"""WITH found AS (
            SELECT id, {_sql_for(page.order, _ORDERS)} AS sorted, currency, direction, counted_fen
            FROM summaries WHERE {condition})
        SELECT (SELECT json_group_array(id) FROM
                (SELECT id FROM found ORDER BY sorted {way} NULLS LAST, id DESC LIMIT :limit OFFSET :offset)),
            (SELECT json_group_array(json_array(direction, currency, matches, counted, printf('%.0f', fen))) FROM
                (SELECT direction, currency, count(*) AS matches, count(counted_fen) AS counted,
                    total(counted_fen) AS fen
                FROM found GROUP BY direction, currency))""",
        values,
    ).fetchone()
    alarms = f"SELECT count(*) FROM accounts WHERE contract = id AND {_IS_ALARMING}"
    one = f"SELECT *, ({alarms}) FROM summaries WHERE id = :id"
    rows = (connection.execute(one, values | {"id": id}).fetchone() for id in json.loads(ids))
    groups = json.loads(groups)
    return Found(
        sum(group[2] for group in groups),
        [(Summary(*summary), new_accounts) for *summary, new_accounts in rows],
        [(side, currency, from_fen(int(fen))) for side, currency, _, counted, fen in groups if counted],
    )


def matching_ids(connection: Connection, chosen: Filter, our_keys: set[str]) -> list[int]:
    condition, values = condition_of(chosen, our_keys)
    return [id for (id,) in connection.execute(f"SELECT id FROM summaries WHERE {condition} ORDER BY id", values)]


def condition_of(chosen: Filter, our_keys: set[str]) -> tuple[str, dict[str, Any]]:
    """On `summaries`, with its parameters. The counterparty is a key, and the columns' values are as stored."""
    given = {name: json_value(value) for name in _CONDITIONS if (value := getattr(chosen, name)) not in (None, "")}
    conditions = [_sql_for(chosen.view, _SELECTIONS), *(_CONDITIONS[name] for name in given)]
    words = [word for word in map(bare, chosen.words.split()) if word]
    for index, word in enumerate(words[:_MOST_WORDS]):
        given |= {f"word{index}": word, f"pairs{index}": f'"{pairs_of(word[:_LONGEST_WORD])}"'}
        conditions.append(
            f"""id IN (SELECT rowid FROM texts WHERE texts MATCH :pairs{index})
            OR (SELECT instr(words_key, :word{index}) FROM words WHERE contract = id)"""
        )
    for index, (name, value) in enumerate(chosen.columns.items()):
        given |= {f"name{index}": name, f"value{index}": value}
        stored = f"(SELECT value FROM own_values WHERE contract = id AND name = :name{index})"
        conditions.append(f"ifnull({stored}, '') = :value{index}")
    values = {name: storable(value) for name, value in given.items()} | {"ours": json.dumps(list(our_keys))}
    return " AND ".join(f"({condition})" for condition in conditions), values


def _sql_for(choice: str, choices: dict[Any, str]) -> str:
    if choice not in choices:
        raise InvalidValueError(f"没有 {choice} 这个选项。可以用：{'、'.join(choices)}")
    return choices[choice]
