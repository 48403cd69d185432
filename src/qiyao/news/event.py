"""The result for one event."""

import re
from dataclasses import asdict, dataclass
from typing import Any, Literal

from qiyao.news.types import TWINS, Severity, severity_of

Stance = Literal["reported", "rumoured", "denied"]

_SENTENCE_END = re.compile(r"[。！？!?；;\n]")
_DENIED = re.compile("否认|澄清|辟谣|不实|不属实|不存在|并[未无非没]|[系是属为]谣[言传]|纯属|未涉[及嫌]")
_RUMOURED = re.compile(
    "传[闻言出]|[网据被风盛]传|(?<![宣上流遗])传(?![销媒统播输递感奇真承达动化音])|消息称|疑似|或[涉将存被遭]|爆料"
)
_BEFORE, _AFTER = 12, 40  # characters around a subject, as headlines are often glued together without a stop


@dataclass(frozen=True)
class Event:
    """`subject` is `text[start:end]`. A denial or a rumour counts as an event, and `stance` says so."""

    type: str
    subject: str
    start: int
    end: int
    score: float
    stance: Stance = "reported"

    @property
    def shown_type(self) -> str:
        return TWINS.get(self.type, self.type)

    @property
    def severity(self) -> Severity:
        return severity_of(self.type)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"severity": self.severity}


def sentence_around(text: str, start: int, end: int, before: int = 120, after: int = 120) -> tuple[str, str]:
    """What the sentence holds on each side of a span."""
    return _SENTENCE_END.split(text[max(start - before, 0) : start])[-1], _SENTENCE_END.split(text[end : end + after])[
        0
    ]


def stance_of(text: str, start: int, end: int) -> Stance:
    around = " ".join(sentence_around(text, start, end, _BEFORE, _AFTER))
    return "denied" if _DENIED.search(around) else "rumoured" if _RUMOURED.search(around) else "reported"
