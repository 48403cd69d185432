"""The ledger as a file: for a clerk, or as training data."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from qiyao.contracts.contract import Contract
from qiyao.contracts.filing.titles import type_of
from qiyao.contracts.filing.wording import name_for
from qiyao.contracts.labels import ELEMENTS
from qiyao.exports import files
from qiyao.exports.cells import Cell, Table, cell_of
from qiyao.exports.columns import COLUMNS, Column, own_column
from qiyao.exports.sheets import MISSES, PAYMENTS, SHEETS, Row, Sheet
from qiyao.ledger.entry import Entry
from qiyao.ledger.money.price import BASES
from qiyao.ledger.overview import DIRECTIONS
from qiyao.ledger.storage.settings import PAID, Settings
from qiyao.schema.specs import EVENT_DATES, STANDINGS, Spec

_READ = {column.header: column for column in COLUMNS}
_WHO = {"台账号": 7, "对方": 30, "收付": 6, "币种": 6}


def _counterparty(entry: Entry) -> Cell:
    """Where neither party is ours, both."""
    names = [entry.counterparty.name] if entry.counterparty else [entry.party_a.name, entry.party_b.name]
    return Cell(entry.party_name or cell_of(*names).value, cell_of(*names).doubtful)


def _direction(entry: Entry) -> Cell:
    return Cell(DIRECTIONS.get(entry.direction), bool(entry.direction) and cell_of(entry.answer("buyer")).doubtful)


def _counted(entry: Entry) -> Cell:
    is_doubtful = entry.amount_doubtful or bool(entry.missed("total_in_figures"))
    return Cell(entry.counted.amount if entry.counted else None, is_doubtful)


def _paid(entry: Entry) -> Cell:
    """An old entry that is no amount shows as it was typed."""
    return cell_of(entry.answer(PAID.key)) if entry.answer(PAID.key) else Cell(entry.paid or None)


def _unpaid(entry: Entry) -> Cell:
    return Cell(entry.unpaid if entry.instalments else None, bool(entry.counted) and entry.amount_doubtful)


def _ends(entry: Entry) -> Cell:
    stated = entry.end_date or entry.answer("derived_end_date")
    return Cell(entry.ends, cell_of(stated).doubtful if entry.ends else bool(entry.missed("end_date", "duration")))


def _standing(entry: Entry) -> Cell:
    return Cell(name_for(entry.standing, STANDINGS, type_of(entry)), cell_of(entry.answer("parent")).doubtful)


def _note(entry: Entry) -> Cell:
    basis = BASES[entry.counted.basis] if entry.counted and entry.counted.basis != "fixed" else ""
    return Cell("；".join(filter(None, (basis, entry.note))) or None)


_PRINTED = [
    Column("台账号", 7, lambda entry: Cell(entry.id)),
    _READ["合同编号"],
    _READ["合同名称"]._replace(width=22),
    Column("对方", 28, _counterparty),
    Column("收付", 6, _direction),
    Column("计入金额", 15, _counted),
    Column("币种", 6, lambda entry: Cell(entry.currency)),
    Column(PAID.label, 15, _paid),
    Column("未付", 15, _unpaid),
    _READ["签订日期"]._replace(width=11),
    Column("到期日", 11, _ends),
    Column("合同状态", 11, _standing),
    Column("关联合同", 9, lambda entry: cell_of(entry.answer("parent"))),
    Column("金额说明", 24, _note),
]
_NEXT = [
    _READ["文件类型"],
    _READ["其他当事人"],
    _READ["合同金额"],
    _READ["检查结果"],
    _READ[MISSES.name],
    Column("我方", 32, lambda entry: cell_of(entry.our_party and entry.our_party.name)),
]


def ledger_columns(settings: Settings) -> list[Column]:
    """First what a clerk reads and prints, then the user's own columns, and then the rest of what was read."""
    own = [own_column(spec) for spec in (*settings.own_fields, *EVENT_DATES.values()) if spec != PAID]
    placed = {"状态", *(column.header for column in (*_PRINTED, *_NEXT))}
    rest = [column for column in COLUMNS if column.header not in placed]
    printed = [column._replace(is_printed=True) for column in _PRINTED]
    others = [*_NEXT, *own, *rest, _READ["状态"]._replace(header="读取情况")]
    return printed + [column._replace(is_printed=False) for column in others]


