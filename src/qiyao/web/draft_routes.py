"""Endpoints that review a draft from our side. They keep nothing."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field as About

from qiyao.batch.sources import Source
from qiyao.contracts.review import review_contract
from qiyao.contracts.review.result import Review
from qiyao.contracts.review.rules import Rules
from qiyao.contracts.review.rules_file import read_rules
from qiyao.errors import UnreadableError
from qiyao.exports.review import write_review
from qiyao.schema.specs import Side
from qiyao.web import schemas
from qiyao.web.paper_routes import PaperKind
from qiyao.web.responses import Omit, as_json, binary, contract_json, download_written
from qiyao.web.service import PoolOf
from qiyao.web.uploads import Upload, Uploads, form_body

router = APIRouter(prefix="/api", tags=["读取"])
WeAre = Annotated[str, Query(min_length=1, max_length=200, description="我方的名称，或者“甲方”“乙方”")]
_RULES = "rules"
_DRAFT_BODY = form_body("file", optional=[_RULES])


class ReviewFinding(schemas.Finding):
    name: str
    quote: str
    suggestion: str
    doubtful: bool = About(description="所依据的取值把握不大")


class ReviewedContract(schemas.Contract):
    findings: list[ReviewFinding]  # type: ignore[assignment]
    our_side: Side | None = About(description="认不出我方时是 null，这时只用了与立场无关的规则")
    unjudged: list[str] = About(description="没能判断的事项和原因")


@router.post("/review", openapi_extra=_DRAFT_BODY, response_model=ReviewedContract)
def review(we_are: WeAre, uploads: Uploads, pool: PoolOf, omit: Omit) -> Response:
    """从我方的立场审查一份草稿，与 `qiyao review --format jsonl` 相同。`rules` 是公司的规则文件，可以不给。"""
    return as_json(contract_json(_review(uploads, we_are, pool), omit))


@router.post("/review/{kind}", openapi_extra=_DRAFT_BODY, **binary())
def review_report(kind: PaperKind, we_are: WeAre, uploads: Uploads, pool: PoolOf) -> Response:
    """加了批注的 Word 文件，或者审查意见书，与 `qiyao review -o` 相同。"""
    result = _review(uploads, we_are, pool)
    if result.status == "failed":
        raise UnreadableError(f"{result.source}：{'；'.join(result.problems)}")
    return download_written(partial(write_review, result, _draft(uploads).path.read_bytes()), f"审查意见.{kind}")


def _draft(uploads: list[Upload]) -> Upload:
    drafts = [upload for upload in uploads if upload.field != _RULES]
    if len(drafts) != 1 or len(uploads) > 2:
        raise HTTPException(422, "请上传一份草稿（file），规则文件（rules）最多一个")
    return drafts[0]


def _review(uploads: list[Upload], we_are: str, pool: PoolOf) -> Review:
    draft = _draft(uploads)
    rules = next((read_rules(upload.path, upload.name) for upload in uploads if upload.field == _RULES), Rules())
    [contract] = pool.extract_whole([Source.at(draft.path).renamed(draft.name)])
    return review_contract(contract, we_are, rules)
