"""Events in the news whose subject is one of the ledger's counterparties."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal
from hashlib import sha256
from typing import Any

from qiyao.document import bare
from qiyao.exports.cells import Cell
from qiyao.exports.events import STANCES
from qiyao.ledger.entry import DIRECTIONS
from qiyao.ledger.listing import overview
from qiyao.ledger.names import Names
from qiyao.ledger.store import Ledger, our_keys, setting, to_text
from qiyao.news.files import Report

WIDTHS = {"对方": 32, "事件": 18, "性质": 8, "新闻": 70, "有效合同": 30, "涉及金额": 30}


def watch(ledger: Ledger, reports: Iterable[Report]) -> Iterator[dict[str, Any]]:
    """Each hit is kept in the ledger, once, so that the page can show it."""
    ours = our_keys(ledger)
    query = "SELECT a_key FROM summaries WHERE a_key NOTNULL UNION SELECT b_key FROM summaries WHERE b_key NOTNULL"
    names = Names({key for (key,) in ledger.execute(query)} | ours, setting(ledger, "aliases"))
    for report in reports:
        seen = set()
        for event in report.events:
            if (party := names.match(event.subject)) and party not in ours and (party, event.shown_type) not in seen:
                seen.add((party, event.shown_type))
                hit = {"type": event.shown_type, "subject": event.subject, "stance": event.stance, "score": event.score}
                hit |= {"sentence": report.sentence(event), "source": report.source, "id": report.news.id}
                digest = sha256(bare(f"{party}{hit['type']}{hit['sentence']}").encode(errors="replace")).hexdigest()
                hit["seen"] = date.today().isoformat()
                ledger.execute("INSERT OR IGNORE INTO alerts VALUES (?, ?, ?)", [digest, party, to_text(hit)])
                yield hit | _at_stake(ledger, party, ours)


def recent_hits(ledger: Ledger, count: int) -> list[dict[str, Any]]:
    ours = our_keys(ledger)
    rows = ledger.execute("SELECT party, content FROM alerts ORDER BY rowid DESC LIMIT ?", [count]).fetchall()
    return [json.loads(content) | _at_stake(ledger, party, ours) for party, content in rows]


def _at_stake(ledger: Ledger, party: str, ours: set[str]) -> dict[str, Any]:
    rows = ledger.execute("SELECT * FROM summaries WHERE a_key = ?1 OR b_key = ?1 ORDER BY id", [party]).fetchall()
    contracts = [overview(row, ours) for row in rows if row["standing"] == "active"]
    sums: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
    for contract in (contract for contract in contracts if contract["total"]):
        sums[contract["direction"], contract["currency"]] += Decimal(contract["total"])
    return {
        "party": next((row["party_a" if row["a_key"] == party else "party_b"] for row in rows), party),
        "contracts": contracts,
        "sums": [
            {"direction": way, "currency": currency, "total": str(total)} for (way, currency), total in sums.items()
        ],
    }


def hit_row(hit: dict[str, Any]) -> list[Cell]:
    contracts = "、".join(f"{contract['id']} {contract['title'] or ''}".strip() for contract in hit["contracts"])
    sums = (
        f"{DIRECTIONS.get(s['direction'], '')} {s['currency']} {Decimal(s['total']):,}".strip() for s in hit["sums"]
    )
    cells = hit["party"], hit["type"], STANCES[hit["stance"]], hit["sentence"], contracts, "；".join(sums)
    return [Cell(cell or None) for cell in cells]
