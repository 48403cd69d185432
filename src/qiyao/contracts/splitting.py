"""Notice a file that holds more than one contract."""

from qiyao.contracts.field import Span
from qiyao.contracts.labels import kind_of
from qiyao.document import tidy

_IDENTIFYING = ("name", "contract_number", "total_in_words")
_SURE = 0.7
_MOST_TITLES = 30


def second_title(elements: list[Span], clauses: list[Span]) -> Span | None:
    """A title between clauses, after which a party, the number or the price is another. An annex changes none."""
    sure = [span for span in elements if span.score > _SURE]
    titles = [
        span for span in sure if span.label == "title" and clauses and clauses[0].end < span.start < clauses[-1].start
    ]
    values = [
        [(span.start, tidy(span.text)) for span in sure if kind_of(span.label) == kind]
        for kind in _IDENTIFYING
        if titles
    ]
    for title in titles[:_MOST_TITLES]:
        for placed in values:
            before, after = (
                {value for start, value in placed if (start > title.start) == later} for later in (False, True)
            )
            if before - after and after - before:
                return title
    return None
