"""Comments in someone's own Word file. Its words, formats, revisions and comments stay as they are."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from io import BytesIO
from typing import NamedTuple, cast

import docx
import numpy as np
from docx.document import Document
from docx.oxml.ns import qn
from docx.oxml.text.run import CT_R
from docx.text.run import Run
from lxml import etree
from rapidfuzz.distance import Levenshtein

from qiyao.exports.word_paper import AUTHOR, writable
from qiyao.readers.package import ZIP_ERRORS, Element

# Word takes no comment within a text box.
_TEXTS = ".//w:r/w:t[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::w:txbxContent)]"
_MOSTLY = 0.6
_LONGEST_QUOTE = 80


class Comment(NamedTuple):
    span: tuple[int, int] | None
    """In the text that was read from the file. None for the file as a whole."""
    text: str


def open_word_file(data: bytes) -> Document | None:
    """None for any other format, and for a file whose body has no words to hang a comment on."""
    try:
        document = docx.Document(BytesIO(data))
    except (*ZIP_ERRORS, KeyError, AttributeError, etree.XMLSyntaxError):
        return None
    return document if _body_text(document).strip() else None


def _body_text(document: Document) -> str:
    return "".join(element.text or "" for element in document.element.xpath(_TEXTS))


def add_comments(document: Document, text: str, comments: Iterable[Comment]) -> None:
    """Words that stand in a header, a text box or a picture are quoted in a comment nearby.

    A comment that an earlier review left at the same place is not made again.
    """
    body = _body_text(document)
    in_text, in_body = _shared_characters(text, body)
    placed = []
    for span, words in comments:
        first, last = map(int, in_text.searchsorted(span or (0, 0)))
        quote = "".join(text[slice(*span)].split()) if span else ""
        if quote and last - first >= _MOSTLY * len(quote):
            placed.append((int(in_body[first]), int(in_body[last - 1]) + 1, words))
        else:
            nearby = int(in_body[max(first - 1, 0)]) if len(in_body) else 0
            placed.append((nearby, nearby + 1, f"原文：{quote[:_LONGEST_QUOTE]}\n{words}" if quote else words))
    earlier = set(_earlier_comments(document))
    placed = [(start, end, words) for start, end, words in placed if (start, writable(words)) not in earlier]
    starting, ending = _cut_runs(document, {edge for start, end, _ in placed for edge in (start, end)})
    for start, end, words in sorted(placed, key=lambda comment: comment[0]):
        runs = [Run(cast(CT_R, element.getparent()), document.part) for element in (starting[start], ending[end])]
        document.add_comment(runs, writable(words), AUTHOR)


def _earlier_comments(document: Document) -> Iterator[tuple[int, str]]:
    """This program's own: where each starts in the body's text, and what it says."""
    own = {str(comment.comment_id): comment.text for comment in document.comments if comment.author == AUTHOR}
    texts, offset = set(document.element.xpath(_TEXTS)), 0
    for element in document.element.iter(qn("w:t"), qn("w:commentRangeStart")):
        if element in texts:
            offset += len(element.text or "")
        elif words := own.get(element.get(qn("w:id"), "")):
            yield offset, words


def _shared_characters(text: str, body: str) -> tuple[np.ndarray, np.ndarray]:
    """Where they stand in each. The text has line breaks, clause numbers and headers that the body's runs lack."""
    edits = Levenshtein.editops(text, body, score_hint=abs(len(text) - len(body)))
    blocks = edits.as_matching_blocks()
    in_text = np.concatenate([np.arange(block.a, block.a + block.size) for block in blocks])
    in_body = np.concatenate([np.arange(block.b, block.b + block.size) for block in blocks])
    return in_text, in_body


def _cut_runs(document: Document, edges: set[int]) -> tuple[dict[int, Element], dict[int, Element]]:
    """Cut the runs at these offsets of the body's text. Return the `w:t` that starts, and that ends, at each one."""
    starting, ending, offset = {}, {}, 0
    for element in document.element.xpath(_TEXTS):
        end = offset + len(element.text or "")
        for edge in sorted(edges.intersection(range(offset + 1, end))):
            starting[offset] = ending[edge] = element
            element, offset = _cut(element, edge - offset), edge
        if offset < end:
            starting[offset] = ending[end] = element
        offset = end
    return starting, ending


def _cut(element: Element, length: int) -> Element:
    """Move what follows `length` characters of a run's text into a new run of the same format. Return its text."""
    run, words = element.getparent(), element.text or ""
    assert run is not None
    rest = deepcopy(element)
    element.text, rest.text = words[:length], words[length:]
    for part in element, rest:
        part.set(qn("xml:space"), "preserve")
    following = run.makeelement(run.tag, dict(run.attrib))
    following.extend([*map(deepcopy, run.findall(qn("w:rPr"))), rest, *element.itersiblings()])
    run.addnext(following)
    return rest
