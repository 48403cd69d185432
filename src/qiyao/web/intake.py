"""Uploads that are read in the background, so that closing the page loses none of them.

They wait in a hidden folder beside the ledger, and a server that was stopped goes on with them when it starts again:

    BATCH/batch.json    what the page announced
    BATCH/3/            the file at position 3, or its photos, until it has been read
    BATCH/3.json        what came of it
"""

import logging
import shutil
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from secrets import token_hex
from threading import Lock
from typing import Literal

from pydantic import TypeAdapter

from qiyao.batch.pool import Pool
from qiyao.batch.sources import Source
from qiyao.errors import ConflictError, LedgerError, NotFoundError, QiyaoError
from qiyao.ledger.adding import Added
from qiyao.ledger.ledger import Ledger
from qiyao.readers import limits
from qiyao.web.uploads import Upload

log = logging.getLogger(__name__)

_KEPT_BATCHES = 30
_OWNER_ONLY = 0o700
State = Literal["unsent", "waiting", "added", "updated", "known", "failed"]


@dataclass(frozen=True)
class AnnouncedFile:
    name: str
    size: int
    """In bytes. Of all of them together, for one contract's photos."""


@dataclass(frozen=True)
class Announcement:
    files: list[AnnouncedFile]
    who: str = ""


@dataclass(frozen=True)
class Line:
    name: str
    state: State
    id: int | None = None
    problems: tuple[str, ...] = ()


@dataclass(frozen=True)
class Progress:
    id: str
    who: str
    at: str
    name: str
    """Of its first file."""
    counts: dict[State, int]
    incomplete: int
    """How many contracts are in the ledger with something unread."""


