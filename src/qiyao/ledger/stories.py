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
    """Of one type. A denial is news of its own, and so is a second fine of another amount."""
    if one.stance != other.stance:
        return False
    if one.link and one.link == other.link:
        return True
    apart = (
        abs((date.fromisoformat(one.date) - date.fromisoformat(other.date)).days) if one.date and other.date else None
    )
    if apart is not None and apart > _REPRINT_DAYS:
        return False
    first, second = (bare(story.sentence).replace(bare(story.subject), "") for story in (one, other))
    if first == second or not one.type:
        return first == second
    figures, others = (set(_FIGURE.findall(sentence)) for sentence in (first, second))
    if figures and others:
        return not figures.isdisjoint(others)
    return (apart is not None and apart <= _SAME_DAYS) or fuzz.ratio(first, second) >= _ALIKE
