"""The cues as columns of small integers. Zero always means "nothing known"."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from qiyao.contracts.cues.blocks import blocks
from qiyao.contracts.cues.figures import COLUMN_CODES, PRODUCT_CODES, guessed_cells, products, read_cells
from qiyao.contracts.cues.goods import TITLE_WORD, goods
from qiyao.contracts.cues.outline import FIRST_TOPIC, TOPICS, options, sections
from qiyao.contracts.cues.roles import PartyNames
from qiyao.document import Table
from qiyao.runtime.features import Ids
from qiyao.values import find_money

_PARTIES = "ABC"
MENTION, BLOCK, BUYER, SECTION, OPTION, MONEY, GOODS, COLUMN, PRODUCT = range(9)
HINT_SIZES = [1 + 2 * len(_PARTIES), 1 + 2 * len(_PARTIES), 3, FIRST_TOPIC + len(TOPICS), 3, 5, 1 + TITLE_WORD]
HINT_SIZES += [COLUMN_CODES, PRODUCT_CODES]


def hints(text: str, party_names: PartyNames, tables: Sequence[Table] = ()) -> Ids:
    """`tables` are those that a reader saw, at the text's offsets. Elsewhere cells are guessed."""
    columns = np.zeros((len(text), len(HINT_SIZES)), np.int64)
    for mention in party_names.mentions:
        columns[mention.start : mention.end, MENTION] = _party_code(mention.party, mention.is_name)
    _carry(
        columns[:, BLOCK], [(b.start, _party_code(b.party, b.is_column)) for b in blocks(text, party_names.mentions)]
    )
    columns[:, BUYER] = [None, "A", "B"].index(party_names.buyer)
    _carry(columns[:, SECTION], list(sections(text)))
    for start, end, chosen in options(text):
        columns[start:end, OPTION] = 1 + chosen
    for column, find in (GOODS, goods), (COLUMN, guessed_cells), (PRODUCT, products):
        for start, end, code in find(text):
            columns[start:end, column] = code
    for start, end, code in read_cells(text, tables):
        columns[start:end, COLUMN] = code
    amounts = find_money(text)
    largest = max((amount.value for amount in amounts), default=None)
    spelt_out = {amount.value for amount in amounts if amount.in_words}
    for start, end, value, _ in amounts:
        columns[start:end, MONEY] = 1 + (value in spelt_out) + 2 * (value == largest)
    return columns


def _party_code(party: str, variant: bool) -> int:
    return 1 + _PARTIES.index(party) + len(_PARTIES) * variant


def _carry(column: Ids, changes: list[tuple[int, int]]) -> None:
    for (start, value), (end, _) in pairwise([*changes, (len(column), 0)]):
        column[start:end] = value
