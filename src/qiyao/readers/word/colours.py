"""Whether print can be told from its background. A colour is six hexadecimal digits."""

import re
from functools import lru_cache

WHITE, BLACK = "FFFFFF", "000000"
UNKNOWN = "unknown"
"""A picture, a pattern or a theme's colour. Print counts as seen on it."""

_COLOUR = re.compile("[0-9A-Fa-f]{6}")
_FAINTEST = 16  # of 255: F2F2F2 on white is lost, and the light grey D9D9D9 is seen


@lru_cache(maxsize=256)
def blends_in(ink: str, background: str) -> bool:
    if not _COLOUR.fullmatch(ink) or not _COLOUR.fullmatch(background):
        return False
    levels = zip(bytes.fromhex(ink), bytes.fromhex(background), strict=True)
    return all(abs(one - other) <= _FAINTEST for one, other in levels)
