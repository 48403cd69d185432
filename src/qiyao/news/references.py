"""Whom an article means when it says only 公司."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from qiyao.news.event import Span, sentence_around

REFERENCE = re.compile(
    r"""
    (?: 该 | 本 | 上市 | 涉事 | 这家 ) (?: 公司 | 企业 | 集团 )    # 该公司
    | (?<! [^\W对因向将与及称] ) (?: 公司 | 集团 )               # 法院对公司, but not 子公司 or 有限公司
    | 该 [司厂行店矿]                                            # 该厂
    """,
    re.VERBOSE,
)
_SPEAKS = re.compile(r"(?:\([^)]*\))?[^,。;]{0,12}?(?:公告|披露|表示|回应)|:")  # 恒川(600001)3日晚间公告
_REACH = 1500  # characters over which a name is still in the reader's mind


def with_name(name: str, text: str) -> str:
    """A piece of an article, worded as a flash about the company."""
    return f"{name}:{text}"


class Topics:
    """The companies that a folded article is about, as it goes on."""

    def __init__(self, text: str, companies: Iterable[Span]) -> None:
        self._text = text
        named = sorted(set(companies))
        self._topics = named[:1] + [span for span in named[1:] if self._takes_over(*span)]
        self._starts = [start for start, _ in named]
        self._heading = next((span for span in named[:1] if self._fills_first_line(*span)), None)

    def meant_by(self, start: int, end: int) -> Span | None:
        """The company that a piece speaks of without naming it, if there is one."""
        if reference := REFERENCE.search(self._text, start, end):
            earlier = bisect_left(self._topics, reference.span())
            topic = self._topics[earlier - 1] if earlier else None
            return topic if topic and start - _REACH < topic[1] <= start else None
        names_none = bisect_left(self._starts, start) == bisect_left(self._starts, end)
        return self._heading if names_none else None

    def _takes_over(self, start: int, end: int) -> bool:
        """A company becomes the topic by opening a sentence or by speaking. One that is only mentioned does not."""
        before, _ = sentence_around(self._text, start, end)
        return not before.strip(" 【") or bool(_SPEAKS.match(self._text, end))

    def _fills_first_line(self, start: int, end: int) -> bool:
        """So it is in a table's row whose company has a column of its own."""
        return start == 0 and self._text.startswith("\n", end)
