"""A self-contained page with a model's figures and each of its errors in its context."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

from qiyao.contracts.labels import chinese_name
from qiyao.exports.report import page_head
from qiyao.training.tally import HEADERS, Outcome, Tally

_CONTEXT = 30
_STYLE = """
main { max-width: 1200px; margin: 20px auto; padding: 24px; background: #fff; }
.errors { table-layout: fixed; }
.errors th:nth-child(-n + 2) { width: 7em; }
.errors td { color: #6b7280; overflow-wrap: anywhere; }
mark { background: #dcfce7; }
td:last-child mark { background: #fee2e2; }
b { margin-right: 6px; color: #1f2937; }
"""


class _Answer(NamedTuple):
    label: str
    start: int
    end: int
    text: str


class _Error(NamedTuple):
    kind: str
    outcome: Outcome
    wanted: _Answer | None
    found: _Answer | None


def write_error_page(outcomes: Sequence[Outcome], path: Path) -> None:
    with path.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(_page(outcomes))


def _page(outcomes: Sequence[Outcome]) -> Iterator[str]:
    tally, errors = Tally.of(outcomes), defaultdict(list)
    for error in (error for outcome in outcomes for error in _errors(outcome)):
        errors[next(answer.label for answer in (error.wanted, error.found) if answer)].append(error)
    kinds = Counter(error.kind for listed in errors.values() for error in listed)
    yield f"{page_head('评测结果', _STYLE)}<main><h1>评测结果</h1>"
    yield f"<p>{'，'.join(f'{kind} {count} 处' for kind, count in kinds.most_common()) or '没有错误'}</p>"
    yield "<table><tr>" + "".join(f"<th>{header}" for header in HEADERS)
    for number, (label, figures) in enumerate(tally.rows()):
        yield f'<tr><td><a href="#l{number}">{escape(chinese_name(label))}</a>'
        yield from (f"<td>{figure}" for figure in figures.values())
    yield "</table>"
    for number, label in enumerate(tally.each_label()):
        if errors[label]:
            yield f'<h2 id="l{number}">{escape(chinese_name(label))}</h2>'
            yield '<table class="errors"><tr><th>文本<th>错误<th>标注<th>模型'
            for kind, outcome, *answers in errors[label]:
                yield f"<tr><td>{escape(outcome.name)}<td>{kind}"
                yield from (f"<td>{_quoted(answer, outcome.text) if answer else ''}" for answer in answers)
            yield "</table>"
    yield "</main>\n"


def _errors(outcome: Outcome) -> Iterator[_Error]:
    """A miss and a false find pair up if they differ only in their label, or only in their edges."""
    missed, false = (
        sorted((_answer(*answer, outcome.text) for answer in answers), key=lambda answer: (answer.start, answer))
        for answers in (outcome.wanted - outcome.found, outcome.found - outcome.wanted)
    )
    for wanted in missed:
        relabelled = (found for found in false if found[1:] == wanted[1:])
        moved = (f for f in false if f.label == wanted.label and f.start < wanted.end and wanted.start < f.end)
        if found := next(relabelled, None) or next(moved, None):
            false.remove(found)
        yield _Error(
            "漏掉" if not found else "边界错" if found.label == wanted.label else "类型错", outcome, wanted, found
        )
    yield from (_Error("多出", outcome, None, found) for found in false)


def _answer(label: str, what: Hashable, text: str) -> _Answer:
    """`what` is a place, or a value to look for."""
    if isinstance(what, tuple):
        return _Answer(label, what[0], what[1], text[what[0] : what[1]])
    start = text.find(value := str(what))
    return _Answer(label, start, start + len(value), value) if start >= 0 else _Answer(label, 0, 0, value)


def _quoted(answer: _Answer, text: str) -> str:
    before, after = text[max(answer.start - _CONTEXT, 0) : answer.start], text[answer.end : answer.end + _CONTEXT]
    return (
        f"<b>{escape(chinese_name(answer.label))}</b>{escape(before)}<mark>{escape(answer.text)}</mark>{escape(after)}"
    )
