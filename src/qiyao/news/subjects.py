"""Rule out what a model may take for a subject, but is no company."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from qiyao.document import fold
from qiyao.news.event import Span

_NO_COMPANY = re.compile(
    r"""
    .                                                     # one character
    | (?:S[HZ])? \d{5,6} (?:\.[A-Z]{2})?                  # a stock code: 600030.SH
    | .* (?: 法院 | 检察院 | 政府 | 警方 | 公安 | 机关 )      # an authority: 广东省高级人民法院
    | .* (?: 监会 | 国资委 | 委员会 | 消协 | 市长 )
    | .* (?: 监 | 监管 | 管理 | 公安 | 环保 | 环境 | 税务 ) 总?分?局  # 深圳证监局, but not 中铁一局
    | 国家 \w+ 局                                          # 国家知识产权局
    | .* 母公司                                            # described, and not named: 恒川母公司
    | [上深北港]交所 | SEC
    | (?: 该 | 本 | 上市 | 子 )? (?: 有限 )? (?: 公司 | 企业 | 集团 )  # a reference, without the name
    """,
    re.VERBOSE,
)


def may_be_company(name: str) -> bool:
    return not _NO_COMPANY.fullmatch(fold(name))


def other_companies(text: str, subject: str, companies: Sequence[Span], start: int, end: int) -> Iterator[int]:
    """Where, within a range, the names of other companies than the subject start."""
    for left, right in companies[bisect_left(companies, (start, start)) : bisect_left(companies, (end, end))]:
        other = text[left:right]
        if may_be_company(other) and other not in subject and subject not in other:
            yield left
