"""From every mention to one answer for each label."""

import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from qiyao.contracts.field import UNSURE, Field, Span
from qiyao.contracts.labels import ELEMENTS, TOTALS, kind_of, spec_of
from qiyao.document import View
from qiyao.schema.types import Code, Words
from qiyao.values import is_misprint_of

Fields = list[Field[Any]]

_OFTEN_SEVERAL = {"phone", "fax"}
_RIVAL_COST = 0.4
_STATED_DATE = re.compile(
    r"(?:签\s?[订定约署]|订立|合同)[^\n,。;]{0,4}(?:日期|时间)[^\n0-9]{0,8}$|(?:合同|协议)[^\n。]{0,30}于\s?$"
)


def choose_fields(elements: list[Span], view: View) -> Fields:
    """Their scores are not yet calibrated."""
    mentions = defaultdict(list)
    for span in elements:
        mentions[span.label].append(span)
    answers: dict[str, Fields] = {}
    for label in dict.fromkeys([*ELEMENTS, *mentions]):
        start_date = next((answer.value for answer in answers.get("start_date", [])), None)
        answers[label] = _distinct([typed(span, view, start_date) for span in mentions[label]])
        if label == "signing_date":
            answers[label] = _signing_date_first(answers[label], mentions[label], view)
    answers |= _totals(*(answers[label] for label in TOTALS))
    chosen: Fields = []
    for label, candidates in answers.items():
        chosen += sorted(candidates, key=lambda field: field.start) if spec_of(label).several else _best(candidates)
    return chosen


def typed(span: Span, view: View, start_date: Any = None) -> Field[Any]:
    """A mention with its value. One that cannot be parsed is doubtful, and so is a code that no one could type."""
    spec, words = spec_of(span.label), Words(view, span.start, span.end, start_date)
    currency = words.currency if spec.has_currency else None
    field = Field.of(spec, spec.type.interpret(words), span, "model", currency=currency)
    is_implausible = isinstance(spec.type, Code) and spec.type.parse(words) is None
    return _at_most(field, UNSURE) if field.value is None or is_implausible else field


def _at_most(field: Field[Any], score: float) -> Field[Any]:
    return replace(field, score=min(field.score, score))


def _distinct(mentions: Fields) -> Fields:
    """The surest mention of each value, with the best-supported value first."""
    groups = defaultdict(list)
    for mention in mentions:
        groups[mention.value].append(mention)

    def support(group: Fields) -> tuple[bool, float]:
        return group[0].value is not None, round(sum(mention.score**2 for mention in group), 1)

    return [
        replace(
            max(group, key=lambda mention: mention.score),
            currency=next(filter(None, (m.currency for m in group)), None),
        )
        for group in sorted(groups.values(), key=support, reverse=True)
    ]


def _best(candidates: Fields) -> Fields:
    if len(candidates) < 2 or kind_of(candidates[0].label) in _OFTEN_SEVERAL:
        return candidates[:1]
    best, *rivals = candidates
    return [replace(best, score=round(best.score * (1 - _RIVAL_COST * max(rival.score for rival in rivals)), 3))]


def _signing_date_first(candidates: Fields, mentions: list[Span], view: View) -> Fields:
    """A stated 签订日期 beats the dates beside the signatures, and of those the latest wins."""
    starts = ((span, view.from_original(span.start, span.end)[0]) for span in mentions)
    stated = {
        typed(span, view).value for span, start in starts if _STATED_DATE.search(view.text, max(start - 40, 0), start)
    }

    def rank(candidate: Field[Any]) -> tuple[bool, bool, bool, str]:
        return candidate.value is not None, candidate.score > 0.5, candidate.value in stated, str(candidate.value)

    return sorted(candidates, key=rank, reverse=True)


def _settled_by(figures: Fields, words: Field[Any]) -> Field[Any]:
    """Words that one slip of the OCR has made unreadable take the value of the figures that they otherwise spell."""
    values = (figure.value for figure in figures if figure.value is not None and words.value is None)
    return replace(words, value=next((value for value in values if is_misprint_of(words.text, value)), words.value))


def _totals(figures: Fields, words: Fields) -> dict[str, Fields]:
    """Figures and words check each other: a pair that agrees wins, and a pair that does not is doubtful."""
    words = [_settled_by(figures, field) for field in words]
    in_words = {field.value: field for field in words if field.value is not None}
    agreed = next((field for field in figures if field.value in in_words), None)
    if agreed:
        pair = agreed, in_words[agreed.value]
        score = max(field.score for field in pair)
        figures, words = (
            [replace(first, score=score), *(field for field in others if field is not first)]
            for first, others in zip(pair, (figures, words), strict=True)
        )
    elif figures and words:
        figures, words = ([_at_most(field, UNSURE) for field in fields] for fields in (figures, words))
    shared = next((field.currency for field in figures[:1] + words[:1] if field.currency), "CNY")
    return {
        label: [replace(field, currency=field.currency or shared) for field in fields]
        for label, fields in zip(TOTALS, (figures, words), strict=True)
    }
