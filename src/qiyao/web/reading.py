"""Endpoints that read what they are sent, and keep nothing."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Response

from qiyao.exports.files import json_line
from qiyao.news.finder import events_many
from qiyao.web.service import FILE_BODY, ServiceOf, UploadOf

router = APIRouter(prefix="/api", tags=["读取"])


def as_json(content: dict[str, Any]) -> Response:
    return Response(json_line(content), media_type="application/json")


@router.post("/extract", openapi_extra=FILE_BODY)
def extract(upload: UploadOf, service: ServiceOf) -> Response:
    """读取请求体里的文件。`contracts` 里每份合同一条记录，与 `qiyao extract --format jsonl` 相同。"""
    return as_json({"contracts": [contract.to_json() for contract in service.pool.extract(upload.sources())]})


@router.post("/events")
def events(texts: Annotated[list[str], Body(embed=True, max_length=100_000)]) -> Response:
    """查找每条文本里的风险事件。`events` 与 `texts` 一一对应。"""
    return as_json({"events": [[event.to_json() for event in found] for found in events_many(texts)]})
