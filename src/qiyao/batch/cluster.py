"""Jobs on a Dask cluster. Each thread of a Dask worker drives one of the processes that `--jobs` would start.

A job takes its files along and the model is sent once, so the workers need no shared disk.
"""

import logging
import pickle
import threading
import time
from asyncio import CancelledError
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self, TypeVar, cast

import dask
import distributed
from distributed.comm.addressing import get_address_host_port

from qiyao.batch.job import CRASHED, Job
from qiyao.batch.processes import Process
from qiyao.errors import ClusterError, QiyaoError
from qiyao.news.systems import SYSTEM
from qiyao.runtime.folder import CALIBRATION, MANIFEST, NETWORK, VOCABULARY, reading_model

T = TypeVar("T")

WAIT_SECONDS = 20
_RECOUNT_SECONDS, _FETCHERS = 5, 8

_RELEASE = version("qiyao")

_thread = threading.local()


class _Model(NamedTuple):
    digest: str
    files: bytes
    """Pickled, by their names."""


class Cluster:
    def __init__(self, model: Path | None, address: str) -> None:
        self._folder, self._address, self._stack = model, address, ExitStack()
        self._model: Any = None
        self._counted, self._count = 0.0, 1

    def __enter__(self) -> Self:
        for name in "distributed", "distributed.client":
            logging.getLogger(name).setLevel(logging.CRITICAL)
        with ExitStack() as stack:
            # Dask's own executor would wait for ever on a scheduler that has died.
            self._fetchers = ThreadPoolExecutor(_FETCHERS)
            stack.callback(self._fetchers.shutdown, cancel_futures=True)
            stack.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "2GB"}))
            try:
                get_address_host_port(self._address)
                self._client: Any = stack.enter_context(
                    distributed.Client(self._address, timeout=WAIT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
                )
            except (OSError, ValueError, TypeError, RuntimeError) as error:
                raise ClusterError(f"连不上调度器 {self._address}：{error}") from error
            try:
                self._client.wait_for_workers(1, timeout=WAIT_SECONDS)
            except TimeoutError as error:
                raise ClusterError(f"调度器 {self._address} 上没有 worker，请先运行 dask worker") from error
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    @property
    def count(self) -> int:
        """Workers may come and go."""
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            self._count = max(sum(self._asking(self._client.nthreads).values()), 1)
            self._counted = time.monotonic()
        return self._count

    def submit(self, job: Job[T]) -> Future[T]:
        if self._model is None:
            # As a task and not as scattered data, so that it outlives any worker.
            self._model = self._asking(self._client.submit, _Model, *_packed(self._folder or job.default_model))
        call = _run, pickle.dumps(job.portable()), self._model, _RELEASE
        running = self._asking(partial(self._client.submit, pure=False), *call)
        return self._fetchers.submit(self._asking, partial(_result, job, running))

    def _asking(self, request: Any, *arguments: Any) -> Any:
        try:
            return request(*arguments)
        except QiyaoError:
            raise
        except (Exception, CancelledError) as error:  # Dask's errors share no narrower base
            advice = "请确认调度器还在运行，每台机器都装了 qiyao"
            raise ClusterError(f"集群 {self._address} 出错（{type(error).__name__}）。{advice}") from error


def _result(job: Job[T], running: Any) -> T:
    try:
        return cast(T, running.result())
    except distributed.KilledWorker:  # several workers died while they held it
        return job.failed(CRASHED)
    finally:
        running.release()


def _packed(folder: Path) -> _Model:
    """A model's own files, or those of an ensemble's members, and nothing else that the folder holds."""
    with reading_model(folder, SYSTEM if (folder / SYSTEM).exists() else MANIFEST):
        names = MANIFEST, VOCABULARY, NETWORK, CALIBRATION, SYSTEM
        paths = sorted(path for name in names for pattern in (name, f"*/{name}") for path in folder.glob(pattern))
        packed = pickle.dumps({path.relative_to(folder).as_posix(): path.read_bytes() for path in paths})
    return _Model(sha256(packed).hexdigest(), packed)


def _run(job: bytes, model: _Model, release: str) -> Any:
    """On a worker. Its process and its copy of the model last until another model comes, or Dask's worker ends."""
    if release != _RELEASE:
        raise ClusterError(f"worker 上的 qiyao 是 {_RELEASE}，本机是 {release}，请装成同一版本")
    if getattr(_thread, "digest", None) != model.digest:
        vars(_thread).pop("stack", ExitStack()).close()
        _thread.stack = stack = ExitStack()
        scratch = stack.enter_context(TemporaryDirectory(dir=distributed.get_worker().local_directory))
        for name, content in pickle.loads(model.files).items():
            (path := Path(scratch, "model", name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        _thread.process = Process(Path(scratch, "model"), threads=1, scratch=scratch)
        stack.callback(_thread.process.stop)
        _thread.digest = model.digest
    return _thread.process.run(pickle.loads(job))
