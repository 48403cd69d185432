"""What a person decides about a contract. Each decision outlasts any later reading, and is kept in the history."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal

from qiyao.contracts.contract import Contract, Field, Span
from qiyao.contracts.labels import ELEMENTS, KINDS, LIST_LABELS, SIDE_NAMES, TERMS
from qiyao.contracts.records import Term
from qiyao.contracts.typed import currency_of, value_of
from qiyao.document import Document, View, tidy
from qiyao.errors import ConflictError, LedgerError, NotFoundError
from qiyao.exports.cells import cell_of, label_name
from qiyao.exports.sheets import term_cell
from qiyao.ledger.entry import COLUMN_PREFIX, EVENT_DATES, STANDINGS, load_contract
from qiyao.ledger.index import refresh
from qiyao.ledger.store import Ledger, setting, to_text, writing
from qiyao.ledger.stored import Decisions, answer_of
from qiyao.values import parse_amount, parse_date, parse_duration

ACTIONS = {"confirm": "确认", "correct": "修改", "reset": "撤销", "reread": "重新读取"}
CHOICES: dict[str, dict[Any, str]] = {"buyer": SIDE_NAMES, "standing": STANDINGS, "kind": KINDS}
_OTHER_KEYS = {"buyer": "付款方", "standing": "合同状态", "parent": "关联合同", **EVENT_DATES}
_LONGEST = 2000


@dataclass(frozen=True)
class Decision:
    """To correct, give `start` and `end` (code points of the text), or type `text`. Neither clears the value."""

    key: str
    action: Literal["confirm", "correct", "reset"]
    revision: int
    """Of the contract as the person saw it."""
    who: str
    text: str = ""
    start: int = 0
    end: int = 0


def key_name(key: str) -> str:
    return (_OTHER_KEYS | TERMS).get(key) or label_name(key).removeprefix(COLUMN_PREFIX)


def shown(key: str, contract: Contract, decisions: Decisions) -> str:
    if key in ELEMENTS:
        return cell_of(*contract.answers(key)).readable
    if key in TERMS:
        return term_cell(key, contract.terms[key]).readable if key in contract.terms else ""
    if key.startswith(COLUMN_PREFIX) and key not in decisions:
        return cell_of(*contract.answers(key.removeprefix(COLUMN_PREFIX))).readable
    value = contract.buyer if key == "buyer" else decisions.get(key)
    return CHOICES.get(key, {}).get(value) or str(value or "")


def check_revision(ledger: Ledger, id: int, revision: int) -> None:
    if not (row := ledger.execute("SELECT revision FROM contracts WHERE id = ?", [id]).fetchone()):
        raise NotFoundError(f"台账里没有第 {id} 号合同")
    if row["revision"] != revision:
        last = ledger.execute("SELECT who FROM history WHERE contract = ? ORDER BY rowid DESC", [id]).fetchone()
        raise ConflictError(f"{last['who'] if last else '别人'} 刚改过这份合同，你的改动没有保存。请看过最新内容再改")


def note_history(
    ledger: Ledger, id: int, key: str, action: str, before: str | None, after: str | None, who: str
) -> None:
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    ledger.execute("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?)", [id, key, action, before, after, who, now])


def decide(ledger: Ledger, id: int, decision: Decision) -> None:
    key = decision.key
    if key not in (*ELEMENTS, *TERMS, *_OTHER_KEYS, *(COLUMN_PREFIX + name for name in setting(ledger, "columns"))):
        raise LedgerError(f"没有 {key} 这一项")
    if max(len(decision.text), len(decision.who), decision.end - decision.start) > _LONGEST:
        raise LedgerError(f"内容超过 {_LONGEST} 字的上限")
    with writing(ledger):
        check_revision(ledger, id, decision.revision)
        contract, decisions, _ = load_contract(ledger, id)
        if decision.action == "reset":
            ledger.execute("DELETE FROM decisions WHERE contract = ? AND key = ?", [id, key])
        else:
            is_found = key in ELEMENTS or key in TERMS
            content = _answers(decision, contract) if is_found else _note(decision, contract, decisions, ledger, id)
            ledger.execute("REPLACE INTO decisions VALUES (?, ?, ?)", [id, key, to_text(content)])
        ledger.execute("UPDATE contracts SET revision = revision + 1 WHERE id = ?", [id])
        changed = load_contract(ledger, id)[:2]
        before, after = shown(key, contract, decisions), shown(key, *changed)
        note_history(ledger, id, key, decision.action, before, after, decision.who)
        refresh(ledger, id, *changed)


def _answers(decision: Decision, contract: Contract) -> list[dict[str, Any]]:
    key = decision.key
    current: list[Field[Any] | Term] = [*contract.answers(key), *filter(None, [contract.terms.get(key)])]
    if decision.action == "confirm":
        return list(map(answer_of, current))
    if decision.start or decision.end:
        chosen = contract.text[decision.start : decision.end]
        if not 0 <= decision.start < decision.end <= len(contract.text) or not chosen.strip():
            raise LedgerError("选中的位置不在合同文字里")
        start = decision.end - len(chosen.lstrip())
        answer = answer_of(_read(key, contract.text, start, start + len(chosen.strip()), contract))
        kept = [answer_of(old) for old in current if key in LIST_LABELS]
        return [*(old for old in kept if old["value"] != answer["value"]), answer]
    typed = filter(None, map(str.strip, decision.text.split("、") if key in LIST_LABELS else [decision.text]))
    answers = (answer_of(_read(key, text, 0, len(text), contract)) for text in typed)
    placed = {str(answer["value"]): answer for answer in map(answer_of, current)}
    unplaced = {"text": "", "start": 0, "end": 0}
    return [
        answer | {name: placed.get(str(answer["value"]), unplaced)[name] for name in unplaced} for answer in answers
    ]


def _read(key: str, text: str, start: int, end: int, contract: Contract) -> Field[Any]:
    span, view = Span.within(Document(text), key, start, end, 1), View(text)
    if key in TERMS:
        value = _term_value(key, tidy(span.text))
    elif (key == "dispute_method" and not re.search("协商|和解|调|仲裁|诉|法院", span.text)) or not tidy(span.text):
        value = None
    elif key == "tax_included" and span.text in ("是", "否"):
        value = span.text == "是"
    else:
        value = value_of(span, view, contract.start_date.value if contract.start_date else None)
    if value is None:
        raise LedgerError(f"“{span.text}”读不成{key_name(key)}，请重新选择或输入")
    was = contract.total.currency if contract.total else "CNY"
    return Field(
        **vars(span), value=value, currency=(currency_of(span, view) or was) if key.startswith("total") else None
    )


def _term_value(key: str, text: str) -> Any:
    if key == "kind":
        return _choice(key, text)
    if key == "renewal":
        return not re.search("[否不]", text)
    if key.endswith("amount"):
        return parse_amount(text)
    day = parsed if isinstance(parsed := parse_date(text), date) else None
    if key.endswith(("date", "deadline")):
        return day or (parse_duration(text) if key == "delivery_deadline" else None)
    return text if key in ("forum", "amends") else parse_duration(text)


def _choice(key: str, text: str) -> Any:
    return next((value for value, name in CHOICES[key].items() if text in (value, name)), None)


def _note(decision: Decision, contract: Contract, decisions: Decisions, ledger: Ledger, id: int) -> Any:
    key, text = decision.key, (contract.text[decision.start : decision.end] or decision.text).strip()
    if decision.action == "confirm":
        if key.startswith(COLUMN_PREFIX):
            return shown(key, contract, decisions) or None
        return contract.buyer if key == "buyer" else decisions.get(key)
    if not text or key.startswith(COLUMN_PREFIX):
        return text or None
    if key in EVENT_DATES:
        value: Any = day.isoformat() if isinstance(day := parse_date(text), date) else None
    elif key == "parent":
        row = ledger.execute(
            "SELECT id FROM summaries WHERE id = ? AND id != ? AND parent IS NOT ?", [text, id, id]
        ).fetchone()
        value = row and row["id"]
    else:
        value = _choice(key, text)
    if not value:
        raise LedgerError(f"“{text}”读不成{key_name(key)}")
    return value
