"""Whether a text reports an event, passes on a rumour of it, or denies it."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from qiyao.news.event import Span, Stance, sentence_around
from qiyao.news.subjects import may_be_company

_DENIED = re.compile(
    r"""
    否认 | 澄清 | 辟谣 | 谣言 | 谣传 | 纯属
    | (?: 消息 | 信息 | 传闻 | 传言 | 报道 | 严重 | : ) 不属?实    # 消息不实, but not 披露不实
    | (?: 称 | 表示 | : ) ,? [^,。]{0,8} (?: 不存在(?!应披露) | 不会破产 | 从未 )
    """,
    re.VERBOSE,
)
_RUMOURED = re.compile(
    r"""
    传[闻言出] | [网据被风盛再]传 | (?<!\w) 传 (?![销媒统票,])     # 传恒川裁员, but not 宣传
    | 据悉[^,] | 据称 | 消息称 | 媒称 | 知情人士 | 消息人士 | 爆料 | 被曝 | 疑似
    | 或 (?: 申请 | 破产 | 遭 | 裁员 )
    """,
    re.VERBOSE,
)
_BEFORE, _HEADLINE = 12, 40
_RUMOUR_REACH, _DENIAL_REACH = 25, 80  # characters after the subject: a denial often comes a sentence later


def stance_of(text: str, start: int, end: int, companies: Sequence[Span] = ()) -> Stance:
    """`text` is folded, and `companies` are the sorted places of its companies.

    The words around the subject count, and those around its mention in the headline, which often holds the denial.
    """
    subject = text[start:end]
    in_headline = text.find(subject, 0, _HEADLINE)
    mentions = {start, in_headline} - {-1}
    passages = [(at, _end_of_passage(text, at, subject, companies)) for at in mentions]
    if any(_DENIED.search(text, at, stop) for at, stop in passages):
        return "denied"
    for at, stop in passages:
        reach = min(stop - at - len(subject), _RUMOUR_REACH)
        if _RUMOURED.search(" ".join(sentence_around(text, at, at + len(subject), _BEFORE, reach))):
            return "rumoured"
    return "reported"


def _end_of_passage(text: str, start: int, subject: str, companies: Sequence[Span]) -> int:
    """Headlines are often glued together without a stop, so the words about a subject end at the next company."""
    end = start + len(subject)
    stop = end + _DENIAL_REACH
    for other_start, other_end in companies[bisect_left(companies, (end, end)) : bisect_left(companies, (stop, stop))]:
        other = text[other_start:other_end]
        if may_be_company(other) and other not in subject and subject not in other:
            return other_start
    return stop
