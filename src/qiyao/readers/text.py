"""Bytes as text: whole files, and files too long to hold, a line at a time."""

import re
from collections.abc import Iterator
from pathlib import Path

from qiyao.errors import UnreadableError, explaining_os_errors
from qiyao.readers import limits

_USUAL_ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "cp950"]
_START_BYTES = 2**18
# Some GBK is also valid UTF-8, but then it spells no word: 图片 would be ͼƬ. 合同 and Müller are words.
_CHINESE_OR_LATIN_WORD = re.compile("[\u2000-\uffff]|[a-z]{2}[À-ÿ\u0300-\u030f]|[À-ÿ\u0300-\u030f][a-z]{2}")


def encoding_of(data: bytes) -> str:
    """UTF-8, unless the bytes are not that and are whole in another usual encoding."""
    from charset_normalizer import from_bytes

    # A form full of blanks and rules looks like noise, hence the lax threshold.
    matches = from_bytes(data, cp_isolation=_USUAL_ENCODINGS, threshold=10, preemptive_behaviour=False)
    likeliest_first = [match.encoding for match in matches]
    return "utf_8" if "utf_8" in likeliest_first or not likeliest_first else likeliest_first[0]


def decode(data: bytes) -> str:
    """The text unchanged, UTF-8's byte order mark included."""
    refusal = "不是文本文件，或文字编码已损坏。请另存为 UTF-8 文本"
    try:
        text = data.decode(encoding_of(data))
    except UnicodeError as error:
        raise UnreadableError(refusal) from error
    if "\0" in text.strip("\0"):
        raise UnreadableError(refusal)
    return text


def read_text(path: Path) -> str:
    """A whole file, without a byte order mark. An error names the file."""
    try:
        with explaining_os_errors():
            limits.FILE_BYTES.check(path.stat().st_size)
            return decode(path.read_bytes()).lstrip("\ufeff")
    except UnreadableError as error:
        raise UnreadableError(f"{path}：{error}") from error


def start_of(path: Path) -> bytes:
    """Enough whole lines of a file to tell its kind and encoding."""
    with path.open("rb") as file:
        start = file.read(_START_BYTES) + file.readline(limits.FILE_BYTES.most)
        # In UTF-16 a line feed has a second byte, and no other usual encoding has zero bytes.
        return start + file.read(len(start) % 2) if b"\0" in start else start


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """Lines with their ends. A byte that does not fit the encoding becomes a lone surrogate."""
    with path.open(encoding=encoding, errors="surrogateescape", newline="") as file:
        try:
            yield from (line.lstrip("\ufeff") for line in file)
        except UnicodeError as error:
            raise UnreadableError("文件不完整，或文字编码已损坏") from error


def decode_name(name: bytes) -> str:
    """A file name from a zip archive that does not say its encoding: GBK from Windows, and UTF-8 from macOS."""
    as_utf8 = name.decode("utf_8", "replace")
    is_utf8 = "\ufffd" not in as_utf8 and _CHINESE_OR_LATIN_WORD.search(as_utf8)
    return as_utf8 if is_utf8 else name.decode("gb18030", "backslashreplace")
