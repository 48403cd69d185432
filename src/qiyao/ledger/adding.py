"""Put contracts into the ledger, each once and each in a transaction of its own, and take them out."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from typing import Literal, NamedTuple

from qiyao.batch.sources import Source
from qiyao.contracts.contract import Contract
from qiyao.errors import UnreadableError
from qiyao.ledger.entry import load_contract
from qiyao.ledger.index import forget_accounts, mark_new_accounts, pairs_of, refresh, relink
from qiyao.ledger.review import check_revision, note_history
from qiyao.ledger.store import Ledger, change_setting, setting, writing
from qiyao.ledger.stored import pack

OUTCOMES = {"added": "新增", "updated": "重新读取", "known": "已在台账", "failed": "失败"}


class Added(NamedTuple):
    source: str
    outcome: Literal["added", "updated", "known", "failed"]
    id: int | None = None
    problems: tuple[str, ...] = ()


def _digest(contents: list[bytes]) -> str:
    return sha256(b"".join(sha256(content).digest() for content in contents)).hexdigest()


def add(
    ledger: Ledger, sources: Iterable[Source], extract: Callable[[Iterable[Source]], Iterator[Contract]], model: str
) -> Iterator[Added]:
    """Content that this `model` has read whole is passed over, so a run that was killed goes on where it stopped."""
    settled: deque[Added] = deque()
    waiting: deque[tuple[Source, str]] = deque()

    def unread() -> Iterator[Source]:
        for source in sources:
            try:
                digest = _digest(source.contents())
            except UnreadableError as error:
                settled.append(Added(source.name, "failed", None, (str(error),)))
                continue
            if row := ledger.execute(
                "SELECT id FROM contracts WHERE digest = ? AND model = ?", [digest, model]
            ).fetchone():
                settled.append(Added(source.name, "known", row["id"]))
            else:
                waiting.append((source, digest))
                yield source

    for contract in extract(unread()):
        while settled:
            yield settled.popleft()
        yield _add_one(ledger, *waiting.popleft(), contract, model)
    yield from settled


def _add_one(ledger: Ledger, source: Source, digest: str, contract: Contract, model: str) -> Added:
    try:
        if contract.status == "failed":
            return Added(source.name, "failed", None, contract.problems)
        if _digest(contents := source.contents()) != digest:
            raise UnreadableError("文件在读取期间被改动，请重新添加")
    except UnreadableError as error:
        return Added(source.name, "failed", None, (str(error),))
    with writing(ledger):
        return store(ledger, contents, contract, model)


def store(ledger: Ledger, contents: list[bytes], contract: Contract, model: str) -> Added:
    digest, model = _digest(contents), model * (contract.status == "ok")
    old = ledger.execute("SELECT id, model, record FROM contracts WHERE digest = ?", [digest]).fetchone()
    if old and old["model"] and model in (old["model"], ""):  # a whole reading never gives way to a partial one
        return Added(contract.source, "known", old["id"])
    if old:
        id = old["id"]
        _unindex_text(ledger, id)
        update = "UPDATE contracts SET model = ?, record = ?, glyphs = ?, revision = revision + 1 WHERE id = ?"
        ledger.execute(update, [model, *pack(contract), id])
        note_history(ledger, id, "", "reread", None, None, "qiyao")
        reread, decisions, _ = load_contract(ledger, id)
        refresh(ledger, id, reread, decisions)
    else:
        insert = "INSERT INTO contracts (digest, model, record, glyphs) VALUES (?, ?, ?, ?)"
        id = ledger.execute(insert, [digest, model, *pack(contract)]).lastrowid or 0
        ledger.executemany("INSERT INTO files VALUES (?, ?, ?)", ([id, *file] for file in enumerate(contents)))
        refresh(ledger, id, contract, {})
    if contract.own_labels:
        change_setting(ledger, "columns", list(dict.fromkeys([*setting(ledger, "columns"), *contract.own_labels])))
    ledger.execute("INSERT INTO texts (rowid, pairs) VALUES (?, ?)", [id, pairs_of(contract.text)])
    return Added(contract.source, "updated" if old else "added", id, contract.problems)


def _unindex_text(ledger: Ledger, id: int) -> None:
    text = json.loads(ledger.execute("SELECT record FROM contracts WHERE id = ?", [id]).fetchone()[0])["text"]
    ledger.execute("INSERT INTO texts (texts, rowid, pairs) VALUES ('delete', ?, ?)", [id, pairs_of(text)])


def remove(ledger: Ledger, id: int, revision: int) -> None:
    """With its file, its decisions and its history."""
    with writing(ledger):
        check_revision(ledger, id, revision)
        summary = ledger.execute("SELECT * FROM summaries WHERE id = ?", [id]).fetchone()
        _unindex_text(ledger, id)
        mark_new_accounts(ledger, forget_accounts(ledger, id))
        for table in "files", "decisions", "history", "dues":
            ledger.execute(f"DELETE FROM {table} WHERE contract = ?", [id])
        for table in "contracts", "summaries":
            ledger.execute(f"DELETE FROM {table} WHERE id = ?", [id])
        ledger.execute("DELETE FROM decisions WHERE key = 'parent' AND content = ?", [str(id)])
        ledger.execute("UPDATE summaries SET chosen_parent = NULL WHERE parent = ?", [id])
        relink(ledger, [summary])
