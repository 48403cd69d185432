"""What each task of a network should find in a labelled text."""

from collections.abc import Mapping

from qiyao.contracts.cues import PartyNames, hints
from qiyao.contracts.labels import NEUTRAL_PREFIX, PARTY_LABELS
from qiyao.document import View
from qiyao.runtime.features import no_hints
from qiyao.training.config import Config
from qiyao.training.corpus.example import Example
from qiyao.training.corpus.samples import Sample, Target

_CLAUSE, _ENTITY = "clause", "entity"  # the labels of untyped spans


def to_sample(example: Example, config: Config, doubts: Mapping[str, float] | None = None) -> Sample:
    """`doubts` gives, for some labels, the chance that a span was left unmarked."""
    view = View(example.text)
    clauses: list[Target] = []
    owners: dict[Target, set[str]] = {}
    for label, *place in example.marks:
        start, end = view.trimmed(*view.from_original(*place))
        if start >= end:
            continue
        name = _tagged_as(label, example, config)
        if example.is_clause(label):
            clauses.append(Target(name, start, end, (label,) * (name != label)))
        else:
            owners.setdefault(Target(name, start, end), set()).update(PARTY_LABELS[label][0] if name != label else ())
    elements = [target._replace(classes=("".join(sorted(sides)),) * bool(sides)) for target, sides in owners.items()]
    entities = [
        Target(_ENTITY, start, end, (label,) * (not config.typed_clauses)) for label, start, end, *_ in elements
    ]
    tasks = {"clauses": clauses, "entities": entities, "elements": elements}
    chances = {_tagged_as(label, example, config): chance for label, chance in (doubts or {}).items()}
    return Sample(
        view.text,
        hints(view.text, PartyNames(view.text)) if config.hint_width else no_hints(view.text),
        {name: targets for name, targets in tasks.items() if getattr(config, name)},
        chances | {_ENTITY: max(chances.values(), default=0)},
    )


def _tagged_as(label: str, example: Example, config: Config) -> str:
    if example.is_clause(label):
        return label if config.typed_clauses else _CLAUSE
    return NEUTRAL_PREFIX + PARTY_LABELS[label][1] if config.neutral_parties and label in PARTY_LABELS else label
