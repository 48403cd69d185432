"""The application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from mimetypes import add_type
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from qiyao.batch.pool import Pool
from qiyao.batch.processes import default_jobs
from qiyao.contracts.model import DEFAULT_MODEL
from qiyao.errors import ConflictError, NotFoundError, QiyaoError
from qiyao.ledger.store import open_ledger
from qiyao.runtime.folder import model_digest
from qiyao.web import contracts, office, reading
from qiyao.web.guard import Guard
from qiyao.web.service import Service

_STATUSES: dict[type[Exception], int] = {NotFoundError: 404, ConflictError: 409}


def create_app(ledger: Path, model: Path | None = None, token: str | None = None) -> FastAPI:
    digest = model_digest(model or DEFAULT_MODEL)
    with open_ledger(ledger, create=True):
        pass

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with Pool(model, default_jobs()) as pool:
            app.state.service = Service(ledger, pool, digest)
            yield

    # FastAPI's own pages of docs would load from a CDN.
    app = FastAPI(title="契要", version=version("qiyao"), lifespan=lifespan, docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token)
    app.add_exception_handler(QiyaoError, _explain)
    for module in reading, contracts, office:
        app.include_router(module.router)
    add_type("text/javascript", ".js")  # Windows's registry may say otherwise
    app.mount("/", StaticFiles(packages=[("qiyao.web", "static")], html=True))
    return app


def _explain(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, _STATUSES.get(type(error), 400))
