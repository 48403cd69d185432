"""A contract whose fields and clauses are known, in the two views that rules read."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from datetime import date
from functools import cached_property, lru_cache

from qiyao.contracts.contract import Contract
from qiyao.contracts.field import Span
from qiyao.document import GAP, View
from qiyao.values import YearMonth, parse_date

_NEW_LINE = r"第.{1,4}[条章]|[一二三四五六七八九十]{1,3}[、.]|\(.{1,2}\)|[0-9]{1,2}[、.)]|[①-⑳□☑]|[^\n,。;]{2,12}:"
_NOISE = re.compile(
    rf"[【】]|(?<![0-9A-Z])[ {GAP}]|[ {GAP}](?![0-9A-Z])|\n(?<=[^\n\t]{{20}}[^\n\t。;:]\n)(?!{_NEW_LINE}|[^\n\t]*\t)"
    r"|(?:□|\( ?\))[^□☑√\n。;]*?(?=[□☑√\n。;]|\( ?[√)]|$)"
)
SENTENCE = re.compile(r"[^。;\n]+")


@lru_cache(maxsize=1)  # the deal and then the checks ask for the same one
def _prose(view: View) -> View:
    return view.without(_NOISE)


class Reading:
    def __init__(self, contract: Contract) -> None:
        self.contract, self.document, self.view = contract, contract.document, contract.document.view

    @cached_property
    def prose(self) -> View:
        """Without padding, hard line wraps and the options that a form has left unticked."""
        return _prose(self.view)

    def evidence(self, start: int, end: int, score: float) -> Span:
        """A range of the original text. Its score falls where OCR was unsure."""
        return Span.within(self.document, "", start, end, round(score * self.document.confidence(start, end), 3))

    @cached_property
    def subject_places(self) -> list[tuple[int, int]]:
        """Of each mention, in the view."""
        return [self.view.from_original(s.start, s.end) for s in self.contract.elements if s.label == "subject"]

    def subjects_between(self, start: int, end: int) -> set[str]:
        first, last = (bisect_right(self.subject_places, (edge,)) for edge in (start, end))
        return {self.view.text[slice(*place)] for place in self.subject_places[first:last]}

    def place(self, span: Span) -> tuple[int, int]:
        """In the prose."""
        return self.prose.from_original(span.start, span.end)

    def sentences(self, label: str) -> Iterator[re.Match[str]]:
        """Of the clauses of one type, in the prose."""
        for clause in self.contract.clauses:
            if clause.label == label:
                yield from SENTENCE.finditer(self.prose.text, *self.place(clause))

    def clause_at(self, offset: int) -> str | None:
        """The type of the clause that holds an offset of the original text."""
        clauses = self.contract.clauses
        index = bisect_right(clauses, offset, key=lambda clause: clause.start) - 1
        return clauses[index].label if index >= 0 and offset < clauses[index].end else None

    def date(self, text: str) -> date | None:
        """A date without a year is the first such day after signing."""
        signed = self.contract.signing_date or self.contract.start_date
        text = re.sub("月[底末]$", "月", text)
        found = parse_date(text, after=signed.value if signed else None)
        return found.last_day if isinstance(found, YearMonth) else found
