"""Keep what follows from a contract in step with it: its summary, its links, its accounts and its due dates."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import pairwise
from sqlite3 import Row
from typing import Any

from qiyao.contracts.checks.evidence import sure
from qiyao.contracts.contract import Contract, Field
from qiyao.contracts.records import Term, json_value
from qiyao.document import bare
from qiyao.ledger.dues import dues_of
from qiyao.ledger.entry import COLUMN_PREFIX
from qiyao.ledger.store import Ledger
from qiyao.ledger.stored import Decisions

_SAME_NAME = 0.9  # OCR may misread one character of a name


def pairs_of(text: str) -> str:
    return " ".join(map("".join, pairwise(bare(text))))


def refresh(ledger: Ledger, id: int, contract: Contract, decisions: Decisions) -> None:
    before = ledger.execute("SELECT * FROM summaries WHERE id = ?", [id]).fetchall()
    summary = {"id": id, **_summary(contract, decisions)}
    ledger.execute(f"REPLACE INTO summaries ({', '.join(summary)}) VALUES (:{', :'.join(summary)})", summary)
    relink(ledger, [*before, summary])
    parties = forget_accounts(ledger, id)
    for party in contract.party_a, contract.party_b:
        if party.name and (number := sure(party.account_number)):
            parties.add(key := bare(str(party.name.value)))
            rank = f"{summary['signed'] or '9999':10}{id:012}"
            ledger.execute("INSERT INTO accounts VALUES (?, ?, ?, ?, ?, 0)", [id, party.side, key, bare(number), rank])
    mark_new_accounts(ledger, parties)
    ledger.execute("DELETE FROM dues WHERE contract = ?", [id])
    dues = ([id, position, *map(json_value, due)] for position, due in enumerate(dues_of(contract, decisions)))
    ledger.executemany("INSERT INTO dues VALUES (?, ?, ?, ?, ?, ?)", dues)


def _summary(contract: Contract, decisions: Decisions) -> dict[str, Any]:
    found: dict[str, Field[Any] | Term | None] = {
        "title": contract.title,
        "number": contract.contract_number,
        "party_a": contract.party_a.name,
        "party_b": contract.party_b.name,
        "total": contract.total,
        "signed": contract.signing_date,
        "ends": contract.end_date or contract.terms.get("derived_end_date"),
        "kind": contract.terms.get("kind"),
        "amends": contract.terms.get("amends"),
    }
    values = {name: json_value(answer.value) if answer else None for name, answer in found.items()}
    keys = {name: bare(value or "") or None for name, value in values.items()}
    deal = [keys[name] for name in ("party_a", "party_b", "title", "total")]
    typed_in = [value for key, value in decisions.items() if key.startswith(COLUMN_PREFIX)]
    del values["amends"]
    return values | {
        "source": contract.source,
        "buyer": contract.buyer,
        "currency": contract.total and contract.total.currency,
        "doubtful": len({field.label for field in contract.fields if field.doubtful}),
        "findings": sum(finding.severity != "note" for finding in contract.findings),
        "number_key": keys["number"],
        "amends_key": keys["amends"],
        "deal_key": " ".join(map(str, deal)) if all(deal) else None,
        "a_key": keys["party_a"],
        "b_key": keys["party_b"],
        "words_key": " ".join(bare(text or "") for text in (contract.source, *typed_in, *values.values())),
        "is_scan": bool(contract.document and contract.document.confidence(0, len(contract.text)) < 1),
        "chosen_standing": decisions.get("standing"),
        "chosen_parent": decisions.get("parent"),
    }


def relink(ledger: Ledger, changed: Iterable[Row | dict[str, Any]]) -> None:
    """Settle the standing of some contracts and of all that may be versions or supplements of them."""
    affected: dict[int, Row] = {}
    for summary in changed:
        query = """SELECT * FROM summaries WHERE id = :id OR parent = :id OR deal_key = :deal_key
            OR number_key = :number_key OR amends_key = :number_key"""
        affected |= {row["id"]: row for row in ledger.execute(query, dict(summary)) if _is_kin(row, summary)}
    for row in affected.values():
        standing, parent = _standing(ledger, row)
        chosen = [row["chosen_standing"] or standing, row["chosen_parent"] or parent, row["id"]]
        ledger.execute("UPDATE summaries SET standing = ?, parent = ? WHERE id = ?", chosen)


def _is_kin(row: Row, summary: Row | dict[str, Any]) -> bool:
    return summary["id"] in (row["id"], row["parent"]) or _same_parties(row, summary)


def _same_parties(first: Row, second: Row | dict[str, Any]) -> bool:
    ours, theirs = ([row["a_key"] or "", row["b_key"] or ""] for row in (first, second))
    return any(ours) and any(
        all(
            one == other or SequenceMatcher(None, one, other).ratio() >= _SAME_NAME
            for one, other in zip(ours, order, strict=True)
        )
        for order in (theirs, theirs[::-1])
    )


def _standing(ledger: Ledger, own: Row) -> tuple[str, int | None]:
    """Of several versions the scan counts, being the signed one, and otherwise the one added last."""

    def foremost(rows: Iterable[Row]) -> int | None:
        candidates = (row for row in rows if row["chosen_standing"] != "superseded" and _same_parties(row, own))
        best = max(candidates, key=lambda row: (bool(row["chosen_standing"]), row["is_scan"], row["id"]), default=None)
        return int(best["id"]) if best else None

    similar = ledger.execute(
        "SELECT * FROM summaries WHERE number_key = :number_key OR deal_key = :deal_key", dict(own)
    )
    if (counted := foremost(row for row in similar if _is_version(row, own))) not in (None, own["id"]):
        return "superseded", counted
    if own["kind"] != "supplement":
        return "superseded" if own["chosen_parent"] else "active", None
    query = "SELECT * FROM summaries WHERE number_key = ? AND kind IS NOT 'supplement'"
    return "supplement", foremost(ledger.execute(query, [own["amends_key"] or own["number_key"]]))


def _is_version(first: Row, second: Row) -> bool:
    """Repeat orders share their parties, title and amount, but not their number or date."""
    if (first["kind"] == "supplement") != (second["kind"] == "supplement"):
        return False
    if first["number_key"] and second["number_key"] and first["kind"] != "supplement":
        return bool(first["number_key"] == second["number_key"])
    return all(not first[name] or not second[name] or first[name] == second[name] for name in ("signed", "number_key"))


def forget_accounts(ledger: Ledger, id: int) -> set[str]:
    """And say whose they were."""
    parties = {key for (key,) in ledger.execute("SELECT party_key FROM accounts WHERE contract = ?", [id])}
    ledger.execute("DELETE FROM accounts WHERE contract = ?", [id])
    return parties


def mark_new_accounts(ledger: Ledger, parties: set[str]) -> None:
    """The first contract with each of a party's accounts, except for its very first."""
    query = "SELECT rank, rowid, number FROM accounts WHERE party_key = ? AND number > ? ORDER BY number, rank LIMIT 1"
    for party in parties:
        firsts: list[tuple[str, int, str]] = []
        while row := ledger.execute(query, [party, firsts[-1][2] if firsts else ""]).fetchone():
            firsts.append(tuple(row))
        ledger.execute("UPDATE accounts SET is_new = 0 WHERE party_key = ? AND is_new", [party])
        ledger.executemany(
            "UPDATE accounts SET is_new = 1 WHERE rowid = ?", ([row] for _, row, _ in sorted(firsts)[1:])
        )
