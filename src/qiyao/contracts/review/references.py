"""Rules on what a draft cites: laws that were repealed, and clauses that it lacks."""

import re

from qiyao.contracts.deal.found import SENTENCE_END
from qiyao.contracts.review.draft import Draft, Objection, Results, Unjudged
from qiyao.contracts.review.outline import NUMERAL, Outline, numbers_in
from qiyao.document import HAN

_CIVIL_CODE_YEAR = 2021
_REPEALED = re.compile(
    """(?<!劳动)(?<![本该此]) (?:合同法|担保法|物权法) (?![律定人规院则])  # not 劳动合同法, nor 本合同法律适用
    | 民法通则 | 民法总则(?!编)""",
    re.VERBOSE,
)
_KNOWN_REPEALED = re.compile("废止|不再(?:适用|援引|引用)|取代|失效")

_REFERENCE = re.compile(
    rf"""(?: 第 \s? (?P<number> {NUMERAL} (?:\.[0-9]{{1,2}})* ) \s? (?:条|(?<=\.[0-9])[款项])  # 第五条, 第5.2款
           | (?<![0-9.]) (?P<bare> [0-9]{{1,2}} (?:\.[0-9]{{1,2}})+ ) \s? [条款]               # 5.2条
         ) (?: 第? \(? (?P<item> {NUMERAL} ) \)? [款项] )?                                    # 第五条第2款
    """,
    re.VERBOSE,
)
_THIS_DOCUMENT = re.compile("本(?:补充)?(?:合同|协议|订单|契约)书?(?:正文)?[的中之]?$")
_POINTS_INWARD = re.compile("(?:[按照据见依反除如若因以在于受行用合足到成生,(]|[上前]述|^)$")  # 按第五条, 违反第五条
_OTHER_DOCUMENT = re.compile(
    rf"》|附[件录表]|[原主总](?:包)?(?:合同|协议)|[通专]用|[{HAN}](?:法典?|条例|办法|解释|规则|标准)第"
)
_NOT_A_CLAUSE = re.compile("生产线|线|船|路")  # 第二条生产线
_LIST_GOES_ON = re.compile("[、,和及或与至到]|以及")


def repealed_law(draft: Draft) -> Results:
    day = draft.contract.value("signing_date")
    if day and day.year < _CIVIL_CODE_YEAR:
        return
    cited: dict[str, tuple[int, int]] = {}
    for law in _REPEALED.finditer(draft.view.text):
        sentence = draft.sentence_around(draft.view.to_original(*law.span()))
        if not _KNOWN_REPEALED.search(draft.view.text, *draft.view.from_original(*sentence)):
            cited.setdefault(law[0], sentence)
    if cited:
        laws = "".join(f"《{law}》" for law in cited)
        yield Objection(f"{laws}已经废止，2021 年起施行的是《民法典》", tuple(cited.values()))


def dangling_reference(draft: Draft) -> Results:
    outline, text = Outline(draft.document.view), draft.view.text
    is_amendment = draft.contract.value("kind") == "supplement"
    previous_end, is_own = 0, False
    for reference in _REFERENCE.finditer(text):
        place = draft.view.to_original(*reference.span())
        if not _LIST_GOES_ON.fullmatch(text, previous_end, reference.start()):  # 第五条、第六条 are of one document
            is_own = not outline.is_heading(place[0]) and _is_own(reference, text, is_amendment)
        previous_end = reference.end()
        numbers = numbers_in(reference["number"] or reference["bare"]) + numbers_in(reference["item"] or "")
        if not is_own or outline.may_hold(numbers):
            continue
        if not outline.is_numbered or draft.contract.status != "ok":
            yield Unjudged("没有读全条款的序号，查不出所引的条款在不在", (place,))
            continue
        message = f"这里引用了“{draft.view.quote(*reference.span())}”，但合同里没有这一条"
        yield Objection(message, (draft.sentence_around(place),), _is_scanned(draft))


def _is_scanned(draft: Draft) -> bool:
    """OCR may have misread the clause's own number."""
    return draft.document.confidence(0, len(draft.contract.text)) < 1


def _is_own(reference: re.Match[str], text: str, is_amendment: bool) -> bool:
    """A supplement's bare 第五条 is the amended contract's."""
    before = SENTENCE_END.split(text[max(reference.start() - 60, 0) : reference.start()])[-1].rstrip()
    if _THIS_DOCUMENT.search(before):
        return True
    if is_amendment or _OTHER_DOCUMENT.search(before + "第") or _NOT_A_CLAUSE.match(text, reference.end()):
        return False
    return bool(_POINTS_INWARD.search(before))
