"""Events in news as rows for a clerk, or as JSON Lines."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from qiyao.ledger.cells import Cell
from qiyao.ledger.export import json_line, write_csv, write_whole
from qiyao.news.event import Event, sentence_around
from qiyao.readers.news import News

SUFFIXES = (".xlsx", ".csv", ".jsonl")
WIDTHS = {"文件": 20, "编号": 12, "主体": 26, "事件": 18, "性质": 8, "把握": 8, "原文": 90}
STANCES = {"reported": "报道", "rumoured": "传闻", "denied": "否认"}


class Report(NamedTuple):
    """One text's events."""

    source: str
    news: News
    events: list[Event]

    def to_json(self) -> dict[str, Any]:
        events = [event.to_json() for event in self.events]
        return {"id": self.news.id, "text": self.news.text, "events": events, "source": self.source}

    def sentence(self, event: Event) -> str:
        return event.subject.join(sentence_around(self.news.text, event.start, event.end)).strip()

    def rows(self) -> Iterator[list[Cell]]:
        for event in self.events:
            found = event.subject, event.shown_type, STANCES[event.stance], event.score, self.sentence(event)
            yield [Cell(value) for value in (self.source, str(self.news.id), *found)]


def export_events(reports: Iterable[Report], path: Path) -> Path:
    def write(draft: Path) -> None:
        if path.suffix.lower() == ".jsonl":
            with draft.open("wb") as file:
                file.writelines(json_line(report.to_json()) for report in reports)
        else:
            write_table("风险事件", WIDTHS, (row for report in reports for row in report.rows()), draft)

    return write_whole(write, path)


def write_table(name: str, widths: dict[str, int], rows: Iterable[list[Cell]], path: Path) -> None:
    """As CSV or a workbook, by the path's suffix."""
    if path.suffix.lower() == ".csv":
        write_csv(list(widths), rows, path)
    else:
        from qiyao.ledger.workbook import write_sheet  # XlsxWriter is slow to import

        write_sheet(name, widths, rows, path)
