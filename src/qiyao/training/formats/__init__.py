"""Files of labelled spans. Each format is known by its content, and is checked as it is read."""

import logging
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from qiyao.errors import UnreadableError
from qiyao.readers.text import encoding_of, read_lines, read_text, start_of
from qiyao.training.corpus.example import Example
from qiyao.training.formats import columns, records
from qiyao.training.formats.aliases import with_our_labels
from qiyao.training.formats.markup import parse_markup
from qiyao.training.formats.remarks import Remark

log = logging.getLogger(__name__)

_MOST_SHOWN, _SNIFFED_LINES = 10, 2000


def holds_spans(path: Path) -> bool:
    """And not news with events."""
    if path.is_dir() or path.suffix.lower() == ".xlsx":
        return path.is_dir()
    text = "".join(islice(read_lines(path, encoding_of(start_of(path))), _SNIFFED_LINES))
    if records.is_json(text):
        return not records.holds_events(text)
    return path.suffix.lower() not in (".csv", ".tsv") or columns.holds_tags(text)


def read_examples(path: Path) -> list[Example]:
    """A file, or a folder of them. Every fault is named with its line before anything is trained."""
    files = [path]
    if path.is_dir():
        files = sorted(path.rglob("*.json*")) or sorted(file for file in path.glob("[!.]*") if file.is_file())
    examples: list[Example] = []
    faults: list[str] = []
    notes: list[str] = []
    for file in files:
        for item in _read(file):
            if isinstance(item, Example):
                examples.append(item)
            else:
                (faults if item.is_fault else notes).append(f"{file} 第 {item.line} 行：{item.message}")
    if faults:
        raise UnreadableError("\n".join(_first(faults)))
    for note in _first(notes):
        log.warning("%s", note)
    if not examples:
        raise UnreadableError(f"{path} 里没有带标注的文本")
    return with_our_labels(examples)


def _read(file: Path) -> Iterator[Example | Remark]:
    text = read_text(file)
    if records.is_json(text):
        yield from records.read(text)
    elif "]]" in text and not columns.holds_tags(text):
        yield parse_markup(text.replace("\r\n", "\n"), file.stem)
    else:
        yield from columns.read(text)


def _first(messages: list[str]) -> list[str]:
    more = len(messages) - _MOST_SHOWN
    return [*messages[:_MOST_SHOWN], f"另有 {more} 处"] if more > 0 else messages
