"""Endpoints for the ledger as a whole: settings, due dates, the watch and exports."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response

from qiyao.contracts.labels import KINDS
from qiyao.exports.events import STANCES
from qiyao.ledger import calendar, watch
from qiyao.ledger.adding import OUTCOMES
from qiyao.ledger.dues import DUE_KINDS
from qiyao.ledger.entry import DIRECTIONS, STANDINGS
from qiyao.ledger.export import export_ledger, export_training
from qiyao.ledger.store import change_setting, setting, writing
from qiyao.news.files import read_reports
from qiyao.news.finder import events_many
from qiyao.web.contracts import download
from qiyao.web.service import FILE_BODY, LedgerOf, UploadOf

router = APIRouter(prefix="/api", tags=["台账"])
Days = Annotated[int, Query(ge=0, le=36_500, description="今后多少天")]
_SHOWN_HITS = 200


@dataclass
class Settings:
    our_names: list[str]
    columns: list[str]
    aliases: dict[str, str]


@router.get("/settings")
def settings(ledger: LedgerOf) -> Settings:
    """我方名称、自定义列和新闻里的别名。"""
    return Settings(**{name: setting(ledger, name) for name in Settings.__annotations__})


@router.put("/settings", status_code=204)
def change_settings(new: Settings, ledger: LedgerOf) -> None:
    """去掉一个自定义列只是不再显示它，填过的内容还在。"""
    with writing(ledger):
        for name, content in vars(new).items():
            change_setting(ledger, name, content)


@router.get("/wording")
def wording() -> dict[str, str]:
    """各种代码的中文名。"""
    return {**KINDS, **STANDINGS, **DIRECTIONS, **DUE_KINDS, **STANCES, **OUTCOMES}


@router.get("/due")
def due(ledger: LedgerOf, days: Days = calendar.DAYS_AHEAD) -> dict[str, Any]:
    """到期、续约通知、交付、质保期满和付款。"""
    return {"due": calendar.coming(ledger, days)}


@router.get("/due.ics")
def due_calendar(ledger: LedgerOf, days: Days = calendar.DAYS_AHEAD) -> Response:
    """同样的内容，可导入日历。"""
    return download(calendar.to_ics(calendar.coming(ledger, days)), "合同提醒.ics")


@router.get("/watch")
def hits(ledger: LedgerOf) -> dict[str, Any]:
    """最近发现的、与合同对方有关的风险事件。"""
    return {"hits": watch.recent_hits(ledger, _SHOWN_HITS)}


@router.post("/watch", openapi_extra=FILE_BODY)
def watch_news(upload: UploadOf, ledger: LedgerOf) -> dict[str, Any]:
    """在请求体里的新闻文件中查找与合同对方有关的风险事件。"""
    problems: list[str] = []
    reports = read_reports({upload.name: upload.path}, problems.append, events_many)
    return {"hits": list(watch.watch(ledger, reports)), "problems": problems[:_SHOWN_HITS]}


@router.get("/export/{kind}")
def export(kind: Literal["xlsx", "csv", "jsonl", "training"], ledger: LedgerOf) -> Response:
    """整本台账，或者（training）核对过的合同组成的训练数据。"""
    name, write = ("训练数据.jsonl", export_training) if kind == "training" else (f"合同台账.{kind}", export_ledger)
    with TemporaryDirectory(prefix="qiyao-") as folder:
        return download(write(ledger, Path(folder, name)).read_bytes(), name)
