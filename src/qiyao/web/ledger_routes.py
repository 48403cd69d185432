"""Endpoints for the ledger as a whole: settings, changes, exports and the backup."""

from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Response

from qiyao.contracts.review.rules_template import default_rules_text
from qiyao.exports.events import SEVERITIES, STANCES
from qiyao.exports.files import write_records
from qiyao.ledger.adding import OUTCOMES
from qiyao.ledger.backup import backup_name
from qiyao.ledger.calendar import DUE_KINDS
from qiyao.ledger.money.price import BASES
from qiyao.ledger.overview import DIRECTIONS
from qiyao.ledger.settings_edits import SettingsEdit
from qiyao.ledger.storage.settings import Settings
from qiyao.schema.specs import DOCUMENT_TYPES, KINDS, STANDINGS
from qiyao.web import schemas
from qiyao.web.filters import Chosen
from qiyao.web.responses import binary, download, download_written
from qiyao.web.service import LedgerOf
from qiyao.web.uploads import FILE_BODY, Uploads

router = APIRouter(prefix="/api", tags=["台账"])
_MOST_CHANGES = 1000


class SettingsChange(schemas.Schema):
    """没给出的项目不变。"""

    our_names: list[str] | None = None
    columns: list[str] | None = None
    aliases: dict[str, str] | None = None
    column_types: dict[str, str] | None = None
    read_columns: list[str] | None = None


@router.get("/settings")
def settings(ledger: LedgerOf) -> Settings:
    """我方名称、自定义列及其类型、新闻里的别名，和审查规则的原文。"""
    return ledger.settings


@router.put("/settings", status_code=204)
def change_settings(change: SettingsChange, ledger: LedgerOf) -> None:
    """新的自定义列会按名字从每份合同里读出，除非 `read_columns` 里没有它。去掉一列只是不再显示它，填过的内容还在。"""
    ledger.configure(**change.model_dump(exclude_none=True))


@router.post("/settings/edits")
def edit_settings(edit: SettingsEdit, ledger: LedgerOf) -> Settings:
    """只改一项，别的保持现状。改列名时，填过的内容跟着走。"""
    ledger.edit_settings(edit)
    return ledger.settings


@router.get("/settings/rules", **binary())
def rules_file(ledger: LedgerOf) -> Response:
    """台账里存着的规则文件。还没有时，是写明了各项默认限度的一份，供修改。"""
    return download((ledger.settings.review_rules or default_rules_text()).encode(), "审查规则.toml")


@router.post("/settings/rules", openapi_extra=FILE_BODY)
def set_rules(uploads: Uploads, ledger: LedgerOf) -> Settings:
    """存下公司的审查规则，并按它审查每一份合同。有错时指出行号，原来的规则不变。"""
    if len(uploads) != 1:
        raise HTTPException(422, "请上传一个规则文件")
    ledger.set_rules(uploads[0].path, name=uploads[0].name)
    return ledger.settings


@router.delete("/settings/rules")
def remove_rules(ledger: LedgerOf) -> Settings:
    """去掉审查规则，和按它提出的意见。"""
    ledger.set_rules(None)
    return ledger.settings


@router.get("/wording")
def wording() -> dict[str, str]:
    """各种代码的中文名。"""
    tables = BASES, DOCUMENT_TYPES, KINDS, STANDINGS, DIRECTIONS, DUE_KINDS, STANCES, SEVERITIES, OUTCOMES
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


@router.get("/export/{format}", **binary())
def export(format: Literal["xlsx", "csv", "jsonl", "training"], ledger: LedgerOf, chosen: Chosen) -> Response:
    """筛选出的合同，或者（training）核对过的合同组成的训练数据。"""
    if format == "training":
        return download_written(partial(write_records, ledger.training_records()), "训练数据.jsonl")
    return download_written(partial(ledger.export, **chosen), f"合同台账.{format}")


@router.get("/backup", **binary())
def backup(ledger: LedgerOf) -> Response:
    """整本台账（含原文件）的副本，可以直接用 --ledger 打开。"""
    return download_written(ledger.backup, backup_name(ledger.path))
