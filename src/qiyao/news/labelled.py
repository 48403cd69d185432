"""Labelled news: our JSON Lines, the contest's CSV and TSV, and how well a model finds their pairs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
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
        pairs = None if isinstance(row, BadRow) else _pairs(row.after_text)
        if isinstance(row, BadRow) or pairs is None:
            report(f"{path} 第 {row.number} 行：{row.problem if isinstance(row, BadRow) else '缺少事件类型或主体'}")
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


class Tally:
    """Counts of pairs, in all and for each type."""

    def __init__(self, wanted: Iterable[set[Pair]], found: Iterable[set[Pair]], ignored: Sequence[str] = ()) -> None:
        self.by_type: dict[str, Counter[str]] = defaultdict(Counter)
        for gold, guessed in zip(wanted, found, strict=True):
            for name, pairs in ("wanted", gold), ("found", guessed), ("right", gold & guessed):
                for type in (type for type, _ in pairs if type not in ignored):
                    self.by_type[type][name] += 1

    def figures(self, type: str | None = None) -> dict[str, float]:
        """In percent."""
        counts = self.by_type[type] if type else sum(self.by_type.values(), Counter[str]())
        right, wanted, found = counts["right"], counts["wanted"], counts["found"]
        shares = {"precision": right / max(found, 1), "recall": right / max(wanted, 1)}
        shares["f1"] = 2 * right / max(found + wanted, 1)
        return {name: round(100 * share, 1) for name, share in shares.items()} | {"pairs": wanted}
