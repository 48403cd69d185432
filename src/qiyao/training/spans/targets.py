"""What each task of a network should find in a labelled text."""

from collections.abc import Mapping

from qiyao.contracts.cues import PartyNames, hints
from qiyao.contracts.labels import NEUTRAL_PREFIX, PARTY_LABELS
from qiyao.document import View
from qiyao.runtime.features import no_hints
from qiyao.training.config import Config
from qiyao.training.contracts.records import OUTSIDER, deal_targets, part_of
from qiyao.training.corpus.example import Example
from qiyao.training.corpus.samples import Sample, Target

_CLAUSE, _ENTITY = "clause", "entity"  # the labels of untyped spans


def to_sample(example: Example, config: Config, doubts: Mapping[str, float] | None = None) -> Sample:
    """`doubts` gives, for some labels, the chance that a span was left unmarked."""
    view = View(example.text)
    clauses: list[Target] = []
    owners: dict[Target, set[str]] = {}
    for mark in example.marks:
        label, (start, end) = mark.label, view.trimmed(*view.from_original(mark.start, mark.end))
        if start >= end:
            continue
        if example.is_of_record(mark):
            record, detail = part_of(mark).split(".")
            if record == OUTSIDER and config.deal:
                owners.setdefault(Target(NEUTRAL_PREFIX + detail, start, end), set()).add("C")
            continue
        name = _tagged_as(label, example, config)
        if example.is_clause(label):
            clauses.append(Target(name, start, end, (label,) * (name != label)))
        else:
            owners.setdefault(Target(name, start, end), set()).update(PARTY_LABELS[label][0] if name != label else ())
    elements = [target._replace(classes=(_owner(sides),) * bool(sides)) for target, sides in owners.items()]
    entities = [
        Target(_ENTITY, start, end, (label,) * (not config.typed_clauses)) for label, start, end, *_ in elements
    ]
    tasks = {"clauses": clauses, "entities": entities, "elements": elements}
    deal = deal_targets(example, view) if config.deal else {}
    chances = {_tagged_as(label, example, config): chance for label, chance in (doubts or {}).items()}
    return Sample(
        view.text,
        hints(view.text, PartyNames(view.text)) if config.hint_width else no_hints(view.text),
        {name: targets for name, targets in tasks.items() if getattr(config, name)} | deal,
        chances | {_ENTITY: max(chances.values(), default=0)},
        unlabelled=set(deal) if example.facts is None else set(tasks) if example.only_records else (),
    )


def _owner(sides: set[str]) -> str:
    """`C` is anyone else. What they share with the main parties, such as 各执一份, counts as the main parties'."""
    return "".join(sorted(sides - {"C"})) or "C"


def _tagged_as(label: str, example: Example, config: Config) -> str:
    if example.is_clause(label):
        return label if config.typed_clauses else _CLAUSE
    return NEUTRAL_PREFIX + PARTY_LABELS[label][1] if config.neutral_parties and label in PARTY_LABELS else label
