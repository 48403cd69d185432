"""What the endpoints share: the ledger, the warm workers, and uploads."""

from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import Depends, Query, Request

from qiyao.batch.pool import Pool
from qiyao.batch.sources import Source, find_sources
from qiyao.ledger.store import Ledger, open_ledger

FILE_BODY = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


@dataclass(frozen=True)
class Service:
    ledger: Path
    pool: Pool
    model_digest: str


def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


ServiceOf = Annotated[Service, Depends(_service)]


def _ledger(service: ServiceOf) -> Iterator[Ledger]:
    with open_ledger(service.ledger) as ledger:
        yield ledger


LedgerOf = Annotated[Ledger, Depends(_ledger)]


@dataclass(frozen=True)
class Upload:
    """A request's body in a temporary file. The sender's name for it is a label, and never part of a path."""

    name: str
    path: Path

    def sources(self) -> list[Source]:
        return [
            source.renamed(self.name + source.name.removeprefix(str(self.path))) for source in find_sources([self.path])
        ]


async def _upload(
    request: Request, name: Annotated[str, Query(max_length=255, description="文件名，扩展名用来识别 txt、zip 等格式")]
) -> AsyncIterator[Upload]:
    name = PureWindowsPath(name).name
    suffix = Path(name).suffix.lower()
    with TemporaryDirectory(prefix="qiyao-") as folder:
        path = Path(
            folder, "upload" + (suffix if suffix[1:].isalnum() and suffix.isascii() and len(suffix) < 9 else "")
        )
        with path.open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
        yield Upload(name, path)


UploadOf = Annotated[Upload, Depends(_upload)]
