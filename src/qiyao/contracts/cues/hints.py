"""The cues as columns of small integers. Zero always means "nothing known"."""

from itertools import pairwise

import numpy as np

from qiyao.contracts.cues.outline import FIRST_TOPIC, TOPICS, options, sections
from qiyao.contracts.cues.roles import Cast
from qiyao.runtime.features import Ids
from qiyao.values import find_money

_PARTIES = "ABC"
MENTION, BLOCK, BUYER, SECTION, OPTION, MONEY = range(6)
HINT_SIZES = [1 + 2 * len(_PARTIES), 1 + 2 * len(_PARTIES), 3, FIRST_TOPIC + len(TOPICS), 3, 5]
_SIDE_BY_SIDE = 70  # the most characters between two headings that stand over two columns


def hints(text: str, cast: Cast) -> Ids:
    columns = np.zeros((len(text), len(HINT_SIZES)), np.int64)
    for mention in cast.mentions:
        columns[mention.start : mention.end, MENTION] = _party_code(mention.party, mention.is_name)
    _carry(columns[:, BLOCK], _blocks(text, cast))
    columns[:, BUYER] = [None, "A", "B"].index(cast.buyer)
    _carry(columns[:, SECTION], list(sections(text)))
    for start, end, chosen in options(text):
        columns[start:end, OPTION] = 1 + chosen
    amounts = find_money(text)
    largest = max((amount.value for amount in amounts), default=None)
    spelt_out = {amount.value for amount in amounts if amount.in_words}
    for start, end, value, _ in amounts:
        columns[start:end, MONEY] = 1 + (value in spelt_out) + 2 * (value == largest)
    return columns


def _party_code(party: str, variant: bool) -> int:
    return 1 + _PARTIES.index(party) + len(_PARTIES) * variant


def _blocks(text: str, cast: Cast) -> list[tuple[int, int]]:
    """Whose heading came last, and whether it stands beside another party's."""
    blocks, beside = [], False
    headings = [mention for mention in cast.mentions if mention.is_heading]
    for last, heading in zip([None, *headings], headings, strict=False):
        if last is None or heading.start - last.end > _SIDE_BY_SIDE or "\n" in text[last.end : heading.start]:
            beside = False
        elif last.party != heading.party:
            beside = True
        blocks.append((heading.start, _party_code(heading.party, beside)))
    return blocks


def _carry(column: Ids, changes: list[tuple[int, int]]) -> None:
    for (start, value), (end, _) in pairwise([*changes, (len(column), 0)]):
        column[start:end] = value
