"""What the whole document says about each character, as input for a network that reads one window at a time.

Cues label nothing. The network learns how far to trust each.
"""

from qiyao.contracts.cues.blocks import block_at, blocks, column_by_key
from qiyao.contracts.cues.hints import HINT_SIZES, hints
from qiyao.contracts.cues.roles import PartyNames

__all__ = ["HINT_SIZES", "PartyNames", "block_at", "blocks", "column_by_key", "hints"]
