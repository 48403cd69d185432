"""Endpoints for the counterparties, and the news about them."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response

from qiyao.ledger.counterparties import Counterparties, Counterparty, UnknownName
from qiyao.ledger.facade.parties import AlertAction
from qiyao.ledger.storage.alerts import Selection
from qiyao.ledger.watch import Hits
from qiyao.news.files import read_reports
from qiyao.news.finder import events_many
from qiyao.news.types import Severity
from qiyao.web import schemas
from qiyao.web.filters import Limit, Offset
from qiyao.web.responses import as_json
from qiyao.web.service import LedgerOf
from qiyao.web.uploads import FILE_BODY, Uploads

router = APIRouter(prefix="/api", tags=["台账"])
_MOST_LISTED = 200


class Merge(schemas.Schema):
    name: str
    into: str


class Separation(schemas.Schema):
    name: str


class AlertDecision(schemas.Schema):
    action: AlertAction
    who: str


@router.get("/counterparties", response_model=Counterparties)
def counterparties(ledger: LedgerOf, words: str = "", offset: Offset = 0, limit: Limit = 50) -> Response:
    """合同对方，文件多的在前。"""
    return as_json(ledger.counterparties(words, offset=offset, limit=limit))


@router.post("/counterparties/merge", response_model=Counterparty)
def merge(merge: Merge, ledger: LedgerOf) -> Response:
    """两个名称是同一家，以 `into` 为准。按信用代码合并的，也用它来确认。"""
    return as_json(ledger.merge_counterparties(merge.name, merge.into))


@router.post("/counterparties/separate", response_model=Counterparty)
def separate(separation: Separation, ledger: LedgerOf) -> Response:
    """这个名称是另一家，即使信用代码相同。"""
    return as_json(ledger.separate_counterparty(separation.name))


@router.get("/settings/unknown-names")
def unknown_names(ledger: LedgerOf) -> list[UnknownName]:
    """哪些我方名称在合同里找不到，和也许想写的名称。"""
    return ledger.unknown_own_names()


@router.get("/watch", response_model=Hits)
def alerts(
    ledger: LedgerOf,
    view: Annotated[Selection, Query(description="mentions 是只提到对方、没有发现事件的新闻")] = "open",
    severity: Severity | None = None,
    counterparty: str | None = None,
    offset: Offset = 0,
    limit: Limit = 200,
) -> Response:
    """与合同对方有关的风险提示，新的在前。"""
    return as_json(ledger.alerts(view, severity=severity, counterparty=counterparty, offset=offset, limit=limit))


@router.post("/watch", openapi_extra=FILE_BODY, response_model=schemas.FoundHits)
def watch_news(
    uploads: Uploads, ledger: LedgerOf, mentions: Annotated[bool, Query(description="也记下只提到对方的新闻")] = False
) -> Response:
    """在上传的新闻文件中查找与合同对方有关的风险事件。最多返回 200 条，其余用 GET 翻页。"""
    problems: list[str] = []
    reports = (report for one in uploads for report in read_reports({one.name: one.path}, problems.append, events_many))
    found = ledger.watch_reports(reports, mentions=mentions)
    return as_json({"count": len(found), "hits": found[:_MOST_LISTED], "problems": problems[:_MOST_LISTED]})


@router.post("/watch/{alert}", status_code=204)
def decide_alert(alert: Annotated[int, Path(ge=1, lt=2**53)], decision: AlertDecision, ledger: LedgerOf) -> None:
    """忽略（dismiss）或恢复（reset）一条提示；确认（confirm）或永久否定（reject）按简称猜的对方。"""
    ledger.decide_alert(alert, decision.action, who=decision.who)
