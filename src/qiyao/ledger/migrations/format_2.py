"""Format 2 stores the whole reading, has foreign keys, and lets a file hold several contracts.

Format 1 kept fields, mentions and clauses, and worked out terms, items and payments on every read.
"""

import json
import zlib
from dataclasses import replace
from importlib.resources import files
from sqlite3 import Row
from typing import Any

from qiyao.contracts.contract import Contract
from qiyao.contracts.cues import PartyNames
from qiyao.contracts.deal import with_deal
from qiyao.contracts.deal.terms import runs_from
from qiyao.contracts.decisions import apply_decisions
from qiyao.contracts.elements.buyer import buyer_score
from qiyao.contracts.field import UNSURE
from qiyao.contracts.labels import ELEMENTS, spec_of
from qiyao.contracts.prose import Reading
from qiyao.document import bare
from qiyao.ledger.storage import alerts, contracts, decisions, payments, settings
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.encoding import decode_reading, to_text
from qiyao.ledger.storage.settings import PAID
from qiyao.news.types import severity_of
from qiyao.schema.specs import TERMS, spec_for
from qiyao.schema.types import Code, Words

_DERIVED = "summaries", "accounts", "dues", "texts"
_KEPT = "contracts", "files", "decisions", "history", "settings", "alerts"
_COPY = """
INSERT INTO sources SELECT id, digest, '', model, 1 FROM old_contracts;
INSERT INTO files SELECT * FROM old_files WHERE contract IN (SELECT id FROM sources);
INSERT INTO contracts SELECT id, id, 1, revision FROM old_contracts;
DELETE FROM sqlite_sequence WHERE name = 'contracts';
UPDATE sqlite_sequence SET name = 'contracts' WHERE name = 'old_contracts';
INSERT INTO history SELECT contract, key, action, json_quote(before), json_quote(after), who, at FROM old_history
    WHERE contract IN (SELECT id FROM contracts) ORDER BY rowid;
INSERT INTO settings SELECT * FROM old_settings
"""
# In format 1, calling one version active dropped the others. Now that takes a link.
_PASSED_OVER = """SELECT id, parent FROM summaries WHERE standing = 'superseded'
    AND parent IN (SELECT contract FROM decisions WHERE key = 'standing' AND content = '"active"')"""
_DAMAGE = ValueError, LookupError, TypeError, ArithmeticError, zlib.error


def to_format_2(connection: Connection, opened_as: int) -> None:
    tables = (files("qiyao.ledger.migrations") / "format_2.sql").read_text("utf-8")
    if not opened_as:
        _run(connection, tables)
        return
    names = dict(connection.execute("SELECT id, source FROM summaries").fetchall())
    passed_over = connection.execute(_PASSED_OVER).fetchall()
    _run(connection, "".join(f"DROP TABLE {table};\n" for table in _DERIVED) + "DROP INDEX history_of_contract")
    _run(connection, "".join(f"ALTER TABLE {table} RENAME TO old_{table};\n" for table in _KEPT))
    _run(connection, tables + _COPY)
    for id in contracts.every_id(connection):
        _convert(connection, id, names.get(id, ""))
    for id, chosen in passed_over:
        link = _old_decision("parent", chosen, Contract("", "ok"))
        connection.execute("INSERT OR IGNORE INTO decisions VALUES (?, 'parent', 'correct', ?)", [id, to_text(link)])
    for party_key, content in connection.execute("SELECT party, content FROM old_alerts ORDER BY rowid").fetchall():
        _convert_alert(connection, party_key, json.loads(content))
    _run(connection, "".join(f"DROP TABLE old_{table};\n" for table in _KEPT))


def _run(connection: Connection, statements: str) -> None:
    """`executescript` would end the transaction."""
    for statement in statements.split(";\n"):
        connection.execute(statement)


def _convert(connection: Connection, id: int, name: str) -> None:
    try:
        reading = _old_reading(connection.execute("SELECT * FROM old_contracts WHERE id = ?", [id]).fetchone())
    except _DAMAGE:
        reading = Contract.failed(name, f"旧台账里的这条记录已损坏，可用 qiyao reread {id} 从存着的原文件重新读取")
        connection.execute("UPDATE sources SET reader = '' WHERE id = ?", [id])
    connection.execute("UPDATE sources SET name = ? WHERE id = ?", [name, id])
    for key, content in connection.execute(
        "SELECT key, content FROM old_decisions WHERE contract = ?", [id]
    ).fetchall():
        answers = _old_decision(key, json.loads(content), reading)
        if key == PAID.key and answers and (paid := PAID.type.parse(Words.alone(str(answers[0]["value"])))) is not None:
            payments.set_undated(connection, id, paid, "")
            continue
        is_as_read = [answer["value"] for answer in answers] == [f.to_json()["value"] for f in reading.answers(key)]
        row = [id, key, "confirm" if is_as_read else "correct", to_text(answers)]
        connection.execute("INSERT INTO decisions VALUES (?, ?, ?, ?)", row)
    # As in format 1, the deal is read with the fields as people corrected them.
    deal = with_deal(apply_decisions(reading, decisions.load(connection, id, reading.document)))
    added = [value for value in deal.values if value.spec.group in ("document", "term", "reference")]
    whole = replace(reading, values=(*reading.values, *added), records=deal.records)
    contracts.save_reading(connection, id, whole)


def _convert_alert(connection: Connection, party_key: str, content: dict[str, Any]) -> None:
    subject_key = bare(content["subject"])
    is_guess = subject_key != party_key and subject_key not in map(bare, settings.load(connection).aliases)
    story = alerts.Story(**content, date=None, link=None)
    alerts.insert(connection, party_key, subject_key, severity_of(story.type), is_guess, story)


def _old_reading(row: Row) -> Contract:
    record = json.loads(row["record"])
    values = [[spec_of(field["label"]).key, field | {"origin": "model"}] for field in record["fields"]]
    content = record | {"part": None, "values": values, "records": [], "tables": None, "erasures": []}
    if buyer := record["buyer"]:
        score = buyer_score(
            buyer, PartyNames(decode_reading(record["text"], to_text(content), None).document.view.text)
        )
        values.append(["buyer", {"value": buyer, "start": 0, "end": 0, "score": score, "origin": "rule"}])
    return decode_reading(record["text"], to_text(content), row["glyphs"])


def _old_decision(key: str, content: Any, reading: Contract) -> list[dict[str, Any]]:
    """Format 1 kept a list of answers for an element or a term, and a bare value for anything else."""
    if key not in ELEMENTS and key not in TERMS:
        content = [] if content is None else [{"value": content, "text": "", "start": 0, "end": 0}]
    answers = [answer | {"score": 1.0, "origin": "person"} for answer in content]
    for answer in answers:
        kind = spec_for(key).type
        if isinstance(kind, Code) and not answer["text"] and kind.parse(Words.alone(answer["value"])) is None:
            answer["score"] = UNSURE  # format 1 took any words for an account or a telephone number
        if isinstance(answer["value"], dict) and answer["text"]:
            answer["runs_from"] = runs_from(key, Reading(reading), answer["start"], answer["end"])
    return answers
