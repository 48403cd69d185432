"""Zip archives of contracts. Members are read into memory and never written out, so their paths lead nowhere."""

import zlib
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.text import decode_name

_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_ERRORS = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


def member_names(path: Path) -> list[str] | None:
    """None where the file is no archive of contracts: it is damaged, or is itself a Word or OFD file."""
    limits.FILE_BYTES.check(path.stat().st_size)
    try:
        with ZipFile(path) as archive:
            members = archive.infolist()
    except _ERRORS:
        return None
    limits.UNPACKED_BYTES.check(sum(member.file_size for member in members))
    names = [_name(member) for member in members]
    return None if {"[Content_Types].xml", "OFD.xml"} & set(names) else names


def _name(member: ZipInfo) -> str:
    plain = member.flag_bits & _UTF8_NAME or member.orig_filename.isascii()
    return (member.orig_filename if plain else decode_name(member.orig_filename.encode("cp437"))).replace("\\", "/")


@lru_cache(maxsize=1)
def _opened(path: Path, changed: int) -> ZipFile:
    """Listing a large archive again for each member would take quadratic time. It stays in memory, and not open."""
    return ZipFile(BytesIO(path.read_bytes()))


def read_member(path: Path, index: int) -> bytes:
    archive = _opened(path, path.stat().st_mtime_ns)
    member = archive.infolist()[index]
    limits.FILE_BYTES.check(member.file_size)
    if member.flag_bits & _ENCRYPTED:
        raise UnreadableError("压缩包有密码，请先解压")
    try:
        return archive.read(member)
    except _ERRORS as error:
        raise UnreadableError("压缩包已损坏，或用了不支持的压缩方式，请先解压") from error
