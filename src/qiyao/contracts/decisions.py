"""What people decided about a contract, and the one place where that is laid over a reading."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from qiyao.contracts.contract import Contract
from qiyao.contracts.derived import derived_end_date
from qiyao.contracts.field import UNSURE, Field, Span
from qiyao.contracts.finding import Finding
from qiyao.contracts.records import NEW, RECORD_TYPES, Record
from qiyao.schema.specs import SPECS, Spec, own_spec
from qiyao.schema.types import TEXT, Words

_ORDER = {key: place for place, key in enumerate(SPECS)}


@dataclass
class Decisions:
    """Each by the key of what it decides."""

    fields: dict[str, list[Field[Any]]] = field(default_factory=dict)
    """An empty list clears a field."""
    corrected: set[str] = field(default_factory=set)
    """Those of the fields that were changed, and not just confirmed."""
    records: dict[str, Record] = field(default_factory=dict)
    """Each whole, so that it outlasts a reading that no longer finds it."""
    removed: set[str] = field(default_factory=set)
    """Those of the records that are not in the contract at all."""
    dismissed: set[str] = field(default_factory=set)
    """The keys of findings, and `items/new` or `payments/new` where a person confirmed that none is missing."""

    def all_keys(self) -> list[str]:
        return [*self.fields, *self.records, *sorted(self.dismissed)]


def apply_decisions(reading: Contract, decisions: Decisions, own_fields: Iterable[Spec] = ()) -> Contract:
    """The contract as people left it. Its findings are still the reading's: the checks must run again for that."""
    own_specs = {spec.key: spec for spec in own_fields}
    read = [value for value in reading.values if value.spec.key not in decisions.fields]
    decided = [value for values in decisions.fields.values() for value in values]
    values = [_typed(value, own_specs.get(value.spec.key, value.spec)) for value in read + decided]
    contract = replace(
        reading,
        values=tuple(values),
        records=_decided_records(reading.records, decisions),
        misses=_open_misses(reading, decisions),
        corrected=frozenset(decisions.corrected),
    )
    if "derived_end_date" not in decisions.fields:
        values = [value for value in values if value.spec.key != "derived_end_date"]
        values += filter(None, [derived_end_date(contract)])
    return replace(contract, values=in_table_order(values))


def in_table_order(values: Iterable[Field[Any]]) -> tuple[Field[Any], ...]:
    return tuple(sorted(values, key=lambda value: _ORDER.get(value.spec.key, len(_ORDER))))


def with_statuses(findings: Iterable[Finding], dismissed: Collection[str]) -> tuple[Finding, ...]:
    return tuple(replace(f, status="dismissed" if f.key in dismissed else "open") for f in findings)


def _typed(value: Field[Any], spec: Spec) -> Field[Any]:
    """A user's own field is kept as text, because its type may change. Text that does not fit the type is doubtful."""
    if spec.group != "own" or spec.type == TEXT:
        return value
    parsed = spec.type.parse(Words.alone(str(value.value)))
    if parsed is None:
        return replace(value, spec=own_spec(spec.label), score=min(value.score, UNSURE))
    return replace(value, spec=spec, value=parsed)


def _open_misses(reading: Contract, decisions: Decisions) -> tuple[Span, ...]:
    """Any decision on a field settles its miss. Records are missed until a person has added one for each place."""
    not_added = {record.key for record in reading.records} | decisions.removed
    added = Counter(record.group for key, record in decisions.records.items() if key not in not_added)
    settled = set(decisions.fields)
    for group in RECORD_TYPES:
        if f"{group}/{NEW}" in decisions.dismissed or added[group] >= len(reading.missed(group)):
            settled.add(group)
    return tuple(miss for miss in reading.misses if miss.label not in settled)


def _decided_records(read: Iterable[Record], decisions: Decisions) -> tuple[Record, ...]:
    records = {record.key: record for record in read}
    for key, decided in sorted(decisions.records.items(), key=lambda pair: pair[1].id):
        records[key] = records[key].with_fields(decided.decided) if key in records else decided
    return tuple(record for key, record in records.items() if key not in decisions.removed)
