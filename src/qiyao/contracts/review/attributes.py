"""Rules on clauses that favour one side.

The network finds these clauses. They are rare in what it learnt from and costly to miss, so each kind has a cue as
well. It settles what the network doubts, and a sentence that only the cue finds is raised as doubtful.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from qiyao.contracts.checks.evidence import Places
from qiyao.contracts.field import DOUBTFUL_BELOW
from qiyao.contracts.prose import SENTENCE
from qiyao.contracts.review.draft import PAYEE, PAYER, Draft, Objection, Results, Unjudged


class _Cue(NamedTuple):
    topic: re.Pattern[str]
    act: re.Pattern[str]
    """The party that is named last before it, or before its group `act`, is the one favoured."""
    harmless: re.Pattern[str]
    """The sentence says the opposite, or makes an exception."""
    enough: float = 0.5
    """The score from which the network is believed without the topic's words."""
    needs_side: bool = True
    """False where the kind itself says whom it favours."""


class _Clause(NamedTuple):
    span: tuple[int, int]
    favours: str | None
    doubtful: bool
    is_likely: bool = True

    def raised(self, message: str, draft: Draft) -> Objection | Unjudged:
        if self.is_likely:
            return Objection(message, (self.span,), self.doubtful)
        return Unjudged(f"拿不准“{draft.opening(*self.span)}”是不是这样的约定", (self.span,))

    def doubt_of_side(self, draft: Draft) -> Results:
        """For a clause that was taken to be harmless to us, though it names none of the parties."""
        if self.doubtful and self.is_likely and not draft.parties_named(*draft.view.from_original(*self.span)):
            yield Unjudged(f"拿不准{draft.openings([self.span])}对哪一方有利", (self.span,))


_THIRD_PARTY = "(?:业主|发包[方人]|建设[方单]|总包|用户|客户|第三方|财政|[上下]游|上级)"
_THIRD_PARTY_PAYS = f"(?:收到|[以按待等如若因]).{{0,6}}{_THIRD_PARTY}[^,]{{0,14}}(?:付|拨|回款|到[位账]|款项?后)"
_PAYER_IS_PAID = (
    f"[向与]{PAYER}[^,]{{0,4}}(?:付|拨|结[清算])|(?:[付拨][给到至]|进入){PAYER}|回款"
    f"|{PAYER}[^,]{{0,3}}收到[^,{PAYEE}]{{0,16}}(?:(?<![付请条])款|资金)"
)
_REGARDLESS = "不得以|不以|不因|不受|[无不]论|不管|即[使便]|无关|不适用"
_OTHER_MONEY = "退[还回款]|返还|违约金|每[日天]|赔偿|保证金|押金"
_CONDITION = "(?:后|条件|前提|之前|没有|未)"
_CHANGE = "(?:调[整高低]|[上下]调|变更|修[改订]|更新)"
_TERMS = "(?:价|费|租金|利率|条款|合同|协议)"
_NEEDS_CONSENT = "(?<![不未无需须])经[^,]{0,12}(?:同意|确认)|(?:同意|确认)后|协商|双方|申请|[要请]求|提[出议](?!异议)"
_HARM = "(?:人身|伤|死|故意|重大过[失错])"
_EXCEPTS_HARM = f"(?<![免排])除.{{0,40}}{_HARM}.{{0,40}}?外(?![伤事])|{_HARM}.{{0,60}}(?:除外|在此限|受此限)"
_WAIVES = "(?:不得[要请]求|放弃)[^,]{0,24}?(?P<act>赔)"  # 甲方不得要求乙方赔偿
_STAYS_LIABLE = "(?:不[得能予因]|没有)[^,]{0,20}[免排][除责]|不免除|无效|(?<![无不])[应须][^,]{0,2}赔偿"
_CUES = {
    # 甲方在收到业主的款项后向乙方付款
    "back_to_back": _Cue(
        re.compile(f"背靠背|{_THIRD_PARTY_PAYS}|^(?=.*{_CONDITION})(?:.*[,:])?[^,:{PAYEE}]*?(?:{_PAYER_IS_PAID})"),
        re.compile("付款|支付|结算|结清|拨付|付给"),
        re.compile(f"{_REGARDLESS}|{_OTHER_MONEY}"),
        needs_side=False,
    ),
    # 乙方有权根据行情调整价格
    "unilateral_change": _Cue(
        re.compile(
            f"调价|{_CHANGE}[^,]{{0,12}}{_TERMS}|{_TERMS}[^,]{{0,12}}{_CHANGE}|(?:单方|自行|随时|不经|径行)[^,]{{0,8}}{_CHANGE}"
        ),
        re.compile(f"(?:有权|(?<![许认不取获])[可得]|保留)[^,]{{0,24}}?(?:{_CHANGE}|调价)"),
        re.compile(f"{_NEEDS_CONSENT}|不得(?:单方|擅自|{_CHANGE})|无权"),
    ),
    # 设备造成人身伤害的，乙方概不负责
    "grave_exclusion": _Cue(
        re.compile(_HARM),
        re.compile(
            "(?<!但)不(?:承担|负|予?赔|对.{0,40}?(?:承担|负责))|免[除于责]|无[需须](?:承担|赔)|(?<=方)无关|" + _WAIVES
        ),
        re.compile(f"{_EXCEPTS_HARM}|不适用|{_STAYS_LIABLE}"),
        DOUBTFUL_BELOW,
    ),
}
_PRICE = "(?:价|[收运务理]费|费[用率]|租金)"
_ANNOUNCED = "(?:通知|公[布告示]|发布)"
_LATER = "(?:最新|届时|当[日天时]|另行|[发供交提]货时|不时)"
_OPEN_PRICE = re.compile(
    rf"""{_PRICE} [^,]{{0,8}}? [以按] [^,]{{0,16}}? {_ANNOUNCED} [^,]{{0,8}} (?:为准|执行)  # 价格以最新通知为准
    | [以按] [^,]{{0,12}}? {_LATER} [^,]{{0,4}}? {_PRICE}                              # 按乙方届时报价
    """,
    re.VERBOSE,
)
_PUBLIC_SOURCE = re.compile("国家|政府|部门|[局委网]|交易所|银行|市场")
_ANY_PARTY = re.compile("一方|双方|各方")
_THROUGH_FAULT = re.compile("(?:(?<!原)因|由于)$")


