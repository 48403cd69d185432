"""Endpoints that answer with a paper to print or send on. They keep nothing."""

from functools import partial
from typing import Literal

from fastapi import APIRouter, Response

from qiyao.contracts.comparison import compare
from qiyao.exports.comparison import comparison_paper
from qiyao.exports.paper import write_paper
from qiyao.web.reading_routes import VERSIONS_BODY, read_versions
from qiyao.web.responses import binary, download_written
from qiyao.web.service import PoolOf
from qiyao.web.uploads import Uploads

router = APIRouter(prefix="/api", tags=["读取"])
PaperKind = Literal["docx", "html"]


@router.post("/compare/{kind}", openapi_extra=VERSIONS_BODY, **binary())
def compare_report(kind: PaperKind, uploads: Uploads, pool: PoolOf) -> Response:
    """两个版本的比对报告，与 `qiyao compare -o` 相同。"""
    before, after = read_versions(uploads, pool)
    paper = comparison_paper(before, after, compare(before, after))
    return download_written(partial(write_paper, paper), f"比对报告.{kind}")
