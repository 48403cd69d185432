"""The functions that `import qiyao` offers."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from qiyao.batch.job import ContractJob, extract_document
from qiyao.batch.pool import Pool
from qiyao.batch.sources import Parcel, Source, find_sources
from qiyao.contracts.by_name.names import checked_names
from qiyao.contracts.contract import Contract
from qiyao.document import Document
from qiyao.readers import limits

if TYPE_CHECKING:
    from qiyao.contracts.review.result import Review

Location = str | PathLike[str]


def as_paths(paths: Location | Iterable[Location]) -> Iterator[Path]:
    return map(Path, [paths] if isinstance(paths, str | PathLike) else paths)


def _folder(model: Location | None) -> Path | None:
    return None if model is None else Path(model).resolve()


def extract(
    path: Location | bytes | BinaryIO, *, name: str = "", model: Location | None = None, fields: Iterable[str] = ()
) -> Contract:
    """Read a path, a file's bytes or a binary file object. What cannot be read is a `failed` contract.

    A path may be a folder of one contract's page photos. `name` is the `source` of what has no path.
    `fields` are further ones to read by their names, such as 交货地点.
    """
    return _first(ContractJob(_source(path, name), fields=checked_names(fields)).run(_folder(model)))


def extract_text(text: str, *, model: Location | None = None, fields: Iterable[str] = ()) -> Contract:
    return _first(extract_document(lambda: Document(text), "<text>", _folder(model), fields=checked_names(fields)))


def review(
    draft: Contract | Location | bytes | BinaryIO,
    we_are: str,
    rules: Location | None = None,
    *,
    name: str = "",
    model: Location | None = None,
) -> "Review":
    """Review a contract, or what `extract` takes, from one side. `we_are` is that party's name, or 甲方 or 乙方.

    `rules` is a company's TOML file. A mistake in it raises `QiyaoError`.
    """
    from qiyao.contracts.review import review_contract  # `extract` starts sooner without these
    from qiyao.contracts.review.rules import Rules
    from qiyao.contracts.review.rules_file import read_rules

    company_rules = Rules() if rules is None else read_rules(Path(rules))
    if not isinstance(draft, Contract):
        [draft] = ContractJob(_source(draft, name), split=False).run(_folder(model))
    return review_contract(draft, we_are, company_rules)


def _source(file: Location | bytes | BinaryIO, name: str) -> Source | Parcel:
    if isinstance(file, str | PathLike):
        return Source.at(Path(file))
    content = file if isinstance(file, bytes | bytearray | memoryview) else file.read(limits.FILE_BYTES.most + 1)
    if isinstance(content, str):
        raise TypeError("open the file in binary mode, or call extract_text")
    own_name = getattr(file, "name", None)
    name = name or (own_name if isinstance(own_name, str) else "<bytes>")
    refusal = limits.FILE_BYTES.refusal if len(content) > limits.FILE_BYTES.most else ""
    return Parcel(name, [bytes(content)], refusal=refusal)


def _first(contracts: list[Contract]) -> Contract:
    first, *others = contracts
    note = f"这个文件含有 {len(contracts)} 份合同，这只是第一份。用 extract_many 可以得到全部"
    return replace(first, problems=(*first.problems, note)) if others else first


def extract_many(
    paths: Location | Iterable[Location],
    *,
    model: Location | None = None,
    jobs: int = 1,
    photos: bool = False,
    scheduler: str | None = None,
    fields: Iterable[str] = (),
) -> Generator[Contract]:
    """Read files, folders and zip archives lazily and in order, in `jobs` processes or on a Dask `scheduler`.

    With `photos`, the images in each folder are the pages of one contract.
    """
    with Pool(_folder(model), jobs, scheduler) as pool:
        yield from pool.extract(find_sources(as_paths(paths), photos), checked_names(fields))
