"""Labelled news: our JSON Lines, and the contest's CSV and TSV."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from qiyao.errors import UnreadableError
from qiyao.readers.news import BadRow, read_news

_NO_EVENT = {"", "nan", "其他", "无", "none", "null"}

Pair = tuple[str, str]


@dataclass
class Labelled:
    text: str
    pairs: set[Pair] = field(default_factory=set)
    """Of a type and a subject."""


def read_labelled(path: Path, report: Callable[[str], object]) -> list[Labelled]:
    """The contest's files have a row for each pair: id, text, type and subject. A bad row is reported and left out."""
    texts: dict[str, Labelled] = {}
    for row in read_news(path):
        if isinstance(row, BadRow):
            report(row.message(path))
        elif (pairs := _pairs(row.after_text)) is None:
            report(BadRow(row.number, "缺少事件类型或主体", row.sheet).message(path))
        else:
            texts.setdefault(row.text, Labelled(row.text)).pairs.update(pairs)
    if not texts:
        raise UnreadableError(f"{path} 里没有带事件标注的文本：每行应有编号、文本、事件类型和主体")
    return list(texts.values())


def _pairs(rest: object) -> set[Pair] | None:
    match rest:
        case {"events": list(found)} if all(isinstance(e, dict) and {"type", "subject"} <= e.keys() for e in found):
            return {(str(event["type"]), str(event["subject"])) for event in found}
        case [str(type), *_] if type.strip().lower() in _NO_EVENT:
            return set()
        case [str(type), str(subject), *_] if subject.strip().lower() not in _NO_EVENT:
            return {(type.strip(), subject.strip())}
    return None
