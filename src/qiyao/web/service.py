"""What an endpoint is handed: the warm workers, the uploads, the pages, and the ledger opened for one request."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import Depends, Request

from qiyao.batch.pool import Pool
from qiyao.ledger.ledger import Ledger
from qiyao.web.intake import Intake
from qiyao.web.pages import Pages


def _pool(request: Request) -> Pool:
    pool: Pool = request.app.state.pool
    return pool


def _intake(request: Request) -> Intake:
    intake: Intake = request.app.state.intake
    return intake


def _pages(request: Request) -> Pages:
    pages: Pages = request.app.state.pages
    return pages


def _ledger(request: Request) -> Iterator[Ledger]:
    with Ledger(request.app.state.ledger) as ledger:
        yield ledger


PoolOf = Annotated[Pool, Depends(_pool)]
IntakeOf = Annotated[Intake, Depends(_intake)]
PagesOf = Annotated[Pages, Depends(_pages)]
LedgerOf = Annotated[Ledger, Depends(_ledger)]
