"""A zip of XML parts, as Word and OFD files are. Nothing in it can reach outside it."""

import posixpath
import zlib
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from lxml import etree

from qiyao.errors import UnreadableError
from qiyao.readers import limits

Element = etree._Element
ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)
DAMAGED = "文件已损坏或不完整，请重新获取，或用原软件打开后另存"


def _key(name: str) -> str:
    return posixpath.normpath(name.replace("\\", "/")).lstrip("/").lower()


def beside(part: str, target: str) -> str:
    """The part that a link in `part` points to."""
    return posixpath.join(posixpath.dirname(part), target.strip())


class Package:
    def __init__(self, data: bytes) -> None:
        try:
            self._zip = ZipFile(BytesIO(data))
        except ZIP_ERRORS as error:
            raise UnreadableError(DAMAGED) from error
        self._parts = {_key(part.filename): part for part in self._zip.infolist()}
        self.unpacked_size = sum(part.file_size for part in self._parts.values())
        limits.UNPACKED_BYTES.check(self.unpacked_size)

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._parts

    def read(self, name: str) -> bytes:
        try:
            return self._zip.read(self._parts[_key(name)])
        except (*ZIP_ERRORS, KeyError, RuntimeError) as error:
            raise UnreadableError(DAMAGED) from error

    def xml(self, name: str) -> Element:
        return parse_xml(self.read(name))


def parse_xml(data: bytes, *, is_whole_file: bool = False) -> Element:
    """No entity is resolved. A whole file is UTF-8 whatever it declares, and may hold long pictures as text."""
    limits.MARKUP_TAGS.check(data.count(b"<"))
    parser = etree.XMLParser(
        encoding="utf-8" if is_whole_file else None,
        huge_tree=is_whole_file,
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableError(DAMAGED) from error
