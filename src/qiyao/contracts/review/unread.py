"""What a clause states and the network did not read. A rule that has not seen it must not call the draft clean."""

import re
from collections.abc import Iterator

from qiyao.contracts.checks.evidence import Place, Places, spans
from qiyao.contracts.contract import Contract
from qiyao.contracts.review.draft import Draft
from qiyao.values import COUNT, DURATION, MONEY, SHARE

_FINE_SHARE = f"[0-9.]+[‰‱]|[千万]分之(?:{COUNT})"  # 3‰, 万分之五
_MULTIPLE = f"(?:{COUNT}|双)倍"
_SUM = re.compile(f"{_FINE_SHARE}|{SHARE}|{MONEY}|{_MULTIPLE}")
_SUM_OR_DELAY = re.compile(f"{_SUM.pattern}|{DURATION}")
_SPEAKS_OF_PAYING = re.compile("付|结[算清]|[打汇回放]款|转账")
_PARTS_WITH_FIGURES = "share", "amount", "cap", "base"
CAP = re.compile("不得?超过|上限|为限|最[高多]")


def unread_payments(draft: Draft) -> Iterator[Place]:
    """The sentences of the payment clauses that set a sum or a delay, and from which nothing was read."""
    read = Places(spans(*draft.contract.payments, *draft.contract.penalties))
    known = Places(_other_values(draft.contract))
    for sentence in draft.sentences("payment"):
        place = draft.prose.to_original(*sentence.span())
        is_unread = _SPEAKS_OF_PAYING.search(sentence[0]) and not read.overlap(place)
        if is_unread and any(not known.overlap(figure) for figure in _figures(_SUM_OR_DELAY, sentence, draft)):
            yield place


def unread_penalties(draft: Draft) -> Iterator[Place]:
    """The sentences of the breach clauses with a sum, a share or a multiple that no penalty took. A cap is none."""
    penalties = draft.contract.penalties
    taken = [field for penalty in penalties for part, field in penalty.fields.items() if part in _PARTS_WITH_FIGURES]
    known = Places(spans(*taken) + _other_values(draft.contract))
    for sentence in draft.sentences("breach"):
        unread = (figure for figure in _figures(_SUM, sentence, draft) if not known.overlap(figure))
        if any(not CAP.search(draft.phrase_around(figure)) for figure in unread):
            yield draft.prose.to_original(*sentence.span())


def _figures(pattern: re.Pattern[str], sentence: re.Match[str], draft: Draft) -> Iterator[Place]:
    for figure in pattern.finditer(sentence.string, *sentence.span()):
        yield draft.prose.to_original(*figure.span())


def _other_values(contract: Contract) -> tuple[Place, ...]:
    """Such as the total, the tax rate, a deposit or a rent."""
    return spans(*contract.elements, *contract.terms.values(), *contract.rates)