def back_to_back(draft: Draft) -> Results:
    message = "对方要收到第三方的款项后才向我方付款，收款的时间和风险都不由我方掌握"
    for clause in _clauses(draft, "back_to_back") if draft.role != "buyer" else ():
        is_sole_payee = draft.role == "seller" and not draft.contract.answer("party_c_name")
        if is_sole_payee or clause.favours != draft.side:
            yield clause.raised(message, draft)


def unilateral_change(draft: Draft) -> Results:
    clauses = list(_clauses(draft, "unilateral_change"))
    found = Places(clause.span for clause in clauses)
    clauses += [clause for clause in _open_prices(draft) if not found.overlap(clause.span)]
    for clause in clauses:
        if clause.favours not in (draft.side, "either"):
            yield clause.raised("对方不经我方同意就可以变更价格或条款", draft)
        else:
            yield from clause.doubt_of_side(draft)


def _open_prices(draft: Draft) -> Iterator[_Clause]:
    """Whoever is to announce the price can change it. Where the sentence names nobody, that is likely the seller."""
    for sentence in SENTENCE.finditer(draft.view.text):
        price = _OPEN_PRICE.search(draft.view.text, *sentence.span())
        if price and not re.search(_NEEDS_CONSENT, sentence[0]):
            named = [mention.party for mention in draft.parties_named(*price.span())]
            is_likely = bool(named) or (draft.role == "buyer" and not _PUBLIC_SOURCE.search(sentence[0]))
            yield _Clause(draft.view.to_original(*sentence.span()), named[0] if named else None, True, is_likely)


def liability_exclusion(draft: Draft) -> Results:
    message = "这里免除了对方对人身损害，或对故意、重大过失所致损失的责任，这样的免责条款可能无效"
    for clause in _clauses(draft, "grave_exclusion"):
        if clause.favours != draft.side and not _is_through_our_fault(clause, draft):
            yield clause.raised(message, draft)
        elif clause.favours == draft.side:
            yield from clause.doubt_of_side(draft)


def _clauses(draft: Draft, kind: str) -> Iterator[_Clause]:
    read = list(_read_by_network(draft, kind))
    yield from read
    found = Places(clause.span for clause in read)
    yield from (clause for clause in _found_by_cue(draft, _CUES[kind]) if not found.overlap(clause.span))


def _read_by_network(draft: Draft, kind: str) -> Iterator[_Clause]:
    cue, text = _CUES[kind], draft.view.text
    for attribute in (attribute for attribute in draft.contract.attributes if attribute.kind == kind):
        span = draft.sentence_around((attribute.start, attribute.end))
        start, end = draft.view.from_original(*span)
        if not attribute.doubtful:
            yield _Clause(span, attribute.favours, False)
        elif not cue.harmless.search(text, start, end):
            is_likely = attribute.score >= cue.enough or bool(cue.topic.search(text, start, end))
            yield _Clause(span, _favoured(cue, start, end, draft) or attribute.favours, True, is_likely)


def _found_by_cue(draft: Draft, cue: _Cue) -> Iterator[_Clause]:
    for sentence in SENTENCE.finditer(draft.view.text):
        words = draft.with_roles(*sentence.span())  # 业主 or 客户 may be a party's own title
        if cue.topic.search(words) and cue.act.search(sentence[0]) and not cue.harmless.search(sentence[0]):
            side = _favoured(cue, *sentence.span(), draft)
            yield _Clause(
                draft.view.to_original(*sentence.span()), side, True, is_likely=bool(side) or not cue.needs_side
            )


def _favoured(cue: _Cue, start: int, end: int, draft: Draft) -> str | None:
    if not (act := cue.act.search(draft.view.text, start, end)):
        return None
    end = act.start(act.lastgroup or 0)
    named = [(mention.start, mention.party) for mention in draft.parties_named(start, end)]
    named += [(anyone.start(), "either") for anyone in _ANY_PARTY.finditer(draft.view.text, start, end)]
    return max(named)[1] if named else None


def _is_through_our_fault(clause: _Clause, draft: Draft) -> bool:
    """因我方故意造成的损失，对方不负责: the other side was never liable for that."""
    start, end = draft.view.from_original(*clause.span)
    ours = (mention for mention in draft.parties_named(start, end) if mention.party == draft.side)
    return any(_THROUGH_FAULT.search(draft.view.text, start, mention.start) for mention in ours)
