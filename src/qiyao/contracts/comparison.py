"""What changed between two versions of a contract, whatever their layout."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, Literal, NamedTuple

from qiyao.contracts.contract import Contract, Field
from qiyao.contracts.records import Record
from qiyao.document import GAP, View, bare, tidy
from qiyao.errors import UnreadableError

_MOST_CHARACTERS = 300_000
_STRETCH = re.compile(r"(?:[^。;\n]|(?<=[0-9]);(?=[0-9]))+")
_NUMBERING = re.compile(
    r"\s*(?:第[^条]{1,4}条|[一二三四五六七八九十]{1,3}[、.]|\(?[0-9一二三四五六七八九十]{1,2}\)|[0-9]{1,2}(?:\.[0-9]{1,2})+(?![0-9%万元])|[0-9]{1,2}[、.](?![0-9]))"
)
_CELL = re.compile(rf"[\t{GAP}]| (?=[^ :]{{2,12}}:)")


@dataclass(frozen=True)
class Change(Record):
    """`before` is None for what was added, and `after` for what was dropped."""

    part: Literal["field", "clause", "text"]
    label: str | None
    before: Any
    after: Any


class _Stretch(NamedTuple):
    """A sentence, a line or a table row."""

    key: str
    cells: list[str]
    start: int
    end: int


class _Version:
    def __init__(self, contract: Contract) -> None:
        if contract.status != "ok":
            raise UnreadableError(f"{contract.source}：{'；'.join(contract.problems)}")
        if len(contract.text) > _MOST_CHARACTERS:
            raise UnreadableError(f"{contract.source}：超过 30 万字的比对上限，请拆分后再试")
        view = View(contract.text)
        self.contract, self.stretches = contract, []
        for stretch in _STRETCH.finditer(view.text):
            number = _NUMBERING.match(stretch[0])  # dropping one clause renumbers the rest
            text = stretch[0][number.end() if number else 0 :]
            if key := bare(text):
                cells = list(filter(None, map(bare, _CELL.split(text))))
                self.stretches.append(_Stretch(key, cells, *view.to_original(*view.trimmed(*stretch.span()))))
        self._whole = "".join(stretch.key for stretch in self.stretches)
        self.count, self.opening = self._whole.count, self._whole[:60]

    def holds(self, stretch: _Stretch) -> bool:
        """Cut into other lines or, where each cell says what it is, in another order."""
        if stretch.key in self._whole:
            return len(stretch.key) > 3 or not stretch.key.isascii()
        return all(len(cell) > 1 and not cell[0].isdigit() and cell in self._whole for cell in stretch.cells)

    def quote(self, stretches: list[_Stretch]) -> str | None:
        return "\n".join(self.contract.text[stretch.start : stretch.end] for stretch in stretches) or None

    def clause_of(self, stretch: _Stretch) -> str | None:
        return next((c.label for c in self.contract.clauses if c.start < stretch.end and stretch.start < c.end), None)


def compare(before: Contract, after: Contract) -> list[Change]:
    """Raises `QiyaoError` unless both were read whole, since a page that is missing would hide its changes."""
    old, new = _Version(before), _Version(after)
    blocks = list(_changed_blocks(old, new))
    dropped, added = ([stretch for block in blocks for stretch in block[side]] for side in (0, 1))
    changes = list(_changed_fields(before, after, dropped, added))
    for gone, come in blocks:
        for label in dict.fromkeys([*map(old.clause_of, gone), *map(new.clause_of, come)]):
            sides = (v.quote([s for s in side if v.clause_of(s) == label]) for v, side in ((old, gone), (new, come)))
            changes.append(Change("clause" if label else "text", label, *sides))
    return changes


def _changed_blocks(old: _Version, new: _Version) -> Iterator[tuple[list[_Stretch], list[_Stretch]]]:
    keys = [[stretch.key for stretch in version.stretches] for version in (old, new)]
    for action, first, last, start, end in SequenceMatcher(None, keys[0], keys[1]).get_opcodes():
        gone, come = old.stretches[first:last], new.stretches[start:end]
        if action == "equal" or _letters(gone) == _letters(come):
            continue
        # A sentence may have lost its twin elsewhere, or some of its words, and still be found in the other version.
        unheld = [s for s in gone if not new.holds(s)], [s for s in come if not old.holds(s)]
        if any(unheld):
            yield unheld if all(unheld) or len(gone) + len(come) > 2 else (gone, come)
        elif not _is_moved(gone, come, old, new):
            yield gone, come


def _letters(stretches: list[_Stretch]) -> list[str]:
    return sorted(cell for stretch in stretches for cell in stretch.cells)


def _is_moved(gone: list[_Stretch], come: list[_Stretch], old: _Version, new: _Version) -> bool:
    """Each cell stands as often in one version as in the other. A running header may repeat at will."""
    cells = {cell for stretch in gone + come for cell in stretch.cells}
    return all(old.count(cell) == new.count(cell) or cell in old.opening for cell in cells)


def _changed_fields(
    before: Contract, after: Contract, dropped: list[_Stretch], added: list[_Stretch]
) -> Iterator[Change]:
    """A field differs by the network's doing, not the contract's, unless its text changed or both are sure."""

    def touched(fields: list[Field[Any]], stretches: list[_Stretch]) -> bool:
        return any(s.start < field.end and field.start < s.end for field in fields for s in stretches)

    for label in dict.fromkeys(field.label for field in before.fields + after.fields):
        old, new = before.answers(label), after.answers(label)
        if {bare(str(_value(field))) for field in old} == {bare(str(_value(field))) for field in new}:
            continue
        both_sure = len(old) == len(new) == 1 and not old[0].doubtful and not new[0].doubtful
        if touched(old, dropped) or touched(new, added) or (both_sure and label.endswith(("name", "number", "bank"))):
            values = ([_value(field) for field in side] for side in (old, new))
            yield Change("field", label, *(side if len(side) > 1 else next(iter(side), None) for side in values))


def _value(field: Field[Any]) -> Any:
    return tidy(field.text) if field.value is None else field.value
