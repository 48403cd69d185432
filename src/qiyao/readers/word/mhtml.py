"""MHTML: a page and its pictures in one MIME message."""

import re
from email import message_from_bytes
from email.message import Message
from urllib.parse import unquote

from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.text import decode
from qiyao.readers.word.html import read_html
from qiyao.readers.word.margins import without_repeats
from qiyao.readers.word.pieces import Piece

# As in mso-first-header:url("a.files/header.htm") fh1
_MARGIN = re.compile(
    r"""mso-(?P<pages>first-|even-|)(?P<margin>header|footer):\s*url\(["']?([^"')]{1,300})["']?\)\s*(\w+)"""
)
_SWITCHES = {"": "", "first-": "mso-title-page:yes", "even-": "mso-facing-pages:yes"}
_MOST_MARGINS = 60


def read_mhtml(data: bytes, *, with_margins: bool) -> list[Piece]:
    parts = [part for part in message_from_bytes(data.lstrip(b"\xef\xbb\xbf \t\r\n")).walk() if not part.is_multipart()]
    page = next((part for part in parts if part.get_content_type() == "text/html"), None)
    if page is None:
        raise UnreadableError(limits.UNSUPPORTED)
    files = {
        name: _content(part)
        for part in parts
        for header in ("Content-ID", "Content-Location")
        if header in part
        for name in _names(str(part[header]))
    }

    def enclosed(address: str) -> bytes | None:
        return next((files[name] for name in _names(address) if name in files), None)

    text = decode(_content(page))
    margins: dict[str, list[Piece]] = {"header": [], "footer": []}
    switched_on = {pages for pages, switch in _SWITCHES.items() if with_margins and switch in text}
    for pages, margin, address, key in list(dict.fromkeys(_MARGIN.findall(text)))[:_MOST_MARGINS]:
        if pages in switched_on and (content := enclosed(address)):
            margins[margin] += read_html(decode(content), enclosed, key)
    return without_repeats(margins["header"]) + read_html(text, enclosed) + without_repeats(margins["footer"])


def _content(part: Message) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _names(address: str) -> tuple[str, str]:
    """The whole address and its last step, since a page and its archive seldom spell the folder alike."""
    whole = unquote(address).strip("<> ").removeprefix("cid:").replace("\\", "/")
    return whole, whole.rpartition("/")[2]
