"""Pair the sentences of two versions, and keep the pairs that differ.

Every sentence ends in exactly one pair, and a pair is let go only if `are_the_same` says so, or if it is a running
header. So a poor alignment can make a change look larger than it is, but cannot hide it.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein
from rapidfuzz.fuzz import partial_ratio_alignment

from qiyao.contracts.comparison.sentences import Sentence, are_the_same

_ALIKE = 0.7
_LONGEST_SOUGHT = 1000  # characters: looking for one text within another takes the square of its length


class Pair(NamedTuple):
    """Sentences that stand for each other. One side is empty for what was added or dropped."""

    old: list[Sentence]
    new: list[Sentence]


def align(old: list[Sentence], new: list[Sentence]) -> tuple[list[Pair], list[Pair]]:
    """The pairs that differ, and those that were moved."""
    stretches = [rest for stretch in _differing_stretches(old, new) for rest in _between_identical(stretch)]
    moved = _find_moved(stretches)
    taken_old, taken_new = map(set, _joined(moved))
    changed = []
    for stretch in stretches:
        rest = Pair([s for s in stretch.old if s not in taken_old], [s for s in stretch.new if s not in taken_new])
        for pair in _cut_at_common_ends(rest):
            if not are_the_same(*pair):
                changed += [part for part in _set_apart_extras(pair) if not are_the_same(*part)]
    return changed, moved


def _differing_stretches(old: list[Sentence], new: list[Sentence]) -> Iterator[Pair]:
    """What stands between the parts that are the same. A sentence that was plainly edited in place stands alone."""
    in_both = {sentence.wording for sentence in old} & {sentence.wording for sentence in new}
    pending: list[Pair] = []
    for pair in _cut_at_common_ends(Pair(old, new)):
        is_same = are_the_same(*pair)
        if is_same or _is_edited_in_place(pair, in_both):
            yield _joined(pending)
            pending = []
            if not is_same:
                yield pair
        else:
            pending.append(pair)
    yield _joined(pending)


def _is_edited_in_place(pair: Pair, in_both: set[str]) -> bool:
    if len(pair.old) != 1 or len(pair.new) != 1:
        return False
    old, new = pair.old[0].wording, pair.new[0].wording
    return in_both.isdisjoint((old, new)) and Indel.normalized_similarity(old, new) > _ALIKE


def _joined(pairs: Iterable[Pair]) -> Pair:
    whole = Pair([], [])
    for old, new in pairs:
        whole.old.extend(old)
        whole.new.extend(new)
    return whole


def _cut_at_common_ends(pair: Pair) -> Iterator[Pair]:
    """Align the characters, which holds however the lines are broken, and cut where both sides end a sentence."""
    old, new = ([sentence.wording + "\n" for sentence in side] for side in pair)
    old_counts, new_counts = (
        {end: count for count, end in enumerate(accumulate(map(len, side)), 1)} for side in (old, new)
    )
    cuts = [(0, 0)]
    for block in Levenshtein.editops("".join(old), "".join(new), score_hint=64).as_matching_blocks():
        ends = (end for end in range(block.a + 1, block.a + block.size + 1) if end in old_counts)
        cuts += [(old_counts[end], new_counts[end - block.a + block.b]) for end in ends]
    for (old_start, new_start), (old_end, new_end) in pairwise([*cuts, (len(old), len(new))]):
        if old_end > old_start or new_end > new_start:
            yield Pair(pair.old[old_start:old_end], pair.new[new_start:new_end])


def _between_identical(stretch: Pair) -> Iterator[Pair]:
    """What is left of a stretch without its running headers, and the sentences that both sides have in one order."""
    old, new = ([sentence for sentence in side if not sentence.is_running] for side in stretch)
    blocks = Indel.editops([s.wording for s in old], [s.wording for s in new]).as_matching_blocks()
    old_start = new_start = 0
    for block in blocks:
        for old_index, new_index in zip(range(block.a, block.a + block.size), range(block.b, len(new)), strict=False):
            if are_the_same([old[old_index]], [new[new_index]]):
                yield Pair(old[old_start:old_index], new[new_start:new_index])
                old_start, new_start = old_index + 1, new_index + 1
    yield Pair(old[old_start:], new[new_start:])


def _find_moved(stretches: list[Pair]) -> list[Pair]:
    """The sentences that one stretch lost and another gained."""
    gained: dict[str, deque[tuple[int, Sentence]]] = defaultdict(deque)
    for index, stretch in enumerate(stretches):
        for sentence in stretch.new:
            gained[sentence.wording].append((index, sentence))
    moved = []
    for index, stretch in enumerate(stretches):
        for sentence in stretch.old:
            twins = gained[sentence.wording]
            if sentence.wording and twins and twins[0][0] != index and are_the_same([sentence], [twins[0][1]]):
                moved.append(Pair([sentence], [twins.popleft()[1]]))
    return moved


def _set_apart_extras(pair: Pair) -> list[Pair]:
    """A sentence or row that was added or dropped beside a changed one becomes a pair of its own."""
    old, new = ("".join(sentence.wording for sentence in side) for side in pair)
    if len(old) > len(new):
        return [Pair(old, new) for new, old in _set_apart_extras(Pair(pair.new, pair.old))]
    if not old:
        return [Pair(pair.old, []), *(Pair([], [sentence]) for sentence in pair.new)]
    if len(pair.new) == 1 or len(old) > _LONGEST_SOUGHT or not (found := partial_ratio_alignment(old, new)):
        return [pair]
    before: list[Sentence] = []
    within: list[Sentence] = []
    after: list[Sentence] = []
    start = 0
    for sentence in pair.new:
        end = start + len(sentence.wording)
        if 2 * (min(end, found.dest_end) - max(start, found.dest_start)) >= min(end - start, len(old)):
            within.append(sentence)
        else:
            (before if start < found.dest_start else after).append(sentence)
        start = end
    return [*(Pair([], [s]) for s in before), Pair(pair.old, within), *(Pair([], [s]) for s in after)]
