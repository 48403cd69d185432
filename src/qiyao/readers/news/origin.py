"""When and where a text was published, if its file says so."""

import re
from collections.abc import Mapping
from datetime import date, datetime, timedelta, timezone

from qiyao.readers.news.rows import News
from qiyao.values import parse_date

_DATE_NAMES = (
    *("发布日期", "发布时间", "公告日期", "新闻日期", "发表时间", "报道时间", "日期", "时间"),
    *("事件日期", "发生日期", "发生时间", "处罚日期", "决定日期", "立案日期", "立案时间", "列入日期"),
    *("published", "published_at", "publish_date", "publish_time", "pub_date", "pubdate", "date", "datetime", "time"),
)
_LINK_NAMES = "url", "link", "href", "source_url", "链接", "网址", "原文链接", "新闻链接", "来源链接"
_TIME = re.compile(r"[\sT]*[0-9]{1,2}:[0-9]{2}.*")
_EXCEL_DAYS = re.compile(r"([345][0-9]{4})(?:\.[0-9]+)?")  # 46340: a date whose cell has lost its format
_EXCEL_DAY_ZERO = date(1899, 12, 30)
_UNIX_TIME = re.compile(r"(1[0-9]{9})(?:[0-9]{3}|\.[0-9]+)?")  # in seconds or milliseconds
_BEIJING = timezone(timedelta(hours=8))
_WEB_ADDRESS = re.compile(r"https?://\S{1,2000}", re.IGNORECASE)  # a page shows it as a link, so no `javascript:`


def with_date_and_link(news: News, fields: Mapping[str, object]) -> News:
    """`fields` are the row's cells by lower-case name."""
    days = (_day(str(fields[name])[:60].strip()) for name in _DATE_NAMES if name in fields)
    links = (str(fields[name]).strip() for name in _LINK_NAMES if name in fields)
    day, link = next(filter(None, days), None), next(filter(_WEB_ADDRESS.fullmatch, links), None)
    return news._replace(date=day, link=link) if day or link else news


def _day(cell: str) -> date | None:
    if days := _EXCEL_DAYS.fullmatch(cell):
        return _EXCEL_DAY_ZERO + timedelta(int(days[1]))
    if seconds := _UNIX_TIME.fullmatch(cell):
        return datetime.fromtimestamp(int(seconds[1]), _BEIJING).date()
    day = parse_date(_TIME.sub("", cell))
    return day if isinstance(day, date) else None
