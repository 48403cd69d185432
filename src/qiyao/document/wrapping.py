"""Find the line breaks that an editor put in at a fixed width."""

import re
from collections.abc import Callable, Iterator

_SHARE, _FEWEST, _NARROWEST = 0.15, 4, 20
_STARTS_ANEW = re.compile(r"[ 　]*(?:第.{1,4}[条章]|[一二三四五六七八九十]{1,3}、|[（(].{1,2}[）)][^：:]|[0-9]{1,2}、)")
_RULED = re.compile(r"\s*[|+│┃┌├└].*[|+│┃┐┤┘]\s*")
# Width in characters, or in columns with two for a Chinese character; and how far a full line may fall short.
_MEASURES: list[tuple[Callable[[str], int], int]] = [(len, 0), (lambda line: len(line.encode("gb18030", "replace")), 2)]


def wraps(text: str) -> Iterator[int]:
    """The offset of each. A text is hard-wrapped if many of its lines are as long as the longest."""
    lines = [line.removesuffix("\r") for line in text.split("\n")]
    for measure, slack in _MEASURES:
        widths = [0 if _RULED.fullmatch(line) else measure(line) for line in lines]
        widest = sorted(widths)[-1 - len(widths) // 50]
        is_full = [widest - slack <= width <= widest for width in widths]
        if widest >= _NARROWEST and sum(is_full) >= max(_FEWEST, _SHARE * sum(map(bool, widths))):
            breaks = (found.start() for found in re.finditer("\r?\n", text))
            for offset, full, line, following in zip(breaks, is_full, lines, lines[1:], strict=False):
                if full and following and line[-1] != "。" and not _STARTS_ANEW.match(following):
                    yield from range(offset, offset + 1 + (text[offset] == "\r"))
            return
