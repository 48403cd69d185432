"""Labelled contracts on disk: JSON Lines with offsets, and text with inline marks."""

import re
from pathlib import Path

from qiyao.contracts.labels import CLAUSES, ELEMENTS
from qiyao.errors import UnreadableError
from qiyao.readers.news import BadRow, News, read_news
from qiyao.training.corpus.example import Example, Mark

_LABELS = {label.tag: name for name, label in (ELEMENTS | CLAUSES).items()}
_TOKEN = re.compile(r"\[\[([^\[\]|]+)\||(\]\])|((?:(?!\[\[[^\[\]|]+\||\]\]).)+)", re.DOTALL)


def read_examples(path: Path) -> list[Example]:
    """A JSON Lines file, or a folder of marked-up texts."""
    if path.is_dir():
        return [parse_markup(file.read_text("utf-8"), file.stem) for file in sorted(path.glob("*.txt"))]
    return [_from_row(row, path) for row in read_news(path)]


def holds_contracts(path: Path) -> bool:
    """And not news with events."""
    first = next((row for row in read_news(path) if isinstance(row, News)), None)
    return bool(first and isinstance(first.after_text, dict) and "elements" in first.after_text)


def _from_row(row: News | BadRow, path: Path) -> Example:
    if isinstance(row, BadRow) or not isinstance(record := row.after_text, dict):
        raise UnreadableError(
            f"{path} 第 {row.number} 行：{row.problem if isinstance(row, BadRow) else '不是合同标注'}"
        )
    try:
        spans = [*record["elements"], *record.get("clauses", [])]
        marks = tuple(Mark(str(span["label"]), int(span["start"]), int(span["end"])) for span in spans)
        known = frozenset(record["known"]) if "known" in record else None
    except (KeyError, TypeError, ValueError) as error:
        raise UnreadableError(f"{path} 第 {row.number} 行：elements 的每一项都要有 label、start 和 end") from error
    for (label, start, end), span in zip(marks, spans, strict=True):
        if not 0 <= start < end <= len(row.text) or span.get("text", row.text[start:end]) != row.text[start:end]:
            raise UnreadableError(f"{path} 第 {row.number} 行：{label} 的位置 {start}–{end} 与文本对不上")
    return Example(row.text, marks, str(row.id), record.get("buyer"), known)


def parse_markup(markup: str, name: str = "") -> Example:
    """An optional `buyer A` and `---`, then text in which `[[TAG,TAG|…]]` nests and `<t>` is a tab."""
    head, _, body = markup.partition("\n---\n") if markup.startswith("buyer ") else ("", "", markup)
    text, marks, opened = "", [], []
    for tags, closing, plain in _TOKEN.findall(body.replace("<t>", "\t").replace("<n>", "\n")):
        text += plain
        if tags:
            opened.append((tags.split(","), len(text)))
        elif closing:
            if not opened or not _LABELS.keys() >= set(opened[-1][0]):
                raise ValueError(f"{name}: an unknown tag or a stray ]] after {text[-20:]!r}")
            closed, start = opened.pop()
            marks += [Mark(_LABELS[tag], start, len(text)) for tag in closed]
    if opened:
        raise ValueError(f"{name}: {opened[-1][0]} is never closed")
    return Example(text, tuple(marks), name, {"buyer A": "A", "buyer B": "B"}.get(head))
