"""The headers and footers that Word shows, of all that a file keeps."""

import re
from collections.abc import Iterable, Iterator

from qiyao.readers.package import Element
from qiyao.readers.word.drawings import starts_page
from qiyao.readers.word.markup import attribute, is_on, name_of, setting
from qiyao.readers.word.parts import Part
from qiyao.readers.word.pieces import Grid, Picture, Piece, flattened, typed_text, with_cells_changed

_PAGE_NUMBER = re.compile(r"[\s\d第共页頁/,，—–-]*")
_LINE_LENGTH, _LINES_ON_A_PAGE = 40, 32


def shown_margins(body: Element, settings: Part | None) -> dict[str, list[str | None]]:
    """The relationship ids of the headers and of the footers that stand on some page.

    A section names up to three of each, or takes them from the section before. The one for the first page and the one
    for even pages count only while they are switched on, and only if the section has such a page.
    """
    shown: dict[str, list[str | None]] = {"header": [], "footer": []}
    if next(body.iter("{*}headerReference", "{*}footerReference"), None) is None:
        return shown
    named: dict[tuple[str, str], str | None] = {}
    has_even = settings is not None and is_on(settings.root, "evenAndOddHeaders")
    pages_before = 0
    for section, blocks in _sections(body):
        for reference in section.iterchildren("{*}headerReference", "{*}footerReference"):
            margin, kind = name_of(reference).removesuffix("Reference"), attribute(reference, "type") or "default"
            named[margin, kind] = attribute(reference, "id")
        has_first = is_on(section, "titlePg")
        pages = _count_pages(blocks) if has_first or has_even else 1
        kinds = ["even" if has_even and (pages_before + page) % 2 else "default" for page in range(pages)]
        if has_first:
            goes_on = pages_before and setting(section, "type") == "continuous"  # its first page has a header already
            kinds[:1] = [] if goes_on else ["first"]
        for margin, keys in shown.items():
            keys += [named[margin, kind] for kind in kinds if (margin, kind) in named]
        pages_before += pages
    return {margin: list(dict.fromkeys(keys)) for margin, keys in shown.items()}


def _sections(body: Element) -> Iterator[tuple[Element, list[Element]]]:
    """The properties of each, which come at its end, and its paragraphs and tables."""
    blocks = []
    for block in body:
        blocks.append(block)
        for section in block.iter("{*}sectPr"):
            if next(section.iterancestors("{*}sectPrChange", "{*}pPrChange"), None) is None:
                yield section, blocks
                blocks = []


def _count_pages(blocks: list[Element]) -> int:
    """Only Word knows. A section that may outgrow a page counts as three, which have every kind of header."""
    lines = 0
    for block in blocks:
        if next(block.iter("{*}drawing", "{*}pict", "{*}object", "{*}altChunk"), None) is not None:
            return 3
        length = sum(len(words.text or "") for words in block.iter("{*}t"))
        lines += max(len(block.findall("{*}tr")), 1 + length // _LINE_LENGTH) if name_of(block) != "sectPr" else 0
        if lines > _LINES_ON_A_PAGE:
            return 3
    return min(1 + sum(map(starts_page, blocks)), 3)


def without_repeats(pieces: Iterable[Piece]) -> list[Piece]:
    """Each paragraph or table of the margins once, without page numbers and without letterhead pictures."""
    kept: list[Piece] = []
    seen = set()
    block: list[Piece] = []
    for piece in [*_without_pictures(list(pieces)), "\n"]:
        block.append(piece)
        if isinstance(piece, Grid) or piece == "\n":
            text = typed_text(block)
            if text not in seen and not _PAGE_NUMBER.fullmatch(text):
                kept += block
            else:
                kept += [other for other in flattened(block) if not isinstance(other, str)]
            seen.add(text)
            block = []
    return kept


def _without_pictures(pieces: list[Piece]) -> list[Piece]:
    kept = (piece for piece in pieces if not isinstance(piece, Picture))
    return [with_cells_changed(piece, _without_pictures) if isinstance(piece, Grid) else piece for piece in kept]
