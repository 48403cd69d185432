"""Merge contracts that are photos into one, and split one of several photos. The first keeps its number."""

from itertools import pairwise
from typing import NamedTuple

from qiyao.batch.sources import Parcel
from qiyao.contracts.contract import Contract
from qiyao.errors import ConflictError, InvalidValueError
from qiyao.ledger import adding
from qiyao.ledger.adding import Added, Reader
from qiyao.ledger.storage import contracts, regrouping, sources
from qiyao.ledger.storage.connection import Connection, writing
from qiyao.ledger.storage.sources import StoredSource
from qiyao.readers import limits
from qiyao.readers.formats import IMAGE


class _Photos(NamedTuple):
    source: StoredSource
    files: list[bytes]


def merge(connection: Connection, ids: list[int], reader: Reader) -> list[Added]:
    if len(ids) < 2 or len(set(ids)) < len(ids):
        raise InvalidValueError("请选择两份或更多不同的合同")
    before = {id: _photos_of(connection, id) for id in ids}
    files = [file for photos in before.values() for file in photos.files]
    limits.PAGES.check(len(files))
    limits.UNPACKED_BYTES.check(sum(map(len, files)))
    (readings,) = _read([Parcel(before[ids[0]].source.name, files, are_photos=True)], reader)
    with writing(connection):
        _check_unchanged(connection, before)
        regrouping.forget_absences(connection, ids[0])
        for other in ids[1:]:
            regrouping.hand_over(connection, other, ids[0])
            adding.remove(connection, other)
        return _replace_files(connection, ids[0], files, readings, reader.version)


def split(connection: Connection, id: int, starts: list[int], reader: Reader) -> list[Added]:
    photos = _photos_of(connection, id)
    if not starts or not all(1 < start <= len(photos.files) for start in starts):
        raise InvalidValueError(f"这份合同有 {len(photos.files)} 张照片，只能从第 2 张到最后一张之间拆开")
    parcels = []
    for start, end in pairwise(sorted({1, *starts, len(photos.files) + 1})):
        name = photos.source.name if start == 1 else f"{photos.source.name}（第 {start} 张起）"
        parcels.append(Parcel(name, photos.files[start - 1 : end - 1], are_photos=True))
    first, *others = _read(parcels, reader)
    with writing(connection):
        _check_unchanged(connection, {id: photos})
        outcomes = _replace_files(connection, id, parcels[0].contents, first, reader.version)
        for parcel, readings in zip(parcels[1:], others, strict=True):
            outcomes += adding.store_file(connection, parcel.contents, readings, reader.version)
    return outcomes


def _photos_of(connection: Connection, id: int) -> _Photos:
    source = sources.of_contract(connection, id)
    files = sources.files(connection, source.id)
    if not IMAGE.match(files[0]):
        raise InvalidValueError(f"第 {id} 号不是照片。只有照片可以合并或拆分")
    if len(contracts.ids_by_part(connection, source.id)) > 1:
        raise InvalidValueError(f"第 {id} 号的照片里还有别的合同，不能合并或拆分")
    return _Photos(source, files)


def _read(parcels: list[Parcel], reader: Reader) -> list[list[Contract]]:
    """Photos that cannot be read would have no contract to hold them, and would be lost."""
    readings = list(reader.extract_each(parcels))
    for first, *_ in readings:
        if first.status == "failed":
            raise InvalidValueError(f"“{first.source}”读不出来，台账没有改动：{'；'.join(first.problems)}")
    return readings


def _check_unchanged(connection: Connection, before: dict[int, _Photos]) -> None:
    """Reading takes a while, and holds no lock."""
    if any(sources.of_contract(connection, id).digest != photos.source.digest for id, photos in before.items()):
        raise ConflictError("这些照片刚被别人合并或拆分过，请看过最新内容再改")


def _replace_files(
    connection: Connection, id: int, files: list[bytes], readings: list[Contract], version: str
) -> list[Added]:
    digest, old = adding.digest_of(files), sources.of_contract(connection, id)
    if sources.by_digest(connection, digest):
        raise InvalidValueError("台账里已经有一份合同正好是这几张照片，请先删除其中一份")
    regrouping.change_source(connection, id, sources.insert(connection, digest, readings[0].source, files).id)
    sources.delete_if_unused(connection, old.id)
    adding.doubt_decisions(connection, id, readings[0])
    return adding.store_file(connection, files, readings, version)
