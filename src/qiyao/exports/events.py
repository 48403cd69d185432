"""Events in news as rows for a clerk."""

from collections.abc import Iterator

from qiyao.exports.cells import Cell
from qiyao.news.files import Report

WIDTHS = {"文件": 20, "编号": 12, "主体": 26, "事件": 18, "性质": 8, "把握": 8, "原文": 90}
STANCES = {"reported": "报道", "rumoured": "传闻", "denied": "否认"}


def event_rows(report: Report) -> Iterator[list[Cell]]:
    for event in report.events:
        found = event.subject, event.shown_type, STANCES[event.stance], event.score, report.sentence(event)
        yield [Cell(value) for value in (report.source, str(report.news.id), *found)]
