"""Which characters of a text count in a comparison. Any that is not listed here as layout does."""

import re
from typing import NamedTuple

from qiyao.document import GAP

# Each character that does not count is replaced by one of these, for how firmly it parts two digits.
FIRM, SPACE, LOOSE = "\t", " ", "\n"
_PARTINGS = FIRM + SPACE + LOOSE

_BULLET = re.compile(r"^[-*+>](?= [^0-9¥$])|^●(?![^\n]*〇)", re.MULTILINE)  # beside ○, a ● marks a choice
_WRAP = r"[ \n]*"  # a line may break anywhere in a number
_SIGN = re.compile(
    rf"""
      (?P<thousands> [0-9] {_WRAP} , (?= (?:{_WRAP} [0-9]){{3}} ) )      # 1,200 is 1200
    | (?P<kept> [0-9] {_WRAP} \. (?= {_WRAP} [0-9] )                     # 3.0% is not 30%
        | - (?= {_WRAP} (?: [0-9A-Z¥$€£] | 人民币 ) )                    # -5,000, or 3-5日
        | \( (?= ¥? [0-9]+ (?: ,[0-9]{{3}} | \.[0-9]{{2}} )+ \) )        # an accountant's (5,000.00)
      )
    | (?P<punctuation> [-,.;:!?'"`*_\\()\[\]{{}}、。“”‘’「」『』《》〈〉【】〔〕…·•◆▪] )
    """,
    re.VERBOSE,
)
_DASHES_AND_BLANKS = str.maketrans({"—": "-", "―": "-", "~": "-", "〜": "-", GAP: SPACE})
_WITHOUT_PARTINGS = str.maketrans("", "", _PARTINGS)
_PARTED_DIGITS = re.compile(rf"(?<=[0-9])[{_PARTINGS}]+(?=[0-9])")


def spell(text: str) -> str:
    """A view's text, of the same length, with a parting for each character that does not count."""

    def respell(sign: re.Match[str]) -> str:
        if sign["thousands"]:
            return sign[0][:-1] + LOOSE
        return sign["kept"] or FIRM

    return _SIGN.sub(respell, _BULLET.sub(SPACE, text.translate(_DASHES_AND_BLANKS)))


def wording(spelling: str) -> str:
    """Only the characters that count."""
    return spelling.translate(_WITHOUT_PARTINGS)


def counted_offsets(spelling: str) -> list[int]:
    return [offset for offset, character in enumerate(spelling) if character not in _PARTINGS]


class _Partings(NamedTuple):
    """The offsets in a wording at which two digits are parted."""

    firmly: set[int]
    visibly: set[int]
    at_all: set[int]


def _partings(spelling: str) -> _Partings:
    found = _Partings(set(), set(), set())
    offset = position = 0
    for parting in _PARTED_DIGITS.finditer(spelling):
        offset += len(wording(spelling[position : parting.start()]))
        position = parting.end()
        found.at_all.add(offset)
        if parting[0].strip(LOOSE):
            found.visibly.add(offset)
        if FIRM in parting[0]:
            found.firmly.add(offset)
    return found


def say_the_same(old: str, new: str) -> bool:
    """Whether two spellings have one wording, and the same numbers in it: `50 5200` is not `505 200`."""
    if wording(old) != wording(new):
        return False
    before, after = _partings(old), _partings(new)
    if before.firmly - after.at_all or after.firmly - before.at_all:
        return False
    # Spaces may group an account's digits in one version alone, but they may not shift.
    return not (before.visibly - after.at_all and after.visibly - before.at_all)
