"""Find the line breaks that an editor put in at a fixed width."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

_SHARE, _FEWEST, _NARROWEST = 0.15, 4, 20
_FEWEST_SPACED_CELLS = 4
_STARTS_ANEW = re.compile(r"[ 　]*(?:第.{1,4}[条章]|[一二三四五六七八九十]{1,3}、|[（(].{1,2}[）)][^：:]|[0-9]{1,2}、)")
_RULED = re.compile(r"\s*[|+│┃┌├└].*[|+│┃┐┤┘]\s*")
# Width in characters, or in columns with two for a Chinese character; and how far a full line may fall short.
_MEASURES: list[tuple[Callable[[str], int], int]] = [(len, 0), (lambda line: len(line.encode("gb18030", "replace")), 2)]


def wraps(text: str) -> Iterator[int]:
    """The offset of each character of each such break."""
    lines = [line.removesuffix("\r") for line in text.split("\n")]
    cells = [_count_cells(line) for line in lines]
    is_full = _full_lines(lines, cells)
    if not any(is_full):
        return
    for index, line_break in enumerate(re.finditer("\r?\n", text)):
        line, following = lines[index], lines[index + 1]
        is_whole_row = cells[index] > 1 and cells[index - 1] == cells[index] == cells[index + 1]
        if is_full[index] and not is_whole_row and following and line[-1] != "。" and not _STARTS_ANEW.match(following):
            yield from range(*line_break.span())


def _count_cells(line: str) -> int:
    """How many cells a line has if it is a table's row, parted by tabs or spaces. Prose has one."""
    if "\t" in line.strip():
        return line.count("\t") + 1
    words = len(line.split())
    return words if words >= _FEWEST_SPACED_CELLS else 1


def _full_lines(lines: list[str], cells: list[int]) -> list[bool]:
    """Whether each line reaches the width at which the text is wrapped, if it is.

    A text is wrapped if many of its lines are as long as the longest. The rows of any table are of like length, so
    a row counts only if a stub of it stands on the next line.
    """
    for measure, slack in _MEASURES:
        widths = [0 if _RULED.fullmatch(line) else measure(line) for line in lines]
        widest = sorted(widths)[-1 - len(widths) // 50]
        is_full = [widest - slack <= width <= widest for width in widths]
        votes = [
            is_full[index]
            for index, (width, below) in enumerate(pairwise(widths))
            if width and (cells[index] == 1 or (0 < below < width / 2 and cells[index + 1] < cells[index]))
        ]
        if widest >= _NARROWEST and sum(votes) >= max(_FEWEST, _SHARE * len(votes)):
            return is_full
    return []
