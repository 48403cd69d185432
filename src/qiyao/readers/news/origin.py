"""When and where a text was published, if its file says so."""

import re
from collections.abc import Mapping
from datetime import date

from qiyao.readers.news.rows import News
from qiyao.values import parse_date

_DATE_NAMES = (
    *("发布日期", "发布时间", "公告日期", "新闻日期", "发表时间", "报道时间", "日期", "时间"),
    *("published", "published_at", "publish_date", "publish_time", "pub_date", "pubdate", "date", "datetime", "time"),
)
_LINK_NAMES = "url", "link", "href", "source_url", "链接", "网址", "原文链接", "新闻链接", "来源链接"
_TIME = re.compile(r"[\sT]*[0-9]{1,2}:[0-9]{2}.*")
_WEB_ADDRESS = re.compile(r"https?://\S{1,2000}", re.IGNORECASE)  # a page shows it as a link, so no `javascript:`


def with_date_and_link(news: News, fields: Mapping[str, object]) -> News:
    """`fields` are the row's cells by lower-case name."""
    days = (parse_date(_TIME.sub("", str(fields[name])[:60])) for name in _DATE_NAMES if name in fields)
    links = (str(fields[name]).strip() for name in _LINK_NAMES if name in fields)
    day, link = (
        next((day for day in days if isinstance(day, date)), None),
        next(filter(_WEB_ADDRESS.fullmatch, links), None),
    )
    return news._replace(date=day, link=link) if day or link else news
