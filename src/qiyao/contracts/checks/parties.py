"""Checks of who the parties are."""

import re
from collections.abc import Iterator
from itertools import combinations

from qiyao.contracts.checks.evidence import SURE, spans, sure
from qiyao.contracts.checks.titles import Titles
from qiyao.contracts.field import Span
from qiyao.contracts.finding import Finding
from qiyao.contracts.prose import Reading
from qiyao.document import HAN, bare, tidy
from qiyao.schema.specs import MAIN_SIDES, SIDE_NAMES, party_label
from qiyao.values import is_credit_code

_LONGEST_PERSON = 4  # a person who signs may be a representative, or one of two tenants
_MOST_NAMES = 40
_SIGNS_TOO = re.compile(r"丙方(?:\([^()\n]{1,12}\))*[:\t]|丙方\(.{0,3}章\)|称[为“ ]*丙方")
_PERSONAL_NUMBER = re.compile(r"[0-9]{6}(?:19|20)[0-9]{2}[01][0-9][0-3][0-9]{4}[0-9X]")


def _differ(first: str, second: str) -> bool:
    """A name in English, or one that the other holds, is no other name."""
    first, second = (bare(re.sub(r"[(（][县区市盖签公].?[)）]", "", name)) for name in (first, second))
    return all(re.search(f"[{HAN}]", name) for name in (first, second)) and first not in second and second not in first


def account_holder(reading: Reading) -> Iterator[Finding]:
    for party in reading.contract.parties:
        name, holder = party.name, party.account_name
        if name and holder and sure(name) and sure(holder) and _differ(sure(name), sure(holder)):
            message = f"{party.chinese}账户的户名“{holder.value}”不是{party.chinese}“{name.value}”"
            yield Finding("account-holder", "warning", message, spans(name, holder))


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
