"""Whether a text reports an event, passes on a rumour of it, or denies it."""

from collections.abc import Sequence

from qiyao.news.event import Span, Stance, sentence_around
from qiyao.news.stance_words import CONFIRMATION, DENIAL, FORECAST, LIFTED, RUMOUR
from qiyao.news.subjects import other_companies

_BEFORE, _HEADLINE = 25, 40
_FORECAST_REACH, _RUMOUR_REACH, _DENIAL_REACH = 12, 25, 130  # a denial often comes a sentence or two later


def stance_of(text: str, start: int, end: int, companies: Sequence[Span] = ()) -> Stance:
    """`text` is folded, and `companies` are the sorted places of its companies.

    The words around the subject count, and those around its mention in the headline, which often holds the denial.
    """
    subject = text[start:end]
    mentions = {start, text.find(subject, 0, _HEADLINE)} - {-1}
    passages = [_passage(text, at, subject, companies) for at in mentions]
    if any(CONFIRMATION.search(before + after) for before, after in passages):
        return "reported"
    if any(DENIAL.search(f"{before}某{after}") or LIFTED.match(after) for before, after in passages):
        return "denied"
    return "rumoured" if any(_is_rumour(before, after) for before, after in passages) else "reported"


def _is_rumour(before: str, after: str) -> bool:
    _, rest_of_sentence = sentence_around(after, 0, 0, after=_RUMOUR_REACH)
    with_its_stop = after[: len(rest_of_sentence) + 1]
    first_clause = rest_of_sentence.partition(",")[0][:_FORECAST_REACH]  # a later 可能 tells of a consequence
    return bool(RUMOUR.search(f"{before}某{with_its_stop}") or FORECAST.search(first_clause))


def _passage(text: str, start: int, subject: str, companies: Sequence[Span]) -> tuple[str, str]:
    """The words before and after a mention that speak of it.

    Headlines are often glued together without a stop, so words that follow another company are taken as its own.
    """
    end = start + len(subject)
    before, _ = sentence_around(text, start, end, _BEFORE)
    if list(other_companies(text, subject, companies, start - len(before) - _BEFORE, start)):
        before = before.rpartition(",")[2] if "," in before else before[-2:]  # room for 网传
    stop = next(other_companies(text, subject, companies, end, end + _DENIAL_REACH), end + _DENIAL_REACH)
    return before, text[end:stop]
