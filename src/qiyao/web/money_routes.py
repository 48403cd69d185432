"""Endpoints for the ledger's money: dues, payments made, settling, the report, and tables that are imported."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from qiyao.errors import InvalidValueError
from qiyao.exports.files import write_tables
from qiyao.ledger import calendar
from qiyao.ledger.entry import Entry
from qiyao.ledger.importing.columns import Kind
from qiyao.ledger.importing.outcome import Imported
from qiyao.ledger.money.paying import NewPayment, Settled
from qiyao.ledger.money.report import Report, tables
from qiyao.ledger.overview import Counted, Direction
from qiyao.ledger.storage.dues import Due, Period
from qiyao.ledger.storage.payments import PaymentMade
from qiyao.web import schemas
from qiyao.web.contract_routes import Id
from qiyao.web.filters import Chosen, Limit, Offset, pairs
from qiyao.web.responses import as_json, binary, download, download_written
from qiyao.web.service import LedgerOf
from qiyao.web.uploads import FILE_BODY, Uploads

router = APIRouter(prefix="/api", tags=["台账"])
Days = Annotated[int, Query(ge=0, le=36_500, description="今后多少天")]
DueKind = Literal["expiry", "renewal_notice", "delivery", "warranty_end", "payment"]


@dataclass(frozen=True)
class Statement:
    """A contract's instalments, and what has been paid."""

    id: int
    revision: int
    direction: Direction | None
    currency: str | None
    counted: Counted | None
    note: str
    paid: Decimal
    unpaid: Decimal
    overpaid: Decimal | None
    """What was paid beyond the amount that counts."""
    instalments: list[Due]
    payments_made: list[PaymentMade]


class Settling(schemas.Schema):
    until: date
    who: str
    undated: bool = False
    preview: bool = False


def _statement(entry: Entry) -> Response:
    asked = sum((line.amount for line in entry.instalments if line.amount), Decimal("0.00"))
    overpaid = entry.paid - max(asked, entry.counted.amount) if entry.counted else Decimal(0)
    stated = {name: getattr(entry, name) for name in Statement.__annotations__ if name != "overpaid"}
    return as_json(stated | {"overpaid": overpaid if overpaid > 0 else None})


@router.get("/due", response_model=calendar.Dues)
def due(
    ledger: LedgerOf,
    chosen: Chosen,
    days: Days = calendar.DAYS_AHEAD,
    today: date | None = None,
    only: DueKind | None = None,
    period: Annotated[Period | None, Query(description="逾期的款项、今天起到期的，或日期未定的")] = None,
    offset: Offset = 0,
    limit: Annotated[int | None, Query(ge=0, lt=2**53, description="不给就是全部")] = None,
) -> Response:
    """到期、续约通知、交付、质保期满，和所有没付的款项。日期未定的排在最后。"""
    lines = ledger.due(days, today=today, only=only, period=period, offset=offset, limit=limit, **chosen)
    return as_json(calendar.Dues(ledger.count_due(days, today=today, only=only, period=period, **chosen), lines))


@router.get("/due.ics", **binary())
def due_calendar(
    ledger: LedgerOf, chosen: Chosen, days: Days = calendar.DAYS_AHEAD, only: DueKind | None = None
) -> Response:
    """其中有日期的，可导入日历。"""
    return download(calendar.to_ics(ledger.due(days, only=only, **chosen)), "合同提醒.ics")


@router.get("/contracts/{id}/payments", response_model=Statement)
def statement(id: Id, ledger: LedgerOf) -> Response:
    """各期款项和付款记录。对补充协议、草稿和附属文件，给出它所属合同的。"""
    return _statement(ledger.entry(ledger.family(id, limit=0).contract.id))


@router.post("/contracts/{id}/payments", response_model=Statement)
def pay(id: Id, payment: NewPayment, ledger: LedgerOf) -> Response:
    """登记一笔付款或收款。"""
    return _statement(ledger.pay(id, payment))


@router.delete("/contracts/{id}/payments/{payment}", response_model=Statement)
def remove_payment(id: Id, payment: int, who: str, ledger: LedgerOf) -> Response:
    """删除一笔付款记录。"""
    ledger.remove_payment(id, payment, who=who)
    return statement(id, ledger)


@router.post("/settle", response_model=Settled)
def settle(settling: Settling, chosen: Chosen, ledger: LedgerOf) -> Response:
    """把到某一天为止到期的款项都记为已按期付清。`undated` 连同那时已签合同里日期未定的款项。"""
    return as_json(ledger.settle(**settling.model_dump(), **chosen))


@router.delete("/batches/{batch}", status_code=204)
def remove_batch(batch: str, who: str, ledger: LedgerOf) -> None:
    """撤销一次结清，或一次导入的付款记录。"""
    ledger.remove_batch(batch, who=who)


@router.get("/report", response_model=Report)
def report(
    ledger: LedgerOf, chosen: Chosen, as_of: date | None = None, offset: Offset = 0, limit: Limit = 200
) -> Response:
    """按对方的往来余额和账龄，和按月的资金计划。只有余额分页，合计和计划总是全部的。"""
    return as_json(ledger.report(as_of, offset=offset, limit=limit, **chosen))


@router.get("/report.xlsx", **binary())
def report_workbook(ledger: LedgerOf, chosen: Chosen, as_of: date | None = None) -> Response:
    """同样的内容，不分页。"""
    found = ledger.report(as_of, **chosen)
    return download_written(partial(write_tables, tables(found)), f"往来余额-{found.as_of}.xlsx")


@router.post("/import", openapi_extra=FILE_BODY, response_model=Imported)
def import_table(
    uploads: Uploads,
    ledger: LedgerOf,
    preview: Annotated[bool, Query(description="只看各列怎样对应、各行会怎样，不改动台账")] = False,
    kind: Kind | None = None,
    column: Annotated[
        list[str] | None, Query(description="指明一列：列名或序号=targets 里的一项。可以多次给出")
    ] = None,
    sheet: str | None = None,
    who: str = "",
) -> Response:
    """导入一张 xlsx 或 csv 的合同台账或收付款记录。有 `ambiguities` 时什么也不改。"""
    if len(uploads) > 1:
        raise InvalidValueError("一次只能导入一个文件")
    (upload,), told = uploads, pairs(column, "column")
    return as_json(
        ledger.import_table(
            upload.path, who=who, kind=kind, columns=told, sheet=sheet, preview=preview, name=upload.name
        )
    )
