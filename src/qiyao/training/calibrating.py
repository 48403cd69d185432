"""Fit a model's calibration on a dev set, so that what it leaves unshaded is right."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from statistics import mean
from typing import Any

from qiyao.contracts.calibration import FIELDS, OWN, Calibration, Curve, curve_of
from qiyao.contracts.extractor import Extractor
from qiyao.contracts.field import DOUBTFUL_BELOW, Field
from qiyao.document import Document, bare
from qiyao.runtime import Tagger
from qiyao.schema.types import Words
from qiyao.training.contracts.labelled import compare_deals
from qiyao.training.corpus.example import Example

Judged = list[tuple[float, bool]]
"""Scores, each with whether its reading was right."""

_RIGHT, _FIELDS_RIGHT = 0.98, 0.99  # of what is unshaded
_ENOUGH_FIELDS = 200
_LEAST_SURE, _LEAST_BIN = 50, 25
_LOWEST_BAR = 0.8


def calibrate(
    folder: Path, dev: Sequence[Example], values: Mapping[str, Any] | None = None, before: Calibration | None = None
) -> None:
    """Write the folder's calibration. With `values`, by the examples' names, the deal gets its curves too.

    A tuned model keeps its elements' curve from `before`, unless the dev set labels enough of them.
    """
    extractor = Extractor(Tagger.load(folder))
    labels = {mark.label for example in dev for mark in example.marks}
    judged: dict[str, Judged] = defaultdict(list)
    for example in dev:
        document = Document(example.text)
        contract = extractor.extract(document, "")[0] if values else extractor.fields_only(document)
        for field, is_right in _judged_fields(example, contract.fields, labels):
            judged[curve_of(field.spec)].append((field.score, is_right))
        for comparison in compare_deals(example, values[example.name], contract) if values else ():
            judged[comparison.curve] += comparison.found
    curves = {name: fit_curve(pairs, _FIELDS_RIGHT if name == FIELDS else _RIGHT) for name, pairs in judged.items()}
    curves = dict.fromkeys((FIELDS, OWN), fit_curve([], _RIGHT)) | curves
    if before and len(judged[FIELDS]) < _ENOUGH_FIELDS:
        curves[FIELDS] = before.curves[FIELDS]
    Calibration(curves).save(folder)


def _judged_fields(
    example: Example, fields: Sequence[Field[Any]], labels: set[str]
) -> Iterator[tuple[Field[Any], bool]]:
    """Those of the `labels` that someone decided here. A field is right if a labelled mention has its value."""
    view = Document(example.text).view
    for field in fields:
        marks = example.marked({field.label})
        if field.label in labels and (marks or example.known is None or field.label in example.known):
            mentions = (field.spec.type.interpret(Words(view, mark.start, mark.end)) for mark in marks)
            texts = {bare(example.text_of(mark)) for mark in marks}
            yield field, bare(field.text) in texts or (field.value is not None and field.value in mentions)


def fit_curve(judged: Judged, share_right: float) -> Curve:
    """The lowest score from which that share is right becomes the bar for shading.

    That takes some fifty readings, so a small dev set leaves everything shaded. Below the bar, the curve follows the
    share that is right at each score.
    """
    ranked = sorted(judged, key=lambda pair: (-pair[0], pair[1]))
    rights = list(accumulate(is_right for _, is_right in ranked))
    cuts = [count for count in range(1, len(ranked) + 1) if _may_cut(ranked, count)]
    sure = max((count for count in cuts if rights[count - 1] / max(count, _LEAST_SURE) >= share_right), default=0)
    bar = ranked[sure - 1][0] if sure else 1.0
    doubtful = ranked[sure:][::-1]
    size = max(_LEAST_BIN, len(doubtful) // 5)
    scores, shares = [0.0], [0.0]
    for bin in (doubtful[start : start + size] for start in range(0, len(doubtful), size)):
        score, share = mean(score for score, _ in bin), sum(is_right for _, is_right in bin) / (len(bin) + 1)
        if scores[-1] < score < bar and shares[-1] <= share < DOUBTFUL_BELOW - 0.01:
            scores.append(score)
            shares.append(share)
    if not sure:
        scores, shares = [*scores, 1.0], [*shares, DOUBTFUL_BELOW - 0.01]
    else:
        scores += [bar - 1e-7, bar, 1.0]
        shares += [DOUBTFUL_BELOW - 0.01, DOUBTFUL_BELOW, rights[sure - 1] / (sure + 1)]
    return {"scores": [round(score, 8) for score in scores], "shares": [round(share, 3) for share in shares]}


def _may_cut(ranked: Judged, count: int) -> bool:
    """Between two different scores, and not among readings that the network itself doubts."""
    score = ranked[count - 1][0]
    return score > _LOWEST_BAR and (count == len(ranked) or ranked[count][0] < score)
