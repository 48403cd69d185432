"""The tables that a clerk sees beside the ledger's own: for each, its headers and a contract's rows."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import NamedTuple

from qiyao.contracts.contract import Contract
from qiyao.contracts.labels import KINDS, TERMS
from qiyao.contracts.records import Term
from qiyao.exports.cells import Cell, Count, Rate, cell_of, label_name
from qiyao.values import Duration

PAYMENT_KINDS = {
    "deposit": "定金",
    "advance": "预付款",
    "instalment": "进度款",
    "balance": "结清款",
    "retention": "质保金",
    "periodic": "定期结算",
}
TRIGGERS = {
    "signing": "签约",
    "delivery": "交货",
    "acceptance": "验收",
    "invoice": "开票",
    "warranty_end": "质保期满",
    "date": "约定日期",
    "other": "见原文",
}
SEVERITIES = {"error": "错误", "warning": "注意", "note": "提示"}
BY_RULES = "本表按规则读取，不标把握大小，用之前请对照“原文”一栏核对。"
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


def _rate(fraction: Decimal | None) -> Cell:
    return Cell(None if fraction is None else Rate(fraction))


def _findings(contract: Contract) -> Iterator[Row]:
    for finding in contract.findings:
        quotes = " …… ".join(_quote(contract, *span) for span in finding.spans[:6])
        cells = SEVERITIES[finding.severity], finding.message, quotes or None, finding.provision
        yield Row([Cell(cell) for cell in cells], finding.spans[0] if finding.spans else None)


def _items(contract: Contract) -> Iterator[Row]:
    for item in contract.items:
        quantity, price = (None if number is None else Count(number) for number in (item.quantity, item.unit_price))
        cells = map(Cell, (item.name, item.model, item.unit, quantity, price, item.amount))
        yield Row([*cells, _rate(item.tax_rate), Cell(_quote(contract, item.start, item.end))], (item.start, item.end))


def _payments(contract: Contract) -> Iterator[Row]:
    for payment in contract.payments:
        when = (
            PAYMENT_KINDS[payment.kind],
            TRIGGERS[payment.trigger],
            str(payment.delay or "") or None,
            payment.date,
        )
        quote = Cell(_quote(contract, payment.start, payment.end))
        yield Row([*map(Cell, when), _rate(payment.share), Cell(payment.amount), quote], (payment.start, payment.end))


def term_cell(label: str, term: Term) -> Cell:
    if label == "kind":
        return Cell(KINDS[str(term.value)])
    if label == "renewal":
        return Cell("是" if term.value else "否")
    return Cell(str(term.value) if isinstance(term.value, Duration) else term.value)


def _terms(contract: Contract) -> Iterator[Row]:
    for label, term in contract.terms.items():
        quote = _quote(contract, term.start, term.end, _CONTEXT)
        yield Row([Cell(TERMS[label]), term_cell(label, term), Cell(quote)], (term.start, term.end))


def _clauses(contract: Contract) -> Iterator[Row]:
    for clause in contract.clauses:
        name = Cell(label_name(clause.label))
        yield Row([name, Cell(clause.text), Cell(clause.page)], (clause.start, clause.end))


def _origins(contract: Contract) -> Iterator[Row]:
    for field in contract.fields:
        quote = Cell(_quote(contract, field.start, field.end, _CONTEXT))
        yield Row(
            [Cell(label_name(field.label)), cell_of(field), quote, Cell(field.page), Cell(field.score)],
            (field.start, field.end),
        )


FINDINGS = Sheet(
    "检查结果", {"级别": 8, "说明": 70, "原文": 70, "依据": 30}, _findings, "检查结果只是提醒，不是法律意见。"
)
ITEMS = Sheet(
    "标的明细",
    {"名称": 28, "规格型号": 20, "单位": 8, "数量": 12, "单价": 14, "金额": 16, "税率": 8, "原文": 70},
    _items,
    BY_RULES,
)
PAYMENTS = Sheet(
    "付款安排",
    {"款项": 10, "起算条件": 12, "期限": 13, "日期": 13, "比例": 8, "金额": 16, "原文": 80},
    _payments,
    BY_RULES,
)
OTHER_TERMS = Sheet("其他约定", {"项目": 22, "取值": 30, "原文": 80}, _terms, BY_RULES)
CLAUSE_TEXTS = Sheet("条款", {"条款类型": 12, "内容": 100, "页码": 8}, _clauses)
ORIGINS = Sheet("出处", {"项目": 22, "取值": 34, "原文": 80, "页码": 8, "把握": 8}, _origins)
SHEETS = [FINDINGS, ITEMS, PAYMENTS, OTHER_TERMS, CLAUSE_TEXTS, ORIGINS]
