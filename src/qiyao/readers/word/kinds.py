"""Which of Word's formats a file has, by its first bytes."""

import re
from typing import Literal

Kind = Literal["zip", "compound", "rtf", "mhtml", "xml", "html"]

_STARTS: dict[Kind, bytes] = {"zip": b"PK\3\4", "compound": b"\xd0\xcf\x11\xe0", "rtf": rb"{\rtf"}
_MARKUP: dict[Kind, re.Pattern[bytes]] = {
    "mhtml": re.compile(rb"(?:[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*)*?(?:MIME-Version:|Content-Type: *multipart/)", re.I),
    "xml": re.compile(rb"(?=<).*?<(?:\w+:)?(?:wordDocument\s|package\s[^>]*xmlPackage)", re.DOTALL),
    "html": re.compile(
        rb"(?=<).*?<(?:!doctype html|html|head|meta|style|body|div|p|table|h[1-6])[\s>]", re.I | re.DOTALL
    ),
}
_BYTE_ORDER_MARKS = b"\xef\xbb\xbf\xff\xfe"


def kind_of(data: bytes) -> Kind | None:
    if kind := next((kind for kind, start in _STARTS.items() if data.startswith(start)), None):
        return kind
    start = data[:8192].replace(b"\0", b"").lstrip(_BYTE_ORDER_MARKS + b" \t\r\n")  # UTF-16 is ASCII between zeros
    return next((kind for kind, pattern in _MARKUP.items() if pattern.match(start)), None)
