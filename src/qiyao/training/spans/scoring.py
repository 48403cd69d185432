"""Set what a model finds beside what the labels say."""

from collections.abc import Callable, Iterator, Sequence

from qiyao.contracts.extractor import Extractor
from qiyao.contracts.labels import ELEMENTS
from qiyao.document import Document, bare
from qiyao.runtime import Tagger
from qiyao.training.corpus.example import Example
from qiyao.training.tally import Outcome, Tally


def outcomes(examples: Sequence[Example], extractor: Extractor) -> Iterator[Outcome]:
    """A model that was tuned on some labels is not faulted for finding others that the examples never use."""
    labels = {mark.label for example in examples for mark in example.marks}
    tuned = extractor.tagger.manifest.provenance.get("labels")
    for example in examples:
        yield _outcome(example, extractor, lambda label: tuned is None or label in tuned or label in labels)


def _outcome(example: Example, extractor: Extractor, is_scored: Callable[[str], bool]) -> Outcome:
    """Of a known contract field, a partly labelled text gives one mention, so there the values are compared."""
    fields = ELEMENTS.keys() & (example.known or ())
    decided = None if example.known is None else example.known | {mark.label for mark in example.marks}
    outcome = Outcome(example.name, example.text, set(), set())
    for mark in example.marks:
        outcome.wanted.add((mark.label, bare(example.text_of(mark)) if mark.label in fields else mark[1:]))
    contract = extractor.fields_only(Document(example.text)) if fields else None
    for span in (*contract.elements, *contract.clauses) if contract else extractor.spans(example.text):
        if span.label not in fields and (is_scored(span.label) if decided is None else span.label in decided):
            outcome.found.add((span.label, (span.start, span.end)))
    for field in contract.fields if contract else ():
        if field.label in fields:
            outcome.found.add((field.label, bare(field.text)))
    return outcome


def judge_on(dev: Sequence[Example]) -> Callable[[Tagger], float]:
    return lambda tagger: Tally.of(list(outcomes(dev, Extractor(tagger)))).figures()["f1"]
