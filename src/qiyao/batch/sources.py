"""The contracts that some paths hold."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Self

from qiyao.batch.archives import member_names, read_member
from qiyao.document import Document
from qiyao.errors import UnreadableError, explaining_os_errors
from qiyao.readers import limits, read, read_photos
from qiyao.readers.formats import IMAGE_SUFFIXES, Progress
from qiyao.readers.text import decode_name

_CLUTTER = re.compile(r"~\$|\.[^.]|__MACOSX$|Thumbs\.db$|desktop\.ini$|.*\.qiyao(?:-wal|-shm)?$", re.IGNORECASE)
_UNDECODED = re.compile("(?<![^/])[^/]*[\udc80-\udcff][^/]*")  # a name that an unzip tool left in GBK


class Parcel(NamedTuple):
    """A source's bytes, or why there are none. It can go to another machine."""

    name: str
    contents: list[bytes]
    are_photos: bool = False
    refusal: str = ""

    def read(self, progress: Progress) -> Document:
        if self.refusal:
            raise UnreadableError(self.refusal)
        return read_photos(self.contents, progress) if self.are_photos else read(self.contents[0], self.name, progress)


@dataclass(frozen=True)
class Source:
    """A file, a member of a zip archive, or a folder's page photos."""

    name: str
    path: Path
    member: int | None = None
    refusal: str = ""

    @classmethod
    def at(cls, path: Path, refusal: str = "") -> Self:
        name = _UNDECODED.sub(lambda part: decode_name(os.fsencode(part[0])), str(path))
        return cls(name, path.absolute(), refusal=refusal)

    def renamed(self, name: str) -> Self:
        return replace(self, name=name)

    def contents(self) -> list[bytes]:
        """The file's bytes, or each photo's."""
        if self.refusal:
            raise UnreadableError(self.refusal)
        with explaining_os_errors():
            if self.member is not None:
                return [read_member(self.path, self.member)]
            if not self.path.is_dir():
                return [_read_file(self.path)]
            if not (photos := list(filter(_is_photo, _children(self.path)))):
                raise UnreadableError("这是文件夹，里面没有页面照片")
            limits.PAGES.check(len(photos))
            limits.UNPACKED_BYTES.check(sum(photo.stat().st_size for photo in photos))
            return list(map(_read_file, photos))

    def parcel(self) -> Parcel:
        try:
            return Parcel(self.name, self.contents(), self.path.is_dir())
        except UnreadableError as error:
            return Parcel(self.name, [], refusal=str(error))

    def read(self, progress: Progress) -> Document:
        return self.parcel().read(progress)


def find_sources(paths: Iterable[Path], photos: bool = False, without: Collection[Path] = ()) -> Iterator[Source]:
    """Folders and zip archives are opened. Hidden files, Word's lock files and ledgers in a folder are passed over.

    The files `without` are never opened, under whatever name or link they appear.
    """

    def find(path: Path, above: frozenset[Path]) -> Iterator[Source]:
        try:
            with explaining_os_errors():
                if is_among(path, without):
                    return
                if not path.is_dir():
                    yield from _members(path) if path.suffix.lower() == ".zip" else [Source.at(path)]
                elif (real := path.resolve()) not in above:  # a link may lead back up
                    children = _children(path)
                    if photos and any(map(_is_photo, children)):
                        yield Source.at(path)
                    for child in children:
                        yield from () if photos and _is_photo(child) else find(child, above | {real})
        except UnreadableError as error:
            yield Source.at(path, str(error))

    for path in paths:
        if not path.name.startswith("~$"):
            yield from find(path, frozenset())


def is_among(path: Path, files: Iterable[Path]) -> bool:
    """Whether it is one of these files under any name, a link's included. It opens none of them."""
    for file in files:
        with suppress(OSError):
            if path.samefile(file):
                return True
    return False


def _natural(name: str) -> list[str | int]:
    """Page 2 sorts before page 10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"([0-9]+)", name.lower()))]


def _children(folder: Path) -> list[Path]:
    return sorted((path for path in folder.iterdir() if not _CLUTTER.match(path.name)), key=lambda p: _natural(p.name))


def _is_photo(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES


def _read_file(path: Path) -> bytes:
    limits.FILE_BYTES.check(path.stat().st_size)
    if not path.is_file():
        raise UnreadableError("不是普通文件")
    return path.read_bytes()


def _members(path: Path) -> list[Source]:
    whole = Source.at(path)
    if (names := member_names(path)) is None:
        return [whole]
    sources = [
        Source(f"{whole.name}/{name}", whole.path, index)
        for index, name in enumerate(names)
        if not name.endswith("/") and not any(map(_CLUTTER.match, PurePosixPath(name).parts))
    ]
    return sorted(sources, key=lambda source: _natural(source.name)) or [Source.at(path, "压缩包里没有文件")]
