"""The tables that a clerk sees beside the ledger's own: for each, its headers and a contract's rows."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from qiyao.contracts.contract import Contract
from qiyao.contracts.field import Field, Span
from qiyao.contracts.filing.titles import type_of
from qiyao.contracts.filing.wording import name_for, payment_name
from qiyao.contracts.finding import SEVERITIES
from qiyao.contracts.labels import chinese_name
from qiyao.contracts.records import RECORD_TYPES, Attribute, FreePeriod, Item, Payment, Penalty, Rate, Record, Rise
from qiyao.exports.cells import Cell, cell_of, part_cell
from qiyao.schema.specs import KINDS, spec_for

ORIGINS = {"model": "模型", "rule": "规则", "person": "人工"}
_SHADING = "黄色的单元格把握不大，请对照“原文”一栏核对。"
_TIMING = "every", "day", "before", "from_month_end"
_CONTEXT, _LONGEST_QUOTE = 16, 300


class Row(NamedTuple):
    cells: list[Cell]
    span: tuple[int, int] | None = None
    """Where in the contract's text it comes from."""


class Sheet(NamedTuple):
    name: str
    widths: dict[str, int]
    rows: Callable[[Contract], Iterator[Row]]
    note: str = ""


def _quote(contract: Contract, start: int, end: int, context: int = 0) -> str:
    text, end = contract.text, min(end, start + _LONGEST_QUOTE)
    before, after = text[max(start - context, 0) : start], text[end : end + context]
    return " ".join((f"{before}【{text[start:end]}】{after}" if context else text[start:end]).split())


def _place(found: Span | Record) -> tuple[int, int] | None:
    return (found.start, found.end) if found.start < found.end else None


def _evidence(contract: Contract, found: Span | Record, context: int = 0) -> Cell:
    return Cell(_quote(contract, found.start, found.end, context) if _place(found) else None)


def _findings(contract: Contract) -> Iterator[Row]:
    for finding in contract.open_findings:
        quotes = " …… ".join(_quote(contract, *span) for span in finding.spans[:6])
        cells = SEVERITIES[finding.severity], finding.message, quotes or None, finding.provision
        yield Row([Cell(cell) for cell in cells], finding.spans[0] if finding.spans else None)


def _record_sheet(kind: type[Record]) -> Sheet:
    """A column for each part."""

    def rows(contract: Contract) -> Iterator[Row]:
        for record in (record for record in contract.records if isinstance(record, kind)):
            yield Row(
                [*(part_cell(record, label) for label in kind.parts), _evidence(contract, record)], _place(record)
            )

    return Sheet(
        kind.chinese, {spec.chinese: spec.width for spec in kind.parts.values()} | {"原文": 70}, rows, _SHADING
    )


def _payments(contract: Contract) -> Iterator[Row]:
    for payment in contract.payments:
        name = Cell(payment_name(contract, payment), part_cell(payment, "kind").doubtful)
        stated = [label for label in ("days", "months", "working_days") if label in payment.fields] or ["days"]
        delay = Cell(payment.shown_delay or None, any(part_cell(payment, part).doubtful for part in stated))
        rest = [part_cell(payment, label) for label in ("date", "share", "amount", *_TIMING)]
        yield Row([name, part_cell(payment, "trigger"), delay, *rest, _evidence(contract, payment)], _place(payment))


def term_cell(contract: Contract, term: Field[Any]) -> Cell:
    if term is contract.answer("kind") and term.value:
        return Cell(name_for(term.value, KINDS, type_of(contract)), term.doubtful)
    return cell_of(term)


def _terms(contract: Contract) -> Iterator[Row]:
    for term in (*contract.terms.values(), *contract.references.values()):
        yield Row(
            [Cell(term.spec.chinese), term_cell(contract, term), _evidence(contract, term, _CONTEXT)], _place(term)
        )


def missed_name(miss: Span) -> str:
    return RECORD_TYPES[miss.label].chinese if miss.label in RECORD_TYPES else spec_for(miss.label).chinese


def _misses(contract: Contract) -> Iterator[Row]:
    for miss in contract.misses:
        words = _quote(contract, miss.start, miss.end)
        yield Row([Cell(missed_name(miss), doubtful=True), Cell(words), Cell(miss.page)], _place(miss))


def _clauses(contract: Contract) -> Iterator[Row]:
    for clause in contract.clauses:
        yield Row([Cell(chinese_name(clause.label)), Cell(clause.text), Cell(clause.page)], _place(clause))


def _sources(contract: Contract) -> Iterator[Row]:
    for field in contract.fields:
        cells = [Cell(field.spec.chinese), cell_of(field), _evidence(contract, field, _CONTEXT)]
        yield Row([*cells, Cell(field.page), Cell(field.score), Cell(ORIGINS[field.origin])], _place(field))


FINDINGS = Sheet(
    "检查结果", {"级别": 8, "说明": 70, "原文": 70, "依据": 30}, _findings, "检查结果只是提醒，不是法律意见。"
)
MISSES = Sheet("可能漏读", {"项目": 22, "内容": 100, "页码": 8}, _misses, "原文像是写了这些，却没有读出来。")
ITEMS = _record_sheet(Item)
PAYMENTS = Sheet(
    Payment.chinese,
    {"款项": 10, "起算条件": 12, "期限": 13, "日期": 13, "比例": 8, "金额": 16}
    | {Payment.parts[label].chinese: Payment.parts[label].width for label in _TIMING}
    | {"原文": 80},
    _payments,
    _SHADING,
)
OTHER_TERMS = Sheet("其他约定", {"项目": 22, "取值": 30, "原文": 80}, _terms, _SHADING)
CLAUSE_TEXTS = Sheet("条款", {"条款类型": 12, "内容": 100, "页码": 8}, _clauses)
SOURCES = Sheet("出处", {"项目": 22, "取值": 34, "原文": 80, "页码": 8, "把握": 8, "来源": 8}, _sources)
FURTHER_RECORDS = [_record_sheet(kind) for kind in (Rate, FreePeriod, Rise, Penalty, Attribute)]
SHEETS = [FINDINGS, MISSES, ITEMS, PAYMENTS, OTHER_TERMS, *FURTHER_RECORDS, CLAUSE_TEXTS, SOURCES]
