"""Endpoints that read what they are sent, and keep nothing."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response

from qiyao.batch.sources import Source
from qiyao.contracts.by_name.names import checked_names
from qiyao.contracts.comparison import Change, compare
from qiyao.contracts.contract import Contract
from qiyao.news.finder import events_many
from qiyao.web import schemas
from qiyao.web.responses import Omit, as_json, contract_json
from qiyao.web.service import PoolOf
from qiyao.web.uploads import FILE_BODY, Uploads, form_body, sources_of

router = APIRouter(prefix="/api", tags=["读取"])
_VERSIONS = ("before", "after")
VERSIONS_BODY = form_body(*_VERSIONS)
FieldNames = Annotated[
    list[str], Query(default_factory=list, description="再按名字查找一项，如 交货地点。可以多次给出")
]


class Changes(schemas.Schema):
    changes: list[Change]


@router.get("/health")
def health(request: Request) -> schemas.Health:
    """服务是否在运行，以及它的版本。"""
    return schemas.Health(status="ok", version=request.app.version)


@router.post("/extract", openapi_extra=FILE_BODY, response_model=schemas.Contracts)
def extract(uploads: Uploads, pool: PoolOf, omit: Omit, field: FieldNames) -> Response:
    """读取上传的文件。`contracts` 里每份合同一条记录，与 `qiyao extract --format jsonl` 相同。"""
    contracts = pool.extract(sources_of(uploads), checked_names(field))
    return as_json({"contracts": [contract_json(contract, omit) for contract in contracts]})


@router.post("/compare", openapi_extra=VERSIONS_BODY, response_model=Changes)
def compare_files(uploads: Uploads, pool: PoolOf) -> Response:
    """比对同一份合同的两个版本，与 `qiyao compare --format jsonl` 相同。"""
    return as_json({"changes": [change.to_json() for change in compare(*read_versions(uploads, pool))]})


def read_versions(uploads: Uploads, pool: PoolOf) -> tuple[Contract, Contract]:
    by_field = {upload.field: Source.at(upload.path).renamed(upload.name) for upload in uploads}
    if len(uploads) != len(_VERSIONS) or by_field.keys() != set(_VERSIONS):
        raise HTTPException(422, "请用表单上传 before 和 after 两个文件")
    before, after = pool.extract_whole(by_field[field] for field in _VERSIONS)
    return before, after


@router.post("/events", response_model=schemas.Events)
def events(body: schemas.Texts) -> Response:
    """查找每条文本里的风险事件。`events` 与 `texts` 一一对应。"""
    return as_json({"events": [[event.to_json() for event in found] for found in events_many(body.texts)]})
