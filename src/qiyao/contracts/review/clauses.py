"""Rules on clauses that give us too little, or that are missing."""

import re
from collections.abc import Iterator

from qiyao.contracts.checks.evidence import Place, Places, spans
from qiyao.contracts.labels import CLAUSES
from qiyao.contracts.review.draft import Draft, Objection, Results, Unjudged, objection
from qiyao.values import DURATION, Duration, parse_duration

_OF_GOODS = "sale", "processing"
_LENGTH = re.compile(DURATION)
_WARRANTY = re.compile("质保(?!金)|[保包]修(?!金)|质量保证期|保用")
_COUNTS_FROM_A_WARRANTY = re.compile("期[满内间]|届满|延")  # 质保期满后30日, 质保期顺延3个月
_SHORTEST_WARRANTY_DAYS = 30  # anything shorter is the time to answer or to mend


def warranty_short(draft: Draft) -> Results:
    kind, warranty = draft.contract.answer("kind"), draft.contract.answer("warranty_period")
    least = Duration(int(draft.limit("warranty-short", "months")), "month")
    if draft.role != "buyer":
        return
    length = warranty.value if warranty and isinstance(warranty.value, Duration) else None
    if not kind or kind.value not in _OF_GOODS:
        if (not kind or kind.doubtful) and warranty and length and length.days < least.days:
            yield Unjudged(f"质保期只有 {length}，但拿不准这是不是购买货物的合同", spans(warranty))
        return
    if not warranty or not length:
        yield Unjudged("没有读出质保期")
    elif length.days < least.days:
        found = objection(f"质保期只有 {length}，不足 {least}", warranty, also=(draft.buyer,))
        yield found._replace(spans=tuple(map(draft.sentence_around, found.spans)))
        return
    elif warranty.doubtful:
        yield Unjudged(f"读出的质保期是 {length}，但把握不大，请对照原文", spans(warranty))
    yield from _further_warranties(draft, least)


def _further_warranties(draft: Draft, least: Duration) -> Results:
    """A contract has one warranty among its terms, but a part of the goods may have a shorter one."""
    clauses = Places((clause.start, clause.end) for clause in draft.contract.clauses if clause.label == "warranty")
    for place, length in _unread_lengths(draft):
        phrase, sentence = draft.phrase_around(place), draft.sentence_around(place)
        if not _SHORTEST_WARRANTY_DAYS <= length.days < least.days or _COUNTS_FROM_A_WARRANTY.search(phrase):
            continue
        if _WARRANTY.search(phrase):
            yield Objection(f"这里约定的质保期只有 {length}，不足 {least}", (sentence,), doubtful=True)
        elif clauses.overlap(place) or _WARRANTY.search(draft.view.text, *draft.view.from_original(*sentence)):
            yield Unjudged(f"拿不准{draft.openings([sentence])}里的 {length} 是不是质保期", (sentence,))


def _unread_lengths(draft: Draft) -> Iterator[tuple[Place, Duration]]:
    lengths = (term for term in draft.contract.terms.values() if isinstance(term.value, Duration))
    read = Places(spans(*lengths, *draft.contract.payments, *draft.contract.penalties))
    for words in _LENGTH.finditer(draft.view.text):
        place = draft.view.to_original(*words.span())
        if (length := parse_duration(words[0])) and not read.overlap(place):
            yield place, length


def clause_required(draft: Draft) -> Results:
    """A supplement or a termination has the clauses of the contract that it changes."""
    kind = draft.contract.document_type
    if kind and kind.value in ("supplement", "termination") and not kind.doubtful:
        return
    found = {clause.label for clause in draft.contract.clauses}
    for label in draft.rules.required_clauses:
        if label not in found:
            message = f"没有找到公司要求必备的{CLAUSES[label].chinese}条款"
            yield Objection(message, doubtful=draft.contract.status != "ok")
