"""Answers that several endpoints give."""

from collections.abc import Callable, Collection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Query, Response
from fastapi.responses import FileResponse, JSONResponse
from starlette.background import BackgroundTask

from qiyao.contracts.contract import Contract
from qiyao.exports.files import json_line
from qiyao.web.schemas import Omissible

_BYTES = "application/octet-stream"
Omit = Annotated[list[Omissible], Query(default_factory=list, description="不要的键。可以多次给出")]


def binary(media_type: str = _BYTES) -> dict[str, Any]:
    """The arguments of a route that answers with a file."""
    content = {media_type: {"schema": {"type": "string", "format": "binary"}}}
    return {"response_class": Response, "responses": {200: {"content": content}}}


def as_json(content: Any) -> Response:
    """Written as the commands write it. Validating a long contract would cost more than reading it."""
    return Response(json_line(content), media_type="application/json")


def contract_json(contract: Contract, omit: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in contract.to_json().items() if key not in omit}


def refusal(status: int, code: str, detail: Any) -> Response:
    return JSONResponse({"detail": detail, "code": code}, status)


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, '', errors='replace')}"}


def download(content: bytes, name: str) -> Response:
    return Response(content, media_type=_BYTES, headers=_attachment(name))


def download_written(write: Callable[[Path], Path], name: str) -> Response:
    """For a file that may be too large to hold in memory. It is deleted once it has been sent."""
    folder = TemporaryDirectory(prefix="qiyao-")
    try:
        path = write(Path(folder.name, "download" + Path(name).suffix))
    except BaseException:
        folder.cleanup()
        raise
    return FileResponse(path, media_type=_BYTES, headers=_attachment(name), background=BackgroundTask(folder.cleanup))
