"""Texts of any length and number in, events out, in flat memory."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from qiyao.document import fold
from qiyao.news.event import Event, Span
from qiyao.news.pieces import pieces, within_one_line
from qiyao.news.quotes import passage_of
from qiyao.news.references import Topics, with_name
from qiyao.news.stance import stance_of
from qiyao.news.subjects import may_be_company
from qiyao.news.systems import Found, System, load_system
from qiyao.readers import limits
from qiyao.runtime.folder import SHIPPED_MODELS

DEFAULT_MODEL = SHIPPED_MODELS / "events"
_CHUNK = 400_000  # characters in hand, so that most lengths of text fill a batch

_system = lru_cache(maxsize=2)(load_system)


class _Piece(NamedTuple):
    text: int
    """The index of the text that it is cut from."""
    start: int
    end: int


class _Finding(NamedTuple):
    found: Found
    """With its subject's place in the whole text."""
    piece: Span


def events(text: str, *, model: str | PathLike[str] | None = None) -> list[Event]:
    """Each (type, subject) pair once, in the order of the text."""
    return next(events_many([text], model=model))


def events_many(texts: Iterable[str], *, model: str | PathLike[str] | None = None) -> Iterator[list[Event]]:
    """The events of each text, lazily and in order. Much quicker than one call a text."""
    system = _system(Path(model).resolve() if model else DEFAULT_MODEL)
    for chunk in chunks(texts):
        yield from find_events(system, chunk)


def chunks(texts: Iterable[str]) -> Iterator[list[str]]:
    chunk, size = [], 0
    for text in texts:
        limits.CHARACTERS.check(len(text))
        chunk.append(text)
        if (size := size + len(text) + 20) > _CHUNK:
            yield chunk
            chunk, size = [], 0
    yield chunk


def find_events(system: System, texts: Sequence[str]) -> list[list[Event]]:
    folded = [fold(text) for text in texts]
    places = [_Piece(index, *piece) for index, text in enumerate(texts) for piece in pieces(text)]
    readings = system.read([folded[index][start:end] for index, start, end in places])
    findings: list[list[_Finding]] = [[] for _ in texts]
    companies: list[list[Span]] = [[] for _ in texts]
    for (index, offset, stop), reading in zip(places, readings, strict=True):
        for one in reading.events:
            found = one._replace(start=one.start + offset, end=one.end + offset)
            findings[index].append(_Finding(found, (offset, stop)))
        companies[index] += [(start + offset, end + offset) for start, end in reading.companies]
    for index, finding in _of_unnamed_companies(system, folded, places, companies):
        findings[index].append(finding)
    return list(map(_events, texts, folded, findings, map(sorted, companies)))


def _of_unnamed_companies(
    system: System, texts: list[str], places: list[_Piece], companies: list[list[Span]]
) -> Iterator[tuple[int, _Finding]]:
    """Read each piece that says only 公司 again, after the name that it means. Each event has its text's index."""
    later = [piece for piece in places if piece.start]
    topics = {index: Topics(texts[index], companies[index]) for index in {piece.text for piece in later}}
    meant, asked = [], []
    for index, start, end in later:
        if name := topics[index].meant_by(start, end):
            meant.append((index, name, (start, end)))
            asked.append(with_name(texts[index][slice(*name)], texts[index][start:end]))
    for (index, (start, end), piece), reading in zip(meant, system.read(asked), strict=True):
        of_name = (one for one in reading.events if one.start < end - start)
        yield from ((index, _Finding(one._replace(start=start, end=end), piece)) for one in of_name)


def _events(text: str, folded: str, findings: list[_Finding], companies: list[Span]) -> list[Event]:
    """The likeliest finding of each pair."""
    best: dict[tuple[str, str], Event] = {}
    for (type, start, end, score), piece in sorted(findings, key=lambda one: -one.found.score):
        if not (subject := within_one_line(text, start, end)):
            continue
        start, end = subject
        if may_be_company(text[start:end]):
            stance = stance_of(folded, start, end, companies)
            passage = passage_of(folded, subject, piece, companies)
            event = Event(type, text[start:end], start, end, round(score, 3), stance, passage)
            best.setdefault((event.shown_type, event.subject), event)
    return sorted(best.values(), key=lambda event: (event.start, event.type))