def write_ledger(entries: Iterable[Entry], path: Path, settings: Settings) -> Path:
    totals = _Totals()
    payments = PAYMENTS._replace(widths=_WHO | {"应收付金额": 16} | PAYMENTS.widths, rows=_payment_rows)
    sheets = [payments if sheet is PAYMENTS else sheet for sheet in SHEETS]
    return files.export(
        map(totals.add, entries), path, ledger_columns(settings), [*sheets, _PLAN, _MADE], totals.table()
    )


def _who(entry: Entry) -> list[Cell]:
    return [Cell(entry.id), _counterparty(entry), _direction(entry), Cell(entry.currency)]


def _payment_rows(entry: Any) -> Iterator[Row]:
    """As read, each with what it comes to. A draft's come to nothing."""
    for payment, row in zip(entry.payments, PAYMENTS.rows(entry), strict=True):
        lines = [line for line in entry.instalments if line.record == payment.id and line.amount]
        amount = Cell(sum(line.amount for line in lines) if lines else None, any(line.doubtful for line in lines))
        yield row._replace(cells=[*_who(entry), amount, *row.cells])


def _plan_rows(entry: Any) -> Iterator[Row]:
    for line in entry.instalments:
        paid = line.amount - line.unpaid if line.amount else None
        money = Cell(line.amount, line.doubtful), Cell(paid or None), Cell(line.unpaid)
        yield Row([*_who(entry), Cell(line.what), Cell(line.date, line.doubtful), *money])


def _made_rows(entry: Any) -> Iterator[Row]:
    for made in entry.payments_made:
        yield Row([*_who(entry), *(Cell(value or None) for value in (made.date, made.amount, made.note, made.who))])


_PLAN = Sheet("收付款计划", _WHO | {"说明": 36, "到期日": 12, "金额": 16, "已付": 16, "未付": 16}, _plan_rows)
_MADE = Sheet("收付款记录", _WHO | {"收付款日期": 12, "金额": 16, "备注": 30, "登记人": 10}, _made_rows)


class _Totals:
    """Of the entries that were exported, by direction and currency."""

    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()
        self._sums: dict[tuple[str, str], list[Decimal]] = defaultdict(lambda: [Decimal("0.00")] * 5)

    def add(self, entry: Entry) -> Contract:
        if entry.counted or entry.payments_made or entry.unpaid:
            group, counted = (DIRECTIONS.get(entry.direction, "未分收付"), entry.currency or ""), entry.counted
            amount = counted.amount if counted else Decimal(0)
            estimated = amount if counted and counted.basis == "estimate" else 0
            parts = amount, estimated, amount if counted and counted.doubtful else 0, entry.paid, entry.unpaid
            self._counts[group] += bool(counted)
            self._sums[group] = [total + part for total, part in zip(self._sums[group], parts, strict=True)]
        return entry

    def table(self) -> Table:
        """Its rows are made when they are asked for, after the last entry."""

        def rows() -> Iterator[list[Cell]]:
            for group in sorted(self._sums):
                yield [*map(Cell, group), Cell(self._counts[group]), *map(Cell, self._sums[group])]

        money = dict.fromkeys(("计入金额", "其中暂定", "其中待核对", "已付", "未付"), 18)
        return Table("合计", {"收付": 10, "币种": 6, "合同份数": 10} | money, rows())


def training_records(entries: Iterable[Entry], own_fields: list[Spec]) -> Iterator[dict[str, Any]]:
    """`known` names the labels that a person decided. Of any other label, a record says nothing.

    A value that was typed has no place in the text, and so teaches nothing.
    """
    learnable = [*ELEMENTS.values(), *(spec for spec in own_fields if spec.label not in ELEMENTS)]
    for entry in entries:
        decided = [spec for spec in learnable if spec.key in entry.decided]
        known = [spec for spec in decided if all(field.text for field in entry.answers(spec.key))]
        fields = [field for spec in known for field in entry.answers(spec.key)]
        if known:
            yield {
                "id": str(entry.id),
                "text": entry.text,
                "buyer": entry.buyer if "buyer" in entry.decided else None,
                "elements": [{"label": field.label, "start": field.start, "end": field.end} for field in fields],
                "clauses": [],
                "known": [spec.label for spec in known],
            }
