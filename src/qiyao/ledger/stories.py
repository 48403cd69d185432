"""Whether two reports about a company tell one story."""

import re
from datetime import date

from rapidfuzz import fuzz

from qiyao.document import bare
from qiyao.ledger.storage.alerts import Story

_FIGURE = re.compile(r"[0-9]+(?:\.[0-9]+)?(?=[万亿元%人起])")
_SAME_DAYS, _REPRINT_DAYS = 3, 30
_ALIKE = 60


def is_same_story(one: Story, other: Story) -> bool:
    """Of one type. A denial is news of its own, and so is a second fine of another amount.

    A link does not outweigh amounts or dates, since a table may give the company's page as the link of every row.
    """
    apart = _days_apart(one, other)
    if one.stance != other.stance or (apart is not None and apart > _REPRINT_DAYS):
        return False
    first, second = _wording(one.sentence, one.subject), _wording(other.sentence, other.subject)
    if first == second or not one.type:
        return first == second
    # What follows the opening sentence may be background, which two stories can share.
    if _figures_differ(_opening(one), _opening(other)) or _figures_differ(first, second):
        return False
    if (one.link and one.link == other.link) or (_FIGURE.search(first) and _FIGURE.search(second)):
        return True
    if apart is not None and apart <= _SAME_DAYS and _share_a_name(one, other):
        return True
    return fuzz.ratio(first, second) >= _ALIKE or _is_continued(one, other) or _is_continued(other, one)


def _days_apart(one: Story, other: Story) -> int | None:
    if not one.date or not other.date:
        return None
    return abs((date.fromisoformat(one.date) - date.fromisoformat(other.date)).days)


def _wording(words: str, subject: str) -> str:
    return bare(words).replace(bare(subject), "")


def _opening(story: Story) -> str:
    return _wording(story.sentence.partition("。")[0], story.subject)


def _figures_differ(first: str, second: str) -> bool:
    figures, others = set(_FIGURE.findall(first)), set(_FIGURE.findall(second))
    return bool(figures and others) and figures.isdisjoint(others)


def _share_a_name(one: Story, other: Story) -> bool:
    """华立仪表 is part of 宜昌华立仪表有限公司. 华立股份 is not, and may be another company with news in that week."""
    shorter, longer = sorted((bare(one.subject), bare(other.subject)), key=len)
    return shorter in longer


def _is_continued(flash: Story, article: Story) -> bool:
    """Whether the article opens with the whole of the flash."""
    return _wording(flash.sentence, flash.subject) == _opening(article)
