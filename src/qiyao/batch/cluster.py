"""Jobs on a Dask cluster. Each thread of a Dask worker drives one of the processes that `--jobs` would start.

A job takes its files along and the model is sent once, so the workers need no shared disk.
"""

import logging
import pickle
import threading
import time
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, Self, TypeVar

import dask
import distributed

from qiyao.batch.job import CRASHED, Job
from qiyao.batch.processes import Process
from qiyao.errors import ClusterError, ModelError, QiyaoError

T = TypeVar("T")

WAIT_SECONDS = 20
_RECOUNT_SECONDS = 5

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
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        with ExitStack() as stack:
            stack.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "2GB"}))
            try:
                self._client: Any = stack.enter_context(
                    distributed.Client(self._address, timeout=WAIT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
                )
            except (OSError, ValueError, TypeError, RuntimeError) as error:
                raise ClusterError(f"连不上调度器 {self._address}：{error}") from error
            try:
                self._client.wait_for_workers(1, timeout=WAIT_SECONDS)
            except TimeoutError as error:
                raise ClusterError(f"调度器 {self._address} 上没有 worker，请先运行 dask worker") from error
            self._executor = self._client.get_executor(pure=False)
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
        running = self._asking(self._executor.submit, _run, pickle.dumps(job.portable()), self._model, version("qiyao"))
        settled: Future[T] = Future()
        running.add_done_callback(partial(self._settle, job, settled))
        return settled

    def _settle(self, job: Job[T], settled: Future[T], running: Future[T]) -> None:
        try:
            try:
                settled.set_result(running.result())
            except distributed.KilledWorker:  # it has outlasted several workers
                settled.set_result(job.failed(CRASHED))
        except BaseException as error:
            settled.set_exception(error if isinstance(error, QiyaoError) else self._broken(error))

    def _asking(self, request: Any, *arguments: Any) -> Any:
        try:
            return request(*arguments)
        except Exception as error:  # Dask's errors share no narrower base
            raise self._broken(error) from error

    def _broken(self, error: BaseException) -> ClusterError:
        return ClusterError(f"集群 {self._address} 出错（{error!r}）。请确认调度器还在运行，每台机器都装了 qiyao")


def _packed(folder: Path) -> _Model:
    paths = (path for pattern in ("*.json", "*.onnx") for path in sorted(folder.rglob(pattern)))
    if not (files := {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}):
        raise ModelError(f"{folder} 不是完整的模型文件夹")
    return _Model(sha256(packed := pickle.dumps(files)).hexdigest(), packed)


def _run(job: bytes, model: _Model, release: str) -> Any:
    """On a worker. Its process and its copy of the model last until another model comes, or Dask's worker ends."""
    if release != version("qiyao"):
        raise ClusterError(f"worker 上的 qiyao 是 {version('qiyao')}，本机是 {release}，请装成同一版本")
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
