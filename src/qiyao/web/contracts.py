"""Endpoints for the ledger's contracts."""

from pathlib import PureWindowsPath
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Path, Response

from qiyao.errors import NotFoundError
from qiyao.ledger import adding, listing
from qiyao.ledger.entry import load_contract, load_entry
from qiyao.ledger.review import Decision, decide
from qiyao.ledger.store import Ledger, snapshot
from qiyao.readers.pictures import page_picture, page_sizes
from qiyao.web.reading import as_json
from qiyao.web.review_sheet import review_sheet
from qiyao.web.service import FILE_BODY, LedgerOf, ServiceOf, UploadOf

router = APIRouter(prefix="/api/contracts", tags=["台账"])
Id = Annotated[int, Path(ge=1, lt=2**53, description="台账号")]


def download(content: bytes, name: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, '', errors='replace')}"
    return Response(content, media_type="application/octet-stream", headers={"Content-Disposition": disposition})


def _files(ledger: Ledger, id: int) -> list[bytes]:
    if files := [
        data for (data,) in ledger.execute("SELECT data FROM files WHERE contract = ? ORDER BY position", [id])
    ]:
        return files
    raise NotFoundError(f"台账里没有第 {id} 号合同")


@router.get("")
def search(query: Annotated[listing.Query, Depends()], ledger: LedgerOf) -> dict[str, Any]:
    """列出、筛选和搜索合同。"""
    with snapshot(ledger):
        return listing.search(ledger, query)


@router.post("", openapi_extra=FILE_BODY)
def add(upload: UploadOf, ledger: LedgerOf, service: ServiceOf) -> dict[str, Any]:
    """把请求体里的文件加入台账。已有的内容不会重复加入。"""
    added = adding.add(ledger, upload.sources(), service.pool.extract, service.model_digest)
    return {"contracts": [one._asdict() for one in added]}


@router.get("/{id}")
def record(id: Id, ledger: LedgerOf) -> Response:
    """一份合同的记录，与 `qiyao export` 的 JSON 相同。"""
    with snapshot(ledger):
        return as_json(load_entry(ledger, id).to_json())


@router.delete("/{id}", status_code=204)
def remove(id: Id, revision: int, ledger: LedgerOf) -> None:
    """删除合同，连同原文件和修改记录。"""
    adding.remove(ledger, id, revision)


@router.get("/{id}/review")
def review(id: Id, ledger: LedgerOf) -> Response:
    """核对页面显示的内容。"""
    with snapshot(ledger):
        return as_json(review_sheet(ledger, load_entry(ledger, id)))


@router.post("/{id}/decisions")
def make_decision(id: Id, decision: Decision, ledger: LedgerOf) -> Response:
    """确认、修改或撤销一项。`revision` 不是最新的就返回 409，什么也不改。"""
    decide(ledger, id, decision)
    return review(id, ledger)


@router.get("/{id}/file")
def original(id: Id, ledger: LedgerOf) -> Response:
    """原文件。由多张照片组成的合同只给第一张。"""
    return download(_files(ledger, id)[0], PureWindowsPath(load_contract(ledger, id)[0].source).name)


@router.get("/{id}/pages")
def pages(id: Id, ledger: LedgerOf) -> list[tuple[float, float]]:
    """每一页的宽和高。只有 PDF 和图片有页面。"""
    return page_sizes(_files(ledger, id))


@router.get("/{id}/pages/{number}")
def page(id: Id, number: int, ledger: LedgerOf) -> Response:
    """一页的 JPEG 图片，从 1 数起。"""
    if picture := page_picture(_files(ledger, id), number):
        return Response(picture, media_type="image/jpeg")
    raise NotFoundError(f"没有第 {number} 页")
