"""The words of a text that a person should read to judge an event."""

from collections.abc import Sequence

from qiyao.news.event import Event, Span, sentence_around
from qiyao.news.subjects import other_companies

_STOPS = "。！？!?；; "


def passage_of(text: str, subject: Span, piece: Span, companies: Sequence[Span]) -> Span:
    """The part of the piece in which an event was found that speaks of its subject.

    That is the subject's sentence and those after it, up to one that names another company.
    A piece that says only 公司 is taken whole.
    """
    (start, end), (piece_start, piece_end) = subject, piece
    if end <= piece_start:
        return piece
    before, after = sentence_around(text, start, end)
    sentence_end = end + len(after)
    stop = piece_end
    if other := next(other_companies(text, text[start:end], companies, sentence_end, piece_end), None):
        stop = other - len(sentence_around(text, other, other)[0])
    return start - len(before), max(sentence_end, stop)


def quote(text: str, event: Event) -> str:
    """An event's passage on one line, after the subject if that is named further up. Without one, its sentence."""
    if event.passage is None:
        return _sentence_or_row(text, event)
    start, end = event.passage
    words = _on_one_line(text[start:end])
    if event.end > start:
        return words
    return event.subject + ("……" if text[event.end : start].strip() else " ") + words


def _sentence_or_row(text: str, event: Event) -> str:
    """A name that stands alone on its line, as a table's company does, takes the next line's sentence with it."""
    before, after = sentence_around(text, event.start, event.end)
    if not before + after and text.startswith("\n", event.end):
        after = "\n" + sentence_around(text, event.end + 1, event.end + 1)[1]
    return _on_one_line(before + event.subject + after)


def _on_one_line(words: str) -> str:
    return " ".join(words.split()).rstrip(_STOPS)
