"""A Word file in any of its formats, as a `Document`."""

from qiyao.document import Document
from qiyao.errors import UnreadableError
from qiyao.readers.progress import Progress
from qiyao.readers.word.assembly import assemble
from qiyao.readers.word.embedding import Unpacker
from qiyao.readers.word.pieces import Picture, Piece, Preview, flattened


def read_word(data: bytes, progress: Progress) -> Document:
    try:
        pieces = Unpacker(progress).unpack(data)
        if any(map(_may_say_something, flattened(pieces))):
            from qiyao.readers.word.illustrated import with_pictures_read

            pieces = with_pictures_read(pieces, progress)
        return assemble(pieces)
    except RecursionError as error:
        raise UnreadableError("文档内部的标记嵌套太深，请用 Word 打开后另存") from error


def _may_say_something(piece: Piece) -> bool:
    """Most documents have no picture but a seal or a logo, and need not load the libraries for pictures."""
    return isinstance(piece, Preview) or (isinstance(piece, Picture) and not (piece.size and piece.size.is_emblem))
