"""Worker processes, each replaced if a file crashes or stalls it.

They are plain subprocesses: `multiprocessing` would run the caller's script again, and its pools cannot stop one task.
"""

import os
import pickle
import signal
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import LifoQueue
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory
from threading import Timer
from typing import Self, TypeVar

from qiyao.batch.job import CRASHED, Job
from qiyao.errors import QiyaoError
from qiyao.onnx import THREADS_VARIABLE

T = TypeVar("T")

STALL_SECONDS = 180.0
"""The longest that a worker may take over one page, or one step of a file without pages."""
COMMAND = [sys.executable, "-P", "-m", "qiyao.batch.worker"]
_MOST_DEFAULT_JOBS = 8
# Or glibc would hand each file's arrays back to the kernel, and fault them in again for the next.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**24), "MALLOC_TRIM_THRESHOLD_": str(2**26)}
_ONE_HEAP = {"MALLOC_ARENA_MAX": "1"}  # or it would keep that much for each thread that reads a scan's lines


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def default_jobs() -> int:
    return min(core_count(), _MOST_DEFAULT_JOBS)


class Process:
    def __init__(self, model: Path | None, threads: int, scratch: str) -> None:
        defaults = {THREADS_VARIABLE: str(threads), "OPENBLAS_NUM_THREADS": "1"} | _KEEP_FREED_MEMORY | _ONE_HEAP
        self._model, self._environment = model, defaults | dict(os.environ) | {"TMPDIR": scratch}
        self._process: Popen[bytes] | None = None
        self._stalled = self._closed = False

    def run(self, job: Job[T]) -> T:
        """A crash may not be the job's fault, so it has a second try."""
        self._stalled = False
        for _ in range(2):
            if self._closed:
                return job.failed("已取消")
            try:
                return self._ask(job)
            except (EOFError, OSError, pickle.UnpicklingError):
                self.stop()
            if self._stalled:
                return job.failed(f"读取卡住超过 {STALL_SECONDS:.0f} 秒，已放弃")
        return job.failed(CRASHED)

    def _ask(self, job: Job[T]) -> T:
        process = self._process = self._process or Popen(
            COMMAND, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=self._environment, start_new_session=True
        )
        assert process.stdin and process.stdout
        pickle.dump((job, self._model), process.stdin)
        process.stdin.flush()
        answer: T | QiyaoError | None = None
        while answer is None:
            watchdog = Timer(STALL_SECONDS, self._give_up)
            if job.can_stall:
                watchdog.start()
            try:
                answer = pickle.load(process.stdout)
            finally:
                watchdog.cancel()
        if isinstance(answer, QiyaoError):
            raise answer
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


class Processes:
    """They start when they are first needed, and stay warm until the block ends."""

    def __init__(self, model: Path | None, count: int) -> None:
        self.count, self._model, self._stack = count, model, ExitStack()
        self._idle: LifoQueue[Process] = LifoQueue()

    def __enter__(self) -> Self:
        stack = self._stack
        # The parent owns the workers' temporary folder, so that even a killed one leaves no contract behind.
        scratch = stack.enter_context(TemporaryDirectory(prefix="qiyao-", ignore_cleanup_errors=True))
        processes = [Process(self._model, max(core_count() // self.count, 1), scratch) for _ in range(self.count)]
        for process in processes:
            self._idle.put(process)
            stack.callback(process.stop)
        self._executor = stack.enter_context(ThreadPoolExecutor(self.count))
        for process in processes:
            stack.callback(process.cancel)
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def submit(self, job: Job[T]) -> Future[T]:
        return self._executor.submit(self._run, job)

    def _run(self, job: Job[T]) -> T:
        process = self._idle.get()
        try:
            return process.run(job)
        finally:
            self._idle.put(process)
