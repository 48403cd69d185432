"""What an endpoint is handed: the warm workers, and the ledger opened for one request."""

from collections.abc import Iterator
from typing import Annotated

from fastapi import Depends, Request

from qiyao.batch.pool import Pool
from qiyao.ledger.ledger import Ledger


def _pool(request: Request) -> Pool:
    pool: Pool = request.app.state.pool
    return pool


def _ledger(request: Request) -> Iterator[Ledger]:
    with Ledger(request.app.state.ledger) as ledger:
        yield ledger


PoolOf = Annotated[Pool, Depends(_pool)]
LedgerOf = Annotated[Ledger, Depends(_ledger)]
