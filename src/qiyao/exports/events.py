"""Events in news as rows for a clerk."""

from collections.abc import Iterator

from qiyao.exports.cells import Cell
from qiyao.news.files import Report
from qiyao.news.types import Severity

WIDTHS = {"文件": 20, "编号": 12, "主体": 26, "事件": 18, "程度": 6, "性质": 8, "把握": 8, "原文": 90}
STANCES = {"reported": "报道", "rumoured": "传闻", "denied": "否认"}
SEVERITIES: dict[Severity | None, str] = {"high": "高", "medium": "中", "low": "低"}


def event_rows(report: Report) -> Iterator[list[Cell]]:
    for event in report.events:
        kind = event.shown_type, SEVERITIES[event.severity], STANCES[event.stance]
        found = event.subject, *kind, event.score, report.sentence(event)
        yield [Cell(value) for value in (report.source, str(report.news.id), *found)]
