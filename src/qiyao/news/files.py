"""The events in files of news."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import tee
from pathlib import Path
from typing import Any, NamedTuple

from qiyao.errors import UnreadableError
from qiyao.news.event import Event
from qiyao.news.quotes import quote
from qiyao.readers.news import BadRow, News, read_news

Finder = Callable[[Iterable[str]], Iterator[list[Event]]]


class Report(NamedTuple):
    """One text's events."""

    source: str
    news: News
    events: list[Event]

    def to_json(self) -> dict[str, Any]:
        events = [event.to_json() for event in self.events]
        record = {"id": self.news.id, "text": self.news.text, "events": events, "source": self.source}
        return record | {"sheet": self.news.sheet} if self.news.sheet else record

    def sentence(self, event: Event) -> str:
        return quote(self.news.text, event)


def read_reports(
    files: Mapping[str, Path], complain: Callable[[str], object], find: Finder, column: str | None = None
) -> Iterator[Report]:
    """`files` are by the name to show. A row or a file that cannot be read costs only itself."""

    def rows() -> Iterator[tuple[str, News]]:
        for name, path in files.items():
            try:
                for row in read_news(path, column):
                    if isinstance(row, BadRow):
                        complain(row.message(name))
                    else:
                        yield name, row
            except UnreadableError as error:
                complain(f"{name}：{error}")

    to_search, to_report = tee(rows())
    found = find(news.text for _, news in to_search)
    return (Report(name, news, events) for events, (name, news) in zip(found, to_report, strict=True))
