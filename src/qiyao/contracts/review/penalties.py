"""Rules on the penalties that we would owe."""

import re
from collections.abc import Iterator
from decimal import Decimal

from qiyao.contracts.checks.evidence import Places, spans
from qiyao.contracts.deal.penalties import DAYS_IN
from qiyao.contracts.field import UNSURE
from qiyao.contracts.prose import SENTENCE
from qiyao.contracts.records import Penalty
from qiyao.contracts.review.draft import PAYEE, PAYER, Draft, Results, Unjudged, objection
from qiyao.contracts.review.unread import CAP, unread_penalties
from qiyao.document import fold
from qiyao.values import percent

_PART_OF_PRICE = re.compile(
    "部[分份]|[该此当每][批次期台件项]|月|[未欠迟]|逾期|不合格|定金|保证金|押金"
)  # 迟交部分货款
_PENALTY_WORD = re.compile("违约金|滞纳金|罚金")
_MEASURE = re.compile("[%‰元]|分之|同[样等一]|相同")  # 按同样标准
_SIDE = f"[{PAYER}{PAYEE}]"
_BINDS_BOTH = re.compile(f"{_SIDE}.{{0,20}}或者?{_SIDE}.{{0,60}}(?:对方|守约方|一方)")  # 甲方迟交或乙方迟付，向对方支付
_PAYS = re.compile("(?:应当?|须)?(?:支付|偿付|承担|赔)")
_ANY_PARTY = re.compile("一方|违约方|双方")


def penalty_high(draft: Draft) -> Results:
    maybe_ours, unmeasured, unsure = [], [], []
    for penalty in draft.contract.penalties:
        share = penalty.share or draft.share_of_price(penalty.amount)
        message = share and _excess(penalty, share, draft)
        is_ours = _owed_by(penalty, draft) in (draft.side, "either")
        if is_ours and message:
            yield objection(message, penalty, also=() if penalty.share else (draft.price,))
        elif is_ours and not share:
            unmeasured.append((penalty.start, penalty.end))
        elif message and penalty.score < UNSURE:
            maybe_ours.append((penalty.start, penalty.end))
        elif is_ours and penalty.score < UNSURE:
            unsure.append((penalty.start, penalty.end))
    doubts = {"拿不准是不是由我方承担": maybe_ours, "算不出占价款的比例": unmeasured, "没有读出": list(_unread(draft))}
    named = Places(place for places in doubts.values() for place in places)
    doubts["里有数字没有读成违约金"] = [place for place in unread_penalties(draft) if not named.overlap(place)]
    doubts["读出的违约金没有超限，但把握不大，请对照原文"] = unsure
    for reason, places in doubts.items():
        if places:
            yield Unjudged(draft.openings(places) + reason, tuple(places))


def _owed_by(penalty: Penalty, draft: Draft) -> str:
    """The sentence's own words settle what the network doubts."""
    start, end = draft.view.from_original(*draft.sentence_around((penalty.start, penalty.end)))
    text, named = draft.view.text, draft.parties_named(start, end)
    if _BINDS_BOTH.search(draft.with_roles(start, end)) and penalty.origin != "person":
        return "either"
    if not penalty.doubtful:
        return penalty.owed_by
    if named:
        own = draft.parties_named(*draft.view.from_original(penalty.start, penalty.end))
        payers = {m.party for m in own if _PAYS.match(text, m.end) and text[m.start - 1] not in "向给对为"}
        return payers.pop() if len(payers) == 1 else penalty.owed_by
    if _ANY_PARTY.search(text, start, end):
        return "either"
    return (penalty.cause == "late_payment" and draft.contract.buyer) or penalty.owed_by


def _excess(penalty: Penalty, share: Decimal, draft: Draft) -> str | None:
    if penalty.per in DAYS_IN:
        days = DAYS_IN[penalty.per] * (penalty.every or 1)
        daily, limit = share / days, draft.limit("penalty-high", "daily_share")
        message = f"我方每逾期一日的违约金合 {percent(round(daily, 5))}，超过 {percent(limit)}"
        return message if daily > limit else None
    limit = draft.limit("penalty-high", "fixed_share")
    if share <= limit or (penalty.share and _PART_OF_PRICE.search(fold(penalty.base or ""))):
        return None
    return f"我方的违约金达到价款的 {percent(round(share, 3))}，超过 {percent(limit)}"


def penalty_one_sided(draft: Draft) -> Results:
    penalties = draft.contract.penalties
    theirs = [penalty for penalty in penalties if _owed_by(penalty, draft) != draft.side]
    we_owe_one = len(theirs) < len(penalties)
    if theirs and all(_is_theirs_on_a_guess(penalty, draft, we_owe_one) for penalty in theirs):
        yield Unjudged(f"拿不准{draft.openings(spans(*theirs))}是不是由对方承担", spans(*theirs))
    if theirs or not penalties:
        return
    own = Places(spans(*penalties))
    sentences = [*_unread(draft), *(place for place in unread_penalties(draft) if not own.overlap(place))]
    unread = (draft.parties_named(*draft.view.from_original(*sentence)) for sentence in sentences)
    if draft.contract.status != "ok" or any(not named or named[0].party != draft.side for named in unread):
        yield Unjudged("只读出了我方的违约金，对方的可能在没有读出的文字里")
    else:
        yield objection("合同给我方定了违约金，却没有给对方定", *penalties)


def _is_theirs_on_a_guess(penalty: Penalty, draft: Draft, we_owe_one: bool) -> bool:
    """The network is unsure of it, and its sentence names nobody but us or, where we owe another, us as well."""
    start, end = draft.view.from_original(*draft.sentence_around((penalty.start, penalty.end)))
    named = {mention.party for mention in draft.parties_named(start, end)}
    may_be_ours = named <= {draft.side} or (we_owe_one and draft.side in named)
    return penalty.score < UNSURE and may_be_ours and not _ANY_PARTY.search(draft.view.text, start, end)


def _unread(draft: Draft) -> Iterator[tuple[int, int]]:
    """The sentences that seem to set a penalty, and in which the network found none."""
    read = Places(spans(*draft.contract.penalties))
    for sentence in SENTENCE.finditer(draft.view.text):
        if _PENALTY_WORD.search(sentence[0]) and _MEASURE.search(sentence[0]) and not CAP.search(sentence[0]):
            place = draft.view.to_original(*sentence.span())
            if not read.overlap(place):
                yield place
