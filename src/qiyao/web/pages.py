"""Pictures of the contracts' pages. A file is loaded once for all of its pages, however many are asked for at once."""

from dataclasses import dataclass
from functools import cached_property
from threading import Lock

from qiyao.ledger.ledger import Ledger
from qiyao.readers.pictures import page_picture, page_sizes

_KEPT_BYTES = 128 * 2**20  # beside the file in use


@dataclass
class _Loaded:
    files: list[bytes]

    @cached_property
    def sizes(self) -> list[tuple[float, float]]:
        return page_sizes(self.files)


class Pages:
    """Threads may share it. They take turns, so that memory holds one decoded page at a time."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._by_digest: dict[str, _Loaded] = {}  # the latest last

    def sizes(self, ledger: Ledger, id: int) -> list[tuple[float, float]]:
        with self._lock:
            return self._load(ledger, id).sizes

    def picture(self, ledger: Ledger, id: int, number: int) -> bytes | None:
        with self._lock:
            return page_picture(self._load(ledger, id).files, number)

    def file_count(self, ledger: Ledger, id: int) -> int:
        with self._lock:
            return len(self._load(ledger, id).files)

    def _load(self, ledger: Ledger, id: int) -> _Loaded:
        digest = ledger.source(id).digest
        loaded = self._by_digest.pop(digest, None) or _Loaded(ledger.original(id)[1])
        while sum(len(file) for other in self._by_digest.values() for file in other.files) > _KEPT_BYTES:
            del self._by_digest[next(iter(self._by_digest))]
        self._by_digest[digest] = loaded
        return loaded
