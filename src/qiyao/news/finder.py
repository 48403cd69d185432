"""Texts of any length and number in, events out, in flat memory."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from os import PathLike
from pathlib import Path

from qiyao.document import fold
from qiyao.news.event import Event, stance_of
from qiyao.news.pieces import pieces, within_one_line
from qiyao.news.systems import System, load_system
from qiyao.readers import limits
from qiyao.runtime.folder import SHIPPED_MODELS

DEFAULT_MODEL = SHIPPED_MODELS / "events"
_CHUNK = 400_000  # characters in hand, so that most lengths of text fill a batch

_system = lru_cache(maxsize=2)(load_system)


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
    places = [(index, *piece) for index, text in enumerate(texts) for piece in pieces(text)]
    found: list[dict[tuple[str, str], Event]] = [{} for _ in texts]
    spans = system.find([fold(texts[index][start:end]) for index, start, end in places])
    for (index, offset, _), in_piece in zip(places, spans, strict=True):
        for type, start, end, score in in_piece:
            text = texts[index]
            if not (subject := within_one_line(text, start + offset, end + offset)):
                continue
            start, end = subject
            event = Event(type, text[start:end], start, end, round(score, 3), stance_of(text, start, end))
            rival = found[index].get(key := (event.shown_type, event.subject))
            if len(event.subject) > 1 and (not rival or rival.score < event.score):
                found[index][key] = event
    return [sorted(pairs.values(), key=lambda event: (event.start, event.type)) for pairs in found]