@dataclass
class _Batch:
    folder: Path
    announced: Announcement
    waiting: set[int] = field(default_factory=set)
    outcomes: dict[int, list[Added]] = field(default_factory=dict)

    def lines(self) -> list[Line]:
        lines = []
        for position, file in enumerate(self.announced.files):
            outcomes = self.outcomes.get(position, [])
            if position in self.waiting:  # an archive shows the members that have been read so far
                outcomes = [one for one in outcomes if one.source != file.name]
            lines += [Line(one.source, one.outcome, one.id, one.problems) for one in outcomes]
            if position in self.waiting:
                lines.append(Line(file.name, "waiting"))
            elif not outcomes and file.size > limits.FILE_BYTES.most:
                lines.append(Line(file.name, "failed", None, (limits.FILE_BYTES.refusal,)))
            elif not outcomes:
                lines.append(Line(file.name, "unsent"))
        return lines

    def progress(self) -> Progress:
        at = datetime.fromtimestamp(int(self.folder.name.partition("-")[0]) // 1000).astimezone().isoformat()
        lines = self.lines()
        counts = Counter(line.state for line in lines)
        incomplete = sum(bool(line.id and line.problems) for line in lines)
        return Progress(
            self.folder.name, self.announced.who, at, self.announced.files[0].name, dict(counts), incomplete
        )


_ANNOUNCEMENT, _OUTCOMES = TypeAdapter(Announcement), TypeAdapter(list[Added])


class Intake:
    """Threads may share it."""

    def __init__(self, ledger: Path, pool: Pool, jobs: int) -> None:
        self._ledger, self._pool = ledger, pool
        self._folder = ledger.with_name(f".{ledger.name}-uploads")
        self._batches: dict[str, _Batch] = {}
        self._lock, self._threads, self._is_stopping = Lock(), ThreadPoolExecutor(jobs), False
        for announcement in sorted(self._folder.glob("*/batch.json")):
            try:
                self._resume(announcement.parent)
            except (OSError, ValueError):
                log.warning("上传记录 %s 已损坏，已跳过", announcement.parent)

    def stop(self) -> None:
        """Call it before the pool closes, or the files that the pool gives up would count as failed."""
        self._is_stopping = True
        self._threads.shutdown(wait=False, cancel_futures=True)

    def join(self) -> None:
        """Wait for the files that are being read."""
        self._threads.shutdown()

    def announce(self, announced: Announcement) -> Progress:
        """Knowing all the names beforehand is what tells which files never arrived."""
        batch = _Batch(self._folder / f"{datetime.now().timestamp() * 1000:.0f}-{token_hex(4)}", announced)
        with self._lock:
            try:
                self._folder.mkdir(_OWNER_ONLY, exist_ok=True)
                batch.folder.mkdir()
                _write(batch.folder / "batch.json", _ANNOUNCEMENT.dump_json(announced))
            except OSError as error:
                raise LedgerError(f"无法写入台账所在的文件夹（{error.strerror}），不能添加合同") from error
            self._batches[batch.folder.name] = batch
            for old in list(self._batches.values())[:-_KEPT_BATCHES]:
                if not old.waiting:
                    self._delete(old)
            return batch.progress()

    def receive(self, id: str, position: int, uploads: list[Upload]) -> None:
        """Several uploads are the photos of one contract, in the order of its pages."""
        with self._lock:
            batch = self._batch(id)
        if position >= len(batch.announced.files):
            raise NotFoundError("这批上传里没有这个文件")
        arriving = batch.folder / f"arriving-{token_hex(4)}"
        try:
            arriving.mkdir()
            for number, upload in enumerate(uploads):
                # A folder's files are photos only by their suffix. What they hold decides how they are read.
                shutil.move(upload.path, arriving / f"{number}{'.jpg' if len(uploads) > 1 else upload.path.suffix}")
            with self._lock:
                if position not in batch.waiting and position not in batch.outcomes:
                    arriving.rename(batch.folder / str(position))
                    self._queue(batch, position)
        except OSError as error:
            raise LedgerError(f"无法保存上传的文件：{error.strerror}") from error
        finally:
            shutil.rmtree(arriving, ignore_errors=True)

    def progress(self) -> list[Progress]:
        """The latest first."""
        with self._lock:
            return [batch.progress() for batch in reversed(self._batches.values())]

    def lines(self, id: str) -> list[Line]:
        with self._lock:
            return self._batch(id).lines()

    def forget(self, id: str) -> None:
        with self._lock:
            if (batch := self._batch(id)).waiting:
                raise ConflictError("这批文件还在读取，读完才能清除记录")
            self._delete(batch)

    def _batch(self, id: str) -> _Batch:
        if id not in self._batches:
            raise NotFoundError("这批上传的记录已经被清除了")
        return self._batches[id]

    def _delete(self, batch: _Batch) -> None:
        shutil.rmtree(batch.folder, ignore_errors=True)
        del self._batches[batch.folder.name]

    def _resume(self, folder: Path) -> None:
        batch = _Batch(folder, _ANNOUNCEMENT.validate_json((folder / "batch.json").read_bytes()))
        for half_received in folder.glob("arriving-*"):
            shutil.rmtree(half_received)
        for position in range(len(batch.announced.files)):
            if (folder / str(position)).exists():
                self._queue(batch, position)
            elif (done := folder / f"{position}.json").exists():
                batch.outcomes[position] = _OUTCOMES.validate_json(done.read_bytes())
        self._batches[folder.name] = batch

    def _queue(self, batch: _Batch, position: int) -> None:
        batch.waiting.add(position)
        self._threads.submit(self._read, batch, position)

    def _read(self, batch: _Batch, position: int) -> None:
        folder = batch.folder / str(position)
        outcomes: list[Added] = []
        for outcome in self._add(batch.announced.files[position].name, folder):
            with self._lock:
                outcomes.append(outcome)
                batch.outcomes[position] = outcomes
        if self._is_stopping:
            return
        try:
            _write(folder.with_suffix(".json"), _OUTCOMES.dump_json(outcomes))
            shutil.rmtree(folder)
        finally:
            with self._lock:
                batch.waiting.remove(position)

    def _add(self, name: str, folder: Path) -> Iterator[Added]:
        """Nobody waits for the answer, so a fault is an outcome too."""
        try:
            first, *others = folder.iterdir()
            sources = [Source.at(folder).renamed(name)] if others else Upload(name, first).sources()
            with Ledger(self._ledger) as ledger:
                yield from ledger.add_sources(sources, self._pool)
        except QiyaoError as error:
            yield Added(name, "failed", None, (str(error),))
        except Exception as error:
            yield Added(name, "failed", None, (f"qiyao 自己出了错（{type(error).__name__}），请重新添加",))


def _write(path: Path, content: bytes) -> None:
    """Whole, or not at all."""
    (partial := path.with_suffix(".partial")).write_bytes(content)
    partial.replace(path)
