"""The details of a third and a fourth party. The network says that one is neither A's nor B's; order says whose."""

import re
from collections import defaultdict
from dataclasses import replace

from qiyao.contracts.field import UNSURE
from qiyao.contracts.labels import NEUTRAL_LABELS
from qiyao.document import bare
from qiyao.runtime import Prediction
from qiyao.schema.specs import MAIN_SIDES, Side, party_label

OUTSIDER = "C"
"""The network's class for any party beyond A and B."""
_SIDES: tuple[Side, Side] = "C", "D"
_CALLED = re.compile("([丙丁])方")
_LEAST_SCORE = 0.55  # of a name that makes a party
_SURE_NAME, _MOST_NAMES = 0.8, 40
_KEY_REACH = 16  # characters before a name


def is_outsider(prediction: Prediction) -> bool:
    return prediction.label in NEUTRAL_LABELS and prediction.classes.get(OUTSIDER, 0) > 0.5


def with_outsiders_settled(predictions: list[Prediction], text: str) -> list[Prediction]:
    """A name is a further party's everywhere or nowhere, whatever the network thought in each window.

    It is if two other names remain, and either one mention says so or it is the third to stand at the head and again.
    """
    mentions: dict[str, list[Prediction]] = defaultdict(list)
    for prediction in predictions:
        if NEUTRAL_LABELS.get(prediction.label) == "name" and prediction.classes:
            mentions[bare(text[prediction.start : prediction.end])].append(prediction)
    first = list(mentions)[:_MOST_NAMES]
    names = [name for name in first if not any(name in other for other in first if other != name)]
    odds = {name: max(m.score * m.classes.get(OUTSIDER, 0) for m in mentions[name]) for name in names}
    repeated = [name for name in names if sum(mention.score > _SURE_NAME for mention in mentions[name]) > 1]
    if len(repeated) == len(MAIN_SIDES) + 1 and max(odds.values()) < _LEAST_SCORE:
        odds[repeated[-1]] = UNSURE
    outsiders = [name for name in names if odds[name] >= _LEAST_SCORE]
    if len(names) - len(outsiders) < len(MAIN_SIDES):
        return predictions
    settled = {id(m): replace(m, classes={OUTSIDER: odds[name]}) for name in outsiders for m in mentions[name]}
    return [settled.get(id(prediction), prediction) for prediction in predictions]


def assign_outsiders(details: list[Prediction], owned: list[Prediction], text: str) -> list[Prediction]:
    """A detail is of the party last named or called before it. Without any name there is no further party.

    `owned` are the main parties' details.
    """
    sides = _sides_by_name(details, owned, text)
    assigned, side, position = [], next(iter(sides.values()), _SIDES[0]), 0
    for detail in details if sides else ():
        kind, words = NEUTRAL_LABELS[detail.label], bare(text[detail.start : detail.end])
        called = _CALLED.findall(text, position, detail.start)
        if kind == "name" and words not in sides:
            continue
        side = sides.get(words) or (_SIDES["丙丁".index(called[-1])] if called and len(sides) > 1 else side)
        position = detail.end
        score = detail.score * detail.classes[OUTSIDER] / (1 if kind == "name" else len(sides))
        if kind == "account_number" or side not in _SIDES:  # no rule confirms whose it is
            score = min(score, UNSURE)
        assigned.append(replace(detail, label=party_label(side, kind), score=score))
    return assigned


def _sides_by_name(details: list[Prediction], owned: list[Prediction], text: str) -> dict[str, Side]:
    """In order of appearance, unless the first is called 丁方. A guarantor that signs with the creditor alone is B."""
    taken = {bare(text[name.start : name.end]) for name in owned if name.label in ("party_a_name", "party_b_name")}
    names: dict[str, Prediction] = {}
    for detail in details:
        words = bare(text[detail.start : detail.end])
        is_name = NEUTRAL_LABELS[detail.label] == "name" and detail.score * detail.classes[OUTSIDER] > _LEAST_SCORE
        if is_name and words not in taken and not any(words in name or name in words for name in names):
            names[words] = detail
            if len(names) > len(_SIDES):
                break
    sides: tuple[Side, ...] = _SIDES
    if any("丁方" in text[max(name.start - _KEY_REACH, 0) : name.start] for name in list(names.values())[:1]):
        sides = _SIDES[::-1]
    elif not re.search("[乙丙]方", text) and not any(name.label == "party_b_name" for name in owned):
        sides = "B", *_SIDES
    return dict(zip(names, sides, strict=False))
