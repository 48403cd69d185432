"""Take a person's decision on a field, a record or a finding. It outlasts any later reading."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from qiyao.contracts.contract import Contract
from qiyao.contracts.decisions import apply_decisions
from qiyao.contracts.field import Field, nowhere
from qiyao.contracts.finding import FINDINGS
from qiyao.contracts.records import NEW, RECORD_TYPES, Payment, Record
from qiyao.errors import ConflictError, InvalidValueError, LedgerError, NotFoundError
from qiyao.ledger.entry import Stored, load_entry, load_stored
from qiyao.ledger.money.paying import set_paid_total
from qiyao.ledger.record_ids import next_id
from qiyao.ledger.refresh import refresh
from qiyao.ledger.storage import contracts, decisions, filings, settings, summaries
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.settings import PAID
from qiyao.ledger.typed_values import as_confirmed, check_fits, from_selection, from_typing
from qiyao.schema.specs import SPECS, Spec
from qiyao.schema.types import json_value

Action = Literal["confirm", "correct", "reset", "remove", "dismiss"]
_LONGEST = 2000


@dataclass(frozen=True)
class Decision:
    """To correct, give `start` and `end` (code points of the text), or type `text`. Neither clears the value."""

    # Over HTTP, a misspelt `text` must not be taken for none, which would clear the value.
    __pydantic_config__: ClassVar = {"extra": "forbid"}

    key: str
    """`title`, `column:经办人`, `payments/2`, `payments/2/amount`, `payments/new/amount` or `findings/ID`.

    To confirm `payments/new` says that no payment is missing.
    """
    action: Action
    revision: int | None
    """Of the contract as the person saw it. If it has changed since, the decision is refused."""
    who: str
    text: str = ""
    start: int = 0
    end: int = 0


def check_revision(connection: Connection, id: int, revision: int | None) -> None:
    if revision not in (None, contracts.revision(connection, id)):
        who = next((row.who for row in decisions.history(connection, id, 1)), "别人")
        raise ConflictError(f"{who} 刚改过这份合同，你的改动没有保存。请看过最新内容再改")


def decide(connection: Connection, id: int, decision: Decision) -> Stored:
    """Inside a transaction. Returns the reading with the decisions as they now stand."""
    if max(len(decision.text), len(decision.who), decision.end - decision.start) > _LONGEST:
        raise InvalidValueError(f"内容超过 {_LONGEST} 字的上限")
    check_revision(connection, id, decision.revision)
    return _Editor(connection, id, decision).run()


class _Editor:
    def __init__(self, connection: Connection, id: int, decision: Decision) -> None:
        self.connection, self.id, self.decision = connection, id, decision
        self.settings = settings.load(connection)
        self.reading, self.decided = load_stored(connection, id)
        self.contract = apply_decisions(self.reading, self.decided)  # own fields stay text, as they are stored

    def run(self) -> Stored:
        key, group = self.decision.key, self.decision.key.partition("/")[0]
        if group == FINDINGS:
            before = after = self._decide_finding()
            self._refresh()
        else:
            was = self._as_shown()
            key = self._decide_record(RECORD_TYPES[group]) if group in RECORD_TYPES else self._decide_field()
            self._refresh()
            before, after = state_of(was, key), state_of(self._as_shown(), key)
        contracts.next_revision(self.connection, self.id)
        decisions.note(self.connection, self.id, key, self.decision.action, before, after, self.decision.who)
        return self._stored

    @property
    def _stored(self) -> Stored:
        return Stored(self.reading, self.decided)

    def _refresh(self) -> None:
        self.decided = decisions.load(self.connection, self.id, self.reading.document)
        self.contract = apply_decisions(self.reading, self.decided)
        refresh(self.connection, self.id, self.settings, self._stored)

    def _allow(self, *actions: Action) -> None:
        if self.decision.action not in actions:
            raise LedgerError(f"{self.decision.key} 不能 {self.decision.action}，只能 {'、'.join(actions)}")

    def _entered(self, spec: Spec, current: list[Field[Any]]) -> list[Field[Any]]:
        decision = self.decision
        if decision.action == "confirm":
            return list(map(as_confirmed, current))
        if not (decision.start or decision.end):
            return from_typing(spec, decision.text, current, self.contract)
        selected = from_selection(spec, decision.start, decision.end, self.contract)
        return [*(as_confirmed(old) for old in current if spec.several and old.value != selected.value), selected]

    def _decide_field(self) -> str:
        key = self.decision.key
        if not (spec := (SPECS | {own.key: own for own in self.settings.own_fields}).get(key)):
            raise LedgerError(f"没有 {key} 这一项")
        self._allow("confirm", "correct", "reset")
        if self.decision.action == "reset":
            self._save_field(spec, None)
            return key
        fields = self._entered(spec, self._as_shown().answers(key))
        for field in fields:
            if spec.group == "own":
                check_fits(spec, str(field.value))
            elif key == "parent":
                self._check_parent(field.value)
        self._save_field(spec, fields)
        return key

    def _as_shown(self) -> Contract:
        """The contract as it stands now, with what the ledger inferred if the decision is about that."""
        if self.decision.key in ("parent", "document_type", PAID.key):
            return load_entry(self.connection, self.id, self.settings, self._stored)
        return self.contract

    def _save_field(self, spec: Spec, fields: list[Field[Any]] | None) -> None:
        """None takes the decision back. A total under 已付 becomes a payment made."""
        if spec == PAID:
            total = check_fits(spec, str(fields[0].value)) if fields else None
            set_paid_total(self.connection, self.id, total, self.decision.who)
        if fields is None or spec == PAID:
            decisions.delete(self.connection, self.id, spec.key)
            return
        read = self.reading.answers(spec.key)
        is_as_read = [(f.value, f.currency) for f in fields] == [(f.value, f.currency) for f in read]
        if spec.key == "parent":  # clearing it undoes a link for good, and confirming that there is none does not
            is_as_read = self.decision.action == "confirm" and "parent" not in self.decided.corrected
        decisions.save_fields(self.connection, self.id, spec.key, "confirm" if is_as_read else "correct", fields)

    def _check_parent(self, parent: Any) -> None:
        above = [parent]
        while (link := filings.load(self.connection, above[-1])) and link["chosen_parent"] not in (None, *above):
            above.append(link["chosen_parent"])
        if not summaries.find(self.connection, parent) or self.id in above:
            raise InvalidValueError(f"不能关联到第 {parent} 号：台账里没有它，它就是本合同，或者它已关联到本合同")

    def _decide_record(self, kind: type[Record]) -> str:
        _, number, label = (*self.decision.key.split("/", 2), "", "")[:3]
        if number == NEW and not label:
            return self._decide_completeness()
        record = self._record(kind, number)
        if self.decision.action == "reset":
            decisions.delete(self.connection, self.id, record.key)
            return record.key
        if not label:
            self._allow("confirm", "remove", "reset")
        elif label in kind.parts:
            self._allow("confirm", "correct", "reset")
        else:
            raise LedgerError(f"没有 {self.decision.key} 这一项")
        if self.decision.action != "remove":
            labels = [label] if label else kind.parts
            parts = {part: self._decided_part(record, part) for part in labels}
            record = record.with_fields(_outdated_by(parts, record) | parts)
        decisions.save_record(self.connection, self.id, self.decision.action, record, self.contract.document)
        return record.key

    def _decide_completeness(self) -> str:
        self._allow("confirm", "reset")
        if self.decision.action == "confirm":
            decisions.save_dismissal(self.connection, self.id, self.decision.key)
        else:
            decisions.delete(self.connection, self.id, self.decision.key)
        return self.decision.key

    def _record(self, kind: type[Record], number: str) -> Record:
        known = [*self.reading.records, *self.decided.records.values()]
        if number == NEW:
            self._allow("correct")
            if not (self.decision.text.strip() or self.decision.end):
                raise InvalidValueError("请填写内容")
            return kind(next_id(known, kind.group), {})
        wanted = f"{kind.group}/{number}"
        if not (record := next((r for r in (*self.contract.records, *known) if r.key == wanted), None)):
            raise NotFoundError(f"没有 {wanted} 这一项")
        return record

    def _decided_part(self, record: Record, label: str) -> Field[Any]:
        """A part that is cleared, or confirmed as absent, is a field without a value."""
        spec = record.parts[label]
        entered = self._entered(spec, [record.fields[label]] if label in record.fields else [])
        return entered[0] if entered else Field.of(spec, None, nowhere(1.0), "person")

    def _decide_finding(self) -> str:
        """Returns its message."""
        self._allow("dismiss", "reset")
        findings = load_entry(self.connection, self.id, self.settings, self._stored).findings
        if not (finding := next((found for found in findings if found.key == self.decision.key), None)):
            raise NotFoundError("这条检查结果已经不在了")
        if self.decision.action == "dismiss":
            decisions.save_dismissal(self.connection, self.id, finding.key)
        else:
            decisions.delete(self.connection, self.id, finding.key)
        return finding.message


def _outdated_by(parts: dict[str, Field[Any]], record: Record) -> dict[str, Field[Any]]:
    """A delay that was read in months also stands as days. A new value for one of the two clears the other."""
    if isinstance(record, Payment) and record.days_repeat_months:
        for changed, other in ("days", "months"), ("months", "days"):
            if changed in parts and parts[changed].value not in (None, record.value(changed)):
                return {other: Field.of(record.parts[other], None, nowhere(1.0), "person")}
    return {}


def state_of(contract: Contract, key: str) -> Any:
    """What the history keeps: a record's values by part, or a field's values in a list."""
    if key.partition("/")[0] in RECORD_TYPES:
        return next((record.values_to_json() for record in contract.records if record.key == key), None)
    return [{"value": json_value(field.value), "currency": field.currency} for field in contract.answers(key)]
