"""What a reader has to say about a line."""

from typing import NamedTuple


class Remark(NamedTuple):
    line: int
    message: str
    is_fault: bool = True
    """Otherwise the line has one plain meaning, and is read so."""
