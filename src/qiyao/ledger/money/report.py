"""Balances by counterparty with their ageing, and a cash plan by month. Currencies are never added together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from qiyao.exports.cells import TOTAL, Cell, Table
from qiyao.ledger.overview import DIRECTIONS, Direction
from qiyao.ledger.storage import balances
from qiyao.ledger.storage.connection import Connection
from qiyao.ledger.storage.encoding import from_fen
from qiyao.ledger.storage.search import Filter
from qiyao.schema.types import json_value

AGES = "逾期 1–30 天", "逾期 31–90 天", "逾期 91–180 天", "逾期 181–365 天", "逾期一年以上"
_PERIODS = {"overdue": "已逾期", "undated": "日期未定"}
_NO_PARTY, _NO_DIRECTION = "（分不清对方）", "未分收付"


@dataclass(frozen=True)
class Balance:
    counterparty: str | None
    """None in a total, and where neither party is ours."""
    direction: Direction | None
    currency: str
    paid: Decimal
    """Up to the report's day."""
    balance: Decimal
    """`undated`, `not_due` and `overdue` together. What was paid beyond a contract's price is negative."""
    undated: Decimal
    not_due: Decimal
    overdue: Decimal
    ageing: list[Decimal]
    """What is overdue by 1–30, 31–90, 91–180, 181–365 and more days."""
    doubtful: Decimal
    """How much of the balance rests on values that await a person."""


@dataclass(frozen=True)
class Month:
    month: str
    """`2027-03`, or `overdue` before the first, or `undated` after the last."""
    currency: str
    receivable: Decimal
    payable: Decimal
    net: Decimal
    unassigned: Decimal
    """Of contracts whose direction is not known. It is no part of `net`."""


@dataclass(frozen=True)
class Report:
    as_of: date
    count: int
    """Of the balances, which may be just a page of them."""
    balances: list[Balance]
    """By direction and currency, the largest first."""
    totals: list[Balance]
    plan: list[Month]


def report(
    connection: Connection, as_of: date, chosen: Filter, our_keys: set[str], offset: int, limit: int | None
) -> Report:
    rows = [tuple(row) for row in balances.by_party(connection, as_of, chosen, our_keys)]
    rows = [row for row in rows if any(row[3:])]
    rows.sort(key=lambda row: (row[1] or "z", row[2], -sum(row[5:]), row[0] or ""))
    groups = defaultdict(list)
    for row in rows:
        groups[row[1:3]].append(row[3:])
    totals = [_balance((None, *group, *map(sum, zip(*sums, strict=True)))) for group, sums in groups.items()]
    page = rows[offset:][:limit]
    months = balances.by_month(connection, as_of, chosen, our_keys)
    return Report(as_of, len(rows), list(map(_balance, page)), totals, _plan(totals, months))


def _balance(row: Sequence[Any]) -> Balance:
    paid, doubtful, undated, not_due, *ageing = map(from_fen, row[3:])
    overdue = sum(ageing, Decimal(0))
    return Balance(
        row[0], row[1], row[2], paid, undated + not_due + overdue, undated, not_due, overdue, ageing, doubtful
    )


def _plan(totals: list[Balance], months: list[Any]) -> list[Month]:
    amounts = [("overdue", total.direction, total.currency, total.overdue) for total in totals]
    amounts += [(month, direction, currency, from_fen(fen)) for month, direction, currency, fen in months]
    amounts += [("undated", total.direction, total.currency, total.undated) for total in totals]
    by_month: dict[tuple[str, str], dict[Direction | None, Decimal]] = defaultdict(dict)
    for month, direction, currency, amount in sorted(amounts, key=lambda entry: entry[2]):
        if amount:
            by_month[month, currency][direction] = amount
    plan = []
    for (month, currency), of in by_month.items():
        ways: tuple[Direction | None, ...] = "receivable", "payable", None
        receivable, payable, unassigned = (of.get(way, Decimal("0.00")) for way in ways)
        plan.append(Month(month, currency, receivable, payable, receivable - payable, unassigned))
    return plan


def records(found: Report) -> Iterator[dict[str, Any]]:
    for name, rows in ("balance", found.balances), ("total", found.totals), ("month", found.plan):
        yield from ({"record": name, "as_of": found.as_of.isoformat()} | json_value(row) for row in rows)


def tables(found: Report) -> list[Table]:
    """Each total follows its own balances."""
    widths = {"对方": 34, "收付": 9, "币种": 6} | dict.fromkeys(("已收付", "余额", "日期未定", "未到期", *AGES), 16)
    rows = []
    for total in found.totals:
        own = [b for b in found.balances if (b.direction, b.currency) == (total.direction, total.currency)]
        rows += [*(_balance_row(b, b.counterparty or _NO_PARTY) for b in own), _balance_row(total, TOTAL)]
    plan_widths = {"月份": 12, "币种": 6} | dict.fromkeys(("应收", "应付", "净流入", _NO_DIRECTION), 18)
    plan = [
        [Cell(_PERIODS.get(m.month, m.month)), Cell(m.currency), *_money(m.receivable, m.payable, m.net, m.unassigned)]
        for m in found.plan
    ]
    return [
        Table("往来余额", widths | {"其中待核对": 16}, rows, f"往来余额与账龄（截至 {found.as_of}）"),
        Table("资金计划", plan_widths, plan, f"资金计划（自 {found.as_of} 起）"),
    ]


def narrow_tables(found: Report) -> list[Table]:
    """For a screen, with the ageing in a table of its own."""
    whole, plan = tables(found)

    def part(title: str, headers: Sequence[str]) -> Table:
        places = [list(whole.widths).index(header) for header in ("对方", "收付", "币种", *headers)]
        rows = [[row[place] for place in places] for row in whole.rows]
        widths = {header: width for place, (header, width) in enumerate(whole.widths.items()) if place in places}
        return Table(
            title,
            widths,
            [row for row in rows if any(cell.value for cell in row[3:])],
            f"{title}（截至 {found.as_of}）",
        )

    return [part("往来余额", ("已收付", "余额", "日期未定", "未到期", "其中待核对")), part("逾期账龄", AGES), plan]


def _balance_row(balance: Balance, name: str) -> list[Cell]:
    names = name, DIRECTIONS.get(balance.direction, _NO_DIRECTION), balance.currency
    parts = _money(balance.undated, balance.not_due, *balance.ageing)
    doubtful = Cell(balance.doubtful or None, bool(balance.doubtful))
    return [*map(Cell, names), *_money(balance.paid), Cell(balance.balance), *parts, doubtful]


def _money(*amounts: Decimal) -> list[Cell]:
    return [Cell(amount or None) for amount in amounts]
