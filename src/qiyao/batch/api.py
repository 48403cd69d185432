"""The functions that `import qiyao` offers."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

from qiyao.batch.job import ContractJob, extract_document
from qiyao.batch.pool import extract_in_workers
from qiyao.batch.sources import Source, find_sources
from qiyao.contracts.contract import Contract
from qiyao.document import Document

Location = str | PathLike[str]


def _folder(model: Location | None) -> Path | None:
    return None if model is None else Path(model).resolve()


def extract(path: Location, *, model: Location | None = None) -> Contract:
    """Read one file, or a folder of one contract's page photos. What cannot be read is a `failed` contract."""
    return ContractJob(Source.at(Path(path))).run(_folder(model))


def extract_text(text: str, *, model: Location | None = None) -> Contract:
    return extract_document(lambda: Document(text), "<text>", _folder(model))


def extract_many(
    paths: Location | Iterable[Location],
    *,
    model: Location | None = None,
    jobs: int = 1,
    photos: bool = False,
    scheduler: str | None = None,
) -> Iterator[Contract]:
    """Read files, folders and zip archives lazily and in order, in `jobs` processes or on a Dask `scheduler`.

    With `photos`, the images in each folder are the pages of one contract.
    """
    locations = [paths] if isinstance(paths, str | PathLike) else paths
    return extract_in_workers(find_sources(map(Path, locations), photos), _folder(model), jobs, scheduler)
