"""Endpoints for what the page shows of a contract, and for what a person does to it in one step."""

from typing import Annotated

from fastapi import APIRouter, Body, Response
from pydantic import Field

from qiyao.document import Box
from qiyao.ledger.steps import NewRecord, Swap
from qiyao.web import schemas
from qiyao.web.contract_routes import Id
from qiyao.web.layout import FramedWords, Layout, layout_of, words_within
from qiyao.web.responses import as_json
from qiyao.web.review_sheet import ReviewSheet, review_sheet
from qiyao.web.service import LedgerOf, PagesOf, PoolOf

router = APIRouter(prefix="/api/contracts", tags=["核对"])
_Number = Annotated[int, Field(ge=1, lt=2**53)]


@router.get("/{id}/layout", response_model=Layout)
def layout(id: Id, ledger: LedgerOf, pages: PagesOf) -> Response:
    """合同的文字、表格和页面。"""
    document = ledger.entry(id).document
    if document.glyphs is None:
        return as_json(layout_of(document, [], 0))
    return as_json(layout_of(document, pages.sizes(ledger, id), pages.file_count(ledger, id)))


@router.get("/{id}/pages/{number}/words")
def words(
    id: Id, number: _Number, left: float, top: float, right: float, bottom: float, ledger: LedgerOf
) -> FramedWords:
    """页面上一个框里的文字。坐标的单位与 `boxes` 相同。"""
    return words_within(ledger.entry(id).document, Box(number, left, top, right, bottom))


@router.post("/{id}/swap", response_model=ReviewSheet)
def swap(id: Id, swap: Swap, ledger: LedgerOf) -> Response:
    """对调甲方和乙方的名称（names）、银行信息（banks）或全部信息（all）。"""
    return as_json(review_sheet(ledger, ledger.swap(id, swap)))


@router.post("/{id}/records", response_model=ReviewSheet)
def add_record(id: Id, record: NewRecord, ledger: LedgerOf) -> Response:
    """添加一行明细、付款安排等。有一项填得不对，整行都不添加。"""
    return as_json(review_sheet(ledger, ledger.add_record(id, record)))


@router.post("/{id}/merge", response_model=schemas.AddedContracts)
def merge(id: Id, others: Annotated[list[_Number], Body(embed=True)], ledger: LedgerOf, pool: PoolOf) -> Response:
    """把另外几份合同的照片按顺序接在这份后面，重新读成一份。"""
    return as_json({"contracts": ledger.merge_photos([id, *others], pool)})


@router.post("/{id}/split", response_model=schemas.AddedContracts)
def split(id: Id, starts: Annotated[list[int], Body(embed=True)], ledger: LedgerOf, pool: PoolOf) -> Response:
    """从这几张照片起（从 1 数起）各拆成另一份合同。"""
    return as_json({"contracts": ledger.split_photos(id, starts, pool)})
