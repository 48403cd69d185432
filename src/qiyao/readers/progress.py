"""How a reader reports that it is still at work."""

from collections.abc import Callable

Progress = Callable[[], object]
"""Called after each page, so that a caller can tell a long file from a stuck one."""
