"""Endpoints that review a draft from our side. They keep nothing."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import Field as About

from qiyao.batch.sources import Source
from qiyao.contracts.contract import Contract
from qiyao.contracts.review import review_contract
from qiyao.contracts.review.rules import Rules
from qiyao.contracts.review.rules_file import read_rules
from qiyao.contracts.review.sides import find_side
from qiyao.errors import UnreadableError
from qiyao.exports.review import write_review
from qiyao.ledger.findings import review_entry
from qiyao.ledger.ledger import Ledger
from qiyao.schema.specs import Side
from qiyao.web import schemas
from qiyao.web.contract_routes import Id
from qiyao.web.paper_routes import PaperKind
from qiyao.web.responses import Omit, as_json, binary, contract_json, download_written
from qiyao.web.service import LedgerOf, PagesOf, PoolOf
from qiyao.web.shown_draft import ShownDraft, shown_draft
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
def review(we_are: WeAre, uploads: Uploads, pool: PoolOf, ledger: LedgerOf, omit: Omit) -> Response:
    """从我方的立场审查一份草稿，与 `qiyao review --format jsonl` 相同。不给规则文件 `rules`，就用台账里存着的。"""
    rules = _rules(uploads, ledger)
    return as_json(contract_json(review_contract(_read(uploads, pool), we_are, rules), omit))


@router.post("/review/shown", openapi_extra=_DRAFT_BODY, response_model=ShownDraft)
def shown_review(uploads: Uploads, pool: PoolOf, ledger: LedgerOf) -> Response:
    """草稿的文字，和从每一方立场的审查结果，供页面显示。"""
    rules, contract = _rules(uploads, ledger), _readable(_read(uploads, pool))
    found = (find_side(contract, name) for name in ledger.settings.our_names)
    ours = {us.side for us in found if us.side and not us.is_guess}
    our_side = ours.pop() if len(ours) == 1 else None
    return as_json(shown_draft(contract, our_side, lambda side: review_contract(contract, side, rules), []))


@router.post("/review/{kind}", openapi_extra=_DRAFT_BODY, **binary())
def review_report(kind: PaperKind, we_are: WeAre, uploads: Uploads, pool: PoolOf, ledger: LedgerOf) -> Response:
    """加了批注的 Word 文件，或者审查意见书，与 `qiyao review -o` 相同。"""
    rules = _rules(uploads, ledger)
    result = review_contract(_readable(_read(uploads, pool)), we_are, rules)
    return download_written(partial(write_review, result, _draft(uploads).path.read_bytes()), f"审查意见.{kind}")


@router.get("/contracts/{id}/draft-review/shown", response_model=ShownDraft)
def shown_review_of_entry(id: Id, ledger: LedgerOf, pages: PagesOf) -> Response:
    """台账里一份合同的文字和页面，和从每一方立场的审查结果，供页面显示。"""
    entry, settings = ledger.entry(id), ledger.settings
    sizes = [] if entry.document.glyphs is None else pages.sizes(ledger, id)
    return as_json(shown_draft(entry, entry.our_side, lambda side: review_entry(entry, side, settings), sizes))


@router.get("/contracts/{id}/draft-review/{kind}", **binary())
def review_report_of_entry(id: Id, kind: PaperKind, we_are: WeAre, ledger: LedgerOf) -> Response:
    """台账里一份合同的审查意见。用的是人工核对过的取值，不列已忽略的问题。"""
    result, (_, files) = ledger.review(id, we_are), ledger.original(id)
    return download_written(partial(write_review, result, files[0]), f"审查意见.{kind}")


def _draft(uploads: list[Upload]) -> Upload:
    drafts = [upload for upload in uploads if upload.field != _RULES]
    if len(drafts) != 1 or len(uploads) > 2:
        raise HTTPException(422, "请上传一份草稿（file），规则文件（rules）最多一个")
    return drafts[0]


def _rules(uploads: list[Upload], ledger: Ledger) -> Rules:
    given = (read_rules(upload.path, upload.name) for upload in uploads if upload.field == _RULES)
    return next(given, ledger.settings.rules)


def _read(uploads: list[Upload], pool: PoolOf) -> Contract:
    draft = _draft(uploads)
    [contract] = pool.extract_whole([Source.at(draft.path).renamed(draft.name)])
    return contract


def _readable(contract: Contract) -> Contract:
    if contract.status == "failed":
        raise UnreadableError(f"{contract.source}：{'；'.join(contract.problems)}")
    return contract
