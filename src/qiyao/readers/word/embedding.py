"""A file as pieces, with the content of the files that it embeds in their places."""

from io import BytesIO

from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.package import DAMAGED, Package
from qiyao.readers.progress import Progress
from qiyao.readers.text import decode
from qiyao.readers.word.docx import main_part, read_docx
from qiyao.readers.word.kinds import kind_of
from qiyao.readers.word.markup import name_of
from qiyao.readers.word.pieces import Embedded, Grid, Piece, Preview, Unread, typed_text, with_cells_changed


class Unpacker:
    """The limits hold for a file together with all that it embeds. Each format's libraries load on first use."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._bytes = self._files = self._characters = 0

    def unpack(self, data: bytes) -> list[Piece]:
        return self._expanded(self._document(data, is_embedded=False), depth=1)

    def _document(self, data: bytes, *, is_embedded: bool) -> list[Piece]:
        """Word shows no headers or footers of an embedded file, which may also be a workbook."""
        match kind_of(data):
            case "compound" | "rtf":
                from qiyao.readers.word.legacy import convert_to_docx

                return self._package(convert_to_docx(data), is_embedded=is_embedded)
            case "xml":
                from qiyao.readers.word.single_xml import as_docx

                return self._package(as_docx(decode(data)), is_embedded=is_embedded)
            case "mhtml":
                from qiyao.readers.word.mhtml import read_mhtml

                return read_mhtml(data, with_margins=not is_embedded)
            case "html":
                from qiyao.readers.word.html import read_html

                return read_html(decode(data))
            case _:
                return self._package(data, is_embedded=is_embedded)

    def _package(self, data: bytes, *, is_embedded: bool) -> list[Piece]:
        package = Package(data)
        self._count_bytes(package.unpacked_size)
        main = main_part(package)
        if is_embedded and name_of(main.root) == "workbook":
            from qiyao.readers.word.workbook import read_workbook

            return read_workbook(data, main)
        return read_docx(main, with_margins=not is_embedded)

    def _count_bytes(self, size: int) -> None:
        self._bytes += size
        limits.UNPACKED_BYTES.check(self._bytes)

    def _expanded(self, pieces: list[Piece], depth: int) -> list[Piece]:
        expanded: list[Piece] = []
        for piece in pieces:
            if isinstance(piece, Embedded):
                expanded += self._shown(piece, depth)
            elif isinstance(piece, Grid):
                expanded.append(with_cells_changed(piece, lambda content: self._expanded(content, depth)))
            else:
                expanded.append(piece)
        return expanded

    def _shown(self, embedded: Embedded, depth: int) -> list[Piece]:
        """Its content or, failing that, the picture of it that Word shows."""
        self._files += 1
        limits.EMBEDDED_FILES.check(self._files)
        self._progress()
        try:
            limits.EMBEDDING_DEPTH.check(depth)
            if embedded.load is None:
                raise UnreadableError("它不在文件里（只有链接）")
            self._count_bytes(len(data := embedded.load()))
            pieces = self._object(data) if embedded.is_object else self._chunk(data)
        except UnreadableError as error:
            self._count_bytes(0)  # past that limit the whole file is refused
            unread = Unread(f"嵌入的内容没有读取：{error}")
            return [Preview(embedded.preview, unread) if embedded.preview else unread]
        self._characters += len(typed_text(pieces))
        limits.CHARACTERS.check(self._characters)
        return self._expanded(pieces, depth + 1)

    def _chunk(self, data: bytes) -> list[Piece]:
        """Word merges a file of any of its formats, or plain text, into the document."""
        if kind_of(data):
            return self._document(data, is_embedded=True)
        text = decode(data).lstrip("\ufeff")
        if text.lstrip().startswith("<"):
            from qiyao.readers.word.html import read_html

            return read_html(text)
        return [line + "\n" for line in text.splitlines()]

    def _object(self, data: bytes) -> list[Piece]:
        if kind_of(data) == "compound":
            data = _inside_compound_file(data)
        if data.startswith(b"%PDF"):
            from qiyao.readers.pdf import read_pdf
            from qiyao.readers.word.pasted import without_pages

            return [without_pages(read_pdf(data, self._progress))]
        return self._document(data, is_embedded=True)


def _inside_compound_file(data: bytes) -> bytes:
    """The document or workbook that an OLE object holds."""
    from olefile import OleFileIO

    from qiyao.readers.word.legacy import convert_to_xlsx

    try:
        with OleFileIO(BytesIO(data)) as compound:
            for stream in filter(compound.exists, ("Package", "CONTENTS")):
                if (content := compound.openstream(stream).read()).startswith((b"PK\3\4", b"%PDF")):
                    return bytes(content)
            is_workbook, is_document = compound.exists("Workbook"), compound.exists("WordDocument")
    except (OSError, ValueError, IndexError, OverflowError) as error:
        raise UnreadableError(DAMAGED) from error
    if not is_workbook and not is_document:
        raise UnreadableError("不支持这种对象")
    return convert_to_xlsx(data) if is_workbook else data
