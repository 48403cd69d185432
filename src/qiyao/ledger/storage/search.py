"""Sort, filter and search the ledger."""

import json
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal, NamedTuple, get_args

from qiyao.document import bare
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.summaries import Summary
from qiyao.ledger.storage.text_index import pairs_of

Order = Literal["id", "title", "number", "party_a", "party_b", "total", "signed", "ends", "doubtful"]
Selection = Literal["all", "doubtful", "flagged", "payable", "receivable", "uncounted"]

_OURS = "IN (SELECT value FROM json_each(:ours))"
_BUYER, _SELLER = "iif(buyer = 'A', a_key, b_key)", "iif(buyer = 'A', b_key, a_key)"
_PAYABLE = f"buyer NOTNULL AND {_BUYER} {_OURS} AND ifnull({_SELLER}, '') NOT {_OURS}"
_RECEIVABLE = f"buyer NOTNULL AND {_SELLER} {_OURS} AND ifnull({_BUYER}, '') NOT {_OURS}"
_IS_ALARMING = f"is_new AND NOT is_dismissed AND party_key NOT {_OURS}"
_SELECTIONS: dict[Selection, str] = {
    "all": "1",
    "doubtful": "doubtful",
    "flagged": f"findings OR id IN (SELECT contract FROM accounts WHERE {_IS_ALARMING})",
    "payable": _PAYABLE,
    "receivable": _RECEIVABLE,
    "uncounted": "standing != 'active'",
}
_ORDERS: dict[str, str] = {order: order for order in get_args(Order)} | {"total": "CAST(total AS REAL)"}
_MOST_ROWS, _MOST_WORDS, _LONGEST_WORD = 500, 6, 40


@dataclass(frozen=True)
class Query:
    words: str = ""
    """All must stand in the contract's text, its file name, its own fields or what a person typed."""
    view: Selection = "all"
    kind: str | None = None
    order: Order = "id"
    descending: bool = True
    offset: int = 0
    limit: int = 50


class Found(NamedTuple):
    matches: int
    page: list[tuple[Summary, int]]
    """Each with its count of changed accounts that nobody has checked."""
    sums: list[tuple[str | None, str, Decimal]]
    """By direction and currency, of the active contracts among all that match."""


def search(connection: Connection, query: Query, our_keys: set[str]) -> Found:
    condition, values = _condition(query)
    values |= {"ours": json.dumps(list(our_keys))}
    values |= {"limit": min(max(query.limit, 0), _MOST_ROWS), "offset": min(max(query.offset, 0), 2**53)}
    direction = f"CASE WHEN {_PAYABLE} THEN 'payable' WHEN {_RECEIVABLE} THEN 'receivable' END" if our_keys else "NULL"
    way = "DESC" if query.descending else "ASC"
    # One statement, so that SQLite searches once. Sums are in fen, split so that they neither round nor overflow.
    matches, ids, sums = connection.execute(
        f"""WITH found AS (
            SELECT id, {_ORDERS[query.order]} AS sorted, currency, {direction} AS direction,
                iif(standing = 'active', CAST(replace(total, '.', '') AS INTEGER), NULL) AS fen
            FROM summaries WHERE {condition})
        SELECT (SELECT count(*) FROM found),
            (SELECT json_group_array(id) FROM
                (SELECT id FROM found ORDER BY sorted {way} NULLS LAST, id DESC LIMIT :limit OFFSET :offset)),
            (SELECT json_group_array(json_array(direction, currency, yuan, fen)) FROM
                (SELECT direction, currency, total(fen / 100) AS yuan, sum(fen % 100) AS fen FROM found
                WHERE fen NOTNULL GROUP BY direction, currency))""",
        values,
    ).fetchone()
    alarms = f"SELECT count(*) FROM accounts WHERE contract = id AND {_IS_ALARMING}"
    one = f"SELECT *, ({alarms}) FROM summaries WHERE id = :id"
    rows = (connection.execute(one, values | {"id": id}).fetchone() for id in json.loads(ids))
    return Found(
        matches,
        [(Summary(*summary), new_accounts) for *summary, new_accounts in rows],
        [(side, currency, Decimal(int(yuan)) + Decimal(fen) / 100) for side, currency, yuan, fen in json.loads(sums)],
    )


def _condition(query: Query) -> tuple[str, dict[str, Any]]:
    conditions, values = [_SELECTIONS[query.view], "kind = :kind" if query.kind else "1"], {"kind": query.kind}
    words = [word for word in map(bare, query.words.split()) if word]
    for index, word in enumerate(words[:_MOST_WORDS]):
        values |= {f"word{index}": word, f"pairs{index}": f'"{pairs_of(word[:_LONGEST_WORD])}"'}
        in_text = f"id IN (SELECT rowid FROM texts WHERE texts MATCH :pairs{index})"
        conditions.append(f"{in_text} OR instr(words_key, :word{index})")
    return " AND ".join(f"({condition})" for condition in conditions), values
