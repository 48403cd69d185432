"""The application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from importlib.metadata import version
from mimetypes import add_type
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from qiyao.batch.pool import Pool
from qiyao.batch.processes import default_jobs
from qiyao.contracts.model import DEFAULT_MODEL
from qiyao.errors import ConflictError, NotFoundError, QiyaoError
from qiyao.ledger.ledger import Ledger
from qiyao.runtime.folder import model_digest
from qiyao.web import (
    contract_routes,
    draft_routes,
    ledger_routes,
    list_routes,
    money_routes,
    paper_routes,
    party_routes,
    reading_routes,
    review_routes,
    upload_routes,
)
from qiyao.web.guard import Guard
from qiyao.web.intake import Intake
from qiyao.web.pages import Pages
from qiyao.web.responses import refusal
from qiyao.web.schemas import Error

_STATUSES: dict[type[Exception], int] = {NotFoundError: 404, ConflictError: 409}
_ERRORS: dict[int | str, dict[str, Any]] = {"4XX": {"model": Error, "description": "没有成功"}}
# This only declares the token in OpenAPI. The guard checks it, for the page's own files too.
_TOKEN = HTTPBearer(
    auto_error=False, description="QIYAO_TOKEN，或 qiyao serve 显示的口令。只监听本机且没设口令时不需要"
)


def create_app(ledger: Path, model: Path | None = None, token: str | None = None) -> FastAPI:
    model_digest(model or DEFAULT_MODEL)  # a wrong folder is refused now, and not at the first upload
    Ledger(ledger, create=True).close()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with Pool(model, default_jobs()) as pool:
            app.state.pool, app.state.ledger = pool, ledger
            app.state.pages, app.state.intake = Pages(), Intake(ledger, pool, default_jobs())
            try:
                yield
            finally:
                app.state.intake.stop()
        app.state.intake.join()

    # FastAPI's own pages of docs would load from a CDN.
    app = FastAPI(title="契要", version=version("qiyao"), lifespan=lifespan, docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token)
    app.exception_handler(QiyaoError)(_explain_fault)
    app.exception_handler(RequestValidationError)(_explain_invalid_request)
    app.exception_handler(HTTPException)(_explain_status)
    of_ledger = contract_routes, review_routes, upload_routes, ledger_routes, money_routes, party_routes
    for module in reading_routes, paper_routes, draft_routes, list_routes, *of_ledger:
        app.include_router(module.router, dependencies=[Depends(_TOKEN)], responses=_ERRORS)
    add_type("text/javascript", ".js")  # Windows's registry may say otherwise
    app.mount("/", StaticFiles(packages=[("qiyao.web", "static")], html=True))
    return app


def _explain_fault(request: Request, error: QiyaoError) -> Response:
    return refusal(_STATUSES.get(type(error), 400), error.code, str(error))


def _explain_invalid_request(request: Request, error: RequestValidationError) -> Response:
    faults = [{key: fault[key] for key in ("type", "loc", "msg")} for fault in error.errors()]
    return refusal(422, "invalid-request", faults)


def _explain_status(request: Request, error: HTTPException) -> Response:
    is_invalid = error.status_code in (400, 422)
    code = "invalid-request" if is_invalid else HTTPStatus(error.status_code).phrase.lower().replace(" ", "-")
    return refusal(error.status_code, code, error.detail)
