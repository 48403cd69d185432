"""The fields whose values changed. A field that two layouts of the same words give differently has not."""

from collections.abc import Iterator
from typing import Any

from qiyao.contracts.comparison.change import Change, Kind, Place
from qiyao.contracts.comparison.wording import spell, wording
from qiyao.contracts.contract import Contract
from qiyao.contracts.field import Field
from qiyao.document import fold, tidy


def changed_fields(before: Contract, after: Contract, text_changes: list[Change]) -> Iterator[Change]:
    if not text_changes:
        return
    for key, label in {field.spec.key: field.label for field in (*before.fields, *after.fields)}.items():
        old, new = before.answers(key), after.answers(key)
        old_values, new_values = set(map(_comparable, old)), set(map(_comparable, new))
        if old_values == new_values:
            continue
        lost = [field for field in old if _comparable(field) not in new_values]
        gained = [field for field in new if _comparable(field) not in old_values]
        causes = [c for c in text_changes if _touches(c.before_place, lost) or _touches(c.after_place, gained)]
        if causes or (_changed_hands(lost, after) and _changed_hands(gained, before)):
            kind: Kind = "added" if not old else "dropped" if not new else "changed"
            possibly_misread = bool(causes) and all(cause.possibly_misread for cause in causes)
            yield Change("field", label, _shown(old), _shown(new), kind, possibly_misread, _place(lost), _place(gained))


def _value(field: Field[Any]) -> Any:
    return tidy(field.text) if field.value is None else field.value


def _comparable(field: Field[Any]) -> object:
    value = _value(field)
    return wording(spell(fold(value))) if isinstance(value, str) else value


def _shown(fields: list[Field[Any]]) -> Any:
    values = [_value(field) for field in fields]
    return values if len(values) > 1 else next(iter(values), None)


def _touches(place: Place | None, fields: list[Field[Any]]) -> bool:
    return place is not None and any(place.start < field.end and field.start < place.end for field in fields)


def _changed_hands(fields: list[Field[Any]], other: Contract) -> bool:
    """A value is surely another label's in the other version, as when 甲方 and 乙方 swap over their accounts."""
    sure = {_comparable(field) for field in other.fields if not field.doubtful}
    return any(not field.doubtful and _comparable(field) in sure for field in fields)


def _place(fields: list[Field[Any]]) -> Place | None:
    return Place(fields[0].start, fields[0].end, fields[0].page) if fields else None
