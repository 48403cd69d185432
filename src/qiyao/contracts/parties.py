"""Whose each detail is. The network judges from one window; the whole document then corrects it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from math import exp, log

from qiyao.contracts.labels import DETAILS, NEUTRAL_PREFIX, SIDES, Side, kind_of, party_label
from qiyao.runtime import Prediction

_ONE_OWNER = {"name", "account_name", "account_number", "tax_id"}
"""Details whose value belongs to the same party wherever it stands."""
_ACCOUNT = {"account_name", "bank", "account_number"}
_ACCOUNT_SPREAD = 24  # the most characters between two lines of one account's details
_LONGEST_KEY = 24
_SUREST = 6.0  # log-odds: no single window outweighs the rest of the document


@dataclass
class _Detail:
    prediction: Prediction
    kind: str
    value: str
    leaning: float
    """The log-odds of party A against party B."""


def assign_parties(predictions: list[Prediction], text: str) -> list[Prediction]:
    """Give each neutral detail its party's label. Doubt about the party lowers its score."""
    settled, details = [], []
    for prediction in predictions:
        odds = prediction.classes
        if not prediction.label.startswith(NEUTRAL_PREFIX) or not odds:
            settled.append(prediction)
        elif odds.get("AB", 0) > 0.5 and kind_of(prediction.label) == "copies":
            settled += [_owned(prediction, side, odds["AB"]) for side in SIDES]
        else:
            leaning = log((odds["A"] + 1e-9) / (odds["B"] + 1e-9))
            value = "".join(text[prediction.start : prediction.end].split())
            details.append(_Detail(prediction, kind_of(prediction.label), value, max(-_SUREST, min(leaning, _SUREST))))
    _split_columns(details, text)
    _pool_equal_values(details)
    _keep_accounts_together(details)
    for detail in details:
        settled.append(
            _owned(detail.prediction, "A" if detail.leaning > 0 else "B", 1 / (1 + exp(-abs(detail.leaning))))
        )
    return sorted(settled, key=lambda prediction: (prediction.start, -prediction.end, prediction.label))


def _owned(prediction: Prediction, side: Side, certainty: float) -> Prediction:
    return replace(prediction, label=party_label(side, kind_of(prediction.label)), score=prediction.score * certainty)


def _pool_equal_values(details: list[_Detail]) -> None:
    groups = defaultdict(list)
    for detail in details:
        if detail.kind in _ONE_OWNER:
            groups[detail.value].append(detail)
    for group in groups.values():
        names = [detail for detail in group if detail.kind == "name"]
        leaning = sum(detail.leaning for detail in names or group)
        for detail in group:
            detail.leaning = leaning


def _keep_accounts_together(details: list[_Detail]) -> None:
    """A holder, a bank and a number that stand together are one account, and its holder's name tells whose."""
    names = {detail.value for detail in details if detail.kind == "name"}
    for account in _runs([detail for detail in details if detail.kind in _ACCOUNT]):
        holders = [detail for detail in account if detail.kind == "account_name" and detail.value in names]
        if holders and len({detail.kind for detail in account}) == len(account):
            for detail in account:
                detail.leaning += max(-_SUREST, min(holders[0].leaning, _SUREST)) * 1.1


def _runs(details: list[_Detail]) -> Iterator[list[_Detail]]:
    run: list[_Detail] = []
    for detail in details:
        if run and detail.prediction.start - run[-1].prediction.end > _ACCOUNT_SPREAD:
            yield run
            run = []
        run.append(detail)
    yield run


def _split_columns(details: list[_Detail], text: str) -> None:
    """`账号:1 账号:2`: a key that repeats on one line stands once for each party."""
    for kind in DETAILS:
        for left, right in pairwise(detail for detail in details if detail.kind == kind):
            between = text[left.prediction.end : min(right.prediction.start, left.prediction.end + _LONGEST_KEY)]
            key = between.strip()
            repeats = len(key) > 2 and text[
                max(left.prediction.start - _LONGEST_KEY, 0) : left.prediction.start
            ].rstrip().endswith(key)
            if repeats and "\n" not in between and key[0].isalpha() and left.value != right.value:
                left.leaning, right.leaning = left.leaning - right.leaning, right.leaning - left.leaning
