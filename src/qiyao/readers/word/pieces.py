"""What a document shows, in reading order, whichever of Word's formats it was saved in."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from qiyao.document import Document

CENTIMETRE = 72 / 2.54
"""In points."""
_LARGEST_SEAL, _LARGEST_BULLET = 4.8 * CENTIMETRE, 0.8 * CENTIMETRE


class Size(NamedTuple):
    """On the page, in points."""

    width: float
    height: float

    @property
    def is_emblem(self) -> bool:
        """Whether it has the size and shape of a bullet, a seal, a QR code or a small logo."""
        longer, shorter = max(self), min(self)
        return longer <= _LARGEST_BULLET or (longer <= _LARGEST_SEAL and shorter > max(longer / 2, _LARGEST_BULLET))


@dataclass(frozen=True)
class Erased:
    """Words that are struck through, or that cannot be told from their background."""

    kind: Literal["struck", "covered"]
    text: str


@dataclass(frozen=True)
class Unread:
    """Something on the page that cannot be read. The reason follows its place in a message: 第 3 段处…"""

    reason: str


@dataclass(frozen=True)
class Revision:
    """Says that the document has tracked changes."""


@dataclass(frozen=True)
class Picture:
    load: Callable[[], bytes] | None
    """None if the file only links to the picture."""
    size: Size | None = None
    crop: tuple[float, ...] = (0, 0, 0, 0)
    """The shares that are cut off at the left, top, right and bottom."""


@dataclass(frozen=True)
class Embedded:
    """Another file whose content is shown here."""

    load: Callable[[], bytes] | None
    """None if the file only links to it."""
    is_object: bool = False
    """Whether it keeps a frame of its own, as a workbook does, rather than being merged into the text."""
    preview: Picture | None = None


@dataclass(frozen=True)
class Preview:
    """The picture of an object that could not be read itself."""

    picture: Picture
    otherwise: Unread


class GridCell(NamedTuple):
    content: "list[Piece]"
    column: int
    columns: int = 1


@dataclass(frozen=True)
class Grid:
    """A table. A cell that is merged down several rows is empty in all but the first."""

    rows: list[list[GridCell]]


Piece = str | Erased | Unread | Revision | Picture | Embedded | Preview | Grid | Document
"""A paragraph ends with a line break. A `Document` is what another reader made of a picture or an embedded file."""


def erased(kind: Literal["struck", "covered"], piece: Piece) -> Piece:
    """Words become an erasure. Anything else stays, since struck or white blanks only hold a form's layout."""
    return Erased(kind, piece) if isinstance(piece, str) and piece.strip(" \t\n\xa0\u3000_") else piece


def flattened(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """The pieces, with the content of each table's cells in the table's place."""
    for piece in pieces:
        if isinstance(piece, Grid):
            yield from flattened(inner for row in piece.rows for cell in row for inner in cell.content)
        else:
            yield piece


def typed_text(pieces: Iterable[Piece]) -> str:
    return "".join([piece for piece in flattened(pieces) if isinstance(piece, str)])


def with_cells_changed(grid: Grid, change: Callable[[list[Piece]], list[Piece]]) -> Grid:
    return Grid([[cell._replace(content=change(cell.content)) for cell in row] for row in grid.rows])
