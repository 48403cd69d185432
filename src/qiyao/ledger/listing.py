"""Sort, filter and search the ledger."""

import json
from dataclasses import dataclass
from decimal import Decimal
from sqlite3 import Row
from typing import Any, Literal

from qiyao.document import bare
from qiyao.ledger.entry import direction_of, side_of
from qiyao.ledger.index import pairs_of
from qiyao.ledger.store import Ledger, our_keys

Order = Literal["id", "title", "number", "party_a", "party_b", "total", "signed", "ends", "doubtful"]
View = Literal["all", "doubtful", "flagged", "payable", "receivable", "uncounted"]

_OURS = "IN (SELECT value FROM json_each(:ours))"
_BUYER, _SELLER = "iif(buyer = 'A', a_key, b_key)", "iif(buyer = 'A', b_key, a_key)"
_PAYABLE = f"buyer NOTNULL AND {_BUYER} {_OURS} AND ifnull({_SELLER}, '') NOT {_OURS}"
_RECEIVABLE = f"buyer NOTNULL AND {_SELLER} {_OURS} AND ifnull({_BUYER}, '') NOT {_OURS}"
_NEW_ACCOUNT = f"id IN (SELECT contract FROM accounts WHERE is_new AND party_key NOT {_OURS})"
_VIEWS: dict[View, str] = {
    "all": "1",
    "doubtful": "doubtful",
    "flagged": f"findings OR {_NEW_ACCOUNT}",
    "payable": _PAYABLE,
    "receivable": _RECEIVABLE,
    "uncounted": "standing != 'active'",
}
_SHOWN = ("source", "title", "number", "party_a", "party_b", "kind", "total", "currency", "signed", "ends")
_MOST_ROWS, _MOST_WORDS, _LONGEST_WORD = 500, 6, 40


@dataclass(frozen=True)
class Query:
    words: str = ""
    """All must stand in the contract's text, its file name or its own columns."""
    view: View = "all"
    kind: str | None = None
    order: Order = "id"
    descending: bool = True
    offset: int = 0
    limit: int = 50


def overview(summary: Row, ours: set[str]) -> dict[str, Any]:
    side = side_of(summary["a_key"], summary["b_key"], ours)
    others = [summary[name] for name, own in (("party_a", "A"), ("party_b", "B")) if own != side and summary[name]]
    shown = {name: summary[name] for name in ("id", *_SHOWN, "standing", "parent", "doubtful", "findings")}
    return shown | {"counterparty": " / ".join(others) or None, "direction": direction_of(side, summary["buyer"])}


def search(ledger: Ledger, query: Query) -> dict[str, Any]:
    """A page of contracts, how many match, and the sums of the active ones among them."""
    ours = our_keys(ledger)
    values: dict[str, Any] = {"ours": json.dumps(list(ours)), **vars(query)}
    values |= {"limit": min(max(query.limit, 0), _MOST_ROWS), "offset": min(max(query.offset, 0), 2**53)}
    conditions = [_VIEWS[query.view], "kind = :kind" if query.kind else "1"]
    for index, word in enumerate([word for word in map(bare, query.words.split()) if word][:_MOST_WORDS]):
        values |= {f"word{index}": word, f"pairs{index}": f'"{pairs_of(word[:_LONGEST_WORD])}"'}
        in_text = f"id IN (SELECT rowid FROM texts WHERE texts MATCH :pairs{index})"
        conditions.append(f"{in_text} OR instr(words_key, :word{index})")
    order = "CAST(total AS REAL)" if query.order == "total" else query.order
    way = "DESC" if query.descending else "ASC"
    direction = f"CASE WHEN {_PAYABLE} THEN 'payable' WHEN {_RECEIVABLE} THEN 'receivable' END" if ours else "NULL"
    answer = ledger.execute(
        f"""WITH found AS MATERIALIZED (
            SELECT id, {order} AS sorted, currency, {direction} AS direction,
                iif(standing = 'active', CAST(replace(total, '.', '') AS INTEGER), NULL) AS fen
            FROM summaries WHERE ({") AND (".join(conditions)}))
        SELECT (SELECT count(*) FROM found),
            (SELECT json_group_array(id) FROM
                (SELECT id FROM found ORDER BY sorted {way} NULLS LAST, id DESC LIMIT :limit OFFSET :offset)),
            (SELECT json_group_array(json_array(direction, currency, yuan, fen)) FROM
                (SELECT direction, currency, total(fen / 100) AS yuan, sum(fen % 100) AS fen FROM found
                WHERE fen NOTNULL GROUP BY direction, currency))""",
        values,
    ).fetchone()
    row = f"SELECT *, {_NEW_ACCOUNT} AS new_account FROM summaries WHERE id = :id"
    rows = (ledger.execute(row, values | {"id": id}).fetchone() for id in json.loads(answer[1]))
    return {
        "count": answer[0],
        "contracts": [overview(row, ours) | {"findings": row["findings"] + row["new_account"]} for row in rows],
        "sums": [
            {"direction": direction, "currency": currency, "total": f"{Decimal(yuan) + Decimal(fen) / 100:.2f}"}
            for direction, currency, yuan, fen in json.loads(answer[2])
        ],
    }
