"""What lets a run that was killed go on. None of it stays in a finished model's folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Any

import torch

from qiyao.errors import QiyaoError
from qiyao.runtime.folder import NETWORK

_MARKER, _STATE, _DRAFT = "unfinished.txt", "checkpoint.pt", "checkpoint.draft"


def is_unfinished(folder: Path) -> bool:
    return (folder / _MARKER).exists()


def is_finished(folder: Path) -> bool:
    return (folder / NETWORK).exists() and not is_unfinished(folder)


@contextmanager
def resumable(folder: Path, *inputs: bytes) -> Iterator[None]:
    """Checkpoints in the folder are taken up only by a run with the same `inputs`."""
    marker, digest = folder / _MARKER, sha256(b"".join(sha256(part).digest() for part in inputs)).hexdigest()
    folder.mkdir(parents=True, exist_ok=True)
    if is_unfinished(folder) and _has_work(folder) and marker.read_text("utf-8") != digest:
        raise QiyaoError(f"{folder} 里有一次没做完的训练，数据或设置与这次不同。请照原样重新运行，或另选一个文件夹")
    marker.write_text(digest, "utf-8")
    try:
        yield
    except QiyaoError:
        if not _has_work(folder):
            marker.unlink()
        raise
    for name in _STATE, _DRAFT, _MARKER:
        (folder / name).unlink(missing_ok=True)


def _has_work(folder: Path) -> bool:
    return any(folder.rglob(_STATE)) or any(folder.glob(f"*/{NETWORK}"))


def save_state(folder: Path, state: dict[str, Any]) -> None:
    if is_unfinished(folder):
        torch.save(state, folder / _DRAFT)
        (folder / _DRAFT).replace(folder / _STATE)


def load_state(folder: Path) -> dict[str, Any] | None:
    path = folder / _STATE
    return torch.load(path, "cpu", weights_only=True) if path.exists() else None
