"""A .docx: its headers, body, notes and footers."""

from qiyao.errors import UnreadableError
from qiyao.readers import limits
from qiyao.readers.package import Element, Package
from qiyao.readers.word.colours import UNKNOWN, WHITE
from qiyao.readers.word.margins import shown_margins, without_repeats
from qiyao.readers.word.markup import attribute, by_id, find, name_of
from qiyao.readers.word.numbering import Numbering
from qiyao.readers.word.parts import Part
from qiyao.readers.word.pieces import Piece, Revision
from qiyao.readers.word.story import Story
from qiyao.readers.word.styles import Styles


def main_part(package: Package) -> Part:
    return Part(package).first("officeDocument") or Part(package, "word/document.xml")


def _page_colour(background: Element | None) -> str:
    if find(background, "background", "fill") is not None:  # a picture or a gradient
        return UNKNOWN
    return (attribute(background, "color") or "auto").replace("auto", WHITE)


def read_docx(main: Part, *, with_margins: bool) -> list[Piece]:
    body = find(main.root, "body")
    if name_of(main.root) != "document" or body is None:
        raise UnreadableError(limits.UNSUPPORTED)
    styles = Styles(main.root_of("styles"))
    numbering = Numbering(main.root_of("numbering"), styles)
    paper = _page_colour(find(main.root, "background"))

    story = Story(main, styles, numbering, paper)
    pieces = story.read(body)
    for kind in "footnote", "endnote":
        keys = dict.fromkeys(key for own, key in story.notes if own == kind)
        if keys and (part := main.first(kind + "s")):
            notes, note_story = by_id(part.root, kind, "id"), Story(part, styles, numbering, paper)
            pieces += [piece for key in keys if key in notes for piece in note_story.read(notes[key])]

    def margin(keys: list[str | None]) -> list[Piece]:
        parts = {part.name: part for part in map(main.linked, keys) if part}.values()
        return without_repeats(p for part in parts for p in Story(part, styles, numbering, paper).read(part.root))

    if next(body.iter("{*}ins", "{*}del", "{*}moveFrom", "{*}moveTo"), None) is not None:
        pieces.append(Revision())
    if not with_margins:
        return pieces
    margins = shown_margins(body, main.first("settings"))
    return margin(margins["header"]) + pieces + margin(margins["footer"])
