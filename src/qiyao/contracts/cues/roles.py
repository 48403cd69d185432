"""What a contract calls its parties, and which of them pays."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from qiyao.document import GAP, HAN
from qiyao.schema.specs import Side

_ORDINALS = {"甲方": "A", "乙方": "B", "丙方": "C", "丁方": "C"}
_ENDING = "(?:方|人|单位|商|者|户)"
_PAYER = re.compile(
    "(?:买受|购买|买|需求|需货|需|采购|购货|收购|订购|定购|购|[订定]货|[定订][作做制]|承租|租用|委托|发包|总包|托运|存货|寄存|受让"
    f"|被许可|被特许|消费|旅游|建设|托修|送修|用[电水气热工]|招标|借款|参展|经销|进口){_ENDING}|客户|用户|业主|船东|租[客户]"
    f"|(?:[买购用][{HAN}]|聘请|接受[{HAN}]{{2}}){_ENDING}"
)
_PAYEE = re.compile(
    "(?:出卖|卖|供应|供货|供[电水气热]?|销售|销货|出售|售|承揽|加工|承[制印做作办建修运接]|出租|受托|被委托|承包|分包|保管|仓储"
    f"|转让|出让|让与|许可|特许|经营|服务|施工|设计|监理|勘察|咨询|中标|成交|居间|行纪|开发|贷款|出口|种植|养殖){_ENDING}|房东"
    f"|(?:[卖供售销][{HAN}]?|受聘|提供[{HAN}]{{0,2}}){_ENDING}"
)
_OUTSIDER = re.compile(
    "[鉴见公]证(?:方|人|单位|机关)|担保(?:方|人|单位)|保证人|代理机构|经纪机构|中[间介]人|中介方|主办单位|备案(?:机关|单位)|第三方"
)

_SPACE = f"[ {GAP}]"
_BRACKETS = rf"(?:{_SPACE}?\([^()\n]{{1,16}}\)){{0,3}}"
_HEADS = rf"(?=(?:名称)?{_BRACKETS}(?: ?[A-Z]{{3,9}})?[:\s]|{_SPACE}?\([^()\n]{{0,5}}章\)|”?\))"
_HEADING_ROLE = re.compile(rf"(?:{_PAYER.pattern}|{_PAYEE.pattern}|{_OUTSIDER.pattern}){_HEADS}")
_ORDINAL_HEADING = re.compile(rf"[甲乙]方{_HEADS}|[称叫为即][“ ]?[甲乙]方")
_CALLED = r"(?:以下|下文|下)?(?:均|统)?(?:简称|称)[为作]?[: ]?[“\"「'【]?"
_ROLE_AFTER = re.compile(rf"([甲乙丙]方)[: {GAP}]{{0,2}}(?:\((?:{_CALLED})?([{HAN}/、,]{{2,16}})|/([{HAN}]{{2,4}}))")
_ORDINAL_AFTER = re.compile(rf"(?:\([“\"]?|{_CALLED}|/)([甲乙丙])(?:方|\))")
_ROLE_BEFORE = re.compile(
    rf"(?<![{HAN}])([{HAN}]{{1,9}}(?:{_ENDING}|机构|企业)){_BRACKETS}{_SPACE}?(?:[:\s][^:\n\t]{{0,45}}?)?\(?$"
)
_NOT_A_ROLE = re.compile(
    "章|签|名|代表|代理人|[甲乙丙双]方|负责|联系|个人|自然人|^法人|^单位$|^公司$|账|^以下|如下|^立"
)

_NAME_CHARACTER = rf"(?:[{HAN}A-Z0-9·]|\([{HAN}]{{2,4}}(?<![章字称方名])\))"
_NAME = (
    rf"({_NAME_CHARACTER}{{2,30}}?公司(?:[{HAN}]{{0,10}}?(?:分公司|分厂|项目部))?"
    rf"|{_NAME_CHARACTER}{{2,24}}(?=[\s,;。(]|$)(?!{_BRACKETS}{_SPACE}?:))"
)
_NAME_AFTER = re.compile(rf"[)”\"]?{_BRACKETS}(?:名称|全称)?{_BRACKETS}[:\t {GAP}]{{1,3}}{_BRACKETS}{_SPACE}?{_NAME}")
_NAME_BEFORE = re.compile(rf"(?<![{HAN}A-Z0-9)])({_NAME_CHARACTER}{{2,30}})[ ,({GAP}]{{1,3}}{_CALLED}$")
_NAME_LEADS = re.compile(rf"(?:^|(?<=[\s:]))({_NAME_CHARACTER}{{5,30}}){_SPACE}?\((?:{_CALLED}|“)?$")
_ORGANISATION = re.compile("(?:公司|[厂场店社庄行院所局部校]|中心)$")
_COMPANY = re.compile(
    rf"(?:(?<![{HAN}])|[由与向及])((?:(?![由与向及的]){_NAME_CHARACTER}){{4,30}}?公司(?:[{HAN}]{{0,8}}?分公司)?)"
)
_NOT_A_NAME = re.compile(
    "[甲乙丙双买卖供需]方|盖章|签字|签章|地址|代表|年月|日期|名称|电话|应当|负责|合同|承担|同意|是指|一方|单位|[的或]"
)
_IS_HEADING = re.compile(rf"[)”\"]?(?:名称|全称|盖章|签章|签字|代表)?{_BRACKETS}[:\s/]|{_SPACE}?\([^()\n]{{0,6}}章\)")

_WORDS_BETWEEN = r"[^,。;\n]"
_PAYS = r"(?:(?<![交给托])付|结清|汇[入款至]|打[入款]|[交缴][纳租清费])"
_PAYS_BACK = re.compile("违约|赔偿|损失|退|返还|保证金|滞纳")


class Mention(NamedTuple):
    start: int
    end: int
    party: str
    """A, B, or C for anyone else."""
    is_name: bool
    is_heading: bool
    """It opens a block of the party's details, and is no part of a sentence."""


