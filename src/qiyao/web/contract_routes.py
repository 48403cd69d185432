"""Endpoints for the ledger's contracts."""

from typing import Annotated

from fastapi import APIRouter, Path, Response

from qiyao.contracts.comparison import compare
from qiyao.errors import NotFoundError
from qiyao.ledger.editing import Decision
from qiyao.ledger.family.view import FamilyView
from qiyao.ledger.overview import SearchResult
from qiyao.ledger.storage.search import Order
from qiyao.web import schemas
from qiyao.web.filters import Chosen, Limit, Offset
from qiyao.web.originals import as_one_file
from qiyao.web.reading_routes import Changes
from qiyao.web.responses import Omit, as_json, binary, contract_json, download
from qiyao.web.review_sheet import ReviewSheet, review_sheet
from qiyao.web.service import LedgerOf, PagesOf, PoolOf
from qiyao.web.uploads import FILE_BODY, Uploads, sources_of

router = APIRouter(prefix="/api/contracts", tags=["台账"])
Id = Annotated[int, Path(ge=1, lt=2**53, description="台账号")]


@router.get("", response_model=SearchResult)
def search(
    ledger: LedgerOf, chosen: Chosen, order: Order = "id", descending: bool = True, offset: int = 0, limit: int = 50
) -> Response:
    """列出、筛选和搜索合同。"""
    return as_json(ledger.search(order=order, descending=descending, offset=offset, limit=limit, **chosen))


@router.get("/{id}/family", response_model=FamilyView)
def family(id: Id, ledger: LedgerOf, offset: Offset = 0, limit: Limit = 50) -> Response:
    """它所属的合同，及其版本、补充协议、附属文件和订单。对 `parent` 作 confirm 是确认关联，作空的 correct 是取消。"""
    return as_json(ledger.family(id, offset=offset, limit=limit))


@router.post("", openapi_extra=FILE_BODY, response_model=schemas.AddedContracts)
def add(uploads: Uploads, ledger: LedgerOf, pool: PoolOf) -> Response:
    """把上传的文件加入台账。已有的内容不会重复加入。"""
    return as_json({"contracts": list(ledger.add_sources(sources_of(uploads), pool))})


@router.get("/{id}", response_model=schemas.Entry)
def record(id: Id, ledger: LedgerOf, omit: Omit) -> Response:
    """一份合同的记录，与 `qiyao export` 的 JSON 相同。"""
    return as_json(contract_json(ledger.entry(id), omit))


@router.delete("/{id}", status_code=204)
def remove(id: Id, revision: int, ledger: LedgerOf) -> None:
    """删除合同，连同原文件和修改记录。"""
    ledger.remove(id, revision=revision)


@router.post("/{id}/reread", response_model=schemas.AddedContracts)
def reread(id: Id, ledger: LedgerOf, pool: PoolOf) -> Response:
    """用台账里存着的原文件重新读取。人工核对的结果不变。"""
    return as_json({"contracts": list(ledger.reread_sources(ledger.sources_to_reread([id], pool), pool))})


@router.get("/{id}/review", response_model=ReviewSheet)
def review(id: Id, ledger: LedgerOf) -> Response:
    """核对页面显示的内容。"""
    return as_json(review_sheet(ledger, ledger.entry(id)))


@router.post("/{id}/decisions", response_model=ReviewSheet)
def make_decision(id: Id, decision: Decision, ledger: LedgerOf) -> Response:
    """确认、修改、删除、忽略或撤销一项。`revision` 不是最新的就返回 409，什么也不改。"""
    return as_json(review_sheet(ledger, ledger.decide(id, decision)))


@router.get("/{id}/compare/{later}", response_model=Changes)
def compare_entries(id: Id, later: Id, ledger: LedgerOf) -> Response:
    """比对台账里的两份合同。"""
    return as_json({"changes": [change.to_json() for change in compare(ledger.entry(id), ledger.entry(later))]})


@router.get("/{id}/file", **binary())
def original(id: Id, ledger: LedgerOf) -> Response:
    """原文件。由多张照片组成的合同是一个 zip 压缩包。"""
    return download(*as_one_file(*ledger.original(id)))


@router.get("/{id}/pages")
def pages(id: Id, ledger: LedgerOf, pages: PagesOf) -> list[tuple[float, float]]:
    """每一页的宽和高。只有 PDF 和图片有页面。"""
    return pages.sizes(ledger, id)


@router.get("/{id}/pages/{number}", **binary("image/jpeg"))
def page(id: Id, number: int, ledger: LedgerOf, pages: PagesOf) -> Response:
    """一页的 JPEG 图片，从 1 数起。"""
    if picture := pages.picture(ledger, id, number):
        return Response(picture, media_type="image/jpeg")
    raise NotFoundError(f"没有第 {number} 页")
