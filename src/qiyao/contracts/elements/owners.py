"""Whose each detail is. The network judges from one window; the whole document then corrects it."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from math import exp, log

from qiyao.contracts.cues import PartyNames, block_at, blocks, column_by_key
from qiyao.contracts.elements.outsiders import OUTSIDER
from qiyao.contracts.field import UNSURE
from qiyao.contracts.labels import NEUTRAL_LABELS, kind_of
from qiyao.runtime import Prediction
from qiyao.schema.specs import MAIN_SIDES, Side, party_label

_ONE_OWNER = {"name", "account_name", "account_number", "tax_id"}
"""Details whose value belongs to the same party wherever it stands."""
_ACCOUNT = {"account_name", "bank", "account_number"}
_ACCOUNT_SPREAD = 24  # the most characters between two lines of one account's details
_LONGEST_KEY = 24
_MENTION_REACH = 160
_PAID_INTO = re.compile("收款|[汇转打存付][入至到]")
_INVOICING, _INVOICING_REACH = re.compile("开票|发票|税号|识别号"), 120
_TO_PAYEE = 1.5  # log-odds: a doubtful account in nobody's block is mostly the payee's
_IN_COLUMN, _UNDER_HEADING = 4.0, 1.0  # log-odds that the layout adds
_SUREST = 6.0  # log-odds: no single window outweighs the rest of the document


@dataclass
class _Detail:
    prediction: Prediction
    kind: str
    value: str
    leaning: float
    """The log-odds of party A against party B."""
    stated: str | None
    """Whose it is by the layout, or by the name of the account's holder."""


def assign_parties(predictions: list[Prediction], text: str, party_names: PartyNames) -> list[Prediction]:
    """Give each neutral detail its party's label. Doubt about the party lowers its score."""
    settled, details, layout = [], [], list(blocks(text, party_names.mentions))
    for prediction in predictions:
        odds = prediction.classes
        if prediction.label not in NEUTRAL_LABELS or not odds:
            settled.append(prediction)
        elif odds.get("AB", 0) > 0.5 and kind_of(prediction.label) == "copies":
            settled += [_owned(prediction, side, odds["AB"]) for side in MAIN_SIDES]
        else:
            leaning = log((odds.get("A", 0) + 1e-9) / (odds.get("B", 0) + 1e-9))
            value = "".join(text[prediction.start : prediction.end].split())
            by_key = column_by_key(text, party_names.mentions, prediction.start, prediction.end)
            block = by_key or block_at(text, layout, prediction.start)
            stated, weight = (block.party, _IN_COLUMN if block.is_column else _UNDER_HEADING) if block else (None, 0)
            leaning = max(-_SUREST, min(leaning, _SUREST)) + weight * ((stated == "A") - (stated == "B"))
            is_open = not block and abs(leaning) < _TO_PAYEE
            if is_open and kind_of(prediction.label) in _ACCOUNT and not _is_for_invoices(prediction.start, text):
                leaning += _TO_PAYEE * ((party_names.buyer == "B") - (party_names.buyer == "A"))
            details.append(_Detail(prediction, kind_of(prediction.label), value, leaning, stated))
    _split_columns(details, text)
    _pool_equal_values(details)
    _keep_accounts_together(details, party_names)
    for detail in details:
        side: Side = "A" if detail.leaning > 0 else "B"
        certainty = 1 / (1 + exp(-abs(detail.leaning)))
        if detail.kind == "account_number" and not (
            party_names.is_certain and _is_confirmed(detail, side, text, party_names)
        ):
            certainty = min(certainty, UNSURE)
        settled.append(_owned(detail.prediction, side, certainty))
    return sorted(settled, key=lambda prediction: (prediction.start, -prediction.end, prediction.label))


def _is_confirmed(account: _Detail, side: Side, text: str, party_names: PartyNames) -> bool:
    """Money sent to the wrong party is the worst error, so rules must agree with the network on whose account it is."""
    if account.stated:
        return account.stated == side
    start = account.prediction.start
    index = bisect_right(party_names.mentions, start, key=lambda mention: mention.start)
    last = (
        party_names.mentions[index - 1]
        if index and start - party_names.mentions[index - 1].end < _MENTION_REACH
        else None
    )
    is_payee = party_names.buyer not in (None, side) and not _is_for_invoices(start, text)
    named = last is not None and last.party == side and re.search("账|卡|开票|开[立户]", text[last.end : last.end + 24])
    return bool(named or (is_payee and _PAID_INTO.search(text, max(start - _MENTION_REACH, 0), start)))


def _is_for_invoices(start: int, text: str) -> bool:
    """The payer gives its account with the details for invoices."""
    return bool(_INVOICING.search(text, max(start - _INVOICING_REACH, 0), start))


def _owned(prediction: Prediction, side: Side, certainty: float) -> Prediction:
    score = prediction.score * certainty * (1 - prediction.classes.get(OUTSIDER, 0))
    return replace(prediction, label=party_label(side, kind_of(prediction.label)), score=score)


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


def _keep_accounts_together(details: list[_Detail], party_names: PartyNames) -> None:
    """A holder, a bank and a number that stand together are one account, and its holder's name tells whose."""
    names = {detail.value for detail in details if detail.kind == "name"}
    for account in _runs([detail for detail in details if detail.kind in _ACCOUNT]):
        holders = [detail for detail in account if detail.kind == "account_name" and detail.value in names]
        if holders and len({detail.kind for detail in account}) == len(account):
            for detail in account:
                detail.leaning += max(-_SUREST, min(holders[0].leaning, _SUREST)) * 1.1
                detail.stated = party_names.party_named(holders[0].value) or detail.stated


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
    for kind in NEUTRAL_LABELS.values():
        for left, right in pairwise(detail for detail in details if detail.kind == kind):
            between = text[left.prediction.end : min(right.prediction.start, left.prediction.end + _LONGEST_KEY)]
            key = between.strip()
            repeats = len(key) > 2 and text[
                max(left.prediction.start - _LONGEST_KEY, 0) : left.prediction.start
            ].rstrip().endswith(key)
            if repeats and "\n" not in between and key[0].isalpha() and left.value != right.value:
                left.leaning, right.leaning = left.leaning - right.leaning, right.leaning - left.leaning