class PartyNames:
    """The words and names that stand for each party in one folded text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._aliases = dict(_declared_aliases(text)) | _ORDINALS
        has_ordinals = "甲方" in text or "乙方" in text
        defines_ordinals = len(self._aliases) > len(_ORDINALS) or bool(_ORDINAL_HEADING.search(text))
        roles = list(dict.fromkeys(_HEADING_ROLE.findall(text)))
        by_role = not defines_ordinals and not all(map(_OUTSIDER.fullmatch, roles))
        self.buyer = "A" if by_role else self._find_buyer() if has_ordinals or defines_ordinals else None
        for role in roles:
            if _OUTSIDER.fullmatch(role):
                self._aliases.setdefault(role, "C")
            elif self.buyer:
                pays = bool(_PAYER.fullmatch(role)) or (role.startswith("承包") and "分包" + role[2:] in roles)
                self._aliases.setdefault(role, "A" if pays == (self.buyer == "A") else "B")
        both_roles = {"A", "B"} <= {self._aliases[role] for role in roles if role in self._aliases}
        self.is_certain = defines_ordinals or (both_roles and not has_ordinals and self._who_pays() != "B")
        """Of which side is A: the contract says so, or its roles and its sentences agree on who pays."""
        self._names = self._find_names()
        self.mentions = [self._mention(match) for match in _any_of(self._names | self._aliases).finditer(text)]

    def party_named(self, name: str) -> str | None:
        return self._names.get(name)

    def _mention(self, match: re.Match[str]) -> Mention:
        start, end = match.span()
        is_name = match[0] not in self._aliases
        is_heading = bool(_IS_HEADING.match(self._text, end))
        return Mention(start, end, (self._names if is_name else self._aliases)[match[0]], is_name, is_heading)

    def _find_names(self) -> dict[str, str]:
        names: dict[str, str] = {}
        for alias in _any_of(self._aliases).finditer(self._text):
            party = self._aliases[alias[0]]
            if party in names.values():
                continue
            is_definition = re.search("[称叫“]", self._text[max(alias.start() - 4, 0) : alias.start()])
            found = _NAME_AFTER.match(self._text, alias.end())
            if leading := _NAME_LEADS.search(self._text, max(alias.start() - 60, 0), alias.start()):
                found = found if _NOT_A_NAME.search(leading[1]) or not _ORGANISATION.search(leading[1]) else leading
                is_definition = is_definition if found is not leading else None
            if is_definition and not (found and ":" in found[0]):
                found = _NAME_BEFORE.search(self._text, max(alias.start() - 50, 0), alias.start())
                if not found or not _COMPANY.fullmatch(found[1]):
                    sentence = re.split(
                        f"[。;\n]|{_any_of(self._aliases).pattern}[”)]",
                        self._text[max(alias.start() - 160, 0) : alias.start()],
                    )[-1]
                    found = _COMPANY.search(sentence) or found
            if found and found[1] not in self._aliases and not _NOT_A_NAME.search(found[1]) and not found[1].isascii():
                names.setdefault(found[1], party)
        return names

    def _find_buyer(self) -> Side | None:
        """Votes from what each side is called, and from sentences on who pays or invoices whom."""
        votes: Counter[str] = Counter()
        for alias, party in self._aliases.items():
            votes[party] += 4 * (bool(_PAYER.search(alias)) - bool(_PAYEE.search(alias)))
        return self._who_pays(votes)

    def _who_pays(self, earlier_votes: Counter[str] | None = None) -> Side | None:
        votes = Counter(earlier_votes)
        words = {alias: party for alias, party in self._aliases.items() if party != "C"}
        anyone = _any_of(words).pattern
        acts = re.compile(
            rf"(?<![向给为至入])({anyone})(?:(?!{anyone}){_WORDS_BETWEEN}){{0,30}}?(?:[向给]({anyone}){_WORDS_BETWEEN}{{0,8}}?)?"
            rf"(?:({_PAYS}|购买|采购|订购|承租|委托)|(开具|开票|出售|出租|租给|卖给|收款|收取|账户|供应|供货|[交发送]货))(?=({_WORDS_BETWEEN}{{0,25}}))"
        )
        for act in acts.finditer(self._text):
            if not _PAYS_BACK.search(act[0] + act[5]):
                votes[words[act[1]]] += 1 if act[3] else -1
        if votes["A"] == votes["B"]:
            return None
        return "A" if votes["A"] > votes["B"] else "B"


def _any_of(words: dict[str, str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word)))))


def _declared_aliases(text: str) -> Iterator[tuple[str, str]]:
    """From `甲方(需方)`, `需方(甲方)` and `需方:…,以下简称甲方`. The first declaration comes last, and so wins."""
    pairs = [
        (match.start(), role, match[1])
        for match in _ROLE_AFTER.finditer(text)
        for role in re.split("[/、,]", match[2] or match[3])
    ]
    pairs += [
        (match.start(), before[1], match[1] + "方")
        for match in _ORDINAL_AFTER.finditer(text)
        if (before := _ROLE_BEFORE.search(text, max(match.start() - 70, 0), match.start()))
    ]
    for _, role, ordinal in sorted(pairs)[:30][::-1]:
        if 2 <= len(role) <= 10 and not _NOT_A_ROLE.search(role):
            yield role, _ORDINALS[ordinal]
