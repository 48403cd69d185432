"""What changed between two versions of a contract, whatever their layout.

`wording` says which characters count. `lines`, `columns` and `sentences` undo the layout, `alignment` pairs the
sentences of the two versions, and `changes` describes each pair that differs.
"""

from qiyao.contracts.comparison.change import Change, Place
from qiyao.contracts.contract import Contract

__all__ = ["Change", "Place", "compare"]


def compare(before: Contract, after: Contract) -> list[Change]:
    """The changed fields, then the changed text in its order, then what was moved.

    Raises `QiyaoError` unless both were read whole, since a page that is missing would hide its changes.
    """
    from qiyao.contracts.comparison.changes import find_changes  # it loads rapidfuzz

    return find_changes(before, after)
