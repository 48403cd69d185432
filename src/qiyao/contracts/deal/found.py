"""What the network found of the deal, and the way from its spans to fields."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from math import prod
from typing import Any, TypeVar

from qiyao.contracts.calibration import Calibration, curve_of
from qiyao.contracts.contract import Contract
from qiyao.contracts.deal.labels import DOCUMENT, TASKS, WORDING
from qiyao.contracts.field import Field, Span, nowhere
from qiyao.contracts.records import Record
from qiyao.runtime import Prediction
from qiyao.schema.specs import SPECS
from qiyao.schema.types import Words
from qiyao.values import YearMonth, parse_date

R = TypeVar("R", bound=Record)

SENTENCE_END = re.compile("[。;\n]")
LIKELY = 0.5
LEAST_CERTAINTY = 0.12
"""A record that is less certain is nearly always none."""
_DIGITS = re.compile(r"[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?")
_FIGURES = {"quantity", "unit_price", "amount", "share", "date"}
_LONGEST_NUMBER = 20
_CONFIRMED = 0.25  # the power to which arithmetic that works out raises a certainty


@dataclass(frozen=True)
class Draft:
    """A record before it is scored. Its parts are spans by their names, such as `share`."""

    start: int
    end: int
    parts: dict[str, Prediction]
    certainty: float
    """The network's own, over all its parts and all that might have been one."""


def likeliest(spans: Iterable[Prediction], group: str, ruled_out: Container[str] = ()) -> tuple[str, float]:
    """The class of a group that the spans make likeliest between them, and its mean probability."""
    votes: dict[str, float] = defaultdict(float)
    for span in spans:
        for name, probability in span.classes.items():
            if name.startswith(f"{group}:"):
                votes[name.removeprefix(f"{group}:")] += probability
    best = max((name for name in votes if name not in ruled_out), key=votes.__getitem__, default="")
    return best, votes[best] / (sum(votes.values()) or 1)


def part_name(span: Prediction) -> str:
    return span.label.partition(".")[2]


def certainty_of(span: Prediction) -> float:
    """That it was right to take the span as it is or, if it is unlikely, to leave it."""
    return span.score * span.edges if span.score > LIKELY else 1 - span.score


