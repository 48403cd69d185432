"""One self-contained page: each contract's text with its elements and clauses marked, beside what was read."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

from qiyao.contracts.contract import Contract
from qiyao.contracts.field import Span
from qiyao.contracts.labels import chinese_name
from qiyao.exports.cells import Cell
from qiyao.exports.columns import STATUSES, file_cell
from qiyao.exports.sheets import FINDINGS, ITEMS, OTHER_TERMS, PAYMENTS, SOURCES, Row, Sheet

_HEAD = """<!doctype html>
<html lang="zh-CN">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}</title>
<style>{}</style>
"""
_PANELS = {"检查结果": FINDINGS, "要素": SOURCES, "标的明细": ITEMS, "付款安排": PAYMENTS, "其他约定": OTHER_TERMS}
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
        for name, rows in panels.items():
            yield from _table(name, _PANELS[name], rows, prefix) if rows else ()
        anchors = {row.span[0] for rows in panels.values() for row in rows if row.span}
        yield '</aside><div class="text">'
        yield from _marked(contract, anchors, prefix)
        yield "</div>"
    yield "</article>\n"


def _table(name: str, sheet: Sheet, rows: list[Row], prefix: str) -> Iterator[str]:
    shown = [
        (place, header)
        for place, header in enumerate(sheet.widths)
        if header not in _LEFT_OUT and any(row.cells[place].value is not None for row in rows)
    ]
    yield f'<h2>{name}</h2><table class="{"findings" * (sheet is FINDINGS)}"><tr>'
    yield from (f"<th>{header}</th>" for _, header in shown)
    for row in rows:
        yield "<tr>"
        yield from (_cell(row.cells[place], row.span, prefix) for place, _ in shown)
    yield "</table>"


def _cell(cell: Cell, span: tuple[int, int] | None, prefix: str) -> str:
    text = escape(cell.readable)
    content = f'<a href="#{prefix}{span[0]}">{text}</a>' if span else text
    return f'<td class="doubtful" title="把握不大，请核对">{content}' if cell.doubtful else f"<td>{content}"


def _marked(contract: Contract, anchors: set[int], prefix: str) -> Iterator[str]:
    """Spans nest and overlap, so the text is cut at every edge and each piece is styled by what covers it."""
    flagged = [Span("finding", "", *place, 1) for finding in contract.open_findings for place in finding.spans]
    starting, clauses = defaultdict(list), {clause.label for clause in contract.clauses}
    for span in (*contract.clauses, *contract.elements, *flagged):
        starting[span.start].append(span)
    edges = {0, len(contract.text), *anchors, *starting, *(span.end for spans in starting.values() for span in spans)}
    covering: list[Span] = []
    for start, end in pairwise(sorted(edges)):
        covering = [span for span in covering if span.end > start] + starting.get(start, [])
        yield from (
            f'<i data-name="{escape(chinese_name(s.label))}"></i>'
            for s in starting.get(start, [])
            if s.label in clauses
        )
        kinds = {"clause" if s.label in clauses else "finding" if s.label == "finding" else "element" for s in covering}
        names = "、".join(chinese_name(span.label) for span in covering if span.label != "finding")
        attributes = {"id": f"{prefix}{start}" * (start in anchors), "class": " ".join(sorted(kinds)), "title": names}
        written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items() if value)
        text = escape(contract.text[start:end])
        yield f"<span{written}>{text}</span>" if written else text
