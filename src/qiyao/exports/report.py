"""One self-contained page: each contract's text with its elements and clauses marked, beside what was read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from qiyao.contracts.contract import Contract
from qiyao.contracts.field import Field
from qiyao.contracts.labels import chinese_name
from qiyao.contracts.records import RECORD_TYPES
from qiyao.exports.cells import Cell, cell_of
from qiyao.exports.columns import STATUSES, file_cell
from qiyao.exports.sheets import FINDINGS, ITEMS, MISSES, OTHER_TERMS, PAYMENTS, SOURCES, Row, Sheet
from qiyao.schema.specs import SPECS

_HEAD = """<!doctype html>
<html lang="zh-CN">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}</title>
<style>{}</style>
"""
_PANELS = {
    "检查结果": FINDINGS,
    MISSES.name: MISSES,
    "要素": SOURCES,
    "标的明细": ITEMS,
    "付款安排": PAYMENTS,
    "其他约定": OTHER_TERMS,
}
_LEFT_OUT = {"原文", "页码", "把握"}  # the text itself stands beside the tables


def page_head(title: str, more_style: str = "") -> str:
    return _HEAD.format(title, (files("qiyao.exports") / "report.css").read_text("utf-8") + more_style)


def write_report(contracts: Iterable[Contract], path: Path) -> None:
    with path.open("w", encoding="utf-8", errors="replace") as file:
        file.write(page_head("合同报告"))
        for number, contract in enumerate(contracts):
            file.writelines(_article(contract, f"c{number}-"))


def _article(contract: Contract, prefix: str) -> Iterator[str]:
    title = contract.title.value if contract.title else None
    yield f"<article><header><h1>{escape(title or contract.source)}</h1>"
    yield f"<p>{escape(str(file_cell(contract)))} · {STATUSES[contract.status]}</p>"
    yield from (f'<p class="problem">{escape(problem)}</p>' for problem in contract.problems)
    yield "</header>"
    if contract.status != "failed":
        panels = {name: list(sheet.rows(contract)) for name, sheet in _PANELS.items()}
        yield "<aside>"
        yield from _corrections(contract)
        for name, rows in panels.items():
            yield from _table(name, _PANELS[name], rows, prefix) if rows else ()
        anchors = {row.span[0] for rows in panels.values() for row in rows if row.span}
        yield '</aside><div class="text">'
        yield from _marked(contract, anchors, prefix)
        yield "</div>"
    yield "</article>\n"


def _corrections(contract: Contract) -> Iterator[str]:
    """What people changed, beside the words that had been read for it."""
    rows = []
    for key in sorted(contract.corrected & SPECS.keys(), key=list(SPECS).index):
        read = dict.fromkeys(span.text for span in contract.elements if span.label == key)
        rows.append((SPECS[key].chinese, "、".join(read), _shown(contract.answers(key)) or "（已清空）"))
    for kind in RECORD_TYPES.values():
        for number, record in enumerate((record for record in contract.records if isinstance(record, kind)), 1):
            typed = [field for field in record.decided.values() if not field.text and field.value is not None]
            rows += [(f"{kind.chinese} {number}：{field.spec.chinese}", "", _shown([field])) for field in typed]
    if rows:
        yield '<h2>人工修改</h2><table class="corrections"><tr><th>项目</th><th>原来读到</th><th>改为</th>'
        for name, before, after in rows:
            yield f"<tr><td>{escape(name)}<td><del>{escape(before)}</del><td><ins>{escape(after)}</ins>"
        yield "</table>"


def _shown(fields: list[Field[Any]]) -> str:
    currency = next((f"{field.currency} " for field in fields if field.currency not in (None, "CNY")), "")
    return currency + cell_of(*fields).readable


def _table(name: str, sheet: Sheet, rows: list[Row], prefix: str) -> Iterator[str]:
    shown = [
        (place, header)
        for place, header in enumerate(sheet.widths)
        if header not in _LEFT_OUT and any(row.cells[place].value is not None for row in rows)
    ]
    yield f'<h2>{name}</h2><table class="{"findings" if sheet is FINDINGS else ""}"><tr>'
    yield from (f"<th>{header}</th>" for _, header in shown)
    for row in rows:
        yield "<tr>"
        yield from (_cell(row.cells[place], row.span, prefix) for place, _ in shown)
    yield "</table>"


def _cell(cell: Cell, span: tuple[int, int] | None, prefix: str) -> str:
    text = escape(cell.readable)
    content = f'<a href="#{prefix}{span[0]}">{text}</a>' if span else text
    return f'<td class="doubtful" title="把握不大，请核对">{content}' if cell.doubtful else f"<td>{content}"


class _Mark(NamedTuple):
    start: int
    end: int
    style: str
    name: str = ""


def _marks(contract: Contract) -> Iterator[_Mark]:
    for clause in contract.clauses:
        yield _Mark(clause.start, clause.end, "clause", chinese_name(clause.label))
    for span in contract.elements:
        if span.label not in contract.corrected:
            yield _Mark(span.start, span.end, "element", chinese_name(span.label))
        elif not any(field.start < span.end and span.start < field.end for field in contract.answers(span.label)):
            yield _Mark(span.start, span.end, "overruled", f"原来读作{chinese_name(span.label)}，已人工修改")
    for field in contract.values:
        if field.spec.key in contract.corrected and field.text:
            yield _Mark(field.start, field.end, "corrected", f"{field.spec.chinese}（人工修改）")
    for finding in contract.open_findings:
        yield from (_Mark(start, end, "finding") for start, end in finding.spans)


def _marked(contract: Contract, anchors: set[int], prefix: str) -> Iterator[str]:
    """Marks nest and overlap, so the text is cut at every edge and each piece is styled by what covers it."""
    starting = defaultdict(list)
    for mark in _marks(contract):
        starting[mark.start].append(mark)
    edges = {0, len(contract.text), *anchors, *starting, *(mark.end for marks in starting.values() for mark in marks)}
    covering: list[_Mark] = []
    for start, end in pairwise(sorted(edges)):
        opened = starting.get(start, [])
        covering = [mark for mark in covering if mark.end > start] + opened
        yield from (f'<i data-name="{escape(mark.name)}"></i>' for mark in opened if mark.style == "clause")
        attributes = {
            "id": f"{prefix}{start}" if start in anchors else "",
            "class": " ".join(sorted({mark.style for mark in covering})),
            "title": "、".join(mark.name for mark in covering if mark.name),
        }
        written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items() if value)
        text = escape(contract.text[start:end])
        yield f"<span{written}>{text}</span>" if written else text
