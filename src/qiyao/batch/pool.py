"""Worker processes, each replaced if a file crashes or stalls it.

They are plain subprocesses: `multiprocessing` would run the caller's script again, and its pools cannot stop one task.
"""

import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import LifoQueue
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory
from threading import Timer
from typing import Self

from qiyao.batch.sources import Source
from qiyao.contracts.contract import Contract
from qiyao.errors import ModelError
from qiyao.onnx import THREADS_VARIABLE

STALL_SECONDS = 180.0
"""The longest that a worker may take over one page, or one step of a file without pages."""
COMMAND = [sys.executable, "-P", "-m", "qiyao.batch.worker"]
_MOST_DEFAULT_JOBS = 8
_AHEAD = 8  # files in hand for each worker, so that one slow file does not idle the others


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def default_jobs() -> int:
    return min(core_count(), _MOST_DEFAULT_JOBS)


class _Worker:
    def __init__(self, environment: dict[str, str]) -> None:
        self._environment = environment
        self._process: Popen[bytes] | None = None
        self._stalled = self._closed = False

    def extract(self, source: Source, model: Path | None) -> Contract:
        if self._closed:
            return Contract.failed(source.name, "已取消")
        if self._process is None:
            self._process = Popen(
                COMMAND, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=self._environment, start_new_session=True
            )
        self._stalled = False
        try:
            answer = self._ask(self._process, (source, model))
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
            stalled = f"读取卡住超过 {STALL_SECONDS:.0f} 秒，已放弃。文件可能已损坏"
            return Contract.failed(
                source.name, stalled if self._stalled else "读取时程序崩溃：文件可能已损坏，或内存不足"
            )
        if isinstance(answer, ModelError):
            raise answer
        return answer

    def _ask(self, process: Popen[bytes], job: object) -> Contract | ModelError:
        assert process.stdin and process.stdout
        pickle.dump(job, process.stdin)
        process.stdin.flush()
        answer: Contract | ModelError | None = None
        while answer is None:
            watchdog = Timer(STALL_SECONDS, self._give_up)
            watchdog.start()
            try:
                answer = pickle.load(process.stdout)
            finally:
                watchdog.cancel()
        return answer

    def _give_up(self) -> None:
        self._stalled = True
        self._kill()

    def _kill(self) -> None:
        if process := self._process:
            with suppress(OSError):
                if sys.platform == "win32":
                    process.kill()
                else:
                    os.killpg(process.pid, signal.SIGKILL)  # LibreOffice goes with it

    def cancel(self) -> None:
        self._closed = True
        self._kill()

    def stop(self) -> None:
        self._kill()
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                pass  # leaving the block closes its pipes and reaps it


class Pool:
    """Workers that start when they are first needed, and stay warm until the block ends. Threads may share it."""

    def __init__(self, model: Path | None, jobs: int) -> None:
        if jobs < 1:
            raise ValueError("jobs must be at least 1")
        self._model, self._jobs, self._stack = model, jobs, ExitStack()
        self._idle: LifoQueue[_Worker] = LifoQueue()

    def __enter__(self) -> Self:
        stack = self._stack
        # The parent owns the workers' temporary folder, so that even a killed one leaves no contract behind.
        scratch = stack.enter_context(TemporaryDirectory(prefix="qiyao-", ignore_cleanup_errors=True))
        threads = {THREADS_VARIABLE: str(max(core_count() // self._jobs, 1)), "OPENBLAS_NUM_THREADS": "1"}
        workers = [_Worker(threads | dict(os.environ) | {"TMPDIR": scratch}) for _ in range(self._jobs)]
        for worker in workers:
            self._idle.put(worker)
            stack.callback(worker.stop)
        self._executor = stack.enter_context(ThreadPoolExecutor(self._jobs))
        for worker in workers:
            stack.callback(worker.cancel)
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def extract(self, sources: Iterable[Source]) -> Iterator[Contract]:
        pending: deque[Future[Contract]] = deque()
        for source in sources:
            pending.append(self._executor.submit(self._extract_one, source))
            if len(pending) >= _AHEAD * self._jobs:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def _extract_one(self, source: Source) -> Contract:
        worker = self._idle.get()
        try:
            return worker.extract(source, self._model)
        finally:
            self._idle.put(worker)


def extract_in_workers(sources: Iterable[Source], model: Path | None, jobs: int) -> Generator[Contract]:
    with Pool(model, jobs) as pool:
        yield from pool.extract(sources)
