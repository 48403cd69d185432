"""Put what each picture says in the picture's place."""

from dataclasses import replace

from qiyao.document import Document
from qiyao.document.document import PAGE
from qiyao.readers import limits
from qiyao.readers.layout import Sheet, lay_out
from qiyao.readers.progress import Progress
from qiyao.readers.word.pasted import Shown, is_page, read_picture, without_pages
from qiyao.readers.word.pieces import Grid, Picture, Piece, Preview, flattened, typed_text, with_cells_changed

_FEW_CHARACTERS = 200  # a file with less text than this is a scan pasted into Word, if it has pictures of pages


def with_pictures_read(pieces: list[Piece], progress: Progress) -> list[Piece]:
    pictures = [piece for piece in flattened(pieces) if isinstance(piece, Picture)]
    limits.PICTURES.check(sum(not (picture.size and picture.size.is_emblem) for picture in pictures))
    is_scan = len("".join(typed_text(pieces).split())) < _FEW_CHARACTERS
    return _Pictures(is_scan, progress).replaced(pieces)


class _Pictures:
    def __init__(self, is_scan: bool, progress: Progress) -> None:
        self._is_scan, self._progress = is_scan, progress
        self._pages = 0

    def replaced(self, pieces: list[Piece]) -> list[Piece]:
        """Pages in a row are laid out together, so that a sentence or a table runs on from one to the next."""
        result: list[Piece] = []
        pages: list[Sheet] = []
        in_sentence = False
        for piece in pieces:
            shown = self._shown(piece, in_sentence)
            if isinstance(piece, str):
                in_sentence = bool(piece.rpartition("\n")[2].strip()) or (in_sentence and "\n" not in piece)
            if isinstance(shown, Sheet) and isinstance(piece, Picture) and (self._is_scan or is_page(piece.size)):
                pages.append(shown)
            elif shown is not None and not (pages and isinstance(shown, str) and shown.isspace()):
                result += self._laid_out(pages)
                result += self._laid_out([shown]) if isinstance(shown, Sheet) else [shown]
                pages = []
        return result + self._laid_out(pages)

    def _shown(self, piece: Piece, in_sentence: bool) -> Piece | Shown:
        match piece:
            case Grid():
                return with_cells_changed(piece, self.replaced)
            case Picture():
                self._progress()
                is_content = self._is_scan and (is_page(piece.size) or (piece.size is None and piece.load is None))
                return read_picture(piece, is_content=is_content, in_sentence=in_sentence, progress=self._progress)
            case Preview():
                shown = read_picture(piece.picture, is_content=True, in_sentence=in_sentence, progress=self._progress)
                has_text = isinstance(shown, Sheet | Document) and shown.text.strip()
                return shown if has_text else piece.otherwise
            case _:
                return piece

    def _laid_out(self, sheets: list[Sheet]) -> list[Piece]:
        if not sheets:
            return []
        document = lay_out(sheets)
        if not self._is_scan:  # the other pages are typed, so none is missing
            problems = tuple(f"图片{problem}" for sheet in sheets for problem in sheet.problems)
            return [replace(without_pages(document), problems=problems)]
        if document.glyphs is not None:
            document.glyphs[:, PAGE] += self._pages
        self._pages += len(sheets)
        return [document]
