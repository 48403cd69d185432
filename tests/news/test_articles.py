"""An article's events reach the company that it names only once."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import qiyao
from qiyao.news.finder import find_events
from qiyao.news.systems import Found, Reading

ASIDE = "今日两市小幅高开，成交平稳。" * 20
WORDS = ["恒川实业", "砚峰控股", "该公司", "破产", "。", "\n", "𠮷", ASIDE]


class FirstNamed:
    """A model that blames the first company of a piece for its 破产."""

    def read(self, texts):
        return list(map(self._reading, texts))

    def _reading(self, text):
        companies = [match.span() for match in re.finditer("恒川实业|砚峰控股", text)]
        events = [Found("破产清算", *span, 0.9) for span in companies[:1] if "破产" in text]
        return Reading(events, companies)


def subjects(text):
    (events,) = find_events(FirstNamed(), [text])
    assert all(text[event.start : event.end] == event.subject for event in events)
    return [event.subject for event in events]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (f"恒川实业成立于2005年。{ASIDE}该公司已申请破产。", ["恒川实业"]),
        (f"恒川实业成立于2005年。{ASIDE}\n法院对公司作出破产裁定。", ["恒川实业"]),
        (f"恒川实业的客户有砚峰控股。{ASIDE}公司已申请破产。", ["恒川实业"]),
        (f"恒川实业获奖。{ASIDE}昨晚，砚峰控股发布公告。{ASIDE}公司已申请破产。", ["砚峰控股"]),
        (f"恒川实业\n本周动态\n{ASIDE}已被申请破产。", ["恒川实业"]),
        (f"恒川实业获奖。{ASIDE}去年破产案件增多。", []),
        (f"恒川实业获奖。{ASIDE}一家航运公司破产。", []),
        (f"恒川实业获奖。{ASIDE * 8}该公司破产。", []),
    ],
)
def test_a_reference_means_the_company_that_the_article_is_about(text, wanted):
    assert subjects(text) == wanted


@given(st.lists(st.sampled_from(WORDS), max_size=12).map("".join))
def test_a_subject_is_always_a_name_at_its_place(text):
    assert set(subjects(text)) <= {"恒川实业", "砚峰控股"}


@pytest.mark.parametrize(
    "text",
    [
        f"苏州明远包装有限公司成立于2008年，主营纸箱。{ASIDE}记者获悉，该公司已被法院列为失信被执行人。",
        f"{ASIDE}苏州明远包装有限公司已被法院列为失信被执行人。{ASIDE}",
        "苏州明远包装有限公司\n风险周报\n已被法院列为失信被执行人",
    ],
)
def test_the_shipped_model_finds_an_articles_subject(text):
    assert [(event.type, event.subject) for event in qiyao.events(text)] == [("失信被执行", "苏州明远包装有限公司")]
