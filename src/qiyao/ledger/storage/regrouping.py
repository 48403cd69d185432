"""Give a contract other files, or what people did on another contract."""

from qiyao.ledger.storage.connection import Connection


def change_source(connection: Connection, id: int, source: int) -> None:
    connection.execute("UPDATE contracts SET source = ?, part = 1 WHERE id = ?", [source, id])


def forget_absences(connection: Connection, id: int) -> None:
    """That a field is empty was true of the photos that the contract had, and would hide what the others say."""
    connection.execute("DELETE FROM decisions WHERE contract = ? AND content = '[]' AND key != 'parent'", [id])


def hand_over(connection: Connection, giver: int, taker: int) -> None:
    """The history, the payments made, and the values that people entered for fields which the taker has not decided.

    A record's id means nothing in another reading, and an empty field says only that one photo lacks it.
    """
    ids = {"giver": giver, "taker": taker}
    connection.execute(
        """UPDATE OR IGNORE decisions SET contract = :taker
        WHERE contract = :giver AND content LIKE '[{%' AND key NOT IN ('parent', 'standing')""",
        ids,
    )
    for table in "history", "payments_made":
        connection.execute(f"UPDATE {table} SET contract = :taker WHERE contract = :giver", ids)