class Found:
    """All offsets are the view's. Unlikely spans are kept, since a record is less sure for each that lies in it."""

    def __init__(self, contract: Contract, spans: Mapping[str, list[Prediction]], calibration: Calibration) -> None:
        self.contract, self.view, self._calibration = contract, contract.document.view, calibration
        self._by_record: dict[str, list[Prediction]] = defaultdict(list)
        every = [span for task in TASKS for span in spans.get(task, ())]
        starts = {span.start for span in every if span.score > LIKELY}
        ends = {span.end for span in every if span.score > LIKELY}
        seams = starts & ends
        self._states_a_deal = prod(1 - span.classes.get("type:other", 0) for span in spans.get(DOCUMENT, ()))
        for span in sorted(every, key=lambda span: (span.start, -span.score)):
            self._by_record[span.label.partition(".")[0]].append(self._with_whole_numbers(span, seams))

    def _with_whole_numbers(self, span: Prediction, seams: set[int]) -> Prediction:
        """A span takes in the rest of a number that it cuts, unless another span meets it there, as in a jammed row."""
        start, end = span.start, span.end
        if "." in span.label and part_name(span) != WORDING:
            for number in _DIGITS.finditer(self.view.text, max(start - _LONGEST_NUMBER, 0), end + _LONGEST_NUMBER):
                start = number.start() if number.start() < start < number.end() and start not in seams else start
                end = number.end() if number.start() < end < number.end() and end not in seams else end
        return span if (start, end) == (span.start, span.end) else replace(span, start=start, end=end, edges=LIKELY)

    def of_record(self, record: str, start: int = 0, end: int | None = None) -> list[Prediction]:
        """Those that start within a range, in order."""
        spans = self._by_record[record]
        first, last = (
            bisect_left(spans, edge, key=lambda span: span.start)
            for edge in (start, len(self.view.text) + 1 if end is None else end)
        )
        return spans[first:last]

    def labelled(self, label: str) -> list[Prediction]:
        return [span for span in self.of_record(label.partition(".")[0]) if span.label == label]

    def likely(self, label: str) -> list[Prediction]:
        return [span for span in self.labelled(label) if span.score > LIKELY]

    def parts(self, record: str, start: int = 0, end: int | None = None, least: float = LIKELY) -> list[Prediction]:
        """The likely values of a kind of record. Of two on the same words, the likelier stays."""
        kept: list[Prediction] = []
        for span in self.of_record(record, start, end):
            if span.score > least and part_name(span) not in (WORDING, "event"):
                if not kept or kept[-1].end <= span.start:
                    kept.append(span)
                elif span.score > kept[-1].score:
                    kept[-1] = span
        return kept

    def draft(self, record: str, start: int, end: int, parts: Iterable[Prediction], ignored: str = "") -> Draft:
        """Of several parts of one name the likeliest is taken. The `ignored` names do not bear on the certainty."""
        chosen = {part_name(span): span for span in sorted(parts, key=lambda span: span.score)}
        certainty = 1.0
        for span in {id(span): span for span in (*self.of_record(record, start, end), *chosen.values())}.values():
            if part_name(span) not in (WORDING, *ignored.split()):
                certainty *= certainty_of(span) if span in chosen.values() else max(1 - span.score, LIKELY)
        return Draft(start, end, chosen, certainty)

    def text(self, span: Prediction | None) -> str:
        """Folded."""
        return self.view.text[span.start : span.end] if span else ""

    def words(self, span: Prediction) -> Words:
        return Words(self.view, *self.view.to_original(span.start, span.end))

    def date(self, span: Prediction | None) -> date | None:
        """A date without a year is the first such day after signing, and one without a day is the month's last."""
        signed = self.contract.signing_date or self.contract.start_date
        text = re.sub("^[今本当]年|[底末]$", "", self.text(span))
        day = parse_date(text, after=signed.value if signed else None)
        return day.last_day if isinstance(day, YearMonth) else day

    def currency(self, span: Prediction) -> str:
        """Of an amount: beside it, or else the contract's."""
        total = self.contract.total
        return self.words(span).currency or self.contract.value("currency") or (total and total.currency) or "CNY"

    def evidence(self, start: int, end: int, certainty: float, curve: str) -> Span:
        """Its score is calibrated by the named curve. It falls where OCR was unsure, and in minutes or a letter."""
        document, place = self.contract.document, self.view.to_original(start, end)
        score = min(self._calibration(certainty * self._states_a_deal, curve), round(document.confidence(*place), 3))
        return Span.within(document, "", *place, score)

    def field(self, label: str, value: Any, span: Prediction, certainty: float, **more: Any) -> Field[Any]:
        spec = SPECS[label]
        evidence = self.evidence(span.start, span.end, certainty, curve_of(spec))
        return Field.of(
            spec, value, evidence, "model", currency=self.currency(span) if spec.has_currency else None, **more
        )

    def judgement(self, label: str, value: Any, certainty: float) -> Field[Any]:
        """A class of the whole document. It points to the title, if there is one."""
        evidence = replace(
            self.contract.title or nowhere(0), score=self._calibration(certainty, curve_of(SPECS[label]))
        )
        return Field.of(SPECS[label], value, evidence, "model", derived=True)

    def record(self, kind: type[R], id: int, draft: Draft, values: dict[str, Any], confirmed: bool = False) -> R:
        """`confirmed` says that its arithmetic works out."""
        certainty = draft.certainty**_CONFIRMED if confirmed else draft.certainty
        if any(values[name] is None for name in draft.parts.keys() & values.keys() & _FIGURES):
            certainty *= LIKELY  # it is stated, and could not be parsed
        whole = self.evidence(draft.start, draft.end, certainty, kind.group)
        fields = {}
        for label, value in values.items():
            if value is not None:
                spec, part = kind.parts[label], draft.parts.get(label)
                place = self.view.to_original(part.start, part.end) if part else (whole.start, whole.end)
                evidence = Span.within(self.contract.document, label, *place, whole.score)
                currency = self.currency(part) if part and spec.has_currency else None
                fields[label] = Field.of(spec, value, evidence, "model", currency=currency)
        return kind(id, fields, whole.start, whole.end)
