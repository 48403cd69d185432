"""Endpoints for the ledger as a whole: settings, changes, due dates, the watch, exports and the backup."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from qiyao.exports.events import STANCES
from qiyao.exports.files import write_records
from qiyao.ledger import calendar
from qiyao.ledger.adding import OUTCOMES
from qiyao.ledger.backup import backup_name
from qiyao.ledger.dues import DUE_KINDS
from qiyao.ledger.overview import DIRECTIONS
from qiyao.ledger.settings_edits import SettingsEdit
from qiyao.ledger.storage.settings import Settings
from qiyao.news.files import read_reports
from qiyao.news.finder import events_many
from qiyao.schema.specs import KINDS, STANDINGS
from qiyao.web import schemas
from qiyao.web.responses import as_json, binary, download, download_written
from qiyao.web.service import LedgerOf
from qiyao.web.uploads import FILE_BODY, Uploads

router = APIRouter(prefix="/api", tags=["台账"])
Days = Annotated[int, Query(ge=0, le=36_500, description="今后多少天")]
_MOST_PROBLEMS, _MOST_CHANGES = 200, 1000


class SettingsChange(schemas.Schema):
    """没给出的项目不变。"""

    our_names: list[str] | None = None
    columns: list[str] | None = None
    aliases: dict[str, str] | None = None
    column_types: dict[str, str] | None = None


@router.get("/settings")
def settings(ledger: LedgerOf) -> Settings:
    """我方名称、自定义列及其类型，和新闻里的别名。"""
    return ledger.settings


@router.put("/settings", status_code=204)
def change_settings(change: SettingsChange, ledger: LedgerOf) -> None:
    """去掉一个自定义列只是不再显示它，填过的内容还在。"""
    ledger.configure(**change.model_dump(exclude_none=True))


@router.post("/settings/edits")
def edit_settings(edit: SettingsEdit, ledger: LedgerOf) -> Settings:
    """只改一项，别的保持现状。改列名时，填过的内容跟着走。"""
    ledger.edit_settings(edit)
    return ledger.settings


@router.get("/wording")
def wording() -> dict[str, str]:
    """各种代码的中文名。"""
    tables = KINDS, STANDINGS, DIRECTIONS, DUE_KINDS, STANCES, OUTCOMES
    return {str(code): name for table in tables for code, name in table.items()}


@router.get("/changes")
def changes(ledger: LedgerOf, since: Annotated[int, Query(ge=0, lt=2**53)] = 0) -> schemas.LedgerChanges:
    """上次同步之后有变动的合同。第一次用 since=0，以后用上次返回的 revision。"""
    found = ledger.changes(since, _MOST_CHANGES)
    return schemas.LedgerChanges(
        revision=found[-1].revision if found else since,
        changed=[change.id for change in found if not change.removed],
        removed=[change.id for change in found if change.removed],
        more=len(found) == _MOST_CHANGES,
    )


@router.get("/due", response_model=schemas.Dues)
def due(ledger: LedgerOf, days: Days = calendar.DAYS_AHEAD) -> Response:
    """到期、续约通知、交付、质保期满和付款。"""
    return as_json({"due": ledger.due(days)})


@router.get("/due.ics", **binary())
def due_calendar(ledger: LedgerOf, days: Days = calendar.DAYS_AHEAD) -> Response:
    """同样的内容，可导入日历。"""
    return download(calendar.to_ics(ledger.due(days)), "合同提醒.ics")


@router.get("/watch", response_model=schemas.Hits)
def hits(ledger: LedgerOf) -> Response:
    """最近发现的、与合同对方有关的风险事件。"""
    return as_json({"hits": ledger.hits()})


@router.post("/watch", openapi_extra=FILE_BODY, response_model=schemas.FoundHits)
def watch_news(uploads: Uploads, ledger: LedgerOf) -> Response:
    """在上传的新闻文件中查找与合同对方有关的风险事件。"""
    problems: list[str] = []
    found = [
        hit
        for upload in uploads
        for hit in ledger.watch_reports(read_reports({upload.name: upload.path}, problems.append, events_many))
    ]
    return as_json({"hits": found, "problems": problems[:_MOST_PROBLEMS]})


@router.get("/export/{kind}", **binary())
def export(kind: Literal["xlsx", "csv", "jsonl", "training"], ledger: LedgerOf) -> Response:
    """整本台账，或者（training）核对过的合同组成的训练数据。"""
    if kind == "training":
        return download_written(partial(write_records, ledger.training_records()), "训练数据.jsonl")
    return download_written(ledger.export, f"合同台账.{kind}")


@router.get("/backup", **binary())
def backup(ledger: LedgerOf) -> Response:
    """整本台账（含原文件）的副本，可以直接用 --ledger 打开。"""
    return download_written(ledger.backup, backup_name(ledger.path))
