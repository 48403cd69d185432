"""Tables, progress and messages for a person at a terminal."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from decimal import Decimal
from difflib import SequenceMatcher
from functools import partial
from pathlib import PurePath
from typing import Any, Protocol, TypeVar

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn
from rich.table import Column, Table
from rich.text import Text

from qiyao.contracts.comparison import Change
from qiyao.contracts.contract import Contract
from qiyao.contracts.labels import chinese_name, spec_of
from qiyao.exports.cells import Cell, cell_of, field_cell, shown_value
from qiyao.exports.columns import COLUMNS, FURTHER_DETAILS, STATUSES, further_details, own_column
from qiyao.exports.sheets import FINDINGS, ITEMS, MISSES, PAYMENTS, term_cell
from qiyao.schema.specs import Spec

_LEGEND = "带 ? 的值把握不大，请对照原文核对"
_NAMES, _FIGURES = ["文件类型", "合同名称", "甲方名称", "乙方名称"], ["合同金额", "签订日期"]
_PIPE_WIDTH = 160

_messages = Console(stderr=True)


class _HasProblems(Protocol):
    @property
    def source(self) -> str: ...
    @property
    def problems(self) -> tuple[str, ...]: ...
    @property
    def trace(self) -> tuple[str, ...]: ...


_Result = TypeVar("_Result", bound=_HasProblems)


def _plain(text: str, style: str = "") -> Text:
    """A file's text is never markup, nor an escape sequence."""
    return Text(re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text), style)


def _lines(lines: Iterable[str]) -> Text:
    return Text("\n").join(map(_plain, lines))


def _words(cell: Cell) -> str:
    return cell.readable or cell.why_empty


def _text(cell: Cell) -> Text:
    """An empty cell has no mark, since a bare `?` says nothing."""
    words = _words(cell)
    return _plain(f"{words} ?", "yellow") if words and cell.doubtful else _plain(words)


def _print(table: Table) -> None:
    Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH).print(table)


def say(message: str, style: str = "") -> None:
    _messages.print(_plain(message, style), soft_wrap=True)


def say_summary(statuses: Counter[str], names: Mapping[Any, str], files: int) -> None:
    counts = "，".join(f"{name} {statuses[status]}" for status, name in names.items() if statuses[status])
    contracts = f"、{statuses.total()} 份合同" if statuses.total() > files else ""
    say(f"共 {files} 个文件{contracts}：{counts}")


def track(contracts: Iterable[_Result], total: int, streaming: bool, debug: bool) -> Iterator[_Result]:
    """Show progress, and report each problem as it comes."""
    hidden = not _messages.is_terminal or (streaming and sys.stdout.isatty())
    columns = "读取合同", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=_messages, transient=True, redirect_stdout=False, disable=hidden) as progress:
        task = progress.add_task("", total=total)
        for contract in contracts:
            for problem in contract.problems:
                say(f"{contract.source}：{problem}", "red")
            for frame in contract.trace if debug else ():
                say(f"  {frame}")
            progress.advance(task)
            if progress.finished:
                progress.stop()
            yield contract


@contextmanager
def counting(activity: str) -> Iterator[Callable[[], None]]:
    """Progress without a known end. It stays hidden where results go to the same screen."""
    hidden = not _messages.is_terminal or sys.stdout.isatty()
    columns = activity, "{task.completed:,.0f}", TimeElapsedColumn()
    with Progress(*columns, console=_messages, transient=True, redirect_stdout=False, disable=hidden) as progress:
        yield (lambda: None) if hidden else partial(progress.advance, progress.add_task("", total=None))


def print_details(contract: Contract) -> None:
    if contract.status == "failed":
        return
    listed_apart = FINDINGS.name, MISSES.name, FURTHER_DETAILS.header
    cells = {column.header: column.cell(contract) for column in COLUMNS if column.header not in listed_apart}
    cells |= {field.spec.chinese: cell_of(field) for field in further_details(contract)}
    cells |= {field.spec.chinese: term_cell(contract, field) for field in contract.values if field.spec.group == "term"}
    cells |= {own_column(field.spec).header: cell_of(field) for field in contract.values if field.spec.group == "own"}
    sheets = [(sheet, [row.cells for row in sheet.rows(contract)]) for sheet in (ITEMS, PAYMENTS, MISSES, FINDINGS)]
    table = Table(Column(style="cyan", no_wrap=True), Column(overflow="fold"), box=box.SIMPLE, show_header=False)
    for header, cell in cells.items():
        if cell.value is not None:
            table.add_row(_plain(header), _text(cell))
    counts = Counter(chinese_name(clause.label) for clause in contract.clauses)
    if counts:
        table.add_row("条款", _plain("，".join(f"{name} {count} 段" for name, count in counts.items())))
    in_sheets = (cell for _, rows in sheets for row in rows for cell in row)
    table.caption = _LEGEND if any(cell.doubtful for cell in (*cells.values(), *in_sheets)) else None
    _print(table)
    for sheet, rows in sheets:
        print_rows(sheet.name, list(sheet.widths), rows)


