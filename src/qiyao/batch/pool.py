"""Hand out jobs, on this machine or on a cluster, and give their results back in order."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack
from functools import cached_property
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Protocol, Self, TypeVar

from qiyao.batch.job import ContractJob, EventsJob, Job
from qiyao.batch.processes import Processes
from qiyao.batch.sources import Parcel, Source
from qiyao.contracts.contract import Contract
from qiyao.errors import ClusterError
from qiyao.news.event import Event
from qiyao.news.finder import chunks
from qiyao.runtime.folder import model_digest

T = TypeVar("T")

_AHEAD = 8  # jobs in hand for each worker, so that one slow file does not idle the others


class Workers(Protocol):
    @property
    def count(self) -> int: ...
    def submit(self, job: Job[T]) -> Future[T]: ...


class Pool:
    """`jobs` processes or, given a `scheduler`, the workers of a Dask cluster. Threads may share it."""

    def __init__(self, model: Path | None, jobs: int, scheduler: str | None = None) -> None:
        if jobs < 1:
            raise ValueError("jobs must be at least 1")
        self._model, self._jobs, self._scheduler = model and model.resolve(), jobs, scheduler
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        self._workers: Workers
        if self._scheduler is None:
            self._workers = self._stack.enter_context(Processes(self._model, self._jobs))
        elif find_spec("distributed"):
            from qiyao.batch.cluster import Cluster

            self._workers = self._stack.enter_context(Cluster(self._model, self._scheduler))
        else:
            raise ClusterError('集群需要 cluster 扩展：在 qiyao 的目录里运行 pip install ".[cluster]"')
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    @cached_property
    def version(self) -> str:
        """Of what reads contracts here: the release, and a digest of the model."""
        from importlib.metadata import version

        return f"{version('qiyao')} {model_digest(self._model or ContractJob.default_model)}"

    def extract(self, sources: Iterable[Source], fields: tuple[str, ...] = ()) -> Iterator[Contract]:
        """`fields` are further ones, to be read by their names."""
        return chain.from_iterable(self._in_order(ContractJob(source, fields=fields) for source in sources))

    def extract_whole(self, sources: Iterable[Source]) -> Iterator[Contract]:
        """One contract for each source, with all of its text, however many it holds."""
        return (contracts[0] for contracts in self._in_order(ContractJob(source, split=False) for source in sources))

    def extract_each(self, sources: Iterable[Source | Parcel]) -> Iterator[list[Contract]]:
        """The contracts of each source: one, unless its file holds several."""
        return self._in_order(map(ContractJob, sources))

    def events(self, texts: Iterable[str]) -> Iterator[list[Event]]:
        return chain.from_iterable(self._in_order(map(EventsJob, chunks(texts)), ahead=2))

    def _in_order(self, jobs: Iterable[Job[T]], ahead: int = _AHEAD) -> Iterator[T]:
        pending: deque[Future[T]] = deque()
        for job in jobs:
            pending.append(self._workers.submit(job))
            if len(pending) >= ahead * self._workers.count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
