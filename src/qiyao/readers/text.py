"""Plain text and Markdown."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from qiyao.errors import UnreadableError, explaining_os_errors
from qiyao.readers import limits

_USUAL = ["utf_8", "utf_16", "utf_32", "gb18030", "cp950"]
_SAMPLE_BYTES = 2**18
_NOT_TEXT = "不是文本文件，或文字编码已损坏。请另存为 UTF-8 文本"


def _encoding(data: bytes, candidates: list[str]) -> str | None:
    from charset_normalizer import from_bytes

    # A form full of blanks and rules looks like noise, hence the lax threshold.
    match = from_bytes(data, cp_isolation=candidates, threshold=10, preemptive_behaviour=False).best()
    return match.encoding if match else None


def decode(data: bytes) -> str:
    """The text unchanged, UTF-8's byte order mark included."""
    encoding = _encoding(data, _USUAL)
    if encoding is None or "\0" in (text := data.decode(encoding)).strip("\0"):
        raise UnreadableError(_NOT_TEXT)
    return text


def read_text(path: Path) -> str:
    """A whole file, without a byte order mark. An error names it."""
    try:
        with explaining_os_errors():
            limits.FILE_BYTES.check(path.stat().st_size)
            return decode(path.read_bytes()).lstrip("\ufeff")
    except UnreadableError as error:
        raise UnreadableError(f"{path}：{error}") from error


def encoding_of_lines(start: bytes) -> str:
    """Of a file that starts so. Its longest lines vote, so that one damaged line costs only itself."""
    lines = sorted((line for line in start.splitlines() if not line.isascii()), key=len)
    if b"\0" in start or start.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):  # its lines do not end at a byte
        lines = [start[: len(start) // 4 * 4]]
    votes = Counter(filter(None, (_encoding(line, _USUAL) for line in lines[-9:] or [b"a"])))
    if not votes:
        raise UnreadableError(_NOT_TEXT)
    return votes.most_common(1)[0][0]


def start_of(path: Path) -> bytes:
    """Enough whole lines to tell a file's kind and encoding."""
    with path.open("rb") as file:
        return file.read(_SAMPLE_BYTES) + file.readline(limits.FILE_BYTES.most)


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    with path.open(encoding=encoding, errors="surrogateescape", newline="") as file:
        try:
            yield from (line.lstrip("\ufeff") for line in file)
        except UnicodeError as error:
            raise UnreadableError("文件不完整，或文字编码已损坏") from error


def decode_name(name: bytes) -> str:
    """A file name from a zip archive, which Chinese Windows writes in GBK."""
    return name.decode(_encoding(name, ["utf_8", "gb18030"]) or "ascii", "backslashreplace")
