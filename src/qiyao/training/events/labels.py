"""Read the project's own labels of news, which corpus/README.md describes."""

import re
from collections.abc import Iterable
from hashlib import sha1
from pathlib import Path
from typing import Any

from qiyao.document import fold
from qiyao.training.corpus.lines import read_lines, read_records
from qiyao.training.events.stories import Part, Story

_MARK = re.compile(r"\[\[([^|]+)\|(.+?)\]\]")
_DEV_ONE_IN, _HELD_OUT_ONE_IN = 5, 3


def text_id(text: str) -> str:
    return sha1(text.encode()).hexdigest()[:10]


def parse_written(line: str) -> Story:
    """`[[type,type|name]]` marks a subject, and `[[-|name]]` a company that is none."""
    first, *rest = _MARK.split(line)
    parts = [Part(fold(first))]
    for types, name, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        parts += Part(fold(name), () if types == "-" else tuple(types.split(","))), Part(fold(after))
    return Story(tuple(parts))


def stance_stories(corpus: Path, *, held_out: bool) -> list[tuple[str, Story]]:
    """Every third of the invented denials, rumours and reports, or the rest. The stance is the first subject's."""
    rows = enumerate((line.split("\t") for line in read_lines(corpus / "stances.txt")), 1)
    return [(stance, parse_written(text)) for n, (stance, text) in rows if (n % _HELD_OUT_ONE_IN == 0) == held_out]


def risk_records(data: Path, corpus: Path, *, dev: bool) -> list[dict[str, Any]]:
    """The dev fifth of the risk texts, or the rest. An event has a `type`, `subject`, `aliases` and `stance`."""
    texts = {record["id"]: record["text"] for record in read_records(data / "events/risk.unlabelled.jsonl")}
    records = []
    for record in read_records(corpus / "risk.jsonl"):
        if record["events"] is None or (int(record["id"], 16) % _DEV_ONE_IN == 0) != dev:
            continue
        text, events = texts[record["id"]], []
        for event in record["events"]:
            subject, *aliases = (text[start:end] for start, end in event["names"])
            events.append({"type": event["type"], "subject": subject, "aliases": aliases, "stance": event["stance"]})
        records.append({"id": record["id"], "text": text, "events": events})
    return records


class TellingWords:
    """For each type, words of which nearly every text that tells of it holds one."""

    def __init__(self, path: Path) -> None:
        self._words = {type: words for type, *words in map(str.split, read_lines(path))}

    def possible(self, types: Iterable[str], text: str) -> tuple[str, ...]:
        """Those of the types that the text may tell of."""
        return tuple(type for type in types if any(word in text for word in self._words[type]))
