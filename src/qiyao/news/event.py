"""The result for one event."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from qiyao.news.types import TWINS, Severity, severity_of

Stance = Literal["reported", "rumoured", "denied"]
Span = tuple[int, int]

_SENTENCE_END = re.compile(r"[。！？!?；;\n]")


@dataclass(frozen=True)
class Event:
    """`subject` is `text[start:end]`. A denial or a rumour counts as an event, and `stance` says so."""

    type: str
    subject: str
    start: int
    end: int
    score: float
    stance: Stance = "reported"
    passage: Span | None = field(default=None, compare=False, repr=False)
    """Where the text tells of it, which in an article may be far from the subject."""

    @property
    def shown_type(self) -> str:
        return TWINS.get(self.type, self.type)

    @property
    def severity(self) -> Severity:
        return severity_of(self.type)

    def to_json(self) -> dict[str, Any]:
        record = asdict(self)
        del record["passage"]
        return record | {"severity": self.severity}


def sentence_around(text: str, start: int, end: int, before: int = 120, after: int = 120) -> tuple[str, str]:
    """What the sentence holds on each side of a span."""
    earlier, later = text[max(start - before, 0) : start], text[end : end + after]
    return _SENTENCE_END.split(earlier)[-1], _SENTENCE_END.split(later)[0]
