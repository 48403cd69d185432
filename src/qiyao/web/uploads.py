"""The files in a request: its whole body, or the parts of a multipart form."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Query, Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from qiyao.batch.sources import Source, find_sources

_FILE = {"type": "string", "format": "binary"}
_LONGEST_SUFFIX = 9


def form_body(*fields: str, optional: Sequence[str] = ()) -> dict[str, Any]:
    """For OpenAPI: a multipart form with a file in each of these fields."""
    schema = {"type": "object", "properties": dict.fromkeys([*fields, *optional], _FILE), "required": list(fields)}
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}}


FILE_BODY = form_body("file")
FILE_BODY["requestBody"]["content"]["application/octet-stream"] = {"schema": _FILE}


@dataclass(frozen=True)
class Upload:
    """A file in a temporary folder. The sender's name for it is a label, and never part of a path."""

    name: str
    path: Path
    field: str = ""

    def sources(self) -> list[Source]:
        found = find_sources([self.path])
        return [source.renamed(self.name + source.name.removeprefix(str(self.path))) for source in found]


def _place(folder: str, number: int, name: str, field: str = "") -> Upload:
    name = PureWindowsPath(name).name
    suffix = Path(name).suffix.lower()
    is_plain = suffix[1:].isalnum() and suffix.isascii() and len(suffix) < _LONGEST_SUFFIX
    return Upload(name, Path(folder, f"upload{number}{suffix if is_plain else ''}"), field)


async def _from_form(request: Request, folder: str, name: str | None) -> list[Upload]:
    uploads: list[Upload] = []
    async with request.form() as form:
        parts = [(field, part) for field, part in form.multi_items() if isinstance(part, UploadFile)]
        for field, part in parts:
            label = name if name and len(parts) == 1 else part.filename or field
            uploads.append(_place(folder, len(uploads), label, field))
            with uploads[-1].path.open("wb") as file:
                await run_in_threadpool(copyfileobj, part.file, file)
    if not uploads:
        raise HTTPException(422, "表单里没有文件。用 curl 时请写作 -F file=@合同.pdf")
    return uploads


async def _from_body(request: Request, folder: str, name: str | None) -> list[Upload]:
    if not name:
        raise HTTPException(422, "请用 ?name= 给出文件名")
    upload = _place(folder, 0, name)
    with upload.path.open("wb") as file:
        async for chunk in request.stream():
            file.write(chunk)
    return [upload]


async def _uploads(
    request: Request,
    name: Annotated[str | None, Query(max_length=255, description="文件名。用表单上传时可以不给")] = None,
) -> AsyncIterator[list[Upload]]:
    is_form = request.headers.get("content-type", "").lower().startswith("multipart/form-data")
    with TemporaryDirectory(prefix="qiyao-") as folder:
        yield await (_from_form if is_form else _from_body)(request, folder, name)


Uploads = Annotated[list[Upload], Depends(_uploads)]


def sources_of(uploads: list[Upload]) -> list[Source]:
    return [source for upload in uploads for source in upload.sources()]
