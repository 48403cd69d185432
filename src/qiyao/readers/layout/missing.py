"""Pages that the printed page numbers call for, and that the file does not hold."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import mode

from qiyao.readers.layout.furniture import PageNumber

_LONGEST_BARE_GAP = 4  # without a total, a longer jump is more likely a misread or a new section's numbering


def missing_pages(numbers: Sequence[PageNumber | None]) -> list[int]:
    """`numbers` has an entry for each page. A page without a number may be any that is called for beside it."""
    numbers = [number if _is_credible(numbers, index) else None for index, number in enumerate(numbers)]
    numbered = [(index, number) for index, number in enumerate(numbers) if number]
    missing: set[int] = set()
    for series in _series(numbered):
        total = mode(number.total for _, number in series)
        pages = [(index, number.page) for index, number in series]
        if total:
            # A total often counts a cover that the numbering does not, so all the unnumbered pages around may stand in.
            before, after = _unnumbered_around(numbers, series[0][0], series[-1][0])
            if before + series[-1][0] - series[0][0] + 1 + after >= total and _is_gapless(pages):
                continue
            pages = [(series[0][0] - before - 1, 0), *pages, (series[-1][0] + after + 1, total + 1)]
        present = {number.page for _, number in numbered if number.total == total} | {p for _, p in pages}
        for (first_index, first), (last_index, last) in pairwise(pages):
            absent = set(range(first + 1, last)) - present
            if len(absent) > last_index - first_index - 1 and (total or len(absent) <= _LONGEST_BARE_GAP):
                missing |= absent
    return sorted(missing)


def _is_credible(numbers: Sequence[PageNumber | None], index: int) -> bool:
    """An 8 between 2 and 4 is a misread 3."""
    before, number, after = (numbers[at] if 0 <= at < len(numbers) else None for at in (index - 1, index, index + 1))
    if not number or not 0 < number.page <= (number.total or number.page):
        return False
    return not (before and after and after.page == before.page + 2 and number.page != before.page + 1)


def _is_gapless(pages: list[tuple[int, int]]) -> bool:
    return all(last - first <= later - earlier for (earlier, first), (later, last) in pairwise(pages))


def _series(numbered: list[tuple[int, PageNumber]]) -> list[list[tuple[int, PageNumber]]]:
    """Stretches of rising numbers: an annex starts again."""
    series: list[list[tuple[int, PageNumber]]] = []
    for index, number in numbered:
        last = series[-1][-1][1] if series else None
        if last is None or last.page >= number.page:
            series.append([])
        series[-1].append((index, number))
    return series


def _unnumbered_around(numbers: Sequence[PageNumber | None], first: int, last: int) -> tuple[int, int]:
    start, end = first, last + 1
    while start > 0 and numbers[start - 1] is None:
        start -= 1
    while end < len(numbers) and numbers[end] is None:
        end += 1
    return first - start, end - last - 1
