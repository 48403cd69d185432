"""Endpoints that answer with a paper to print or send on. They keep nothing."""

from functools import partial
from typing import Literal

from fastapi import APIRouter, Response

from qiyao.contracts.comparison import compare
from qiyao.contracts.contract import Contract
from qiyao.exports.comparison import comparison_paper
from qiyao.exports.paper import Paper, write_paper
from qiyao.web.contract_routes import Id
from qiyao.web.reading_routes import VERSIONS_BODY, read_versions
from qiyao.web.responses import binary, download_written
from qiyao.web.service import LedgerOf, PoolOf
from qiyao.web.shown_paper import ShownPaper, shown_paper
from qiyao.web.uploads import Uploads

router = APIRouter(prefix="/api", tags=["读取"])
PaperKind = Literal["docx", "html"]


@router.post("/compare/shown", openapi_extra=VERSIONS_BODY)
def shown_comparison(uploads: Uploads, pool: PoolOf) -> ShownPaper:
    """比对报告的内容，供页面显示。"""
    return shown_paper(_comparison(*read_versions(uploads, pool)))


@router.post("/compare/{kind}", openapi_extra=VERSIONS_BODY, **binary())
def compare_report(kind: PaperKind, uploads: Uploads, pool: PoolOf) -> Response:
    """两个版本的比对报告，与 `qiyao compare -o` 相同。"""
    return download_written(partial(write_paper, _comparison(*read_versions(uploads, pool))), f"比对报告.{kind}")


@router.get("/contracts/{id}/compare/{later}/shown")
def shown_comparison_of_entries(id: Id, later: Id, ledger: LedgerOf) -> ShownPaper:
    """台账里两份合同的比对报告的内容，供页面显示。"""
    return shown_paper(_comparison(ledger.entry(id), ledger.entry(later)))


@router.get("/contracts/{id}/compare/{later}/{kind}", **binary())
def compare_report_of_entries(id: Id, later: Id, kind: PaperKind, ledger: LedgerOf) -> Response:
    """台账里两份合同的比对报告。"""
    paper = _comparison(ledger.entry(id), ledger.entry(later))
    return download_written(partial(write_paper, paper), f"比对报告.{kind}")


def _comparison(before: Contract, after: Contract) -> Paper:
    return comparison_paper(before, after, compare(before, after))
