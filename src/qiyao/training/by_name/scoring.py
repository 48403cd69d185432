"""Ask labelled texts for fields by name, and judge the answers."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from qiyao.contracts.by_name.reader import NameReader
from qiyao.document import bare
from qiyao.training.by_name.facts import Labelled, with_facts
from qiyao.training.by_name.synonyms import noun_key
from qiyao.training.formats import read_examples


class Outcome(NamedTuple):
    text: str
    """The text's name."""
    name: str
    labelled: list[str]
    found: str | None
    score: float
    """Not calibrated."""
    has_key: bool
    """A noun announces a labelled value, as in `收货地址：`."""

    @property
    def is_right(self) -> bool:
        return self.found is not None and bare(self.found) in map(bare, self.labelled)

    @property
    def is_near(self) -> bool:
        """It holds a labelled value, or is a part of one."""
        found = bare(self.found or "")
        return bool(found) and any(found in value or value in found for value in map(bare, self.labelled))


def dev_texts(data: Path, corpus: Path) -> list[Labelled]:
    examples = read_examples(corpus / "dev") + read_examples(data / "contracts" / "dev.jsonl")
    return with_facts(examples, [corpus / "records" / "dev", corpus / "fields" / "by-name"])


def ask(reader: NameReader, texts: Sequence[Labelled], everywhere: Collection[str]) -> Iterator[Outcome]:
    """Each text is asked for the names of its records, and for those that are labelled `everywhere`."""
    for text in texts:
        records = [fact for fact in text.facts if fact.source == "record"]
        for name in dict.fromkeys([*everywhere, *(fact.name for fact in records)]):
            facts = [fact for fact in records if fact.name == name]
            labelled = [text.page.text[slice(*fact.value)] for fact in facts]
            has_key = any(noun_key(text.page.text, fact) for fact in facts)
            answer = reader.read(text.page, name)
            found = text.page.text[answer.start : answer.end] if answer else None
            yield Outcome(text.name, name, labelled, found, answer.score if answer else 0.0, has_key)


def figures(outcomes: Sequence[Outcome], *, near_counts: bool = False) -> tuple[float, float, float]:
    """Precision, recall and F1, in percent."""
    right = sum(outcome.is_near if near_counts else outcome.is_right for outcome in outcomes)
    found, wanted = sum(outcome.found is not None for outcome in outcomes), sum(bool(o.labelled) for o in outcomes)
    return 100 * right / max(found, 1), 100 * right / max(wanted, 1), 200 * right / max(found + wanted, 1)
