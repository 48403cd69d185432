"""A row for each document with what lists show of it."""

import json
from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Literal

from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.encoding import from_fen, storable
from qiyao.schema.specs import Side

Direction = Literal["payable", "receivable"]


@dataclass(frozen=True)
class Own:
    """What follows from the document alone. A `…_key` is bare: folded and unpunctuated."""

    id: int
    source: str
    title: str | None
    number: str | None
    party_a: str | None
    party_b: str | None
    buyer: str | None
    document_type: str
    kind: str | None
    total: str | None
    signed: str | None
    doubtful: int
    findings: int
    a_key: str | None
    b_key: str | None
    chosen_standing: str | None


@dataclass(frozen=True)
class Worth:
    """What follows from it and its family."""

    standing: str
    currency: str | None
    ends: str | None
    price: str | None = None
    basis: str | None = None
    counted_fen: int | None = None
    price_doubtful: bool = False
    price_notes: str = ""
    paid: str = "0.00"
    overpaid: str | None = None
    money_findings: int = 0
    """How many are open."""


@dataclass(frozen=True)
class Summary(Own):
    linked_as: str
    parent: int | None
    link_score: float
    standing: str
    currency: str | None
    ends: str | None
    price: str | None
    """Counted or, for a framework, its ceiling."""
    basis: str | None
    counted_fen: int | None
    price_doubtful: bool
    price_notes: str
    paid: str
    overpaid: str | None
    money_findings: int
    our_side: Side | None
    direction: Direction | None
    party: str | None
    """The key of the counterparty's main spelling."""


_OWN = [field.name for field in fields(Own)]
_SAVE = f"""INSERT INTO summaries ({", ".join(_OWN)}) VALUES ({", ".join("?" * len(_OWN))})
    ON CONFLICT (id) DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in _OWN[1:])}"""
_SET_WORTH = f"UPDATE summaries SET {', '.join(f'{field.name} = ?' for field in fields(Worth))} WHERE id = ?"
_MEMBERS = "linked_as IN ('superseded', 'supplement', 'attachment')"


def _storable_values(row: Own | Worth) -> list[object]:
    return [storable(value) if isinstance(value, str) else value for value in vars(row).values()]


def _select(connection: Connection, condition: str, *values: object) -> list[Summary]:
    return [Summary(*row) for row in connection.execute(f"SELECT * FROM summaries WHERE {condition}", values)]


def save(connection: Connection, own: Own, words_key: str, own_values: dict[str, str]) -> None:
    connection.execute(_SAVE, _storable_values(own))
    connection.execute("REPLACE INTO words VALUES (?, ?)", [own.id, storable(words_key)])
    connection.execute("DELETE FROM own_values WHERE contract = ?", [own.id])
    rows = ([own.id, storable(name), storable(value)] for name, value in own_values.items())
    connection.executemany("INSERT INTO own_values VALUES (?, ?, ?)", rows)


def set_worth(connection: Connection, id: int, worth: Worth) -> None:
    connection.execute(_SET_WORTH, [*_storable_values(worth), id])


def set_findings(connection: Connection, id: int, count: int) -> None:
    connection.execute("UPDATE summaries SET findings = ? WHERE id = ?", [count, id])


def find(connection: Connection, id: int) -> Summary | None:
    return next(iter(_select(connection, "id = ?", id)), None)


def get(connection: Connection, id: int) -> Summary:
    """Of a contract that is known to be there."""
    return _select(connection, "id = ?", id)[0]


def link_of(connection: Connection, id: int) -> tuple[str, int | None, float]:
    standing, parent, score = connection.execute(
        "SELECT linked_as, parent, link_score FROM summaries WHERE id = ?", [id]
    ).fetchone()
    return standing, parent, score


def set_link(connection: Connection, id: int, standing: str, parent: int | None, score: float) -> None:
    statement = "UPDATE summaries SET linked_as = ?, parent = ?, link_score = ? WHERE id = ?"
    connection.execute(statement, [standing, parent, score, id])


def members(connection: Connection, id: int) -> list[Summary]:
    """A contract's versions, supplements and papers, with the copies of those. A framework's orders are none."""
    found = _select(connection, f"parent = ? AND {_MEMBERS} ORDER BY id", id)
    supplements = [member.id for member in found if member.linked_as == "supplement"]
    return found + [copy for other in supplements for copy in _select(connection, f"parent = ? AND {_MEMBERS}", other)]


def orders(connection: Connection, id: int, offset: int, limit: int) -> list[Summary]:
    """The latest first."""
    return _select(connection, f"parent = ? AND NOT {_MEMBERS} ORDER BY id DESC LIMIT ? OFFSET ?", id, limit, offset)


def ordered(connection: Connection, id: int) -> tuple[int, dict[str, Decimal]]:
    """How many orders a framework has, and what they count in each currency."""
    query = (
        f"SELECT currency, count(*), total(counted_fen) FROM summaries WHERE parent = ? AND NOT {_MEMBERS} GROUP BY 1"
    )
    rows = connection.execute(query, [id]).fetchall()
    return sum(count for _, count, _ in rows), {currency: from_fen(fen) for currency, _, fen in rows if fen}


def assign_sides(connection: Connection, our_keys: set[str], id: int | None = None) -> None:
    """Set our side, the direction and the counterparty of one contract, or of all. Just one side must be ours.

    Where only the other party was read, as in an order under our letterhead, our name anywhere in the text will do.
    """
    is_a, is_b = (f"(ifnull({key}, '') IN (SELECT value FROM json_each(:ours)))" for key in ("a_key", "b_key"))
    names_us = "EXISTS (SELECT 1 FROM readings, json_each(:ours) WHERE contract = summaries.id AND instr(text, value))"
    chosen, values = "1" if id is None else "id = :id", {"ours": json.dumps(list(our_keys)), "id": id}
    connection.execute(
        f"""UPDATE summaries SET our_side = CASE WHEN {is_a} != {is_b} THEN iif({is_a}, 'A', 'B')
            WHEN (a_key ISNULL) != (b_key ISNULL) THEN iif({names_us}, iif(a_key ISNULL, 'A', 'B'), NULL) END
        WHERE {chosen}""",
        values,
    )
    connection.execute(
        f"""UPDATE summaries SET
            direction = CASE WHEN our_side = buyer THEN 'payable' WHEN our_side != buyer THEN 'receivable' END,
            party = (SELECT party FROM spellings WHERE key = CASE our_side WHEN 'A' THEN b_key WHEN 'B' THEN a_key END)
        WHERE {chosen}""",
        values,
    )
    if id is None:
        connection.execute(
            """UPDATE balances SET direction = summaries.direction, party = summaries.party FROM summaries
            WHERE id = contract
                AND (balances.direction, balances.party) IS NOT (summaries.direction, summaries.party)"""
        )
