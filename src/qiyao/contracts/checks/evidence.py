"""What the checks share."""

from typing import Any, Protocol

from qiyao.contracts.contract import Field


class Located(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


def spans(*parts: Located) -> tuple[tuple[int, int], ...]:
    return tuple((part.start, part.end) for part in parts)


def sure(field: Field[Any] | None) -> Any:
    """A field's value, or None if it is missing or doubtful."""
    return field.value if field and not field.doubtful else None