def print_rows(title: str | None, headers: list[str], rows: list[list[Cell]]) -> None:
    """Without the columns that are empty. Under a title, that of a contract's sheet, quotations are left out too."""
    quiet = ("原文",) if title else ()
    shown = [i for i, header in enumerate(headers) if header not in quiet and any(_words(row[i]) for row in rows)]
    money = {index for index in shown if all(isinstance(row[index].value, Decimal | None) for row in rows)}
    columns = (Column(headers[i], justify="right" if i in money else "left", overflow="fold") for i in shown)
    table = Table(*columns, title=title, title_justify="left", box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(_text(row[index]) for index in shown))
    if rows:
        _print(table)


def print_changes(changes: list[Change], sections: list[str]) -> None:
    columns = (Column(header, overflow="fold") for header in ("原来", "现在"))
    table = Table(Column("位置", style="cyan"), *columns, box=box.SIMPLE_HEAD, show_lines=True)
    for change, section in zip(changes, sections, strict=True):
        spec = spec_of(change.label or "")
        before, after = (_plain(shown_value(spec, value)) for value in (change.before, change.after))
        for action, *places in SequenceMatcher(None, before.plain[:2000], after.plain[:2000]).get_opcodes():
            if action != "equal":
                before.stylize("bold red", places[0], places[1])
                after.stylize("bold green", places[2], places[3])
        about = filter(None, [change.chinese, section, *change.remarks])
        table.add_row(_lines(about), before or "（没有）", after or "（没有）")
    _print(table)


def print_boxes(headers: list[str], rows: list[list[list[str]]]) -> None:
    """Rows with a rule between them. Each cell is some lines."""
    table = Table(*(Column(header, overflow="fold") for header in headers), box=box.HORIZONTALS, show_lines=True)
    for row in rows:
        table.add_row(*map(_lines, row))
    if rows:
        _print(table)


class Overview:
    """A line for each contract."""

    def __init__(self, own: Sequence[Spec] = ()) -> None:
        """`own` are the fields that were asked for by name."""
        names = (Column(header, overflow="fold") for header in ["文件", *_NAMES])
        asked = (Column(_plain(spec.chinese), overflow="fold") for spec in own)
        figures = (Column(header, justify="right", no_wrap=True) for header in _FIGURES)
        self._own = own
        self._rows: dict[str, list[list[Cell]]] = {MISSES.name: [], FINDINGS.name: []}
        self._table = Table(*names, *figures, *asked, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)

    def add(self, contract: Contract) -> None:
        headers = _NAMES + _FIGURES
        cells = {column.header: column.cell(contract) for column in COLUMNS if column.header in headers}
        own = [field_cell(contract, spec.key) for spec in self._own]
        texts = {header: _text(cells[header]) for header in headers}
        if contract.status != "ok":
            texts["合同名称"] = Text.assemble((f"（{STATUSES[contract.status]}）", "red"), texts["合同名称"])
        if contract.total and contract.total.currency != "CNY":
            texts["合同金额"] = Text.assemble(f"{contract.total.currency} ", texts["合同金额"])
        if any(cell.doubtful for cell in (*cells.values(), *own)):
            self._table.caption = _LEGEND
        name = PurePath(contract.source).name
        self._table.add_row(_plain(name), *texts.values(), *map(_text, own))
        for sheet in MISSES, FINDINGS:
            self._rows[sheet.name] += [[Cell(name), *row.cells] for row in sheet.rows(contract)]

    def print(self) -> None:
        if self._table.row_count:
            _print(self._table)
        for sheet in MISSES, FINDINGS:
            print_rows(sheet.name, ["文件", *sheet.widths], self._rows[sheet.name])
