"""Checks of who the parties are."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from qiyao.contracts.checks.evidence import SURE, spans, sure
from qiyao.contracts.checks.titles import Titles
from qiyao.contracts.contract import Contract, Party
from qiyao.contracts.field import UNSURE, Span
from qiyao.contracts.finding import Finding
from qiyao.contracts.prose import Reading
from qiyao.document import HAN, View, bare, tidy
from qiyao.schema.specs import MAIN_SIDES, SIDE_NAMES, party_label
from qiyao.values import is_credit_code

_LONGEST_PERSON = 4  # a person who signs may be a representative, or one of two tenants
_MOST_NAMES = 40
_SIGNS_TOO = re.compile(r"丙方(?:\([^()\n]{1,12}\))*[:\t]|丙方\(.{0,3}章\)|称[为“ ]*丙方")
_ACCOUNT_REACH = 50  # characters on each side of a number
_RELATIVE = "妻子?|爱人|丈夫|老[婆公伴]|配偶|对象|儿[子媳]|女[儿婿]|[父母]亲|[哥姐弟妹]{1,2}|朋友"
_STAFF = "业务员|业务经理|销售员|经办人|会计|出纳|员工|股东|老板娘?|负责人|法定代表人|法人|关联公司|[母子]公司"
_SOMEBODY_ELSES = re.compile(  # 妻子的卡, 业务员赵明个人账户
    f"(?:{_RELATIVE}|{_STAFF})(?:[{HAN}]{{2,3}})?(?:的|个人|私人|名下){{1,3}}(?:银行)?(?:卡|[账帐][户号]|存折)"
)
_FORBIDS = re.compile("(?:不得|不能|不可|严禁|禁止|请勿)[^。;\n]*$")
_PERSONAL_NUMBER = re.compile(r"[0-9]{6}(?:19|20)[0-9]{2}[01][0-9][0-3][0-9]{4}[0-9X]")


def _differ(first: str, second: str) -> bool:
    """A name in English, or one that the other holds, is no other name."""
    first, second = (bare(re.sub(r"[(（][县区市盖签公].?[)）]", "", name)) for name in (first, second))
    return all(re.search(f"[{HAN}]", name) for name in (first, second)) and first not in second and second not in first


def account_holder(reading: Reading) -> Iterator[Finding]:
    return filter(None, (_other_holder(party, reading.view) for party in reading.contract.parties))


def with_others_accounts_doubted(contract: Contract) -> Contract:
    """An account that somebody else holds is not surely the party's, however plainly its number was read."""
    suspect = [party.account_number for party in contract.parties if _other_holder(party, contract.document.view)]
    values = (replace(f, score=min(f.score, UNSURE)) if f in suspect else f for f in contract.values)
    return replace(contract, values=tuple(values)) if suspect else contract


def _other_holder(party: Party, view: View) -> Finding | None:
    """By the holder's name or, where none was read, by the words beside the number."""
    name, holder, number = party.name, party.account_name, party.account_number
    if name and holder and sure(name) and sure(holder):
        message = f"{party.chinese}账户的户名“{holder.value}”不是{party.chinese}“{name.value}”"
        is_other = _differ(sure(name), sure(holder))
        return Finding("account-holder", "warning", message, spans(name, holder)) if is_other else None
    if not number or number.start == number.end:
        return None
    start, end = view.from_original(number.start, number.end)
    words = _SOMEBODY_ELSES.search(view.text, max(start - _ACCOUNT_REACH, 0), end + _ACCOUNT_REACH)
    if not words or _FORBIDS.search(view.text, max(words.start() - 20, 0), words.start()):
        return None
    place = view.to_original(*words.span())
    message = f"{party.chinese}的账户看来属于别人：“{view.quote(*words.span())}”"
    return Finding("account-holder", "warning", message, (place, *spans(number)))


def party_mismatch(reading: Reading) -> Iterator[Finding]:
    """Silent unless the other party has a name of its own, or the network may just have mixed the two up."""
    mentions = (reading.contract.mentions(party_label(side, "name")) for side in MAIN_SIDES)
    both = [[span for span in names if span.score >= SURE] for names in mentions]
    for side, names, others in zip(MAIN_SIDES, both, reversed(both), strict=True):
        if not others or not any(_are_rivals(names[0], name) for name in names):
            continue
        titles = Titles(reading.view)
        for first, other in combinations(names[:_MOST_NAMES], 2):
            if _are_rivals(first, other) and titles.agree(first, other, side):
                message = f"{SIDE_NAMES[side]}的名称前后不一致：“{tidy(first.text)}”和“{tidy(other.text)}”"
                yield Finding("party-mismatch", "warning", message, spans(first, other))
                break


def _are_rivals(first: Span, other: Span) -> bool:
    return all(len(bare(name.text)) > _LONGEST_PERSON for name in (first, other)) and _differ(first.text, other.text)


def tax_id(reading: Reading) -> Iterator[Finding]:
    for party in reading.contract.parties:
        code = str(sure(party.tax_id)).upper()
        looks_like_one = len(code) == 18 and code.isalnum() and not _PERSONAL_NUMBER.fullmatch(code)
        if party.tax_id and looks_like_one and not is_credit_code(code):
            message = f"{party.chinese}的统一社会信用代码 {code} 通不过校验，可能写错了"
            yield Finding("tax-id", "warning", message, spans(party.tax_id), "GB 32100")


def more_parties(reading: Reading) -> Iterator[Finding]:
    if not reading.contract.answer("party_c_name") and (third := _SIGNS_TOO.search(reading.prose.text)):
        place = reading.prose.to_original(*reading.prose.trimmed(*third.span()))
        yield Finding("more-parties", "note", "合同还有丙方，它的名称和账户没有读出，可在核对页面里填写", (place,))


def copies(reading: Reading) -> Iterator[Finding]:
    contract = reading.contract
    fields = [field for field in (contract.copies, contract.party_a.copies, contract.party_b.copies) if field]
    if len(fields) == 3 and all(map(sure, fields)):
        total, *held = map(sure, fields)
        if sum(held) > total and "副本" not in contract.text[fields[0].start - 40 : fields[0].end + 40]:
            yield Finding("copies", "warning", f"合同共 {total} 份，但双方合计要执 {sum(held)} 份", spans(*fields))
