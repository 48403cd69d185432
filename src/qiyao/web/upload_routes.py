"""Endpoints for uploads that are read in the background."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Query

from qiyao.web.intake import Announcement, Line, Progress
from qiyao.web.service import IntakeOf
from qiyao.web.uploads import FILE_BODY, Uploads

router = APIRouter(prefix="/api/uploads", tags=["后台添加"])
_MOST_FILES = 20_000


@router.post("")
def announce(announced: Announcement, intake: IntakeOf) -> Progress:
    """开始一批上传：先给出全部文件名，再逐个发送。"""
    if not 0 < len(announced.files) <= _MOST_FILES:
        raise HTTPException(422, f"一次可以添加 1 到 {_MOST_FILES} 个文件，请分批添加")
    return intake.announce(announced)


@router.post("/file", status_code=204, openapi_extra=FILE_BODY)
def send(
    batch: str, position: Annotated[int, Query(ge=0, description="从 0 数起")], uploads: Uploads, intake: IntakeOf
) -> None:
    """发送一个文件，收到后在后台读取。一个表单里的多个文件是同一份合同的照片。"""
    intake.receive(batch, position, uploads)


@router.get("")
def batches(intake: IntakeOf) -> list[Progress]:
    """最近 30 批上传的进度。"""
    return intake.progress()


@router.get("/{batch}")
def lines(batch: str, intake: IntakeOf) -> list[Line]:
    """一批上传里每个文件的结果。"""
    return intake.lines(batch)


@router.delete("/{batch}", status_code=204)
def forget(batch: str, intake: IntakeOf) -> None:
    """清除一批上传的记录。已加入的合同不受影响。"""
    intake.forget(batch)
