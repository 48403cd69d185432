"""Cut the payment clauses into promises to pay: each a size, with the words that say when."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise

from qiyao.contracts.deal.reading import SENTENCE, Reading
from qiyao.values import MONEY, SHARE, parse_amount, parse_rate

PAYS = re.compile(
    r"(?<![交给托垫])付(?!款[方凭通申日期条]|方)|[结给转汇还缴交]清|清账|结[算账一]|[电汇]汇|转[账入]|汇[入至款]|拨|[缴交]纳|给钱|月结|T/T|[打转交存][到入至]|刷|款到|先款"
)
REST = re.compile(r"(?<![随入同])[余尾]款|[其剩下]余(?!期限|条款|不足)|[余剩]下|下剩|余[0-9]|另一半")
SETTLES = re.compile("[付结还拨汇]清|清账|补齐")
RECURS = re.compile(
    r"每(?:[月季年期旬周批次趟满半个车船到送]|[0-9一二两三四五六]+个?[月年套趟])|按[月季年批]|月结|[次上下当]月(?!付)|[该当][批期季]|季度|分批"
    r"|一[车批][结一]|[月年季]一[付交结]|滚动结|分.{1,2}(?:期|个月)[^,:]{0,2}付清|压批|结算?一次"
)
WHOLE = re.compile(r"一次性?(?![开提])|全[款额](?!.{0,8}[发专]票)|全部(?:[货价]款|款项|费用|合同)|一把")
RETENTION = re.compile(
    rf"(?<!不留)(?:质保金|质量保[证修]金|保修金|质保款)|(?<![不保])留[存下的]*(?:{SHARE}|{MONEY})|(?:{SHARE})留"
)

_PART = re.compile(r"(?:[0-9],(?=[0-9]{3})|\([^()]{0,40}\)|[^,])+")
_SHARE, _MONEY = re.compile(SHARE), re.compile(MONEY)
_BRACKETED = re.compile(r"\(([0-9][0-9,.]{2,})\)")
_NOT_A_SHARE = re.compile(
    rf"(?:税率|征收率|含|利率|贴息|另加|加收)[为:(]?(?:{SHARE})|(?:{SHARE})\)?的?(?:税率|全额|等额|金额的|合法|有效|正规|电子)*(?:增值|[专普税发]票?(?![款货])|征收率|贴息|承兑|现汇)|票\([^()]*\)|(?:{SHARE})(?:另?补?税|的.{{0,2}}保函)"
)
_ASIDE = re.compile(
    r"(?<!量)(?<!修)保证金|履约保函|预授权|押金|履约金|按金|[没未][结付]清|有权|票面|可以?使?用.{0,12}汇票|已[于付].{0,14}(?:付讫|计入)|押[0-9一二三]|违约金|滞纳金|(?:超过|[高少低]于|不足|达到?)[^,]{0,10}[0-9一二三四五六七八九十壹贰叁伍]"
    r"|额度|贴[息现]|(?<!预付)[扣抵顶][回作除减]|最多|旅费|为限|返利|累计到|每.{0,4}[天人M][0-9]|[抵顶]最[后末]|赔|单价|每[吨台件套只米平公]|元/[^月年季]|[开出][具出]?.{0,16}[发专]票$"
)
_IS_REMEDY = re.compile("^[^,]*(?:有权|不得|暂[缓停]|[无不设有]预付)|^[^,]{4,}的,")
_STATES_PRICE = re.compile(
    r"(?:总[价额]款?|总金额|合同[价金][款额]?|费用?)(?:共计|总计|合计|为|:|是|人民币|\(|¥)+$|[满够]$"
)
_RESTATES = re.compile(r"即|[合共折小]?计|[大小]写|金额|人民币|¥|为|\(|占")
_SCHEDULE_ROW = re.compile(r"(?:付款|支付)[^\n\t]{0,4}(?:\t[^\n]*)?\n((?:[^\n]*\t[^\n]*\n?){2,12})")


@dataclass
class Promise:
    start: int
    end: int
    sentence: re.Match[str]
    share: Decimal | None = None
    amount: Decimal | None = None
    is_rest: bool = False
    is_cumulative: bool = False

    @property
    def text(self) -> str:
        return self.sentence.string[self.start : self.end]

    @property
    def is_sized(self) -> bool:
        return bool(self.share or self.amount or self.is_rest)


def find_promises(reading: Reading) -> list[Promise]:
    sentences = list(reading.sentences("payment"))
    promises = [promise for sentence in sentences for promise in _in_sentence(sentence)]
    if sum(promise.is_sized for promise in promises) < 2:
        return list(_in_schedule(reading.prose.text)) or promises
    return promises


def _in_schedule(text: str) -> Iterator[Promise]:
    """The rows of a table of instalments."""
    for table in _SCHEDULE_ROW.finditer(text):
        for row in re.compile(r"[^\n]+").finditer(text, *table.span(1)):
            bare = re.search(r"\t([0-9][0-9,.]{2,})(?![^\t])", row[0])
            promise = _sized(row.start(), row.end(), row)
            promise.amount = promise.amount or (parse_amount(bare[1]) if bare else None)
            if promise.share and not re.search("[合总]计", row[0]):
                yield promise


def _sized(start: int, end: int, sentence: re.Match[str]) -> Promise:
    text = _NOT_A_SHARE.sub("", sentence.string[start:end])
    share = _SHARE.search(text)
    amount = next((m for m in _MONEY.finditer(text) if not _STATES_PRICE.search(text, 0, m.start())), None)
    bracketed = _BRACKETED.match(text, share.end()) if share else None
    return Promise(
        start,
        end,
        sentence,
        parse_rate(share[0]) if share else None,
        parse_amount(amount[0]) if amount else parse_amount(bracketed[1]) if bracketed else None,
        bool(REST.search(text)),
        bool(share and re.search("[付拨结][至到足](?!.*账户)|累计", text[: share.start()])),
    )


def _in_sentence(sentence: re.Match[str]) -> list[Promise]:
    """Words without a size go with the next size or, at the sentence's end, with the last."""
    promises: list[Promise] = []
    waiting = sentence.start()
    for part in _PART.finditer(sentence.string, *sentence.span()):
        if _ASIDE.search(part[0]) and not RETENTION.search(part[0]) and not (_is_paid(part[0])):
            if re.search("保证金|押金|按金|履约保函", part[0]):
                if promises:
                    return promises
                return [] if not re.search("收到|提交|缴纳的", part[0]) else _in_sentence_after(part, sentence)
            continue
        new = _sized(part.start(), part.end(), sentence)
        is_next = promises and PAYS.search(promises[-1].text) and not RETENTION.search(promises[-1].text)
        if is_next and not new.is_sized and (SETTLES.search(part[0]) or re.search("结一", part[0])):
            new.is_rest = not RECURS.search(part[0])
        elif not new.is_sized:
            continue
        if promises and new.is_sized and _adds_to(promises[-1], new, waiting):
            last = promises[-1]
            last.share, last.amount, last.end = last.share or new.share, last.amount or new.amount, new.end
            last.is_cumulative |= new.is_cumulative
        else:
            new.start = waiting
            promises.append(new)
        waiting = part.end() + 1
    if promises:
        promises[-1].end = sentence.end()
        split_up = [whole for whole, part in pairwise(promises) if part.text.startswith("其中") and whole.share]
        return [promise for promise in promises if promise not in split_up]
    return (
        [Promise(*sentence.span(), sentence)] if PAYS.search(sentence[0]) and not _IS_REMEDY.search(sentence[0]) else []
    )


def _is_paid(text: str) -> bool:
    return bool(re.search(rf"(?:支付|[预再]付)[^,]{{0,10}}(?:{SHARE})", text)) and not re.search(
        "保证金|押金|违约|汇票", text
    )


def _in_sentence_after(part: re.Match[str], sentence: re.Match[str]) -> list[Promise]:
    rest = SENTENCE.search(sentence.string, part.end() + 1, sentence.end())
    return _in_sentence(rest) if rest else []


def _adds_to(last: Promise, new: Promise, waiting: int) -> bool:
    """`支付30%,即19800元`, or `余款在验收后支付,为总价的70%`."""
    if new.is_rest or (last.share and new.share):
        return False
    if last.amount and new.amount:
        return last.amount == new.amount and not PAYS.search(new.text)
    unpaid = not PAYS.search(last.text) and not RETENTION.search(new.text)
    return (
        bool(_RESTATES.match(new.text))
        or unpaid
        or (new.start == waiting and not PAYS.search(new.text) and "留" not in new.text)
    )
