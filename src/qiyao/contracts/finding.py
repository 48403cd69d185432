"""What a check reports."""

from dataclasses import dataclass
from typing import Any, Literal
from zlib import crc32

Severity = Literal["error", "warning", "note"]
SEVERITIES: dict[Severity, str] = {"error": "错误", "warning": "注意", "note": "提示"}
FINDINGS = "findings"
"""Starts the key by which a decision addresses a finding."""


def finding_id(code: str, facts: str) -> str:
    """It holds as long as the facts do, so a finding that was dismissed comes back when they change."""
    return f"{code}-{crc32(facts.encode(errors='replace')):08x}"


@dataclass(frozen=True)
class Finding:
    """Something for a reader to look at. It is no legal opinion."""

    code: str
    severity: Severity
    message: str
    spans: tuple[tuple[int, int], ...] = ()
    provision: str | None = None
    id: str = ""
    """By default it follows from the code and the message."""
    status: Literal["open", "dismissed"] = "open"

    def __post_init__(self) -> None:
        if not self.id:
            object.__setattr__(self, "id", finding_id(self.code, self.message))

    @property
    def key(self) -> str:
        """How a decision addresses it."""
        return f"{FINDINGS}/{self.id}"

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))
