"""A character that OCR has read."""

from typing import NamedTuple


class Character(NamedTuple):
    text: str
    position: float
    """Of its middle, as a share of the line's length."""
    confidence: float
