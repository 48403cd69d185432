"""Each party's bank accounts across its contracts."""

from collections.abc import Iterable
from typing import NamedTuple

from qiyao.ledger.storage.connection import Connection
from qiyao.schema.specs import Side


class Account(NamedTuple):
    contract: int
    side: Side
    party_key: str
    number: str
    rank: str
    """Sorts a party's contracts from the earliest."""
    is_dismissed: bool
    is_new: bool = False


def replace(connection: Connection, id: int, accounts: Iterable[Account]) -> set[str]:
    """Set a contract's accounts. Returns the keys of the parties that it had or now has an account of."""
    query = "SELECT party_key FROM accounts WHERE contract = ?"
    before = connection.execute(query, [id]).fetchall()
    connection.execute("DELETE FROM accounts WHERE contract = ?", [id])
    connection.executemany("INSERT INTO accounts VALUES (?, ?, ?, ?, ?, ?, ?)", accounts)
    return {key for (key,) in [*before, *connection.execute(query, [id])]}


def first_uses(connection: Connection, party_key: str) -> list[Account]:
    """The earliest contract with each of a party's numbers, by rank. It jumps through the index, number by number."""
    query = "SELECT * FROM accounts WHERE party_key = ? AND number > ? ORDER BY number, rank LIMIT 1"
    firsts: list[Account] = []
    while row := connection.execute(query, [party_key, firsts[-1].number if firsts else ""]).fetchone():
        firsts.append(Account(*row))
    return sorted(firsts, key=lambda account: account.rank)


def set_new(connection: Connection, party_key: str, new: list[Account]) -> set[int]:
    """Mark just these of a party's accounts as new. Returns the contracts for which that is a change."""
    before = {
        id for (id,) in connection.execute("SELECT contract FROM accounts WHERE party_key = ? AND is_new", [party_key])
    }
    connection.execute("UPDATE accounts SET is_new = 0 WHERE party_key = ? AND is_new", [party_key])
    statement = "UPDATE accounts SET is_new = 1 WHERE contract = ? AND side = ?"
    connection.executemany(statement, ([account.contract, account.side] for account in new))
    return before ^ {account.contract for account in new}


def new_in(connection: Connection, id: int) -> list[Account]:
    return [Account(*row) for row in connection.execute("SELECT * FROM accounts WHERE contract = ? AND is_new", [id])]


def used_before(connection: Connection, account: Account) -> Account | None:
    query = "SELECT * FROM accounts WHERE party_key = ? AND rank < ? ORDER BY rank DESC LIMIT 1"
    row = connection.execute(query, [account.party_key, account.rank]).fetchone()
    return Account(*row) if row else None
