"""Let items and payments keep their ids in a new reading, so that decisions stay with the right one."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from qiyao.contracts.records import RECORD_TYPES, Record

_LEAST_EQUAL_PARTS = 3


def next_id(records: Iterable[Record], group: str) -> int:
    return 1 + max((record.id for record in records if record.group == group), default=0)


def with_ids_kept(new: Sequence[Record], old: Sequence[Record], decided: Sequence[Record]) -> tuple[Record, ...]:
    """`decided` records are placed in the new reading's text. The `old` ones that nobody decided go by their values."""
    ids: dict[str, int] = {}
    for record in decided:
        free = [other for other in new if other.group == record.group and other.key not in ids]
        best = max(free, key=lambda other: _likeness(record, other), default=None)
        if best and _likeness(record, best) > 0.5:
            ids[best.key] = record.id

    unclaimed, decided_keys = defaultdict(list), {record.key for record in decided}
    for record in old:
        if record.key not in decided_keys:
            unclaimed[str(record.values_to_json())].append(record.id)
    unused = {group: next_id([*old, *decided], group) for group in RECORD_TYPES}
    for record in new:
        if record.key in ids:
            continue
        if twins := unclaimed[str(record.values_to_json())]:
            ids[record.key] = twins.pop(0)
        else:
            ids[record.key] = unused[record.group]
            unused[record.group] += 1
    return tuple(replace(record, id=ids[record.key]) for record in new)


def _likeness(decided: Record, other: Record) -> float:
    """From 0 to 1: how far their places overlap or, if the decided one has no place, how far their values agree."""
    if decided.start < decided.end:
        overlap = min(decided.end, other.end) - max(decided.start, other.start)
        return overlap / min(decided.end - decided.start, other.end - other.start)
    stated = [label for label in decided.parts if None not in (decided.value(label), other.value(label))]
    equal = sum(decided.value(label) == other.value(label) for label in stated)
    return equal / len(stated) if equal >= _LEAST_EQUAL_PARTS else 0
