"""Describe the pairs of sentences that differ, and the fields that changed with them."""

from collections.abc import Iterator

from rapidfuzz.distance import Levenshtein

from qiyao.contracts.comparison.alignment import Pair, align
from qiyao.contracts.comparison.change import Change, Kind, Place
from qiyao.contracts.comparison.fields import changed_fields
from qiyao.contracts.comparison.sentences import Sentence, find_sentences
from qiyao.contracts.comparison.version import Version
from qiyao.contracts.contract import Contract


def find_changes(before: Contract, after: Contract) -> list[Change]:
    old, new = Version(before), Version(after)
    changed, moved = align(find_sentences(old.lines, new.lines), find_sentences(new.lines, old.lines))
    changes = []
    for pair in _gathered(changed, old, new):
        kind: Kind = "added" if not pair.old else "dropped" if not pair.new else "changed"
        changes.append(_describe(pair, kind, old, new))
    changes += [_describe(pair, "moved", old, new) for pair in _gathered(moved, old, new, are_moved=True)]
    return [*changed_fields(before, after, changes), *changes]


def _gathered(pairs: list[Pair], old: Version, new: Version, are_moved: bool = False) -> list[Pair]:
    """The sentences of one clause that were added, dropped or moved together make one change."""
    gathered: list[Pair] = []
    for pair in pairs:
        is_whole = are_moved or not (pair.old and pair.new)
        if gathered and is_whole and old.adjoin(gathered[-1].old, pair.old) and new.adjoin(gathered[-1].new, pair.new):
            gathered[-1].old.extend(pair.old)
            gathered[-1].new.extend(pair.new)
        else:
            gathered.append(Pair(list(pair.old), list(pair.new)))
    return gathered


def _describe(pair: Pair, kind: Kind, old: Version, new: Version) -> Change:
    old_offsets, new_offsets = old.offsets(pair.old), new.offsets(pair.new)
    old_marked: list[int] = []
    new_marked: list[int] = []
    doubts = []
    for in_old, in_new in _differences(pair):
        old_marked += old_offsets[in_old]
        new_marked += new_offsets[in_new]
        doubts.append(old.is_unsure(_or_beside(old_offsets, in_old)) or new.is_unsure(_or_beside(new_offsets, in_new)))
    before, before_place = _quote(old, pair.old, old_marked)
    after, after_place = _quote(new, pair.new, new_marked)
    label = old.clause(pair.old) or new.clause(pair.new)
    possibly_misread = bool(doubts) and all(doubts)
    return Change(
        "clause" if label else "text", label, before, after, kind, possibly_misread, before_place, after_place
    )


def _differences(pair: Pair) -> Iterator[tuple[slice, slice]]:
    """The stretches of the two wordings that stand between what they share."""
    old, new = ("".join(sentence.wording for sentence in side) for side in pair)
    old_start = new_start = 0
    for block in Levenshtein.editops(old, new).as_matching_blocks():
        if block.a > old_start or block.b > new_start:
            yield slice(old_start, block.a), slice(new_start, block.b)
        old_start, new_start = block.a + block.size, block.b + block.size


def _or_beside(offsets: list[int], stretch: slice) -> list[int]:
    """The stretch's characters or, where OCR may have skipped one, those on either side of the gap."""
    return offsets[stretch] or offsets[max(stretch.start - 1, 0) : stretch.start + 1]


def _quote(version: Version, sentences: list[Sentence], marked: list[int]) -> tuple[str | None, Place | None]:
    if not sentences:
        return None, None
    start, end = version.span(sentences)
    return version.contract.text[start:end], version.place(start, end, marked)
